package rounding

import (
	"context"
	"errors"

	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// Survey is Round for the region alone, whatever its density. If the region may be
// unbounded, the chart is fitted to a piece of it, and its cloud keeps to that piece.
func (p *Problem) Survey(ctx context.Context) (chart *Chart, bounded bool, err error) {
	for outer, failure := range p.Outers(ctx) {
		if failure != nil {
			return nil, false, failure
		}
		bounded = outer.Clip == 0
		if chart, err = p.surveyWithin(ctx, outer); !errors.Is(err, ErrNoInterior) {
			break
		}
	}
	return chart, bounded, err
}

func (p *Problem) surveyWithin(ctx context.Context, o *Outer) (*Chart, error) {
	if o.Dimension() == 0 {
		return o.point()
	}
	c, err := p.enter(ctx, o)
	if err != nil {
		return nil, err
	}
	if !o.Body.IsSpace() {
		err = round(ctx, c, o, o.Fence.With(o.Body))
	} else if p.Start != nil {
		err = c.Spread(ctx, o.Fence)
	}
	if err != nil {
		return nil, p.explain(err, o.Map.After(c.Frame, p.Threads))
	}
	return p.chart(o, c, o.Walls.With(o.Body))
}

// point is the chart of a fence with no dimension.
func (o *Outer) point() (*Chart, error) {
	if !o.Body.Contains(nil) {
		return nil, ErrNoInterior
	}
	return &Chart{Map: o.Map, Set: o.Walls.With(o.Body), Notes: o.Notes}, nil
}

// chart takes up the frame of a cloud that has been fitted to a set within a fence.
func (p *Problem) chart(o *Outer, c *population.Cloud, set *convex.Set) (chart *Chart, err error) {
	chart = &Chart{o.Map.After(c.Frame, p.Threads), set.PullBack(c.Frame, p.Threads), c, o.Notes}
	if !o.Body.IsSpace() || set.Density() != nil {
		err = chart.Set.CheckConvex(o.Walls.PullBack(c.Frame, p.Threads), c.Points, c.Rand)
	}
	c.Frame = convex.Scaling(make([]float64, o.Dimension()), 1)
	return chart, err
}
