package polytope

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/nullspace"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope/internal/redundancy"
)

// chooseHull decides the constraints that make the affine hull: the equalities,
// and the bounds of the columns that do not vary.
func (c *choice) chooseHull(ctx context.Context, region *linprog.Region) error {
	const touching = 1e-13
	var still []int // the sides of columns that only other constraints fix
	tight := make([]bool, len(c.sides))
	for side := range c.sides {
		switch j, bound := side/2, c.bound(side); {
		case region.Varies(j):
		case j < len(c.system.Variables) && c.Lower[j] == c.Upper[j]:
			c.sides[side] = redundancy.Needed
		default:
			still, c.sides[side] = append(still, side), redundancy.Dropped
			tight[side] = !math.IsInf(bound, 0) && math.Abs(region.Values[j].Minus(bound)) <= touching*(1+math.Abs(bound))
		}
	}
	columns := sparse.Where(len(c.Lower), func(j int) bool {
		return tight[2*j] || tight[2*j+1] || j < len(c.system.Variables) && c.Lower[j] != c.Upper[j]
	})
	rows, err := c.chooseEqualities(ctx, columns)
	if err != nil || len(still) == 0 {
		return err
	}
	if err := c.chooseTight(ctx, rows, columns, tight); err != nil {
		return err
	}
	// Where round-off decided what is pinned, fewer constraints may not pin it.
	var trial Reduction
	c.apply(&trial)
	if _, left, err := trial.System.findHull(ctx, RoundOptions{Threads: c.Threads}); err != nil || left.Dimension() != region.Dimension() {
		clear(c.surplus)
		for _, side := range still {
			c.sides[side] = redundancy.Undecided
		}
	}
	return ctx.Err()
}

// chooseEqualities returns the rows that are left once the dependent ones go.
func (c *choice) chooseEqualities(ctx context.Context, columns []int) ([]int, error) {
	rows := sparse.Where(len(c.B), func(i int) bool { return !c.hasSlack(i) })
	equalities := linprog.Problem{A: c.A.Select(rows, columns), Threads: c.Threads}
	surplus, err := equalities.Surplus(ctx)
	for k, goes := range surplus {
		c.surplus[rows[k]] = goes
	}
	return slices.DeleteFunc(rows, func(i int) bool { return c.surplus[i] }), err
}

// chooseTight decides the inequalities that hold with equality throughout. Near
// a point inside they are all that counts, and they form a cone within the null
// space of the equalities. Those that this cone needs are needed.
func (c *choice) chooseTight(ctx context.Context, rows, columns []int, tight []bool) error {
	const still = 1e-12 // the most that a column moves which the equalities fix
	if !slices.Contains(tight, true) {
		return nil
	}
	// Scaled down, the tight columns become the coordinates wherever they can,
	// which leaves most of the cone's sides with a single entry.
	scale := slices.Repeat([]float64{1}, len(columns))
	for k, j := range columns {
		if tight[2*j] || tight[2*j+1] {
			scale[k] = 0x1p-30
		}
		if slack := j - len(c.system.Variables); slack >= 0 {
			rows = append(rows, c.slackRows[slack])
		}
	}
	binding, err := bindingRows(ctx, c.A.Select(rows, columns), scale)
	if err != nil {
		return err
	}
	null, err := nullspace.New(ctx, binding, scale)
	if err != nil {
		return err
	}
	normals, limits := sparse.New(len(null.Free), 0), slices.Repeat([]float64{math.Inf(1)}, 2*len(columns))
	for k, j := range columns {
		if scale[k] < 1 {
			null.Terms(k, func(place int, rate float64) { normals.Put(place, rate*scale[k]/scale[null.Free[place]]) })
		}
		normals.EndRow()
		_, values := normals.Row(k)
		for upper := range 2 {
			if tight[2*j+upper] && floats.Norm(values, 2) > still {
				limits[2*k+upper] = 0
			}
		}
	}
	verdicts, err := redundancy.OfCone(ctx, normals, limits)
	for k, verdict := range verdicts {
		if side := 2*columns[k/2] + k%2; tight[side] {
			c.sides[side] = verdict
		}
	}
	return err
}

// bindingRows eliminates the columns of scale 1, and returns the rows that are left
// to bind the others. Any other row can be met by a column of its own.
func bindingRows(ctx context.Context, a *sparse.Matrix, scale []float64) (*sparse.Matrix, error) {
	echelon, err := nullspace.Echelon(ctx, a, scale)
	if err != nil {
		return nil, err
	}
	return echelon.Select(sparse.Where(echelon.Rows(), func(i int) bool {
		columns, _ := echelon.Row(i)
		return !slices.ContainsFunc(columns, func(j int32) bool { return scale[j] == 1 })
	}), sparse.All(a.Columns())), nil
}
