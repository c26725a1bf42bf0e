// Package redundancy finds which sides of a body can be dropped.
//
// The body is given by walls: each is a row of a matrix, and limits the product
// of that row and the point z from below and above. Side 2i is the lower limit
// of wall i and side 2i+1 the upper, so that side^1 is the opposite one.
//
// Every verdict has a proof. A side is needed if some point breaks it and no
// other, and a walk that hits it has found such a point. It can be dropped if a
// combination of the other sides implies it.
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
			floats.Scale(1/floats.Norm(values, 2), values)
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
		if b.verdicts[side] = s.judge(ctx, side).verdict; b.verdicts[side] == Dropped {
			b.drop(side)
		}
	}
	return b.verdicts, ctx.Err()
}

// OfBody judges the sides of a body, which may be unbounded. The limits are
// distances from the origin, which lies strictly inside, and the rounder the
// body is about it the faster this is. It overwrites its arguments.
func OfBody(ctx context.Context, normals *sparse.Matrix, limits []float64, threads int, progress carom.ProgressFunc) ([]Verdict, error) {
	// One early proof may settle hundreds of sides, so batches start small.
	const firstBatch, lastBatch = 2, 128
	b := newBody(normals, limits)
	known := newExtents(b)
	known.settle()
	b.walk(ctx)
	seekers := make([]*seeker, parallel.Workers(threads, lastBatch))
	queue := b.undecided()
	for size, total := firstBatch, len(queue); len(queue) > 0; size = min(size+size/2, lastBatch) {
		progress.Report(carom.Progress{Stage: "deciding constraints", Done: 1 - float64(len(queue))/float64(total)})
		batch := queue[:min(size, len(queue))]
		proofs := make([]proof, len(batch))
		parallel.Each(threads, len(batch), func(worker, k int) {
			if seekers[worker] == nil {
				seekers[worker] = newSeeker(b)
			}
			proofs[k] = seekers[worker].judge(ctx, batch[k])
		})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		again := b.accept(batch, proofs, known)
		known.settle()
		queue = slices.DeleteFunc(append(again, queue[len(batch):]...), func(side int) bool { return b.verdicts[side] != Undecided })
	}
	return b.verdicts, ctx.Err()
}

// accept records proofs that were found side by side. Two sides that nearly
// coincide each imply the other, so it returns those to be judged again that
// touch the body and lean on one that has just been dropped.
func (b *body) accept(sides []int, proofs []proof, known *extents) (again []int) {
	for k, side := range sides {
		p := proofs[k]
		if p.verdict != Dropped {
			b.verdicts[side] = p.verdict
			continue
		}
		stale := slices.ContainsFunc(p.terms, func(t term) bool { return b.verdicts[t.side] == Dropped })
		if stale && p.bound > (1-clearance)*b.limits[side] {
			again = append(again, side)
			continue
		}
		known.learn(side, p)
		b.drop(side)
	}
	return again
}
