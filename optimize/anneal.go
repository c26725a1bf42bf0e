package optimize

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

const (
	// Each cooling leaves weights that are worth this share of the population.
	coolingWorth = 0.6
	// maxShrinks is how many points of one line are tried.
	maxShrinks = 12
	// maxCoolings, for each square root of the dimension, ends a run that never freezes.
	maxCoolings = 1000
	// plateauRounds is how long a population wanders on level ground.
	plateauRounds = 100
)

// annealer is a sample of the law exp(−β·objective) on a rounded region.
type annealer struct {
	points [][]float64
	values []float64
	beta   float64
	// axes are the directions that move one of the user's variables.
	axes    convex.Map
	walkers [population.Blocks]*walker
}

// anneal cools a whole population at once. At each temperature the points are
// drawn again by their weights, so that they leave poor valleys without having to
// climb out, and then move by hit-and-run.
func (s *search) anneal(ctx context.Context, chart *rounding.Chart) error {
	n := chart.Dimension()
	if n == 0 {
		return s.settle(chart.Map.At(nil))
	}
	p, err := s.newPopulation(ctx, chart)
	if err != nil {
		return err
	}
	least := math.Inf(1)
	for round, calm := 0, 0; round < maxCoolings*int(math.Sqrt(float64(n))); round++ {
		finite := slices.DeleteFunc(slices.Sorted(slices.Values(p.values)), func(v float64) bool { return math.IsInf(v, 1) })
		if len(finite) == 0 {
			return errNowhereFinite
		}
		s.offer(chart.Map.At(p.points[floats.MinIdx(p.values)]))
		if math.IsInf(s.typical, 1) {
			s.typical = finite[len(finite)/2]
		}
		span, spread := s.typical-finite[0], finite[len(finite)*3/4]-finite[0]
		gap := s.opts.gap(finite[0], span)
		if calm++; max(spread, least-finite[0]) > gap {
			calm = 0
		}
		// On a plateau the values agree, though the points have found nothing yet.
		if least = min(least, finite[0]); calm > 0 && spread > 0 && span > 1000*gap || calm > plateauRounds {
			return nil
		}
		done := min(max(math.Log(spread/span)/math.Log(s.opts.tolerance()), 0), 1)
		s.Progress.Report(carom.Progress{Stage: "annealing", Done: done, Detail: fmt.Sprintf("best %.8g", s.result.Value)})
		if s.result.Rounds++; finite[0] < finite[len(finite)-1] || len(finite) < len(p.values) {
			p.cool(chart.Cloud.Rand)
		} else {
			p.beta = math.Inf(1) // so that a point which meets a dip stays in it
		}
		// In a convex valley the values spread over about n/β. One that deepens as it
		// is entered would otherwise be met far too cold.
		p.beta = min(p.beta, 4*float64(n)/spread)
		if err := s.move(ctx, p, 1+n/2); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) newPopulation(ctx context.Context, chart *rounding.Chart) (*annealer, error) {
	n, points := chart.Dimension(), chart.Cloud
	// A probe tracks a log-density, for which the negated objective stands in.
	negated := convex.Definition{Uses: s.plain.Uses, Value: func(x []float64) float64 { return -s.plain.Value(x) }}
	f, err := convex.NewFunction(negated, s.Body.Dimension())
	if err != nil {
		return nil, err
	}
	points.Refill(points.Points, cmp.Or(s.opts.Points, min(32+48*n, 1000+2*n)))
	p := &annealer{points: points.Points, values: make([]float64, len(points.Points))}
	p.axes, _, _ = chart.FreeVariables().Inverse()
	set, seed := chart.Set.WithDensity(f.PullBack(chart.Map, s.Threads)), points.Rand.Uint64()
	for block := range p.walkers {
		p.walkers[block] = &walker{probe: set.NewProbe(), rng: random.New(seed, block)}
	}
	if err := points.Spread(ctx, chart.Set); err != nil {
		return nil, err
	}
	return p, s.move(ctx, p, 0)
}

// cool raises β and draws the population again by the weights that this gives.
func (p *annealer) cool(rng *rand.Rand) {
	least, excess, count := floats.Min(p.values), 0.0, 0.0
	for _, value := range p.values {
		if !math.IsInf(value, 1) {
			excess, count = excess+value-least, count+1
		}
	}
	weights := make([]float64, len(p.values))
	worth := func(step float64) float64 {
		for i, value := range p.values {
			weights[i] = math.Exp(-step * (value - least))
		}
		total := floats.SumCompensated(weights)
		return total * total / floats.Dot(weights, weights)
	}
	step := 100 * count / max(excess, 1e-200)
	for factor := 100.0; factor > 1.05; factor = math.Sqrt(factor) {
		if worth(step/factor) < coolingWorth*count {
			step /= factor
		}
	}
	worth(step)
	p.beta += step

	// Evenly spaced draws give each point its due to within one copy.
	floats.CumSum(weights, weights)
	points, values := make([][]float64, len(weights)), make([]float64, len(weights))
	spacing, offset, parent := weights[len(weights)-1]/float64(len(weights)), rng.Float64(), 0
	for i := range points {
		for parent < len(weights)-1 && weights[parent] <= (float64(i)+offset)*spacing {
			parent++
		}
		points[i], values[i] = p.points[parent], p.values[parent]
	}
	p.points, p.values = points, values
}

// move gives each point a number of moves, and brings its value up to date.
func (s *search) move(ctx context.Context, p *annealer, moves int) error {
	moved := make([][]float64, len(p.points))
	err := parallel.For(ctx, s.Threads, population.Blocks, func(_, block int) error {
		w := p.walkers[block]
		for i := block * len(moved) / population.Blocks; i < (block+1)*len(moved)/population.Blocks && ctx.Err() == nil; i++ {
			w.probe.MoveTo(p.points[i])
			value := w.valueAt(0)
			for range moves {
				value = w.slide(w.aim(p), value, p.beta)
			}
			moved[i], p.values[i] = slices.Clone(w.probe.X), value
		}
		return ctx.Err()
	})
	for _, w := range p.walkers {
		s.result.ObjectiveCalls, w.calls = s.result.ObjectiveCalls+w.calls, 0
	}
	p.points = moved
	return err
}

// walker moves the points of one block.
type walker struct {
	probe *convex.Probe
	rng   *rand.Rand
	calls int64
	_     [64]byte // keeps the counts of two threads off one cache line
}

// valueAt returns the objective along the line, or +Inf where it is not finite.
func (w *walker) valueAt(t float64) float64 {
	w.calls++
	return -w.probe.LogDensity(t)
}

// aim chooses a line, and returns the width of the window to search on it.
//
// The difference of two points has the shape and size of the valleys that the
// annealer lies in, and spans the gaps between them. One of the user's own
// axes, over the whole region, finds valleys that the population has lost.
func (w *walker) aim(p *annealer) (width float64) {
	direction := w.probe.Direction
	defer w.probe.Aim()
	floats.SubTo(direction, p.points[w.rng.IntN(len(p.points))], p.points[w.rng.IntN(len(p.points))])
	width = 4 * math.Sqrt(floats.Dot(direction, direction))
	if kind := w.rng.IntN(4); kind < 2 && p.axes.Offset != nil {
		copy(direction, p.axes.Axes.Row(w.rng.IntN(len(direction))))
		if width /= math.Sqrt(float64(len(direction))); kind == 0 {
			width = 20
		}
	}
	convex.Normalise(direction)
	return width
}

// slide makes one move of slice sampling within a window, and returns the new value.
func (w *walker) slide(width, value, beta float64) float64 {
	behind, ahead, _ := w.probe.Chord()
	start := -width * w.rng.Float64()
	behind, ahead = max(behind, start), min(ahead, start+width)
	level := value + w.rng.ExpFloat64()/beta
	for range maxShrinks {
		t := behind + (ahead-behind)*w.rng.Float64()
		if w.probe.Admits(t) {
			if there := w.valueAt(t); there <= level {
				w.probe.Advance(t)
				return there
			}
		}
		if t < 0 {
			behind = t
		} else {
			ahead = t
		}
	}
	return value
}
