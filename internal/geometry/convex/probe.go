package convex

import (
	"math"

	"github.com/carom-mc/carom/internal/simd"
)

// Probe is a point of a set and a direction. It keeps both in the terms of each
// part, so that a step along the line needs no matrix product.
type Probe struct {
	// X and Direction may be read. Direction may be filled before a call to Aim.
	X, Direction []float64

	set     *Set
	parts   []trace
	density trace
	// hit and wall say where the last Exit ended; each is -1 if it does not apply.
	hit, wall int
	normal    []float64
}

// trace is a point y and a direction u in the forms of one part.
type trace struct {
	part
	chords       chorder // nil for a part that answers only membership
	y, u         []float64
	spot, normal []float64
}

func newTrace(p part) trace {
	n := p.forms.Outputs()
	chords, _ := p.shape.(chorder)
	return trace{p, chords, Private(n), Private(n), Private(n), Private(n)}
}

// Private allocates a vector that shares no cache line with another thread's.
func Private(n int) []float64 { return make([]float64, n, (n+15)&^15)[:n:n] }

// NewProbe returns a probe of the set, which must be placed by MoveTo.
func (s *Set) NewProbe() *Probe {
	p := &Probe{X: Private(s.dimension), Direction: Private(s.dimension), normal: Private(s.dimension), set: s}
	for _, own := range s.parts {
		p.parts = append(p.parts, newTrace(own))
	}
	if s.density != nil {
		p.density = newTrace(part{forms: s.density.forms})
	}
	return p
}

// MoveTo puts the probe at x. It also clears the rounding errors of past moves.
func (p *Probe) MoveTo(x []float64) {
	copy(p.X, x)
	for i := range p.parts {
		p.parts[i].forms.Apply(p.parts[i].y, x)
	}
	if p.set.density != nil {
		p.density.forms.Apply(p.density.y, x)
	}
}

// Aim takes up the values in Direction.
func (p *Probe) Aim() {
	for i := range p.parts {
		p.parts[i].forms.Push(p.parts[i].u, p.Direction)
	}
	if p.set.density != nil {
		p.density.forms.Push(p.density.u, p.Direction)
	}
}

// AimAlong points the probe along a coordinate axis.
func (p *Probe) AimAlong(axis int) {
	clear(p.Direction)
	p.Direction[axis] = 1
	for i := range p.parts {
		p.parts[i].aimAlong(axis, p.Direction)
	}
	if p.set.density != nil {
		p.density.aimAlong(axis, p.Direction)
	}
}

func (t *trace) aimAlong(axis int, direction []float64) {
	if t.forms.picked != nil {
		t.forms.Push(t.u, direction)
	} else {
		copy(t.u, t.forms.Axes.Row(axis))
	}
}

// Advance moves the probe by t times its direction.
func (p *Probe) Advance(t float64) {
	simd.AddScaled64(p.X, t, p.Direction)
	for i := range p.parts {
		simd.AddScaled64(p.parts[i].y, t, p.parts[i].u)
	}
	simd.AddScaled64(p.density.y, t, p.density.u)
}

func (t *trace) at(time float64) []float64 {
	if time == 0 {
		return t.y
	}
	return along(t.spot, t.y, time, t.u)
}

// Inside reports whether the point t along the line is in the set.
func (p *Probe) Inside(t float64) bool {
	for i := range p.parts {
		if own := &p.parts[i]; !own.ask().Contains(own.at(t)) {
			return false
		}
	}
	return true
}

// Chord returns the range of t that the parts with chords allow, and whether
// those are all the parts. Admits tests the others.
func (p *Probe) Chord() (behind, ahead float64, exact bool) {
	behind, ahead, exact = math.Inf(-1), math.Inf(1), true
	for i := range p.parts {
		own := &p.parts[i]
		if own.chords == nil {
			exact = false
			continue
		}
		lo, hi := own.chord()
		behind, ahead = max(behind, lo), min(ahead, hi)
	}
	return min(behind, 0), max(ahead, 0), exact
}

func (t *trace) chord() (behind, ahead float64) {
	t.ask()
	return t.chords.Chord(t.y, t.u)
}

// Admits reports whether the point t along the line is in every part that has no chords.
func (p *Probe) Admits(t float64) bool {
	for i := range p.parts {
		if own := &p.parts[i]; own.chords == nil && !own.ask().Contains(own.at(t)) {
			return false
		}
	}
	return true
}

