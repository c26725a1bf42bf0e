package terrain

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/geometry/convex"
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
