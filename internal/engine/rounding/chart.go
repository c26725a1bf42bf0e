package rounding

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/polytope"
)

// Chart is a region in coordinates where its law has about mean 0 and covariance I.
type Chart struct {
	// Map takes the chart's coordinates to the user's.
	Map convex.Map
	// Set is the region with its density.
	Set *convex.Set
	// Cloud is spread over the set, and shares its coordinates. It is nil for a
	// region that is a single point.
	Cloud *population.Cloud
	Notes []string
}

// Dimension returns the dimension of the region's affine hull.
func (c *Chart) Dimension() int { return c.Map.Axes.Rows }

// Round finds a point inside the region, and rounds it from its own samples.
func (p *Problem) Round(ctx context.Context) (chart *Chart, err error) {
	for outer, failure := range p.Outers(ctx) {
		if failure != nil {
			return nil, failure
		}
		if chart, err = p.roundWithin(ctx, outer); !errors.Is(err, ErrNoInterior) {
			break
		}
	}
	return chart, err
}

func (p *Problem) roundWithin(ctx context.Context, o *Outer) (*Chart, error) {
	plain := o.Body.IsSpace() && p.Density == nil
	if plain && o.Unbounded != nil {
		return nil, o.Unbounded
	}
	set := o.Walls.With(o.Body)
	if o.Dimension() == 0 {
		return o.point()
	}
	c, err := p.enter(ctx, o)
	if err != nil {
		return nil, err
	}
	if p.Density != nil {
		set = set.WithDensity(p.Density.PullBack(o.Map, p.Threads))
		if err := findSupport(ctx, c, o.Fence.With(o.Body), set.Density()); err != nil {
			return nil, err
		}
	}
	// A polytope comes rounded by its fit.
	if !plain {
		if err := round(ctx, c, o, set); err != nil {
			return nil, p.explain(err, o.Map.After(c.Frame, p.Threads))
		}
	}
	return p.chart(o, c, set)
}

// round trusts the fence's fit, where it is costly to learn a whole covariance, in
// the directions that no curved constraint or density depends on.
func round(ctx context.Context, c *population.Cloud, o *Outer, set *convex.Set) error {
	const costly = 150 // dimensions
	if n := o.Dimension(); n > costly && o.Clip == 0 {
		if forms := set.CurvedForms(n / 2); forms != nil {
			return c.RoundAlong(ctx, set, forms)
		}
	}
	err := c.Round(ctx, set)
	if err == nil && !o.Body.IsSpace() && o.isRoundOff(c.Frame) {
		return population.ErrFlat
	}
	return err
}

// isRoundOff reports whether a triangular frame is, in some direction, no wider than
// the round-off of its place. A body with no interior still holds that many points.
func (o *Outer) isRoundOff(frame convex.Map) bool {
	const thin, resolution = 1e-9, 1e-14
	var zero []float64 // the user's origin, in the fence's coordinates
	for k, offset := range frame.Offset {
		if width := frame.Axes.At(k, k); width < thin {
			if zero == nil {
				zero = NewMetric(o.Map).Locate(make([]float64, o.Map.Outputs()))
			}
			if width < resolution*(math.Abs(offset)+math.Abs(zero[k])) {
				return true
			}
		}
	}
	return false
}

// explain names the variable along which a cloud has spread without limit.
func (p *Problem) explain(err error, frame convex.Map) error {
	if errors.Is(err, population.ErrFlat) {
		return ErrNoInterior
	}
	if !errors.Is(err, convex.ErrUnbounded) {
		return err
	}
	err = convex.ErrUnbounded // without a walk's own advice
	widths := make([]float64, frame.Outputs())
	for i := range widths {
		widths[i] = floats.Norm(frame.Row(i, frame.Axes.Rows), math.Inf(1))
	}
	if p.Density != nil {
		err = fmt.Errorf("%w and the density has no finite integral on it", err)
	}
	return fmt.Errorf("%w: the walk finds no end to %s\nBound that variable, or "+fault.CloseBounds,
		err, p.System.Variables[floats.MaxIdx(widths)].Name)
}

// Readouts give each variable from the image of a point under the chart's map.
func (c *Chart) Readouts() []polytope.Readout {
	readouts := make([]polytope.Readout, c.Map.Outputs())
	for i := range readouts {
		readouts[i] = polytope.Readout{Wall: i, Scale: 1}
		if floats.Norm(c.Map.Row(i, c.Dimension()), 1) == 0 {
			readouts[i] = polytope.Readout{Wall: -1, Offset: c.Map.Offset[i]}
		}
	}
	return readouts
}
