package tempering

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// heavyShare of a heavy part is a Cauchy law, and the rest is normal.
const heavyShare = 0.1

var logLightShare = math.Log(1 - heavyShare)

// part is one hill of the reference.
type part struct {
	// frame is triangular, and whiten undoes its axes.
	frame, whiten convex.Map
	// logVolume is that of the frame's unit cube, and logWeight the part's share.
	logVolume, logWeight float64
	isHeavy              bool
	// particles fit the part, and trail holds where they have lately been.
	particles, trail []particle
}

func newPart(frame convex.Map) (p part) {
	p.reframe(frame)
	return p
}

func (p *part) reframe(frame convex.Map) {
	p.frame, p.whiten, p.logVolume = frame, terrain.Inverse(frame), logVolumeOf(frame)
}

// locate fills u with the part's own coordinates of z, and overwrites scratch.
func (p *part) locate(u, z, scratch []float64) {
	p.whiten.Push(u, floats.SubTo(scratch, z, p.frame.Offset))
}

func (p *part) draw(z, scratch []float64, rng *rand.Rand) {
	if convex.Gaussian(scratch, rng); p.isHeavy && rng.Float64() < heavyShare {
		floats.Scale(1/rng.NormFloat64(), scratch)
	}
	p.frame.Apply(z, scratch)
}

// reference is a mixture of parts and cells, in equal shares if it has both. Beside an
// envelope, the parts only give directions.
type reference struct {
	parts []part
	cells *terrain.Cells // may be nil
	// logNormal and logHeavy are the densities at the centre, of the normal law and of the Cauchy share.
	logNormal, logHeavy, dimension float64
}

func newReference(n int) reference {
	half := float64(n+1) / 2
	logGamma, _ := math.Lgamma(half)
	return reference{
		logNormal: -float64(n) / 2 * math.Log(2*math.Pi),
		logHeavy:  math.Log(heavyShare) + logGamma - half*math.Log(math.Pi), dimension: float64(n),
	}
}

// logPart returns a part's share of the parts' density, given the squared length of a
// point in its coordinates.
func (r *reference) logPart(k int, square float64) float64 {
	p, value := &r.parts[k], r.logNormal-square/2
	if p.isHeavy {
		value = logAdd(value+logLightShare, r.logHeavy-(r.dimension+1)/2*math.Log(1+square))
	}
	return value + p.logWeight - p.logVolume
}

// logDensity returns that of the reference at z, given that of its parts.
func (r *reference) logDensity(z []float64, logParts float64) float64 {
	switch {
	case r.cells == nil:
		return logParts
	case r.parts == nil || r.cells.Envelope:
		return r.cells.LogDensity(z)
	default:
		return logAdd(logParts, r.cells.LogDensity(z)) - math.Ln2
	}
}

// anyPart stands for the whole reference where a part is asked for.
const anyPart = -1

func (r *reference) draw(z, scratch []float64, k int, rng *rand.Rand) {
	if k == anyPart && r.cells != nil && (r.parts == nil || r.cells.Envelope || rng.IntN(2) == 0) {
		r.cells.Draw(z, rng)
		return
	}
	if k == anyPart {
		k = pick(len(r.parts), func(k int) float64 { return r.parts[k].logWeight }, rng)
	}
	r.parts[k].draw(z, scratch, rng)
}

// pick draws one of count choices, given the logarithms of their chances.
func pick(count int, logChance func(k int) float64, rng *rand.Rand) int {
	left := rng.Float64()
	for k := range count - 1 {
		if left -= math.Exp(logChance(k)); left < 0 {
			return k
		}
	}
	return count - 1
}

// logAdd returns log(exp(a) + exp(b)).
func logAdd(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if !(b-a > -36) {
		return a
	}
	return a + math.Log(1+math.Exp(b-a))
}
