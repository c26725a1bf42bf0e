package optimize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// cut minimises a convex objective.
func (s *search) cut(ctx context.Context) error {
	s.result.Method = Cutting
	if s.objective.HasGradient() && s.Body.CanSeparate() {
		return s.cutFromOutside(ctx)
	}
	return s.cutFromInside(ctx)
}

// cutFromOutside walks only in a polytope about the region. Where it has to clip
// that, it tries larger ones until the clip no longer matters.
func (s *search) cutFromOutside(ctx context.Context) (err error) {
	lastFall := 0.0
	for outer, failure := range s.Outers(ctx) {
		if failure != nil {
			return failure
		}
		before := s.result
		var left [][]float64
		if left, err = s.cutWithin(ctx, outer); errors.Is(err, rounding.ErrNoInterior) {
			continue
		}
		// A fall that is small beside the value may still be the start of a long slope.
		fall := before.Value - s.result.Value
		levelled := fall <= s.opts.gap(s.result.Value, math.Inf(1)) &&
			(fall <= before.Gap+1e-12*max(math.Abs(s.result.Value), 1) || fall < lastFall/2)
		if levelled && errors.Is(err, carom.ErrNotConverged) {
			// This box is too large to resolve, and the last one held all that matters.
			s.result.Gap, s.result.Guarantee, s.result.Notes = before.Gap, before.Guarantee, before.Notes
			return nil
		}
		isFar := func(x float64) bool { return math.Abs(x) > 0.9*outer.Clip }
		far := slices.IndexFunc(s.result.Point, isFar)
		leftIsFar := slices.ContainsFunc(left, func(y []float64) bool { return slices.ContainsFunc(outer.Map.At(y), isFar) })
		if err != nil || outer.Clip == 0 || far < 0 && !leftIsFar {
			s.isEnclosed = err == nil
			return err
		}
		// The gap holds only within this box, which the minimisers may reach beyond.
		if s.result.Guarantee = Probable; levelled {
			return nil
		}
		if !math.IsInf(fall, 1) {
			lastFall = fall
		}
		if far >= 0 {
			err = errStillFalling
		}
	}
	if err != nil {
		s.result.Gap, s.result.Guarantee = math.Inf(1), None
	}
	return err
}

// cutWithin returns points that are spread over what the cuts leave of the fence.
func (s *search) cutWithin(ctx context.Context, outer *rounding.Outer) (left [][]float64, err error) {
	s.result.Notes = outer.Notes
	if outer.Dimension() == 0 {
		if !outer.Body.Contains(nil) {
			return nil, rounding.ErrNoInterior
		}
		return nil, s.settle(outer.Map.At(nil))
	}
	// The mean has to be near the centroid only in the directions that are cut.
	n := outer.Dimension()
	cut := cmp.Or(len(outer.Body.WithDensity(s.objective.PullBack(outer.Map, s.Threads)).CurvedForms(n)), n)
	points, err := outer.Fill(ctx, s.opts.cuttingPoints(cut), s.Settings)
	if err != nil {
		return nil, err
	}
	d, err := s.newDescent(outer, points, Certain)
	if err != nil {
		return nil, err
	}
	err = d.followGradient(ctx)
	return points.Outside(), err
}

// cutFromInside walks in the region itself.
func (s *search) cutFromInside(ctx context.Context) error {
	chart, err := s.Round(ctx)
	if err != nil {
		return err
	}
	s.result.Notes = chart.Notes
	n := chart.Dimension()
	if n == 0 {
		return s.settle(chart.Map.At(nil))
	}
	points := *chart.Cloud
	points.Refill(points.Points, cmp.Or(s.opts.Points, 64+4*n))
	if err := points.Spread(ctx, chart.Set); err != nil {
		return err
	}
	d, err := s.newDescent(&rounding.Outer{Map: chart.Map, Fence: chart.Set, Body: convex.Space(n)}, &points, Probable)
	switch {
	case err != nil:
		return err
	case s.objective.HasGradient():
		return d.followGradient(ctx)
	default:
		return d.followLevels(ctx)
	}
}

// descent cuts down a fence that holds a minimiser, in the fence's coordinates.
type descent struct {
	*search
	outer     *rounding.Outer
	cutter    *population.Cutter
	f         *convex.Function
	guarantee Guarantee
	// highest is the greatest value seen in the region, and floor a lower bound on the least.
	highest, floor float64
	// noise is the rounding error of a value.
	noise float64
}

func (s *search) newDescent(outer *rounding.Outer, points *population.Cloud, guarantee Guarantee) (*descent, error) {
	d := &descent{
		search: s, outer: outer, cutter: population.NewCutter(points, outer.Fence), f: s.objective.PullBack(outer.Map, s.Threads),
		guarantee: guarantee, highest: math.Inf(-1), floor: math.Inf(-1),
	}
	s.result.Gap, s.result.Guarantee = math.Inf(1), None
	if s.opts.Method == "" && !s.proved && !d.f.LooksConvex(outer.Fence, points.Points, points.Rand) {
		return nil, errNotConvex
	}
	if outer.Body.IsSpace() {
		// A quantile, since one pole at a wall would make the range meaningless.
		values := d.values()
		slices.Sort(values)
		d.highest = values[len(values)*3/4]
		// Level ground passes the test, but a convex function is level only at its lowest.
		if top := values[len(values)-1]; s.opts.Method == "" && !s.proved && top-values[len(values)/2] <= 1e-9*math.Abs(top) {
			return nil, errNotConvex
		}
	}
	return d, nil
}

func (d *descent) values() []float64 {
	var values []float64
	for _, point := range d.cutter.Outside() {
		values = append(values, d.f.Value(point))
	}
	return values
}