// LogDensity returns the log-density at the point t along the line. It is 0 on a
// uniform set, and −Inf wherever it is not finite.
func (p *Probe) LogDensity(t float64) float64 {
	if p.set.density == nil {
		return 0
	}
	if value := p.set.density.value(p.density.at(t)); value < math.Inf(1) {
		return value
	}
	return math.Inf(-1)
}

// Kick adds t times the gradient of the log-density to Direction. Aim must follow.
func (p *Probe) Kick(t float64) {
	p.set.density.gradient(p.density.normal, p.density.y)
	p.density.forms.Pull(p.normal, p.density.normal)
	simd.AddScaled64(p.Direction, t, p.normal)
}

// Exit returns the t at which the ray leaves the set, or limit if that comes first.
func (p *Probe) Exit(limit float64) float64 {
	p.hit, p.wall = -1, -1
	// Parts with chords go first, since they shorten the search in the others.
	for _, withChords := range [2]bool{true, false} {
		for i := range p.parts {
			if own := &p.parts[i]; (own.chords != nil) == withChords {
				if t, wall := own.exit(limit); t < limit {
					limit, p.hit, p.wall = max(t, 0), i, wall
				}
			}
		}
	}
	return limit
}

// exit finds where the ray leaves one part. It names the wall of a box, and
// otherwise leaves the normal in t.normal.
func (t *trace) exit(limit float64) (time float64, wall int) {
	switch shape := t.shape.(type) {
	case *box:
		t.ask()
		_, time, wall = simd.Reach(t.y, t.u, shape.lower, shape.upper)
		return time, wall
	case exiter:
		t.ask()
		return shape.exit(t.normal, t.y, t.u, limit), -1
	}
	var beyond float64
	if t.chords != nil {
		_, time = t.chord()
		beyond = time * (1 + 1e3*edgeTolerance)
	} else {
		edge := findEdge(t.side, limit)
		time, beyond = edge.inside, edge.outside
	}
	if time < limit {
		t.findNormal(time, beyond)
	}
	return time, -1
}

func (t *trace) side(time float64) float64 {
	if t.ask().Contains(t.at(time)) {
		return math.Inf(-1)
	}
	return math.Inf(1)
}

// findNormal falls back on the plane that separates a point just outside.
func (t *trace) findNormal(time, beyond float64) {
	if shape, ok := t.ask().(normaler); ok {
		shape.Normal(t.normal, t.at(time))
	} else if shape, ok := t.shape.(separator); !ok || shape.Separate(t.normal, t.at(beyond)) {
		clear(t.normal)
	}
}

// Normal fills dst with the outward unit normal where the last Exit ended, and
// reports whether there is one.
func (p *Probe) Normal(dst []float64) bool {
	own := &p.parts[p.hit]
	if p.wall < 0 {
		own.forms.Pull(dst, own.normal)
		return Normalise(dst)
	}
	clear(dst)
	side := math.Copysign(1, own.u[p.wall])
	if table := p.set.wallTable(); p.hit == table.part {
		simd.AddScaled64(dst, side, table.normals.Row(p.wall))
	} else {
		simd.AddScaled64(dst, side, own.forms.Row(p.wall, len(dst)))
	}
	return Normalise(dst)
}

// Wall returns a number for the flat wall at which the last Exit ended, or -1.
// The two sides of a pair of parallel walls share a number.
func (p *Probe) Wall() int {
	if p.hit != p.set.wallTable().part {
		return -1
	}
	return p.wall
}

// Reflect mirrors the direction where the last Exit ended. Where there is no
// normal it reverses the direction, which also keeps the uniform law.
func (p *Probe) Reflect() {
	if table := p.set.wallTable(); p.hit == table.part {
		kick := -2 * p.parts[p.hit].u[p.wall] / table.images[p.hit].At(p.wall, p.wall)
		simd.AddScaled64(p.Direction, kick, table.normals.Row(p.wall))
		for i := range p.parts {
			simd.AddScaled64(p.parts[i].u, kick, table.images[i].Row(p.wall))
		}
		if p.set.density != nil {
			simd.AddScaled64(p.density.u, kick, table.images[len(p.parts)].Row(p.wall))
		}
		return
	}
	if !p.Normal(p.normal) {
		copy(p.normal, p.Direction)
		Normalise(p.normal)
	}
	simd.AddScaled64(p.Direction, -2*simd.Dot64(p.Direction, p.normal), p.normal)
	p.Aim()
}
