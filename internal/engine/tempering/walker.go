package tempering

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/simd"
)

// particle is a point, with the logarithms of the density and of the reference there.
type particle struct {
	z                        []float64
	logDensity, logReference float64
}

// logRatio is what β multiplies.
func (p *particle) logRatio() float64 {
	if math.IsInf(p.logDensity, -1) || math.IsInf(p.logReference, -1) {
		return math.Inf(-1)
	}
	return p.logDensity - p.logReference
}

func (p particle) clone() particle {
	p.z = slices.Clone(p.z)
	return p
}

// walker moves particles, on one thread.
type walker struct {
	*Plan
	rng     *rand.Rand
	probe   *convex.Probe
	scratch []float64
	views   []view
}

// view is the probe's line as one part sees it: u + t·v, whose squared length is
// least + speed·(t − nearest)².
type view struct {
	u, v                  []float64
	least, speed, nearest float64
}

func (p *Plan) newWalker(rng *rand.Rand) *walker {
	n := p.Dimension()
	w := &walker{Plan: p, rng: rng, probe: p.Set.NewProbe(), scratch: convex.Private(n), views: make([]view, len(p.parts))}
	for k := range w.views {
		w.views[k] = view{u: convex.Private(n), v: convex.Private(n)}
	}
	return w
}

// draw puts a particle at a fresh point of one part of the reference, or of any.
func (w *walker) draw(p *particle, part int) {
	w.reference.draw(p.z, w.scratch, part, w.rng)
	p.logDensity, p.logReference = math.Inf(-1), w.referenceAt(p.z)
	if w.probe.Inside(0) {
		p.logDensity = w.probe.LogDensity(0)
	}
}

// referenceAt moves to a point, and returns the reference's log-density there.
func (w *walker) referenceAt(z []float64) float64 {
	w.standAt(z)
	_, logParts := w.partsAt(0, anyPart)
	return w.logDensity(z, logParts)
}

func (w *walker) standAt(z []float64) {
	w.probe.MoveTo(z)
	for k := range w.views {
		v := &w.views[k]
		w.parts[k].locate(v.u, z, w.scratch)
		v.least, v.speed, v.nearest = simd.Dot64(v.u, v.u), 0, 0
	}
}

// aim takes up the probe's direction.
func (w *walker) aim() {
	w.probe.Aim()
	for k := range w.views {
		v := &w.views[k]
		w.parts[k].whiten.Push(v.v, w.probe.Direction)
		v.speed = simd.Dot64(v.v, v.v)
		v.nearest = -simd.Dot64(v.u, v.v) / v.speed
		floats.AddScaledTo(w.scratch, v.u, v.nearest, v.v)
		v.least = simd.Dot64(w.scratch, w.scratch)
	}
}

// partsAt returns the log-density of one part and of all, at t along the line.
func (w *walker) partsAt(t float64, part int) (own, all float64) {
	all = math.Inf(-1)
	for k := range w.views {
		v := &w.views[k]
		value := w.logPart(k, v.least+v.speed*(t-v.nearest)*(t-v.nearest))
		if all = logAdd(all, value); k == part {
			own = value
		}
	}
	return own, all
}

// move takes a particle along some lines under the law q^(1−β)·π^β.
//
// The lines are the axes of one part and the ray from its centre. The law is shared
// among the parts as q is, and a particle keeps to the share of the given part. For
// anyPart it first draws one by those shares, so that the whole law is kept.
func (w *walker) move(p *particle, beta float64, part, lines int) error {
	n := len(p.z)
	w.standAt(p.z)
	if part == anyPart {
		_, all := w.partsAt(0, anyPart)
		part = pick(len(w.parts), func(k int) float64 { return w.logPart(k, w.views[k].least) - all }, w.rng)
	}
	// The ray counts as one more axis.
	axes := n + min(n-1, 1)
	for i, first := 0, w.rng.IntN(axes); i < lines; i++ {
		frame, line := w.parts[part].frame, stretch{}
		if axis := (first + i) % axes; axis < n {
			copy(w.probe.Direction, frame.Axes.Row(axis))
			line.from = w.views[part].u[axis]
		} else {
			floats.SubTo(w.probe.Direction, w.probe.X, frame.Offset)
			line.dimension = float64(n)
		}
		w.aim()
		w.slice(p, beta, part, line)
	}
	copy(p.z, w.probe.X)
	p.logReference = w.referenceAt(p.z)
	return w.Check(p.z, p.logDensity)
}

