package linprog

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
)

// fixByEqualities fixes the variables that the rows leave no freedom, and makes
// sure that the rows agree. It reports whether anything changed.
//
// The core says which rows seem dependent and which variables seem still. It judges
// by size, so elimination has the last word.
func (r *reduction) fixByEqualities(ctx context.Context, g *Region) (changed bool, err error) {
	g.drawDirections()
	var still []int
	var e *elimination
	if r.examined != (size{len(g.Variables), g.Dimension()}) {
		still = g.seemStill()
		if e, err = g.crossExamine(ctx, still); err != nil {
			return false, err
		}
	}
	if x := r.project(g); r.worstRow(x) >= 0 {
		return true, r.reconcile(x)
	}
	if _, isGraded := g.Core.(*graded); isGraded {
		g.drawDirections()
		still = g.seemStill()
	}
	fixed, err := r.fixStill(g, e, still)
	r.examined = size{len(g.Variables) - fixed, g.Dimension()}
	return fixed > 0, err
}

// fixStill fixes those of the variables whose motion is only round-off, and counts them.
func (r *reduction) fixStill(g *Region, e *elimination, still []int) (fixed int, err error) {
	if len(still) == 0 {
		return 0, nil
	}
	motion, values := make([]number, len(g.Variables)), make([]number, len(g.Variables))
	stream := random.New(0)
	for k := range motion {
		motion[k] = datum(dd.Of(stream.NormFloat64()), 0, 0, k)
	}
	e.solve(motion, func(int) number { return number{} })
	e.solve(values, func(i int) number { return datum(g.B[i], r.fixedSize(g.Rows[i]), i, len(values)) })
	for _, k := range still {
		if !motion[k].vanishes(cancelled) {
			continue
		}
		if values[k].vanishes(cancelled) {
			values[k].Float = dd.Float{}
		}
		r.derive(g.Variables[k], values[k].Float, values[k].doubt())
		if j := g.Variables[k]; math.Abs(r.x[j].Sub(values[k].Float).Hi) > plainly*(1+max(r.sizes[j], values[k].doubt())) {
			return 0, ErrEmpty
		}
		fixed++
	}
	return fixed, nil
}

// drawDirections needs the core to be at unit precisions.
func (r *Region) drawDirections() {
	const directions = 3
	stream := random.New(0)
	r.Directions = nil
	for range directions {
		r.Directions = append(r.Directions, gaussian.Direction(r.Core, len(r.Variables), stream))
	}
}

// seemStill lists the variables that hardly move in any direction.
func (r *Region) seemStill() []int {
	const hardly = 1e-9
	return sparse.Where(len(r.Variables), func(k int) bool {
		return !slices.ContainsFunc(r.Directions, func(d []dd.Float) bool { return math.Abs(d[k].Hi) > hardly })
	})
}

// crossExamine eliminates the rows that bear on the still variables or on the rank,
// if either is in question. Where the core has left out a row that differs from the
// others by a small entry, the region gets a core that keeps it.
func (r *Region) crossExamine(ctx context.Context, still []int) (*elimination, error) {
	independent := r.Core.Independent()
	var suspects []int
	// A dense core may have far more rows than elimination could take.
	if _, dense := r.Core.(*gaussian.Dense); !dense {
		suspects = sparse.Where(r.A.Rows(), func(i int) bool { return !contains(independent, i) })
	}
	if len(still) == 0 && len(suspects) == 0 {
		return nil, nil
	}
	slacks := r.A.Slacks()
	sound := slices.DeleteFunc(slices.Clone(independent), func(i int) bool { return slacks[i] >= 0 && !contains(still, slacks[i]) })
	e, err := eliminate(ctx, r.A, nil, sound, suspects)
	if err != nil || len(e.steps) <= len(sound) {
		return e, err
	}
	if e, err = eliminate(ctx, r.A, nil, independent, suspects); err == nil {
		r.Core = newGraded(e)
	}
	return e, err
}

// Rank returns the number of rows that [Problem.Reduce] would take to be independent.
func (p *Problem) Rank(ctx context.Context) (int, error) {
	core, err := gaussian.New(ctx, p.A, p.Threads)
	if err != nil {
		return 0, err
	}
	r := &Region{Problem: *p, Core: core}
	_, err = r.crossExamine(ctx, nil)
	return len(r.Core.Independent()), err
}

// adoptGraded replaces the rows by those of a graded core, so that whoever factors
// them again finds the same rank. A row that is changed is a combination of rows
// without slacks.
func (r *Region) adoptGraded() {
	core, isGraded := r.Core.(*graded)
	if !isGraded {
		return
	}
	rows := make([]int, len(core.elimination.steps))
	r.A, r.B, r.Core = core.elimination.matrix(), make([]dd.Float, len(rows)), core.Sparse
	for k, s := range core.elimination.steps {
		rows[k], r.B[k] = r.Rows[s.row], r.A.Dot(k, r.Point)
	}
	r.Rows = rows
}

func contains(ascending []int, i int) bool {
	_, found := slices.BinarySearch(ascending, i)
	return found
}
