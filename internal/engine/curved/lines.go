package curved

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// line is the shadow of one direction of the lifted polytope.
type line struct {
	crossings []simd.Crossing[float64]
	bends     []bend
	// The density along it is exp(−(slope + Σ pulls)·t − ½·curvature·t²).
	slope, curvature float64
	pulls            []pull
	// jitter is the share of the chord by which a move strays from the mirror image.
	jitter float64
}

type pull struct {
	at     int
	weight float64
}

// bend is what a line does to a limit: the rate of its linear part, and the forms that move.
type bend struct {
	limit int
	rate  float64
	kind  kind
	// For a formula, the At of each form is a variable.
	forms []simd.Form
}

// layout builds a body's lines.
type layout struct {
	*Body
	// isOwn marks the walls that owe nothing to the lifting.
	isOwn []bool
	// feeds lists, for each wall, the further walls that are sums with it in.
	feeds [][]pull
}

func newLayout(b *Body, rounded *polytope.Rounded, rows int) *layout {
	l := &layout{Body: b, isOwn: make([]bool, len(b.walls)), feeds: make([][]pull, len(b.walls))}
	for _, readout := range slices.Concat(b.Readouts, rounded.Rows[:rows]) {
		if readout.Wall >= 0 {
			l.isOwn[readout.Wall] = true
		}
	}
	for i, wall := range b.walls {
		l.isOwn[i] = l.isOwn[i] || wall.Curvature != 0 || wall.Slope != 0
	}
	return l
}

// readout returns a form of the variables in terms of one wall, which it adds if need be.
func (l *layout) readout(form expr.Linear) polytope.Readout {
	result, several := polytope.Readout{Wall: -1, Offset: form.Constant}, false
	for _, term := range form.Terms {
		v := l.Readouts[term.Variable]
		if result.Offset += term.Coefficient * v.Offset; v.Wall >= 0 {
			several = several || result.Wall >= 0 && result.Wall != v.Wall
			result.Wall, result.Scale = v.Wall, result.Scale+term.Coefficient*v.Scale
		}
	}
	if !several {
		return result
	}
	result.Wall, result.Scale = len(l.walls), 1
	l.walls = append(l.walls, polytope.Wall{Lower: math.Inf(-1), Upper: math.Inf(1)})
	for _, term := range form.Terms {
		if v := l.Readouts[term.Variable]; v.Wall >= 0 {
			l.feeds[v.Wall] = append(l.feeds[v.Wall], pull{result.Wall, term.Coefficient * v.Scale})
		}
	}
	return result
}

// reader is a part of a limit that reads a wall: one of its forms or variables, or its linear part.
type reader struct {
	limit    int
	form     simd.Form
	isLinear bool
}

// readers lists those of each wall.
func (l *layout) readers() [][]reader {
	readers := make([][]reader, len(l.walls))
	add := func(limit int, r polytope.Readout, at int, isLinear bool) {
		if r.Wall >= 0 && r.Scale != 0 {
			readers[r.Wall] = append(readers[r.Wall], reader{limit, simd.Form{At: at, Offset: r.Offset, Scale: r.Scale}, isLinear})
		}
	}
	for k, limit := range l.limits {
		add(k, limit.linear, 0, true)
		for _, form := range limit.forms {
			add(k, form, form.Wall*lanes, false)
		}
		for _, i := range limit.used {
			add(k, l.Readouts[i], i, false)
		}
	}
	return readers
}

// addLines takes the shadows of a mix's lines, and lays out the sweeps.
func (l *layout) addLines(mix sweep.Mix, basis, threads int) {
	readers, fed := l.readers(), make([]float64, len(l.walls))
	for _, direction := range mix.Lines {
		var own line
		var sums []int
		precision := 0.0
		for e, wall := range direction.Walls {
			if int(wall) >= len(l.isOwn) {
				continue
			}
			rate := direction.Rates[e]
			if precision += l.walls[wall].Precision * rate * rate; l.isOwn[wall] {
				own.cross(int(wall), l.walls[wall], rate, readers[wall])
				for _, feed := range l.feeds[wall] {
					fed[feed.at], sums = fed[feed.at]+feed.weight*rate, append(sums, feed.at)
				}
			}
		}
		for _, at := range sums {
			own.cross(at, l.walls[at], fed[at], readers[at])
			fed[at] = 0
		}
		const leastJitter = 0.25
		own.jitter = max(min(1/precision, 1), leastJitter)
		for i := range own.bends {
			own.bends[i].kind = l.limits[own.bends[i].limit].kind
		}
		l.lines = append(l.lines, own)
	}
	for _, order := range mix.Orders(basis, threads) {
		l.sweeps = append(l.sweeps, slices.DeleteFunc(order, func(k int32) bool { return l.lines[k].crossings == nil }))
	}
}

// cross makes a line move a wall at a rate, unless that is zero.
func (own *line) cross(at int, wall polytope.Wall, rate float64, readers []reader) {
	if math.IsInf(1/rate, 0) {
		return
	}
	low, high := wall.Lower/rate, wall.Upper/rate
	own.crossings = append(own.crossings, simd.Crossing[float64]{
		At: int32(at * lanes), Rate: rate, Inverse: 1 / rate, Behind: min(low, high), Ahead: max(low, high),
	})
	if own.slope += wall.Slope * rate; wall.Curvature > 0 {
		own.curvature, own.pulls = own.curvature+wall.Curvature*rate*rate, append(own.pulls, pull{at, wall.Curvature * rate})
	}
	for _, r := range readers {
		i := slices.IndexFunc(own.bends, func(b bend) bool { return b.limit == r.limit })
		if i < 0 {
			i, own.bends = len(own.bends), append(own.bends, bend{limit: r.limit})
		}
		if r.form.Rate = r.form.Scale * rate; r.isLinear {
			own.bends[i].rate = r.form.Rate
		} else {
			own.bends[i].forms = append(own.bends[i].forms, r.form)
		}
	}
}
