// Package redundancy finds which sides of a body can be dropped.
//
// The body is given by walls: each is a row of a matrix, and limits the product
// of that row and the point z from below and above. Side 2i is the lower limit
// of wall i and side 2i+1 the upper, so that side^1 is the opposite one.
//
// Every verdict has a proof. A side is needed if some point breaks it and no
// other. It can be dropped if a combination of the others implies it, which by
// Farkas's lemma is the only other case:
//
//	aᵢ = Σ yⱼ aⱼ  and  bᵢ ≥ Σ yⱼ bⱼ,  with all yⱼ ≥ 0.
//
// The methods go from the cheapest to the dearest. Interval arithmetic drops sides that are
// far away. A coordinate walk marks those that it hits (Berbee and others, Mathematical
// Programming 37, 1987). Many follow from a single equality. Most others are settled by seeking
// the nearest point beyond them (Goldfarb and Idnani, Mathematical Programming 27, 1983),
// which costs the cube of the number of sides in the way. Where those are many, the simplex
// method takes over, as it can go on from one side to the next, and rule out a crowd at once.
package redundancy

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/parallel"
)

const (
	// Margin is the share of its distance from the origin by which a side must
	// cut into the body of the others to be needed.
	Margin = 1e-9
	// clearance is the share by which a side must miss the body to be called untouched.
	clearance = 1e-6
	// A side that is far away, in standard deviations, is mostly hidden behind many others.
	far = 100
)

// Verdict is what is known of one side.
type Verdict int8

// A side stays Undecided only if neither proof survives being checked.
const (
	Undecided Verdict = iota
	Needed
	Dropped
)

type body struct {
	normals, columns *sparse.Matrix // of unit length, and their transpose
	// limits holds the distance of each side, or infinity once it is dropped.
	limits   []float64
	verdicts []Verdict
	lengths  []float64 // that the normals had
	// push is how far beyond its margin a side is to be broken. A cone has no
	// scale, so there it is 1.
	push float64
}

// newBody takes over the normals and limits.
func newBody(normals *sparse.Matrix, limits []float64) *body {
	b := &body{normals: normals, limits: limits, verdicts: make([]Verdict, len(limits))}
	for side := range limits {
		_, values := normals.Row(side / 2)
		if limits[side] /= floats.Norm(values, 2); len(values) == 0 || math.IsInf(limits[side], 1) {
			b.drop(side)
		}
		if side%2 == 1 {
			b.lengths = append(b.lengths, floats.Norm(values, 2))
			floats.Scale(1/b.lengths[side/2], values)
		}
	}
	b.columns = normals.Transpose()
	return b
}

func sign(side int) float64 { return float64(side%2*2 - 1) }

func (b *body) drop(side int) { b.verdicts[side], b.limits[side] = Dropped, math.Inf(1) }

// undecided lists sides from the last, so that of two alike the first is kept.
func (b *body) undecided() []int {
	sides := sparse.Where(len(b.limits), func(side int) bool { return b.verdicts[side] == Undecided })
	slices.Reverse(sides)
	return sides
}

// OfCone judges the sides of a cone, whose limits are zero or infinite. It
// overwrites its arguments.
func OfCone(ctx context.Context, normals *sparse.Matrix, limits []float64) ([]Verdict, error) {
	b := newBody(normals, limits)
	b.push = 1
	s := newSeeker(b)
	for _, side := range b.undecided() {
		if b.verdicts[side] = s.judge(ctx, side, Margin, math.MaxInt).verdict; b.verdicts[side] == Dropped {
			b.drop(side)
		}
	}
	return b.verdicts, ctx.Err()
}

// OfBody judges the sides of a body, which may be unbounded. The limits are
// distances from the origin, which lies strictly inside, and the rounder the
// body is about it the faster this is. The program is the same body in other
// terms. It overwrites the normals and limits.
func OfBody(ctx context.Context, normals *sparse.Matrix, limits []float64, program Program, threads int, progress carom.ProgressFunc) ([]Verdict, error) {
	// One early proof may settle hundreds of sides, so batches start small.
	const firstBatch, lastBatch = 2, 128
	b := newBody(normals, limits)
	t := newTrial(b, program, parallel.Workers(threads, lastBatch))
	t.known.settle()
	b.walk(ctx)
	queue := b.undecided()
	for size, total := firstBatch, len(queue); len(queue) > 0 && ctx.Err() == nil; size = min(size+size/2, lastBatch) {
		progress.Report(carom.Progress{Stage: "deciding constraints", Done: 1 - float64(len(queue))/float64(total)})
		batch := queue[:min(size, len(queue))]
		t.judge(ctx, batch)
		t.known.settle()
		t.dropCrowds(ctx, queue)
		queue = slices.DeleteFunc(queue[len(batch):], func(side int) bool { return b.verdicts[side] != Undecided })
	}
	return b.verdicts, ctx.Err()
}
