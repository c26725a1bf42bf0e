package optimize

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope"
)

// search is one problem, and the best that has been found for it.
type search struct {
	*rounding.Problem
	opts Options
	// objective is in the user's coordinates, as is plain, which counts no calls.
	objective *convex.Function
	plain     body.Function
	// used lists the variables that the objective depends on.
	used []int
	// box holds the region, whose system has these rows. Its finite limits are within ±size.
	box  interval.Box
	rows []interval.Row
	size float64

	// proved says that the objective and the region are known to be convex.
	proved bool
	// isCase says that this is one side of another problem's jumps.
	isCase bool
	// isSection says that it is another problem with one variable held.
	isSection bool

	result Result
	// isEnclosed says that cuts have closed the minimisers in on every side.
	isEnclosed bool
	// centre is a point well inside the region, and typical the value at such a point, once they are known.
	centre  []float64
	typical float64
	// singular are points of the region about which the formula has no lower bound.
	singular [][]float64

	bodyCalls, objectiveCalls atomic.Int64
}

func newSearch(region body.Region, objective body.Function, opts Options) (*search, error) {
	problem, err := rounding.NewProblem(region, opts.settings())
	if err != nil {
		return nil, err
	}
	if err := problem.System.Validate(); err != nil {
		return nil, err
	}
	s := &search{Problem: problem, opts: opts, plain: objective, used: objective.Uses, size: 1, typical: math.Inf(1)}
	s.result = Result{Value: math.Inf(1), Gap: math.Inf(1), Guarantee: None}
	s.Body = s.Body.Counted(&s.bodyCalls)
	s.box, s.rows = program.Enclose(problem.Fenced())
	if s.used == nil {
		s.used = sparse.All(len(s.box))
	}
	for _, side := range s.box {
		for _, limit := range []float64{side.Lo, side.Hi} {
			if !math.IsInf(limit, 0) {
				s.size = max(s.size, math.Abs(limit))
			}
		}
	}
	counted := convex.Definition(objective)
	counted.Value = func(x []float64) float64 {
		s.objectiveCalls.Add(1)
		return objective.Value(x)
	}
	if objective.Gradient != nil {
		counted.Gradient = func(dst, x []float64) {
			s.objectiveCalls.Add(1)
			objective.Gradient(dst, x)
		}
	}
	s.objective, err = convex.NewFunction(counted, s.Body.Dimension())
	return s, err
}

func (s *search) outcome() Result {
	found := s.result
	found.BodyCalls, found.ObjectiveCalls = found.BodyCalls+s.bodyCalls.Load(), found.ObjectiveCalls+s.objectiveCalls.Load()
	return found
}

// gap returns the fall in value that is too small to matter.
func (s *search) gap() float64 { return s.opts.gap(s.result.Value, max(s.typical-s.result.Value, 0)) }

// offer keeps a point of the region if it is the best so far, and returns its value.
func (s *search) offer(x []float64) float64 {
	value := s.objective.Value(s.Clamp(x))
	if value < s.result.Value && s.isTrusted(x, value) {
		s.result.Point, s.result.Value = x, value
	}
	return value
}

// isTrusted reports whether a value owes nothing to rounding. Far out, terms such
// as x² − 2xy + y² cancel to noise, which a search would take for a deep valley.
func (s *search) isTrusted(x []float64, value float64) bool {
	const far, rounding, noise = 1e3, 4e-16, 1e-7
	if s.plain.Formula == nil || !slices.ContainsFunc(s.used, func(i int) bool { return math.Abs(x[i]) > far*s.size }) {
		return true
	}
	return s.plain.Formula.Bounds(around(x, rounding, 0)).Width() <= noise*max(math.Abs(value), 1)
}

// around returns the box of the points near x.
func around(x []float64, relative, absolute float64) interval.Box {
	box := interval.At(x)
	for i, v := range x {
		reach := relative*math.Abs(v) + absolute
		box[i] = interval.Of(v-reach, v+reach)
	}
	return box
}

// contains reports whether x is within the bounds, and meets the rows to within rounding.
func (s *search) contains(x []float64) bool {
	const rounding = 1e-12
	for i, v := range s.System.Variables {
		if !(v.Lower <= x[i] && x[i] <= v.Upper) {
			return false
		}
	}
	for _, row := range s.System.Rows {
		sum, size := 0.0, 0.0
		for _, term := range row.Terms {
			sum, size = sum+term.Coefficient*x[term.Variable], max(size, math.Abs(term.Coefficient*x[term.Variable]))
		}
		if !(max(row.Lower-sum, sum-row.Upper) <= rounding*(size+1e-3)) {
			return false
		}
	}
	return s.Body.Contains(x)
}

// findCentre sets the centre, unless a method has.
func (s *search) findCentre(ctx context.Context) error {
	if s.centre != nil {
		return nil
	}
	if s.Body.IsSpace() {
		shape, err := s.System.Inspect(ctx, polytope.RoundOptions{Threads: s.Threads})
		if shape == nil {
			return err
		}
		s.centre = shape.Point
		return nil
	}
	_, err := s.roundWithin(ctx, firstClip*s.size)
	return err
}

// roundWithin rounds the region with its infinite bounds closed at ±clip, or further
// out if that would leave none of it.
func (s *search) roundWithin(ctx context.Context, clip float64) (chart *rounding.Chart, err error) {
	for ; clip < 2*lastClip*s.size; clip *= clipGrowth {
		closed := *s.Problem
		if closed.System, err = s.System.WithClip(clip); err != nil {
			return nil, err
		}
		closed.System.Notes = s.System.Notes
		if chart, err = closed.Round(ctx); err == nil {
			if s.centre == nil {
				s.centre, s.result.Notes = s.Clamp(chart.Map.At(make([]float64, chart.Dimension()))), chart.Notes
			}
			return chart, nil
		}
		if ctx.Err() != nil || len(s.open()) == 0 {
			break
		}
	}
	return nil, err
}

// open lists the variables that the box leaves without a limit on some side.
func (s *search) open() []int {
	return sparse.Where(len(s.box), func(i int) bool { return !s.box[i].IsFinite() })
}

// settle ends the search of a region that is a single point.
func (s *search) settle(point []float64) error {
	if value := s.offer(point); math.IsNaN(value - value) {
		return errNowhereFinite
	}
	s.result.Gap, s.result.Guarantee = 0, Certain
	return nil
}
