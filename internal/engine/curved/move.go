package curved

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/simd"
)

var (
	far     = simd.Lanes(slices.Repeat([]float64{math.Inf(1)}, lanes))
	endless = simd.Chord{Back: far, Ahead: far}
)

// move mirrors each point about the middle of its chord on a line, with noise. That
// is symmetric, so it keeps the law. A formula gives no chord, and takes a slice move.
func (c *chains) move(visit simd.Visit, noise *[lanes]int32, rng *rand.Rand) {
	own, chord, hasFormula := &c.lines[visit.Tilt], endless, false
	crossings := c.paths.Crossings[visit.First:][:visit.Count]
	if own.slope != 0 || own.curvature != 0 {
		c.slice(own, &chord, rng)
	}
	chord.CutByWalls(c.y, crossings)
	for i := range own.bends {
		switch b := &own.bends[i]; b.kind {
		case sizes:
			chord.CutBySizes(c.y, b.forms, &c.totals[b.limit], b.rate)
		case squares:
			c.cutBySquares(b, &chord)
		default:
			hasFormula = true
		}
	}
	var t simd.Lanes
	chord.Mirror(&t, noise, float64(visit.Jitter))
	for lane := 0; hasFormula && lane < lanes; lane++ {
		t[lane] = c.shrink(own, lane, chord.Back[lane], chord.Ahead[lane], rng)
	}
	for i := range own.bends {
		if b := &own.bends[i]; b.kind == sizes {
			simd.AddSizes(&c.totals[b.limit], c.y, b.forms, &t, b.rate)
		} else if b.kind == squares {
			c.addSquares(b, &t)
		}
	}
	simd.Shift(c.y, crossings, &t)
}

// slice sets the chord to where the log-density drops by no more than a random amount.
func (c *chains) slice(own *line, chord *simd.Chord, rng *rand.Rand) {
	for lane := range lanes {
		slope := own.slope
		for _, p := range own.pulls {
			slope += p.weight * c.y[p.at*lanes+lane]
		}
		behind, ahead := convex.Roots(own.curvature/2, slope/2, -rng.ExpFloat64())
		chord.Back[lane], chord.Ahead[lane] = -behind, ahead
	}
}

// parabola returns the change in a sum of squares as speed·t² + 2·drift·t.
func (c *chains) parabola(b *bend) (speed float64, drift simd.Lanes) {
	level := b.rate / 2
	for _, form := range b.forms {
		speed, level = speed+form.Rate*form.Rate, level+form.Rate*form.Offset
		for lane, value := range c.y[form.At:][:lanes] {
			drift[lane] += form.Rate * form.Scale * value
		}
	}
	for lane := range drift {
		drift[lane] += level
	}
	return speed, drift
}

func (c *chains) cutBySquares(b *bend, chord *simd.Chord) {
	speed, drift := c.parabola(b)
	for lane, total := range c.totals[b.limit] {
		behind, ahead := convex.Roots(speed, drift[lane], total)
		chord.Back[lane], chord.Ahead[lane] = min(chord.Back[lane], -behind), min(chord.Ahead[lane], ahead)
	}
}

func (c *chains) addSquares(b *bend, t *simd.Lanes) {
	speed, drift := c.parabola(b)
	for lane, move := range t {
		c.totals[b.limit][lane] += move * (speed*move + 2*drift[lane])
	}
}

// shrink draws from a chord until the formulas allow the point, cutting the chord at each miss.
func (c *chains) shrink(own *line, lane int, back, ahead float64, rng *rand.Rand) float64 {
	const mostMisses, farthest = 200, 1e9 // in fitted standard deviations
	if start := farthest * rng.Float64(); back+ahead > farthest {
		back, ahead = min(back, start), min(ahead, farthest-start)
	}
	for range mostMisses {
		t := (back+ahead)*rng.Float64() - back
		switch {
		case c.allows(own, lane, t):
			return t
		case t < 0:
			back = -t
		default:
			ahead = t
		}
	}
	return 0
}

func (c *chains) allows(own *line, lane int, t float64) bool {
	for _, b := range own.bends {
		if b.kind != formula {
			continue
		}
		limit := &c.limits[b.limit]
		for _, i := range limit.used {
			c.x[i] = c.read(c.Readouts[i], lane)
		}
		for _, form := range b.forms {
			c.x[form.At] += form.Rate * t
		}
		if !(limit.formula.Eval(c.x) <= 0) {
			return false
		}
	}
	return true
}
