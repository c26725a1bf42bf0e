package terrain

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
)

const (
	// Mass beyond horizon, in any variable, is taken to be infinite.
	horizon = 1e100
	// warpHorizon is the same in a coordinate that measures a logarithm.
	warpHorizon = 1e6
	// maxLogDensity is where rounding would swallow a change of 1 in a log-density.
	maxLogDensity = 1e15
	// Unmet is more than a softened log-density is where its condition is not met.
	Unmet = -1e9
)

// Terrain is a density on a region, in coordinates that suit it.
type Terrain struct {
	*Ground
	// Set is the region with the density, whose integral is that in the user's variables.
	Set *convex.Set
	// Frame is triangular, and has about the region's place and shape.
	Frame convex.Map
	// Starts are spread over the region, whatever the density is there.
	Starts [][]float64
	// HasLoosePole says that [Terrain.Peaks] has found a pole that the coordinates leave in
	// place. It may have changed the density within round-off of it, but not its mass.
	HasLoosePole bool
	// ConditionMet says that it has come to a point that meets the condition of [Terrain.Softened].
	ConditionMet atomic.Bool

	density Density
	// shortfall, which may be nil, says how far a point is from meeting the density's condition.
	shortfall func(x []float64) float64
	ceiling   ceiling
	warp      *warp
	funnel    *funnel // may be nil
	fan       *fan    // takes the place of the warp, if it is not nil
	// walls is what the warp leaves of the region, in the basis's coordinates, but for the
	// loose ones, which are tested on the variables themselves.
	loose []*form
	walls *convex.Set
	// logSlab is that of the greatest mass that was found across a ridge, or −Inf.
	logSlab float64
	// cornered says that some of those walls may have a pole.
	cornered bool
	scratch  sync.Pool
}

type scratch struct {
	x, c, logs, raised []float64
	probe              *convex.Probe
}

// Terrain lays a density on the ground, which must have a dimension.
func (g *Ground) Terrain(ctx context.Context, d Density) (*Terrain, error) {
	return g.lay(ctx, d, nil)
}

// Straightened is Terrain in coordinates that also take away the density's funnels and
// bends, but in which cells prove nothing. It returns nil if the formula shows none.
func (g *Ground) Straightened(ctx context.Context, d Density) (*Terrain, error) {
	if f := g.newFunnel(d.own); f != nil {
		return g.lay(ctx, d, f)
	}
	return nil, nil
}

func (g *Ground) lay(ctx context.Context, d Density, f *funnel) (*Terrain, error) {
	g, d.envelope = g.straightened(f), f.straighten(d.envelope, true)
	forms := slices.DeleteFunc(g.forms(d), func(own *form) bool {
		return own.role == creaseForm && slices.ContainsFunc(own.Terms, func(term expr.Term) bool { return f.replaces(term.Variable) })
	})
	exact := d
	if f == nil {
		exact = d.withSlacks(forms, len(g.spreads))
	}
	if err := g.weigh(ctx, exact, forms); err != nil {
		return nil, err
	}
	b, err := g.newBasis(ctx, candidates(forms))
	if err != nil {
		return nil, err
	}
	walls := slices.DeleteFunc(forms, func(own *form) bool { return own.role != wallForm })
	t := &Terrain{Ground: g, Frame: b.frame, density: d, funnel: f, logSlab: math.Inf(-1), ceiling: ceiling{level: math.Inf(1)}, warp: newWarp(b, walls)}
	loose := slices.DeleteFunc(slices.Clone(walls), t.warp.holds)
	if slices.ContainsFunc(loose, (*form).isPole) && f == nil && !slices.ContainsFunc(b.forms, (*form).isPoleInside) {
		if t.fan, err = g.newFan(ctx, exact, b, walls); err != nil {
			return nil, err
		} else if t.fan != nil {
			t.warp, loose = &warp{basis: b}, nil
		}
	}
	if t.walls = g.Body.PullBack(b.toUser, g.Threads); t.isWarped() {
		t.loose, t.density = loose, exact
	} else {
		t.walls = b.polyhedron(loose).With(t.walls)
	}
	if err := checkLoose(loose); err != nil {
		return nil, err
	}
	t.cornered = slices.ContainsFunc(loose, (*form).isPole) || !g.Body.IsSpace()
	t.scratch.New = func() any {
		bent := len(t.warp.bent)
		return &scratch{convex.Private(len(g.spreads) + len(exact.slacks))[:len(g.spreads)], convex.Private(t.Dimension()), convex.Private(bent), convex.Private(bent), t.walls.NewProbe()}
	}
	t.start()
	t.Set = t.laid(func(x []float64) float64 { return t.density.log(x) + b.logScale }, true)
	return t, nil
}

