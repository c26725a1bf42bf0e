package terrain

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// recombine merges the summits of each hill, and climbs again from mixtures of them.
func (s *search) recombine(ctx context.Context, summits []summit, effort int) ([]summit, error) {
	distinct, err := s.merge(ctx, summits)
	if err != nil || len(distinct) < 2 || s.Dimension() == 1 || s.HasLoosePole {
		return distinct, err
	}
	crossed, err := s.each(ctx, min(effort, 8*len(distinct)), 4, func(_ int, rng *rand.Rand) []float64 { return cross(distinct, rng) })
	if err != nil {
		return nil, err
	}
	return s.merge(ctx, append(distinct, crossed...))
}

// cross mixes the coordinates of two summits. Where several variables each have their own
// modes, that leads to another.
func cross(summits []summit, rng *rand.Rand) []float64 {
	child, other := slices.Clone(summits[rng.IntN(len(summits))].point), summits[rng.IntN(len(summits))].point
	for k := range child {
		if rng.IntN(2) == 0 {
			child[k] = other[k]
		}
	}
	return child
}

// merge keeps the highest summit of each hill.
func (s *search) merge(ctx context.Context, summits []summit) (distinct []summit, err error) {
	slices.SortStableFunc(summits, higherFirst)
	for _, next := range summits {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if i := s.hillOf(next, distinct); i >= 0 {
			distinct[i].visits += next.visits
		} else {
			distinct = append(distinct, next)
		}
	}
	return distinct, nil
}

// describe measures the hills.
func (s *search) describe(ctx context.Context, distinct []summit) ([]Peak, error) {
	found := make([][]Peak, len(distinct))
	err := parallel.For(ctx, s.Threads, len(distinct), func(_, i int) error {
		found[i] = s.measure(distinct[i], random.New(s.Seed, searchStream, 2, i))
		return nil
	})
	peaks := slices.Concat(found...)
	slices.SortStableFunc(peaks, func(a, b Peak) int { return cmp.Compare(b.LogMass, a.LogMass) })
	return peaks, err
}

// hillOf returns one of the nearest higher summits from which no valley parts a summit, or -1.
func (s *search) hillOf(low summit, higher []summit) int {
	const nearest, shallow = 3, 0.3
	order, distances := make([]int, len(higher)), make([]float64, len(higher))
	for i, high := range higher {
		distances[i] = floats.Distance(low.point, high.point, 2)
	}
	floats.Argsort(distances, order)
	if len(higher) > 0 && distances[0] < 1e-13*(1+floats.Norm(low.point, 2)) {
		return order[0] // heights so near a pole are mostly round-off
	}
	c := newClimber(s.set, low.point, 0)
	for _, i := range order[:min(len(order), nearest)] {
		floats.SubTo(c.Direction, higher[i].point, low.point)
		c.Aim()
		parted := false
		for t := 0.62; t > 1e-9 && !parted; t *= max(t, 0.2) {
			parted = min(c.height(t), c.height(1-t)) < low.height-shallow
		}
		if !parted {
			return i
		}
	}
	return -1
}

// measure returns a peak for each scale at which a summit has mass, as a spike and
// the hill beneath it have.
func (s *search) measure(top summit, rng *rand.Rand) (peaks []Peak) {
	n, c := len(top.point), newClimber(s.set, top.point, 0)
	widths, logVolume := make([]float64, n), 0.0
	for axis := range widths {
		c.AimAlong(axis)
		widths[axis] = c.width()
		logVolume += math.Log(widths[axis])
	}
	add := func(scale, logMass float64) {
		local := convex.Scaling(top.point, 1)
		for k, width := range widths {
			local.Axes.Set(k, k, scale*width)
		}
		peaks = append(peaks, Peak{s.Frame.After(local, 1), logMass + logVolume, top.visits})
	}
	add(1, top.height)
	const ratio, rungs, dip = 1.5, 90, 1
	profile := c.profile(widths, ratio, rungs, rng)
	for i, valley, crest := 1, profile[0], 0; i < rungs-1; i++ {
		if valley = min(valley, profile[i]); profile[i] > max(profile[i-1], valley+dip) && profile[i] >= profile[i+1] && i > crest+1 {
			add(math.Pow(ratio, float64(i)), profile[i]+float64(n)/2)
			valley, crest = profile[i], i
		}
	}
	return peaks
}

// profile returns the mass in shells of growing radius, from the median of a few rays.
// The first shell is where a normal law of the given widths has its mass.
func (c *climber) profile(widths []float64, ratio float64, shells int, rng *rand.Rand) []float64 {
	const rays = 5
	n, heights := float64(len(widths)), make([][rays]float64, shells)
	for ray := range rays {
		convex.OnSphere(c.Direction, rng)
		floats.Mul(c.Direction, widths)
		c.Aim()
		for i, radius := 0, math.Sqrt(n); i < shells; i, radius = i+1, radius*ratio {
			heights[i][ray] = c.height(radius)
		}
	}
	masses := make([]float64, shells)
	for i := range masses {
		slices.Sort(heights[i][:])
		masses[i] = heights[i][rays/2] + n*float64(i)*math.Log(ratio)
	}
	return masses
}
