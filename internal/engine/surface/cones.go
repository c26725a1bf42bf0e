package surface

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/polytope"
)

// Cones cuts a body into one cone for each facet, all from one apex. A cone's volume is
// its facet's area times its height, over the dimension. So a uniform point, kept with a
// chance inverse to its cone's height and projected from the apex, is uniform by area.
//
// Any apex inside gives that law. The centre of the largest ball keeps the most points:
// all of them in a cube or simplex, and about one in the dimension at worst.
type Cones struct {
	walls []polytope.Wall
	apex  []float64
	// reach is one over the way from the apex to each limit, and chance that of keeping its points.
	reach, chance []float64
}

// NewCones cuts up a system's body.
func NewCones(ctx context.Context, system *polytope.System, body *polytope.Rounded) (*Cones, error) {
	limits, err := Limits(system, body)
	if err != nil {
		return nil, err
	}
	apex, err := centre(ctx, body, limits)
	if err != nil {
		return nil, err
	}
	c := &Cones{body.Walls, apex, make([]float64, len(limits)), make([]float64, len(limits))}
	heights, least := make([]float64, len(limits)), math.Inf(1)
	for k, limit := range limits {
		at := position(body.Walls, k)
		c.reach[k], heights[k] = 1/(at-apex[k/2]), limit.Distance*(1-apex[k/2]/at)
		least = min(least, heights[k])
	}
	for k, height := range heights {
		c.chance[k] = least / height
	}
	return c, nil
}

func position(walls []polytope.Wall, limit int) float64 {
	if limit%2 == 0 {
		return walls[limit/2].Lower
	}
	return walls[limit/2].Upper
}

// centre returns the wall coordinates of nearly the centre of the largest ball in the body.
func centre(ctx context.Context, body *polytope.Rounded, limits []Limit) ([]float64, error) {
	f, radius, unit := frame.New(body), body.Dimension(), math.Inf(1)
	for _, limit := range limits {
		unit = min(unit, limit.Distance)
	}
	program := polytope.System{KeepRoundOff: true, Objective: polytope.Objective{Maximize: true, Terms: []polytope.Term{{Variable: radius, Coefficient: 1}}}}
	for range radius + 1 {
		program.Variables = append(program.Variables, polytope.Variable{Lower: math.Inf(-1), Upper: math.Inf(1)})
	}
	for k, limit := range limits {
		at := position(body.Walls, k)
		if math.IsInf(at, 0) {
			continue
		}
		row := polytope.Row{Lower: math.Inf(-1), Upper: 1, Terms: []polytope.Term{{Variable: radius, Coefficient: unit / limit.Distance}}}
		columns, rates := f.Row(k / 2)
		for e, column := range columns {
			row.Terms = append(row.Terms, polytope.Term{Variable: int(column), Coefficient: rates[e] / at})
		}
		program.Rows = append(program.Rows, row)
	}
	_, z, err := program.Optimize(ctx)
	if err != nil {
		return nil, err
	}
	// Stopping short keeps the apex clear of every limit by far more than round-off.
	const short = 0.99
	apex := make([]float64, len(body.Walls))
	for k, direction := range body.Basis {
		for e, wall := range direction.Walls {
			apex[wall] += short * z[k] * direction.Rates[e]
		}
	}
	return apex, nil
}

// locate returns the cone of the point whose wall coordinates lie a stride apart, and how
// much of the way from the apex to its facet the point has gone.
func (c *Cones) locate(y []float64, stride int) (limit int, share float64) {
	for i, apex := range c.apex {
		way := y[i*stride] - apex
		if s := way * c.reach[2*i]; s > share {
			limit, share = 2*i, s
		} else if s := way * c.reach[2*i+1]; s > share {
			limit, share = 2*i+1, s
		}
	}
	return limit, share
}

// Chance returns that of keeping a point, whose wall coordinates lie a stride apart.
func (c *Cones) Chance(y []float64, stride int) float64 {
	limit, _ := c.locate(y, stride)
	return c.chance[limit]
}

// Project moves such a point away from the apex, onto the boundary.
func (c *Cones) Project(y []float64, stride int) {
	limit, share := c.locate(y, stride)
	if share == 0 {
		return
	}
	for i, apex := range c.apex {
		y[i*stride] = apex + (y[i*stride]-apex)/share
	}
	y[limit/2*stride] = position(c.walls, limit)
}