// start takes the chart's cloud over into the terrain.
func (t *Terrain) start() {
	var points [][]float64
	if t.Start != nil {
		points = append(points, t.Start)
	}
	for _, y := range t.Chart.Cloud.Points {
		points = append(points, t.Chart.Map.At(y))
	}
	if d := &t.density; d.own != nil && t.Dimension() <= CellDimensions {
		if confining := d.own.Confining(d.condition); confining != nil {
			d.condition, d.base = confining, func([]float64) float64 { return 0 }
		}
	}
	if condition := t.density.condition; condition != nil {
		t.shortfall = condition.Shortfall(points)
	}
	if t.fan != nil {
		t.Frame, t.Starts = t.fan.starts(points)
		return
	}
	for _, x := range points {
		t.Starts = append(t.Starts, t.warp.close(t.warp.locate(x)))
	}
	if t.isWarped() {
		t.Frame = t.warpedFrame()
	}
}

// Dimension returns the number of coordinates.
func (t *Terrain) Dimension() int { return t.Chart.Dimension() }

// Softened returns the set with a density that falls steeply, in place of being zero, where
// its condition is not met, or nil if it has none. Tempering towards that is splitting.
func (t *Terrain) Softened() *convex.Set {
	d := t.density
	if t.shortfall == nil {
		return nil
	}
	return t.laid(func(x []float64) float64 {
		if value := d.log(x); value > math.Inf(-1) {
			return value + t.warp.logScale
		}
		if shortfall := t.shortfall(x); shortfall > 0 {
			return d.base(x) - 1e30*max(shortfall, 1e-20)
		}
		return math.Inf(-1)
	}, true)
}

// HasCount reports whether the density's condition counts others, and so is met in many pieces.
func (t *Terrain) HasCount() bool {
	return t.density.condition != nil && t.density.condition.HasCount()
}

// cost is about the number of operations in one evaluation of the density.
func (t *Terrain) cost() int {
	const overhead, perBent, perFunnel = 20, 25, 6
	parts := overhead
	for _, formula := range t.density.formulas {
		parts += formula.Size()
	}
	if t.funnel != nil {
		parts *= perFunnel
	}
	if t.fan != nil {
		parts += perBent * len(t.fan.walls)
	}
	return parts + perBent*len(t.warp.bent)
}

// LineCost is about the number of operations in a move along a line.
func (t *Terrain) LineCost() int {
	const evaluations, perOperation = 5, 8 // multiply-adds of a matrix product
	return evaluations*t.cost() + t.Dimension()*(3*len(t.spreads)+2*len(t.System.Rows))/perOperation
}

// IsPlain reports whether the coordinates are linear in the user's variables.
func (t *Terrain) IsPlain() bool { return !t.isWarped() && t.funnel == nil }

// isWarped reports whether the density has a pole that the coordinates take away.
func (t *Terrain) isWarped() bool { return len(t.warp.bent) > 0 || t.fan != nil }

func (t *Terrain) warpedFrame() convex.Map {
	frame := convex.Scaling(t.Frame.Offset, 1)
	for k, f := range t.warp.forms {
		frame.Axes.Set(k, k, f.spread)
	}
	for _, m := range t.warp.bent {
		if k := m.coordinate; k >= 0 {
			frame.Offset[k] = 0
			frame.Axes.Set(k, k, 1)
		}
	}
	return frame
}

// laid returns the region with a function of the variables in the place of a
// log-density. One that is a density takes the warp's Jacobian.
func (t *Terrain) laid(f func(x []float64) float64, isDensity bool) *convex.Set {
	f = t.funnel.straighten(f, isDensity)
	if !t.isWarped() {
		definition := convex.Definition{Name: t.density.name, Value: f}
		if isDensity {
			definition.Value = func(x []float64) float64 { return t.ceiling.apply(f(x)) }
		}
		if len(t.density.uses) > 0 && 4*len(t.density.uses) < len(t.spreads) {
			definition.Uses = t.density.uses
		}
		function, _ := convex.NewFunction(definition, len(t.spreads)) // the problem has checked the variables
		return t.walls.WithDensity(function.PullBack(t.warp.toUser, t.Threads))
	}
	function, _ := convex.NewFunction(convex.Definition{Name: t.density.name, Value: func(z []float64) float64 {
		if t.fan != nil {
			value, logFactor := t.fan.evaluate(f, z)
			if !isDensity {
				return value
			}
			return t.ceiling.apply(value + logFactor)
		}
		s := t.scratch.Get().(*scratch)
		defer t.scratch.Put(s)
		if t.warp.beyond(z, 10*warpHorizon) != nil {
			return math.Inf(-1)
		}
		logJacobian := t.warp.open(s.logs, z)
		value := t.floored(s, f, z, 0)
		if !isDensity || !isFinite(value) {
			return value
		}
		return t.ceiling.apply(value + t.gainBelowFloors(s, f, z, value) + logJacobian)
	}}, t.Dimension())
	return convex.Space(t.Dimension()).WithDensity(function)
}