// height returns the logarithm of the law that a move keeps, at t along the line.
func (w *walker) height(t, logDensity, beta float64, part int) float64 {
	if beta == 1 && len(w.parts) == 1 || math.IsInf(logDensity, -1) {
		return logDensity
	}
	own, all := w.partsAt(t, part)
	if beta == 1 {
		return logDensity + own - all
	}
	floats.AddScaledTo(w.scratch, w.probe.X, t, w.probe.Direction)
	return beta*logDensity + (1-beta)*w.logDensity(w.scratch, all) + own - all
}

// slice draws a level under the law, and then a point above it from a window that
// shrinks after each miss (Neal, 2003). Now and then the window is very wide.
func (w *walker) slice(p *particle, beta float64, part int, line stretch) {
	const narrow, widening, maxTries = 6.0, 8.0, 200
	width := narrow / math.Sqrt(max(line.dimension, 1))
	for width < narrow*widening*widening && w.rng.IntN(6) == 0 {
		width *= widening
	}
	behind, ahead, _ := w.probe.Chord()
	if w.HasLoosePole && behind < 0 && ahead > 0 && !math.IsInf(ahead-behind, 1) && line.dimension == 0 && w.rng.IntN(2) == 0 {
		line = stretch{behind: behind, ahead: ahead}
	}
	start := line.inverse(0)
	_, logSlope := line.at(start)
	level := w.height(0, p.logDensity, beta, part) + logSlope - w.rng.ExpFloat64()
	lo := start - width*w.rng.Float64()
	lo, hi := max(lo, line.inverse(behind)), min(lo+width, line.inverse(ahead))
	for try := 0; try < maxTries && lo < hi; try++ {
		s := lo + (hi-lo)*w.rng.Float64()
		if t, logSlope := line.at(s); math.Abs(t) < 1e120 && w.probe.Admits(t) {
			if there := w.probe.LogDensity(t); w.height(t, there, beta, part)+logSlope >= level {
				w.advance(t)
				p.logDensity = there
				return
			}
		}
		if s < start {
			lo = s
		} else {
			hi = s
		}
	}
}

func (w *walker) advance(t float64) {
	w.probe.Advance(t)
	for k := range w.views {
		simd.AddScaled64(w.views[k].u, t, w.views[k].v)
	}
}

// stretch gives a line a parameter that is logarithmic far from the part's centre, so
// that a heavy tail is crossed in a few steps, or else near the walls, for a pole there.
type stretch struct {
	// from is the particle's coordinate along an axis.
	from float64
	// dimension is set for a ray, along which volume grows by that power.
	dimension float64
	// behind and ahead are set for a chord.
	behind, ahead float64
}

// at returns how far the parameter s lies from the particle, and the logarithm of the
// volume that a unit of s stands for there.
func (l stretch) at(s float64) (t, logSlope float64) {
	grown := math.Exp(s)
	if l.dimension > 0 {
		return grown - 1, l.dimension * s
	}
	if l.ahead > 0 {
		return (l.behind + l.ahead*grown) / (1 + grown), s - 2*math.Log1p(grown)
	}
	return (grown-1/grown)/2 - l.from, math.Log(grown + 1/grown)
}

func (l stretch) inverse(t float64) float64 {
	if l.dimension > 0 {
		return math.Log1p(max(t, -1))
	}
	if l.ahead > 0 {
		return math.Log((t - l.behind) / (l.ahead - t))
	}
	return math.Asinh(l.from + t)
}
