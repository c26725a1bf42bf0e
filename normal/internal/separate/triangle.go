package separate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/normal/internal/truncated"
)

// spanned is the distance from the span of other normals within which one lies in it.
const spanned = 1e-9

// Slab holds the points whose product with Normal, of length 1, lies in the interval.
type Slab struct {
	Normal []float64
	truncated.Interval
}

// Mirrored returns the same slab with the opposite normal, in the same storage.
func (s Slab) Mirrored() Slab {
	floats.Scale(-1, s.Normal)
	return Slab{s.Normal, s.Standardised(0, -1)}
}

// Triangle is slabs in rotated coordinates. Those of step k involve coordinate k and none after it.
type Triangle struct {
	normals dense.Matrix
	limits  []truncated.Interval
	// Step k has the slabs from first[k] up to first[k+1].
	first []int
}

// Steps returns the number of coordinates that the slabs involve.
func (t *Triangle) Steps() int { return len(t.first) - 1 }

// Entries returns the number of slabs times the number of steps.
func (t *Triangle) Entries() int { return len(t.limits) * t.Steps() }

// waiting is a slab that has no step yet.
type waiting struct {
	Slab
	// These describe its product, given the coordinates so far at their means.
	centre, sd, logMass float64
}

// NewTriangle rotates slabs by Householder reflections, which overwrite their normals.
func NewTriangle(ctx context.Context, slabs []Slab, threads int) (*Triangle, error) {
	rest := make([]waiting, len(slabs))
	for i, slab := range slabs {
		if math.IsInf(slab.Upper, 1) { // a lone upper limit has the faster kernel
			slab = slab.Mirrored()
		}
		rest[i] = waiting{Slab: slab, sd: 1, logMass: slab.LogMass()}
	}
	t := &Triangle{first: []int{0}}
	var placed []Slab
	for k := 0; len(rest) > 0; k++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tightest := 0
		for i := range rest {
			if rest[i].logMass < rest[tightest].logMass {
				tightest = i
			}
		}
		pivot := rest[tightest]
		rest = slices.Delete(rest, tightest, tightest+1)
		reflect(pivot, k, rest, threads)
		placed = append(placed, Slab{pivot.Normal[:k+1], pivot.Interval})
		rest = slices.DeleteFunc(rest, func(w waiting) bool {
			if w.sd <= spanned {
				placed = append(placed, Slab{w.Normal[:k+1], w.Interval})
			}
			return w.sd <= spanned
		})
		t.first = append(t.first, len(placed))
	}
	t.normals = dense.New(len(placed), t.Steps())
	for i, slab := range placed {
		copy(t.normals.Row(i), slab.Normal)
		t.limits = append(t.limits, slab.Interval)
	}
	return t, nil
}

// reflect turns what is left of the pivot's normal onto coordinate k, and the rest with it.
func reflect(pivot waiting, k int, rest []waiting, threads int) {
	const entriesPerTask = 1 << 17
	mirror, sign := pivot.Normal[k:], math.Copysign(1, pivot.Normal[k])
	mirror[0] += sign * pivot.sd
	factor := -1 / (pivot.sd * math.Abs(mirror[0]))
	_, mean, _ := pivot.Standardised(pivot.centre, pivot.sd).Moments()
	chunk := 1 + entriesPerTask/(len(mirror)+200)
	parallel.Each(threads, (len(rest)+chunk-1)/chunk, func(_, task int) {
		for i := task * chunk; i < min((task+1)*chunk, len(rest)); i++ {
			w := &rest[i]
			tail := w.Normal[k:]
			if along := simd.Dot64(mirror, tail); along != 0 || tail[0] != 0 {
				simd.AddScaled64(tail, factor*along, mirror)
				tail[0] *= -sign
				w.centre, w.sd = w.centre+tail[0]*mean, math.Sqrt(simd.Dot64(tail[1:], tail[1:]))
				w.logMass = w.Standardised(w.centre, max(w.sd, spanned)).LogMass()
			}
		}
	})
	mirror[0] = pivot.sd
}

// Exact returns the logarithm of the probability if no step depends on another.
func (t *Triangle) Exact() (logProbability float64, ok bool) {
	const roundOff = 1e-15
	for k := range t.Steps() {
		limits := truncated.Between(math.Inf(-1), math.Inf(1))
		for i := t.first[k]; i < t.first[k+1]; i++ {
			normal := t.normals.Row(i)
			if floats.Norm(normal[:k], math.Inf(1)) > roundOff {
				return 0, false
			}
			limits = limits.Meet(t.limits[i].Standardised(0, normal[k]))
		}
		logProbability += limits.LogMass()
	}
	return logProbability, true
}
