package curved

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// line is what a direction meets besides walls.
type line struct {
	bends []bend
	// The density along it is exp(−(slope + Σ pulls)·t − ½·curvature·t²).
	slope, curvature float64
	pulls            []pull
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

// addLines takes the shadows of some lines, and of the sweeps that sweep.Mix.Orders gave for them.
func (l *layout) addLines(lines []polytope.Direction, orders [][]simd.Visit) {
	readers, fed := l.readers(), make([]float64, len(l.walls))
	shadows := make([]simd.Visit, len(lines))
	for k, direction := range lines {
		shadows[k] = l.addShadow(direction, readers, fed)
	}
	for _, order := range orders {
		for i, visit := range order {
			order[i] = shadows[visit.First]
			order[i].Jitter = visit.Jitter
		}
		l.sweeps = append(l.sweeps, slices.DeleteFunc(order, func(v simd.Visit) bool { return v.Count == 0 }))
	}
}

// addShadow returns the visit to a direction's shadow. It leaves fed at zero, as it finds it.
func (l *layout) addShadow(direction polytope.Direction, readers [][]reader, fed []float64) simd.Visit {
	var own line
	var sums []int
	first := len(l.paths.Crossings)
	for e, wall := range direction.Walls {
		if rate := direction.Rates[e]; int(wall) < len(l.isOwn) && l.isOwn[wall] {
			l.cross(&own, int(wall), rate, readers[wall])
			for _, feed := range l.feeds[wall] {
				fed[feed.at], sums = fed[feed.at]+feed.weight*rate, append(sums, feed.at)
			}
		}
	}
	for _, at := range sums {
		l.cross(&own, at, fed[at], readers[at])
		fed[at] = 0
	}
	visit := simd.Visit{First: int32(first), Count: int32(len(l.paths.Crossings) - first), Tilt: -1}
	if own.bends != nil || own.slope != 0 || own.curvature != 0 {
		visit.Tilt, l.lines = int32(len(l.lines)), append(l.lines, own)
	}
	return visit
}

// cross makes a line move a wall at a rate, unless that is zero.
func (l *layout) cross(own *line, at int, rate float64, readers []reader) {
	if math.IsInf(1/rate, 0) {
		return
	}
	wall := l.walls[at]
	low, high := wall.Lower/rate, wall.Upper/rate
	l.paths.Crossings = append(l.paths.Crossings, simd.Crossing[float64]{
		At: int32(at * lanes), Rate: rate, Inverse: 1 / rate, Behind: min(low, high), Ahead: max(low, high),
	})
	if own.slope += wall.Slope * rate; wall.Curvature > 0 {
		own.curvature, own.pulls = own.curvature+wall.Curvature*rate*rate, append(own.pulls, pull{at, wall.Curvature * rate})
	}
	for _, r := range readers {
		i := slices.IndexFunc(own.bends, func(b bend) bool { return b.limit == r.limit })
		if i < 0 {
			i, own.bends = len(own.bends), append(own.bends, bend{limit: r.limit, kind: l.limits[r.limit].kind})
		}
		if r.form.Rate = r.form.Scale * rate; r.isLinear {
			own.bends[i].rate = r.form.Rate
		} else {
			own.bends[i].forms = append(own.bends[i].forms, r.form)
		}
	}
}
