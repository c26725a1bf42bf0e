package terrain

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// searchStream keys the search's random numbers apart from those of numbered chains.
const searchStream = -11

// firstStep is that of a climb, in the coordinates of the terrain's frame.
const firstStep = 0.5

// Peak is a hill of the density.
type Peak struct {
	// Frame is triangular. It has the top for its origin, and about the hill's widths.
	Frame convex.Map
	// LogMass is a rough guess at the hill's.
	LogMass float64
	// Visits counts the climbs that ended here.
	Visits int
}

// summit is the end of a climb, in the coordinates of the terrain's frame.
type summit struct {
	point  []float64
	height float64
	visits int
}

// search climbs in the coordinates of the terrain's frame.
type search struct {
	*Terrain
	set    *convex.Set
	starts [][]float64
}

// Peaks returns the hills that it finds, the heaviest first, or none if the density is
// zero wherever it looks. It climbs from points at all scales, from the given hints,
// and from wherever the lures of the density's formulas lead.
func (t *Terrain) Peaks(ctx context.Context, hints [][]float64) ([]Peak, error) {
	t.Progress.Report(carom.Progress{Stage: "looking for modes"})
	n, back := t.Dimension(), Inverse(t.Frame)
	s := &search{Terrain: t, set: t.Set.PullBack(t.Frame, t.Threads)}
	for _, z := range slices.Concat(hints, t.Starts) {
		s.starts = append(s.starts, back.At(floats.SubTo(slices.Clone(z), z, t.Frame.Offset)))
	}
	effort := min(max(4_000_000/(n*(t.cost()+n)), 8), 256)
	summits, err := s.each(ctx, effort, 0, func(i int, rng *rand.Rand) []float64 { return s.scatter(i, len(hints), rng) })
	if err != nil {
		return nil, err
	}
	lures := t.density.lures(8 * effort)
	lured, err := s.each(ctx, min(2*len(lures), 8*effort), 1, func(i int, rng *rand.Rand) []float64 {
		// Each lure is followed from the highest point and, if there is time, from another.
		lure, from := lures[i%len(lures)], s.starts[rng.IntN(len(s.starts))]
		if i < len(lures) && len(summits) > 0 {
			from = summits[0].point
		}
		return s.follow(ctx, lure, from, rng)
	})
	if err != nil {
		return nil, err
	}
	summits = append(summits, lured...)
	slices.SortStableFunc(summits, higherFirst)
	if err := s.findLoosePoles(ctx, summits); err != nil {
		return nil, err
	}
	if len(summits) > 0 && !s.HasLoosePole {
		if err := s.followRidges(ctx, summits[0]); err != nil {
			return nil, err
		}
	}
	if summits, err = s.recombine(ctx, summits, effort); err != nil {
		return nil, err
	}
	return s.describe(ctx, summits)
}

// each climbs from a number of points, and returns the summits, the highest first.
func (s *search) each(ctx context.Context, count, stage int, start func(i int, rng *rand.Rand) []float64) ([]summit, error) {
	sweeps := s.sweeps(100)
	summits := make([]summit, count)
	err := parallel.For(ctx, s.Threads, count, func(_, i int) error {
		from := start(i, random.New(s.Seed, searchStream, stage, i))
		if from == nil {
			return nil
		}
		if c := newClimber(s.set, from, math.Inf(1)); isFinite(c.here) {
			// A short first step keeps to the nearest hill, and a long one finds the higher ones.
			c.climb(ctx, sweeps, []float64{firstStep, firstStep / 1000}[min(i%3, 1)])
			summits[i] = summit{c.X, c.here, 1}
			if c.here > maxLogDensity {
				return s.Check(s.Frame.At(c.X), c.here)
			}
		}
		return ctx.Err()
	})
	summits = slices.DeleteFunc(summits, func(s summit) bool { return s.point == nil })
	slices.SortStableFunc(summits, higherFirst)
	return summits, err
}

// sweeps returns the number that one climb may take: the given one, or fewer on a large region.
func (s *search) sweeps(most int) int {
	const budget, fewest = 1_000_000_000, 8
	return min(max(budget/s.Dimension()/s.LineCost(), fewest), most)
}

func higherFirst(a, b summit) int { return cmp.Compare(b.height, a.height) }

// scatter returns a point at which the density is positive, if a few tries find one.
// It goes a random way along lines from a start, and very far if no wall stops it.
func (s *search) scatter(i, hints int, rng *rand.Rand) []float64 {
	const tries = 20
	if from := s.starts[i%len(s.starts)]; (i < hints || i == hints || i%4 == 0) && isFinite(s.set.LogDensity(from)) {
		return from
	}
	c := newClimber(s.set, s.starts[i%len(s.starts)], 0)
	for range tries {
		reach := 4.0
		if !s.Bounded {
			reach = math.Pow(10, 6*rng.Float64()*rng.Float64())
		}
		if i%2 == 1 {
			c.MoveTo(s.starts[rng.IntN(len(s.starts))])
		}
		for range 1 + rng.IntN(3) {
			convex.Gaussian(c.Direction, rng)
			c.Aim()
			behind, ahead, _ := c.Chord()
			behind, ahead = max(behind, -reach), min(ahead, reach)
			if t := behind + (ahead-behind)*rng.Float64(); c.Inside(t) {
				c.Advance(t)
			}
		}
		if isFinite(c.height(0)) {
			return c.X
		}
	}
	return nil
}

// follow returns where a lure leads, or nil if that is nowhere new.
func (s *search) follow(ctx context.Context, lure expr.Lure, from []float64, rng *rand.Rand) []float64 {
	sweeps := s.sweeps(40)
	goal, value := math.Inf(1), lure.Value
	if lure.IsMargin {
		goal = 0
	}
	c := newClimber(s.laid(value, false).PullBack(s.Frame, 1), from, goal)
	if c.here > goal && isFinite(s.set.LogDensity(from)) {
		return nil
	}
	c.climb(ctx, sweeps, firstStep)
	for round := 0; round < 4 && lure.IsMargin && c.here <= 0; round++ {
		c.wander(ctx, sweeps, rng)
		c.climb(ctx, sweeps/4, firstStep)
	}
	if x := make([]float64, len(s.spreads)); s.shortfall != nil {
		if s.Place(x, s.Frame.At(c.X)); s.shortfall(x) <= 0 {
			s.ConditionMet.Store(true)
		}
	}
	// The density may be undefined on the very pole that a lure leads to.
	for nudge := 1e-15; nudge < 1e-3 && !isFinite(s.set.LogDensity(c.X)); nudge *= 10 {
		for k := range c.X {
			c.X[k] += nudge * rng.NormFloat64()
		}
	}
	return c.X
}
