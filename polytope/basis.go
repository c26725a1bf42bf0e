package polytope

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/ldl"
	"github.com/carom-mc/carom/internal/linalg/nullspace"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope/internal/fit"
)

// setBasis sets Basis and Free, and returns ln ∫ δ(A x) dx over the unit cube of z.
func (r *Rounded) setBasis(ctx context.Context, region *linprog.Region, fitted *fit.Fit) (logCell float64, err error) {
	if core, ok := region.Core.(*gaussian.Dense); ok {
		if core.Factor(fitted.Precisions()) == 0 {
			return 0, linprog.ErrPrecision
		}
		basis, logCell := core.Basis()
		r.setDenseBasis(basis, fitted)
		return logCell, nil
	}
	a := region.A.Select(region.Core.Independent(), sparse.All(len(fitted.Members)))
	b, err := anchor(ctx, a, fitted, ldl.DenseColumns(a))
	if err == nil && b.steep() {
		b, err = anchor(ctx, a, fitted, nil)
	}
	if err != nil {
		return 0, err
	}
	r.setTableau(b.Tableau, fitted, b.spreads)
	r.setConjugates(b.anchors)
	logCell = b.LogCell
	for _, wall := range r.Free {
		logCell -= math.Log(b.spreads[wall])
	}
	return logCell, nil
}

// anchored is a tableau in which some walls are kept free. Its variables are in
// units of their standard deviations times the spreads of their walls.
type anchored struct {
	*nullspace.Tableau
	anchors []fit.Anchor
	members []fit.Member
	spreads []float64
}

// anchor eliminates. That makes the widest variable of a row the dependent one, so
// each is given its width once the anchors are known, and those next to none.
func anchor(ctx context.Context, a *sparse.Matrix, fitted *fit.Fit, kept []int) (b *anchored, err error) {
	const none = 0x1p-200
	b = &anchored{members: fitted.Members}
	b.anchors, b.spreads = fitted.Anchors(kept)
	for i, spread := range b.spreads {
		b.spreads[i] = max(spread, none)
	}
	scale := make([]float64, len(fitted.Members))
	for j, m := range fitted.Members {
		scale[j] = m.Rate * fitted.Walls[m.Wall].SD * b.spreads[m.Wall]
	}
	b.Tableau, err = nullspace.New(ctx, a, scale)
	return b, err
}

// steep says that anchors so nearly follow each other that the other variables
// could not be rebuilt from them to enough digits.
func (b *anchored) steep() (steep bool) {
	const steepest = 1e5
	if len(b.anchors) == 0 {
		return false
	}
	for j, m := range b.members {
		b.Terms(j, func(k int, rate float64) {
			steep = steep || math.Abs(rate)*b.spreads[m.Wall] > steepest*b.spreads[b.members[b.Free[k]].Wall]
		})
	}
	return steep
}

func (r *Rounded) setDenseBasis(basis dense.Matrix, fitted *fit.Fit) {
	walls := make([]int32, len(r.Walls)) // shared by all the directions
	r.Basis = make([]Direction, basis.Cols)
	for k := range r.Basis {
		r.Basis[k] = Direction{walls, make([]float64, len(walls))}
	}
	for i, w := range fitted.Walls {
		walls[i] = int32(i)
		for k, rate := range basis.Row(w.Leader) {
			r.Basis[k].Rates[i] = rate / w.SD
		}
	}
}

func (r *Rounded) setTableau(t *nullspace.Tableau, fitted *fit.Fit, spreads []float64) {
	// A wall takes its terms from its free member, if it has one.
	sources := make([]int, len(r.Walls))
	for i, w := range fitted.Walls {
		sources[i] = w.Leader
	}
	r.Basis, r.Free = make([]Direction, len(t.Free)), make([]int32, len(t.Free))
	for k, j := range t.Free {
		wall := fitted.Members[j].Wall
		r.Free[k], sources[wall] = int32(wall), j
	}
	counts, total := make([]int, len(r.Basis)), 0
	for _, j := range sources {
		t.Terms(j, func(k int, _ float64) { counts[k], total = counts[k]+1, total+1 })
	}
	walls, rates := make([]int32, total), make([]float64, total)
	for k, count := range counts {
		r.Basis[k], walls, rates = Direction{walls[:0:count], rates[:0:count]}, walls[count:], rates[count:]
	}
	for wall, j := range sources {
		t.Terms(j, func(k int, rate float64) {
			d := &r.Basis[k]
			d.Walls, d.Rates = append(d.Walls, int32(wall)), append(d.Rates, rate*spreads[wall]/spreads[r.Free[k]])
		})
	}
}

// setConjugates gives each anchor its line, unless its own direction is about as long.
// The line is rebuilt from its free coordinates, which keeps it within the hull.
func (r *Rounded) setConjugates(anchors []fit.Anchor) {
	const stiff = 16 // the precision along a direction that moves its wall by a quarter of its spread
	for _, anchor := range anchors {
		if k := slices.Index(r.Free, int32(anchor.Wall)); k >= 0 && r.precisionAlong(r.Basis[k]) < stiff {
			continue
		}
		rates := make([]float64, len(r.Walls))
		for k, d := range r.Basis {
			for e, wall := range d.Walls {
				rates[wall] += anchor.Line[r.Free[k]] * d.Rates[e]
			}
		}
		var line Direction
		for wall, rate := range rates {
			if rate != 0 {
				line.Walls, line.Rates = append(line.Walls, int32(wall)), append(line.Rates, rate)
			}
		}
		r.Conjugates = append(r.Conjugates, line)
	}
}

func (r *Rounded) precisionAlong(d Direction) (precision float64) {
	for e, wall := range d.Walls {
		precision += r.Walls[wall].Precision * d.Rates[e] * d.Rates[e]
	}
	return precision
}