// wanted returns the gap at which to stop.
func (d *descent) wanted() float64 {
	return max(d.opts.gap(d.result.Value, d.highest-d.result.Value), d.noise)
}

// raiseFloor takes up a lower bound, and reports whether that ends the search.
func (d *descent) raiseFloor(bound float64) bool {
	d.floor = max(d.floor, bound)
	if d.result.Gap, d.result.Guarantee = max(d.result.Value-d.floor, 0), d.guarantee; !d.proved {
		d.result.Guarantee = Probable
	}
	return d.result.Gap <= d.wanted()
}

func (d *descent) report(spread float64) {
	d.result.Rounds++
	done := math.Log(spread/(d.highest-d.result.Value)) / math.Log(d.opts.tolerance()/float64(d.outer.Dimension()))
	if !(done > 0) {
		done = 0
	}
	d.Progress.Report(carom.Progress{Stage: "cutting", Done: min(done, 1), Detail: fmt.Sprintf("best %.8g", d.result.Value)})
}

// followGradient cuts through the mean: with the body's normal where that is
// outside, and with the objective's gradient where it is inside.
func (d *descent) followGradient(ctx context.Context) error {
	gradient := make([]float64, d.outer.Dimension())
	var previous tangent
	for sinceBound := 0; ; sinceBound++ {
		point, err := d.outer.Query(ctx, d.cutter)
		if errors.Is(err, rounding.ErrNoInterior) && previous.point != nil {
			d.raiseFloor(d.boundFrom(previous))
			return d.stalled()
		}
		if err != nil {
			return err
		}
		if point == nil {
			d.result.Rounds++
			continue
		}
		d.f.Gradient(gradient, point)
		here := tangent{point, slices.Clone(gradient), d.offer(d.outer.Map.At(point))}
		if previous.point == nil {
			d.noise, previous = d.roundingError(point), here
		}
		if !here.liesUnder(previous, d.wanted()) || !previous.liesUnder(here, d.wanted()) {
			return errNotConvex
		}
		previous, d.highest = here, max(d.highest, here.value)

		// The bound is dear, so it waits until it could end the search.
		spread, flat := d.cutter.Deviation(gradient), !convex.Normalise(gradient)
		if last := flat || d.cutter.Exhausted(gradient); last || spread <= d.wanted() && sinceBound > len(d.cutter.Points)/16 {
			if sinceBound = 0; d.raiseFloor(d.boundFrom(here)) {
				return nil
			} else if last {
				return d.stalled()
			}
		}
		d.report(spread)
		if err := d.cutter.Cut(ctx, gradient, point); err != nil {
			return err
		}
	}
}

// boundFrom returns the least value of a tangent on what is left of the fence. No
// convex body reaches more than n+1 standard deviations from its centroid.
func (d *descent) boundFrom(t tangent) float64 {
	if d.guarantee == Certain {
		return t.at(d.cutter.Mean()) - d.cutter.Drop(t.gradient)
	}
	return t.at(d.cutter.Mean()) - float64(len(t.gradient)+2)*d.cutter.Deviation(t.gradient)
}

// roundingError estimates how far rounding the user's variables moves the value
// of an objective that the equalities hold constant.
func (d *descent) roundingError(point []float64) float64 {
	x := d.outer.Map.At(point)
	gradient := make([]float64, len(x))
	d.objective.Gradient(gradient, x)
	floats.Mul(gradient, x)
	return min(1e-14*floats.Norm(gradient, 1), d.opts.tolerance())
}

// stalled ends a search that rounding has stopped, which may yet be within the
// tolerance of the whole range.
func (d *descent) stalled() error {
	if d.outer.Clip == 0 && d.result.Gap <= d.opts.tolerance()*(d.highest-d.result.Value) {
		return nil
	}
	return errUnresolved(d.wanted())
}

// tangent is the plane that touches the objective at a point.
type tangent struct {
	point, gradient []float64
	value           float64
}

func (t tangent) at(x []float64) float64 {
	return t.value + floats.Dot(t.gradient, floats.SubTo(slices.Clone(x), x, t.point))
}

// liesUnder tests the defining property of a convex function at another's point.
func (t tangent) liesUnder(other tangent, slack float64) bool {
	return t.at(other.point) <= other.value+max(slack, 0)+1e-9*(math.Abs(t.value)+math.Abs(other.value))
}

// maxHalvings, for each dimension, is more than floating-point numbers allow.
const maxHalvings = 200

// followLevels needs only values. It keeps the part of the region where the
// objective is at most its median over the points. On such a level set at t, a
// convex function has t − min ≤ (n+1)(t − mean).
func (d *descent) followLevels(ctx context.Context) error {
	n, level := d.outer.Dimension(), math.Inf(1)
	for {
		values := d.values()
		average := floats.SumCompensated(values) / float64(len(values))
		d.offer(d.outer.Map.At(d.cutter.Frame.At(d.cutter.Points[floats.MinIdx(values)])))
		if centre := d.offer(d.outer.Map.At(d.cutter.Mean())); !(centre <= average+d.wanted()+1e-9*math.Abs(average)) {
			return errNotConvex
		}
		if level = min(level, floats.Max(values)); d.raiseFloor(level - float64(n+2)*(level-average)) {
			return nil
		}
		if d.report(level - average); d.result.Rounds > maxHalvings*n {
			return d.stalled()
		}

		sorted := slices.Sorted(slices.Values(values))
		level = sorted[len(sorted)/2]
		var kept [][]float64
		for i, point := range d.cutter.Points {
			if values[i] <= level {
				kept = append(kept, point)
			}
		}
		if err := d.cutter.Narrow(ctx, d.outer.Fence.With(d.f.AtMost(n, level)), kept); err != nil {
			return err
		}
	}
}
