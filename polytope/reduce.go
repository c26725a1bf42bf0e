package polytope

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope/internal/redundancy"
)

// Reduction is a system without the constraints that its body does not need.
type Reduction struct {
	// System has the same variables, objective and body as the original.
	System *System
	// Rows lists the places of the original's rows that were dropped.
	Rows []int
	// Sides lists the limits dropped from rows that keep their other one, and
	// Bounds those dropped from variables.
	Sides, Bounds []Limit
	// Dimension is that of the affine hull, and Facets counts the body's facets.
	Dimension, Facets int
	// Notes tell the user of anything that was decided numerically.
	Notes []string
}

// Reduce drops constraints until every inequality that is left is needed and the
// equalities are independent. Of constraints that say the same, it keeps a bound
// rather than a row, and an earlier row rather than a later one. The body may be
// unbounded; for an empty one it returns an [*EmptyError]. It ignores the density.
func (s *System) Reduce(ctx context.Context, options RoundOptions) (*Reduction, error) {
	options.Density = nil
	p, region, err := s.findHull(ctx, options)
	if err != nil {
		return nil, err
	}
	c := &choice{standard: p, sides: make([]redundancy.Verdict, 2*len(p.Lower)), surplus: make([]bool, len(p.B))}
	r := &Reduction{Dimension: region.Dimension(), Notes: p.notes(region)}
	if r.Facets, err = c.chooseFacets(ctx, region, options); err != nil {
		return nil, err
	}
	if err := c.chooseHull(ctx, region); err != nil {
		return nil, err
	}
	c.apply(r)
	return r, nil
}

// choice is what has been decided about the constraints of a standard form.
type choice struct {
	*standard
	// sides holds the verdict on the lower, then the upper bound of each column.
	sides   []redundancy.Verdict
	surplus []bool // by row, for equalities
}

// bound returns the bound that a side is.
func (c *choice) bound(side int) float64 {
	return [2]float64{c.Lower[side/2], c.Upper[side/2]}[side%2]
}

// chooseFacets decides the bounds of the columns that vary, and counts the facets.
func (c *choice) chooseFacets(ctx context.Context, region *linprog.Region, options RoundOptions) (int, error) {
	// A faint Gaussian gives an unbounded body a shape to round.
	const faint = 1e-4
	for k, j := range region.Variables {
		if x := region.Point[k].Hi; math.IsInf(c.Upper[j]-c.Lower[j], 1) {
			c.potentials[j] = linprog.Potential{Centre: x, Curvature: faint / (1 + x*x)}
		}
	}
	body, fitted, err := c.round(ctx, region, options.Progress)
	if err != nil {
		return 0, err
	}
	limits := make([]float64, 2*len(body.Walls))
	for i, w := range body.Walls {
		limits[2*i], limits[2*i+1] = -w.Lower, w.Upper
	}
	// Each side of a wall is stood for by the first bound that reaches it.
	owners := slices.Repeat([]int{-1}, len(limits))
	program := programOf(region, len(limits))
	for k, j := range region.Variables {
		m := fitted.Members[k]
		rate := m.Rate * fitted.Walls[m.Wall].SD
		program.Members = append(program.Members, redundancy.Member{Wall: m.Wall, Rate: rate})
		for side := 2 * j; side < 2*j+2; side++ {
			reach := -fitted.Origin[k].Minus(c.bound(side))
			place, wallSide := reach/rate, 2*m.Wall
			if place > 0 {
				wallSide++
			}
			if c.sides[side] = redundancy.Dropped; owners[wallSide] < 0 && math.Abs(place) <= limits[wallSide]*(1+redundancy.Margin) {
				owners[wallSide] = side
				program.Bounds[wallSide] = redundancy.Bound{Variable: k, At: c.bound(side), Reach: reach}
			}
		}
	}
	verdicts, err := redundancy.OfBody(ctx, body.normals(), limits, program, options.Threads, options.Progress)
	facets := 0
	for wallSide, verdict := range verdicts {
		if c.sides[owners[wallSide]] = verdict; verdict == redundancy.Needed {
			facets++
		}
	}
	return facets, err
}

// programOf returns a region's equalities, with room for the bounds of its sides.
func programOf(region *linprog.Region, sides int) redundancy.Program {
	rows := region.Core.Independent()
	return redundancy.Program{
		A:      region.A.Select(rows, sparse.All(len(region.Variables))),
		B:      dd.Round(sparse.Gather(region.B, rows)),
		Bounds: make([]redundancy.Bound, sides),
	}
}

// normals returns the basis with a row for each wall.
func (r *Rounded) normals() *sparse.Matrix {
	entries := 0
	for _, d := range r.Basis {
		entries += len(d.Walls)
	}
	basis := sparse.New(len(r.Walls), entries)
	for _, d := range r.Basis {
		for e, wall := range d.Walls {
			basis.Put(int(wall), d.Rates[e])
		}
		basis.EndRow()
	}
	return basis.Transpose()
}

// apply fills in the reduced system and the lists of what it lacks.
func (c *choice) apply(r *Reduction) {
	s := c.system.editable()
	var undecided []Limit
	// open removes the dropped limits of a column, and returns the finite ones.
	open := func(j int, limits ...*float64) (dropped []Limit) {
		for k, value := range limits {
			switch limit := c.limit(j, k == 1); {
			case math.IsInf(*value, 0):
			case c.sides[2*j+k] == redundancy.Dropped:
				dropped, *value = append(dropped, limit), math.Inf(2*k-1)
			case c.sides[2*j+k] == redundancy.Undecided:
				undecided = append(undecided, limit)
			}
		}
		return dropped
	}
	for j := range s.Variables {
		r.Bounds = append(r.Bounds, open(j, &s.Variables[j].Lower, &s.Variables[j].Upper)...)
	}
	gone := slices.Clone(c.surplus)
	for slack, i := range c.slackRows {
		row := &s.Rows[i]
		dropped := open(len(s.Variables)+slack, &row.Lower, &row.Upper)
		if gone[i] = math.IsInf(row.Lower, -1) && math.IsInf(row.Upper, 1); !gone[i] {
			r.Sides = append(r.Sides, dropped...)
		}
	}
	r.Rows = sparse.Where(len(gone), func(i int) bool { return gone[i] })
	s.Rows = sparse.Gather(s.Rows, sparse.Where(len(gone), func(i int) bool { return !gone[i] }))
	if r.System, s.unedited = s, nil; undecided != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("kept, since round-off hides whether they are needed: %s", list(undecided, Limit.String)))
	}
}