// gainBelowFloors continues f as a power law, from its value at the floors.
func (t *Terrain) gainBelowFloors(s *scratch, f func([]float64) float64, z []float64, atFloors float64) float64 {
	var depth, most float64
	for i := range t.warp.bent {
		if m := &t.warp.bent[i]; s.logs[i] < m.logFloor {
			depth, most = max(depth, m.logFloor-s.logs[i]), most+(m.logFloor-s.logs[i])*(1-m.weight)
		}
	}
	if depth == 0 {
		return 0
	}
	gain := (atFloors - t.floored(s, f, z, math.Log(rise)/depth)) * depth / math.Log(rise)
	if gain <= most {
		return gain
	}
	// A steeper rise than the walls have alone may be that of a corner. But it may be that of
	// another pole close by, or of a factor that wavers.
	again := (atFloors - t.floored(s, f, z, math.Log(3*rise)/depth)) * depth / math.Log(3*rise)
	if t.cornered || !(math.Abs(again-gain) < 1e-3*math.Abs(gain)) {
		return most
	}
	return gain
}

// floored evaluates f with each form that is under its floor raised to that, and
// then by a further share of the way that it has come.
func (t *Terrain) floored(s *scratch, f func([]float64) float64, z []float64, further float64) float64 {
	for i, m := range t.warp.bent {
		s.raised[i] = max(s.logs[i], m.logFloor) + max(m.logFloor-s.logs[i], 0)*further
	}
	t.warp.place(s.x, s.c, s.raised, z)
	if s.probe.MoveTo(s.c); further == 0 && (!s.probe.Inside(0) || slices.ContainsFunc(t.loose, func(wall *form) bool { return !wall.admits(s.x) })) {
		return math.Inf(-1)
	}
	x := t.density.slacks.extend(t.Clamp(s.x))
	for i := range t.warp.bent {
		if !math.IsNaN(s.raised[i]) {
			t.warp.bent[i].setSlot(x, s.raised[i])
		}
	}
	return f(x)
}

// Place fills x with the variables at z. One that is nearer to a pole than a float64
// can tell is put just short of it.
func (t *Terrain) Place(x, z []float64) {
	t.placeStraight(x, z)
	t.funnel.bend(x)
}

func (t *Terrain) placeStraight(x, z []float64) {
	if t.fan != nil {
		t.fan.place(x, z)
		t.Clamp(x)
		return
	}
	s := t.scratch.Get().(*scratch)
	defer t.scratch.Put(s)
	t.warp.open(s.logs, z)
	for i := range s.logs {
		s.logs[i] = max(s.logs[i], math.Log(t.warp.bent[i].least()))
	}
	t.warp.place(x, s.c, s.logs, z)
}

// Check returns an error that wraps [ErrInfinite] if a walk on the density could not
// have come to z, where it has the given logarithm, unless its mass were infinite.
func (t *Terrain) Check(z []float64, logDensity float64) error {
	if logDensity > maxLogDensity {
		return fault.NoAnswer("%w: its logarithm has passed %g", ErrInfinite, maxLogDensity)
	}
	if wall := t.warp.beyond(z, warpHorizon); wall != nil {
		return fault.NoAnswer("%w: it rises too fast towards a corner at %s", ErrInfinite, wall.name)
	}
	if t.Bounded || t.IsPlain() && floats.Norm(z, math.Inf(1)) < horizon {
		return nil
	}
	x := make([]float64, len(t.spreads))
	if t.Place(x, z); floats.Norm(x, math.Inf(1)) > horizon && !t.hasFaded(z, logDensity) {
		return t.Endless(z)
	}
	return nil
}

// hasFaded reports whether z is in a tail with next to no mass, which a long walk comes to now and then.
func (t *Terrain) hasFaded(z []float64, logDensity float64) bool {
	for k, offset := range t.Frame.Offset {
		logDensity += math.Log1p(math.Abs(z[k]-offset) / t.Frame.Axes.At(k, k))
	}
	return logDensity < t.logSlab-leastFall
}

func (t *Terrain) describePoint(z []float64) string {
	const shown = 6
	x := make([]float64, len(t.spreads))
	t.Place(x, z)
	var values []string
	for i, v := range t.System.Variables[:min(len(x), shown)] {
		// Six digits of the variable's spread hide the round-off in a zero.
		unit := math.Pow(10, math.Floor(math.Log10(t.spreads[i]+1e-300))-6)
		values = append(values, fmt.Sprintf("%s = %.6g", v.Name, math.Round(x[i]/unit)*unit+0))
	}
	return strings.Join(values, ", ")
}

// Endless returns the error for a law that has spread without limit, as far as z.
func (t *Terrain) Endless(z []float64) error {
	x := make([]float64, len(t.spreads))
	t.Place(x, z)
	for i := range x {
		x[i] = math.Abs(x[i])
	}
	return fmt.Errorf("%w and %w on it: the walk finds no end to %s\nBound that variable, or "+fault.CloseBounds,
		convex.ErrUnbounded, ErrInfinite, t.System.Variables[floats.MaxIdx(x)].Name)
}
