package polytope

import (
	"context"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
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
	scale := make([]float64, len(fitted.Members))
	for j, m := range fitted.Members {
		scale[j] = m.Rate * fitted.Walls[m.Wall].SD
	}
	t, err := nullspace.New(ctx, region.A.Select(region.Core.Independent(), sparse.All(len(scale))), scale)
	if err != nil {
		return 0, err
	}
	r.setTableau(t, fitted)
	return t.LogCell, nil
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

func (r *Rounded) setTableau(t *nullspace.Tableau, fitted *fit.Fit) {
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
	for wall, j := range sources {
		t.Terms(j, func(k int, rate float64) {
			d := &r.Basis[k]
			d.Walls, d.Rates = append(d.Walls, int32(wall)), append(d.Rates, rate)
		})
	}
	for k, d := range r.Basis {
		r.Basis[k] = Direction{slices.Clip(d.Walls), slices.Clip(d.Rates)}
	}
}
