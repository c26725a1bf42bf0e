package terrain

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/random"
)

// A loose pole is one that the warp has not taken away: on a curved wall, or at a point.
// The density goes there as distance^(−power) from a set with some codimension, and has
// finite mass only if the power is the smaller.
type loosePole struct {
	power, codimension float64
	// level is the log-density at about a thousand times the round-off from the pole.
	level float64
}

// ceiling flattens the density above a level, to the height that keeps its mass. That is
// exact for a power law, most of whose mass may lie within round-off of its pole.
type ceiling struct{ level, height float64 }

func (c *ceiling) apply(logDensity float64) float64 {
	if logDensity > c.level {
		return c.height
	}
	return logDensity
}

// findLoosePoles looks at the highest summits, and gives the terrain a ceiling if it needs one.
func (s *search) findLoosePoles(ctx context.Context, summits []summit) error {
	// Where the power is within strong of the codimension, round-off hides over 1e-5 of the mass.
	// A steep power has infinite mass along a line of floats that passes right through it.
	const looked, strong, steep, doubt = 12, 0.35, 0.9, 2e-3
	room := math.Inf(1)
	for i := range min(len(summits), looked) {
		top := summits[i*i*len(summits)/(looked*looked)]
		pole, found := s.poleAt(ctx, top.point, random.New(s.Seed, searchStream, 3, i))
		if !found {
			continue
		}
		s.HasLoosePole = true
		if own := pole.codimension - pole.power; own < doubt {
			return fault.NoAnswer("%w: it rises as distance^-%.3g towards %s", ErrInfinite, pole.power, s.describePoint(s.Frame.At(top.point)))
		} else if own < room-doubt && (own < strong || pole.power > steep) {
			room, s.ceiling = own, ceiling{pole.level, pole.level + math.Log(pole.codimension/own)}
		}
	}
	for i := range summits {
		summits[i].height = s.ceiling.apply(summits[i].height)
	}
	return ctx.Err()
}

// poleAt describes the pole at a summit, if there is one.
func (s *search) poleAt(ctx context.Context, top []float64, rng *rand.Rand) (pole loosePole, found bool) {
	roundOff := 1 + floats.Norm(top, math.Inf(1))
	for k, offset := range s.Frame.Offset {
		roundOff = max(roundOff, math.Abs(offset)/s.Frame.Axes.At(k, k))
	}
	roundOff *= 0x1p-52
	if pole, found = s.powerLawAt(top, roundOff, rng); !found || s.isLevelAtZero(top, 1e3*roundOff) {
		return pole, false
	}
	// A line meets only a pole of codimension 1, and meets one sheet of it where several cross.
	const lines, aside = 24, 1e11
	sheet := loosePole{codimension: 1}
	for range lines {
		c := s.near(top, aside*roundOff, rng)
		convex.OnSphere(c.Direction, rng)
		c.Aim()
		for i, step := 0, aside*roundOff; i < 100 && step > roundOff/8 && isFinite(c.here); i++ {
			c.line(&step)
		}
		if own, found := s.powerLawAt(c.X, roundOff, rng); found && own.power > sheet.power {
			sheet.power, sheet.level = own.power, own.level
		}
	}
	if sheet.power > 0 {
		return sheet, true
	}
	pole.codimension = float64(len(top) - s.extent(ctx, top, pole.level, aside*roundOff, rng))
	return pole, true
}

// isLevelAtZero reports whether what seems a pole is a hill that is narrower than the
// given distance, in coordinates that are zero there and so can be resolved.
func (s *search) isLevelAtZero(top []float64, distance float64) bool {
	zero, beside := s.Frame.At(top), s.Frame.At(top)
	for k, value := range zero {
		if reach := distance * s.Frame.Axes.At(k, k); math.Abs(value) < reach {
			zero[k], beside[k] = 0, 1/horizon
		} else {
			beside[k] += reach
		}
	}
	return math.Abs(s.Set.LogDensity(zero)-s.Set.LogDensity(beside)) < 0.01
}

// near returns a climber at a random point of the region at some distance from another.
func (s *search) near(centre []float64, distance float64, rng *rand.Rand) (c *climber) {
	from := make([]float64, len(centre))
	for try := 0; try < 50 && (c == nil || !isFinite(c.here)); try++ {
		convex.OnSphere(from, rng)
		if try >= 25 {
			// Few directions lead inward from a corner.
			floats.SubTo(from, s.starts[rng.IntN(len(s.starts))], centre)
			convex.Normalise(from)
		}
		c = newClimber(s.set, floats.AddScaledTo(from, centre, distance, from), math.Inf(1))
	}
	return c
}

// powerLawAt tests whether the density falls away from a point as a power of the distance.
func (s *search) powerLawAt(top []float64, roundOff float64, rng *rand.Rand) (pole loosePole, found bool) {
	const first, ratio, leastPower = 1e5, 8, 0.05
	c := s.near(top, first*roundOff, rng)
	floats.SubTo(c.Direction, c.X, top)
	c.Aim()
	near, middle, far := c.here, c.height(ratio-1), c.height(ratio*ratio-1)
	pole.power = (near - far) / (2 * math.Log(ratio))
	pole.level = near + pole.power*math.Log(first/1e3)
	// A narrow hill with such a tail falls short of the level.
	return pole, pole.power > leastPower && math.Abs(near-2*middle+far) < 0.02*pole.power && s.set.LogDensity(top) > pole.level
}

// extent returns the dimension of a pole, from where climbs towards it end.
func (s *search) extent(ctx context.Context, top []float64, level, distance float64, rng *rand.Rand) int {
	var spanned [][]float64
	for misses := 0; misses < 4 && len(spanned) < len(top)-2; {
		c := s.near(top, distance, rng)
		c.climb(ctx, 100, distance)
		floats.Sub(c.X, top)
		for _, known := range spanned {
			floats.AddScaled(c.X, -floats.Dot(c.X, known), known)
		}
		if c.here > level && floats.Norm(c.X, 2) > distance/100 && convex.Normalise(c.X) {
			spanned = append(spanned, c.X)
		} else {
			misses++
		}
	}
	return len(spanned)
}
