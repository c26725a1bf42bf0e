package rounding

import (
	"context"
	"fmt"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// ErrNoInterior says that cutting has found no point of the body within a fence.
var ErrNoInterior = fault.NoAnswer("the body is empty, or too thin to resolve: no point was found that meets all its constraints with room to spare\n" +
	"If curved constraints only touch, or hide an equality, put linear ones in their place")

// maxSearches is how often a cloud is spread again in search of one useful point.
const maxSearches = 50

// Query asks the body about the mean of a cutter's points. If that is outside,
// it cuts through it. Where the body can say no more than "outside", the points
// are tried in its place. Query returns a point of the body, or nil after a cut.
func (o *Outer) Query(ctx context.Context, cutter *population.Cutter) ([]float64, error) {
	normal := make([]float64, o.Dimension())
	candidates := [][]float64{cutter.Mean()}
	for range maxSearches {
		for _, point := range candidates {
			if o.Body.Separate(normal, point) {
				return point, nil
			}
			if convex.Normalise(normal) {
				if cutter.Exhausted(normal) {
					return nil, ErrNoInterior
				}
				return nil, cutter.Cut(ctx, normal, point)
			}
		}
		if err := cutter.Stir(ctx); err != nil {
			return nil, err
		}
		candidates = cutter.Outside()
	}
	return nil, fault.Invalid("no point of the body was found, and its constraints are undefined or give no direction at every " +
		"point that was tried; add bounds that keep them defined (in Go, give a starting point)")
}

// enter returns a cloud whose points are all in the body and the fence.
func (p *Problem) enter(ctx context.Context, o *Outer) (*population.Cloud, error) {
	const count = 64
	c, err := o.Fill(ctx, count, p.Settings)
	if err != nil {
		return nil, err
	}
	var found []float64
	if p.Start != nil {
		if found = NewMetric(o.Map).Locate(p.Start); !o.Fence.With(o.Body).Contains(found) {
			return nil, fault.Invalid("the starting point is not inside the region")
		}
	} else {
		found = o.Fence.With(o.Body).Approach(ctx, make([]float64, o.Dimension()))
	}
	if found == nil {
		c.Refill(c.Points, count+o.Dimension())
		if err := c.Spread(ctx, o.Fence); err != nil {
			return nil, err
		}
	}
	for cutter, cuts := population.NewCutter(c, o.Fence), 0; found == nil; cuts++ {
		p.Progress.Report(carom.Progress{Stage: "looking for a point inside", Detail: fmt.Sprint(cuts, " cuts")})
		if found, err = o.Query(ctx, cutter); err != nil {
			return nil, err
		}
	}
	inside := slices.DeleteFunc(c.Outside(), func(point []float64) bool { return p.Start != nil || !o.Body.Contains(point) })
	c.Place(append(inside, found))
	return c, nil
}

// findSupport moves a cloud to where the density of a set is positive.
func findSupport(ctx context.Context, c *population.Cloud, bounded *convex.Set, density *convex.Function) error {
	for range maxSearches {
		positive := c.Where(func(point []float64) bool {
			value := density.Value(c.Frame.At(point))
			return value-value == 0
		})
		if len(positive) > 0 {
			c.Refill(positive, len(c.Points))
			return nil
		}
		if err := c.Spread(ctx, bounded); err != nil {
			return err
		}
	}
	return fault.NoAnswer("the log-density %q is not finite at any point that was tried; add bounds that keep it defined", density.Name)
}
