package billiard

import (
	"math"
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/simd"
)

// FleetSize is the number of balls that fly together. Their positions and
// velocities fill the lanes of one product with the basis, and while one ball
// turns the next one's row is fetched from memory.
const FleetSize = simd.LaneCount / 2

// PerBall holds one number for each ball of a fleet.
type PerBall = [FleetSize]float64

// Fleet is a set of balls on one table, each a chain of its own.
type Fleet struct {
	// Hits counts the turns at each solid side.
	Hits []int

	table *Table
	balls [FleetSize]ball
	// Each of these has the balls' positions in its first lanes, in full
	// precision, and the velocities of their next flights in the others.
	start, end []simd.Lanes // by wall
	free       []simd.Lanes // by free coordinate

	radius []PerBall // of each curved wall's slice
	limits []PerBall // where each side stands in this flight
}

// NewFleet puts balls at the table's centre, at rest.
func (t *Table) NewFleet() *Fleet {
	f := &Fleet{
		Hits:   make([]int, t.Solid),
		table:  t,
		start:  simd.MakeAligned[simd.Lanes](len(t.Walls)),
		end:    simd.MakeAligned[simd.Lanes](len(t.Walls)),
		free:   simd.MakeAligned[simd.Lanes](t.Dimension()),
		radius: make([]PerBall, len(t.Walls)),
	}
	for _, side := range t.Sides {
		f.limits = append(f.limits, PerBall{side.Limit, side.Limit, side.Limit, side.Limit})
	}
	for i := range f.balls {
		f.balls[i].Ball = simd.Ball{
			Gap:   simd.MakeAligned[float32](len(t.Sides)),
			Speed: simd.MakeAligned[float32](len(t.Sides)),
			Solid: t.Solid,
		}
	}
	return f
}

// Position returns one wall coordinate of each ball.
func (f *Fleet) Position(wall int) PerBall { return PerBall(f.start[wall][:FleetSize]) }

// Place puts the balls at the given free coordinates, ready to fly.
func (f *Fleet) Place(free []PerBall, next Velocities) {
	for k := range f.free {
		*(*PerBall)(f.free[k][:FleetSize]) = free[k]
	}
	f.expand(f.start, next)
}

// Fly flies each ball for a random time about the given mean, and then gives it
// the velocity for its next flight. A ball that would end outside the body stays
// where it was.
func (f *Fleet) Fly(rng *rand.Rand, meanTime float64, next Velocities) {
	f.drawSlices(rng)
	f.launch()
	for i := range f.balls {
		// Equal flights could fall in step with the width of a box.
		f.table.density.schedule(&f.balls[i], meanTime*(0.5+rng.Float64()))
	}
	f.turnUntilDone()
	f.readEnds()
	f.expand(f.end, next)
	for i, refused := range f.refusals(rng) {
		for j := 0; refused && j < len(f.end); j++ {
			f.end[j][i] = f.start[j][i]
		}
	}
	f.start, f.end = f.end, f.start
}

func (f *Fleet) drawSlices(rng *rand.Rand) {
	t := f.table
	if t.density.curved == nil {
		return
	}
	for _, wall := range t.density.curved {
		for i, y := range f.Position(wall) {
			f.radius[wall][i] = sliceRadius(t.Walls[wall], y, rng.ExpFloat64())
		}
	}
	for j, side := range t.Sides {
		if t.Walls[side.Wall].Curvature > 0 {
			for i, radius := range f.radius[side.Wall] {
				f.limits[j][i] = min(side.Limit, radius)
			}
		}
	}
}

func (f *Fleet) launch() {
	sides, start, limits := f.table.Sides, f.start, f.limits
	for i := range f.balls {
		gaps, speeds := f.balls[i].Gap[:len(sides)], f.balls[i].Speed[:len(sides)]
		for j := range sides {
			side := &sides[j]
			lanes := &start[side.Wall]
			gaps[j], speeds[j] = float32(limits[j][i]-side.Sign*lanes[i]), float32(side.Sign*lanes[FleetSize+i])
		}
	}
}

// turnUntilDone takes the balls in rotation, one turn at a time.
func (f *Fleet) turnUntilDone() {
	var flying [FleetSize]*ball
	count := 0
	for i := range f.balls {
		b := &f.balls[i]
		b.turns = 0
		// A pass with no time and no kick finds the first side; any row will serve.
		if b.aim(b.Bounce(0, 0, b.Speed, &b.Speed[0])) {
			flying[count] = b
			count++
		}
	}
	rows, limit := &f.table.rows, f.table.turnLimit()
	for i := 0; count > 0; {
		b, following := flying[i], i+1
		if following == count {
			following = 0
		}
		f.Hits[b.side]++
		b.turns++
		if b.aim(rows.turn(b, flying[following].side)) && b.turns < limit {
			i = following
			continue
		}
		count--
		flying[i], i = flying[count], 0
	}
}

// turnLimit ends a flight that is caught in a corner. Like any rule that sees a
// path and its reverse alike, it does not change the law.
func (t *Table) turnLimit() int { return 1000 + 100*t.Dimension() }

func (f *Fleet) readEnds() {
	for k, j := range f.table.tracker {
		sign := f.table.Sides[j].Sign
		for i := range f.balls {
			b := &f.balls[i]
			f.free[k][i] = sign * (f.limits[j][i] - float64(b.Gap[j]) + b.left*float64(b.Speed[j]))
		}
	}
}

// expand rebuilds every wall coordinate from the free ones, which removes the
// drift of single precision.
func (f *Fleet) expand(walls []simd.Lanes, next Velocities) {
	for k := range f.free {
		*(*PerBall)(f.free[k][FleetSize:]) = next.at(k)
	}
	f.table.basis.Multiply(walls, f.free)
}

func (f *Fleet) refusals(rng *rand.Rand) (refused [FleetSize]bool) {
	t := f.table
	for i := range f.balls {
		b := &f.balls[i]
		gainedEnergy := t.Tilt >= 0 && b.work+f.end[t.Tilt][i]-f.start[t.Tilt][i] > rng.ExpFloat64()
		refused[i] = b.turns >= t.turnLimit() || gainedEnergy || !f.endsInside(i)
	}
	return refused
}

func (f *Fleet) endsInside(ball int) bool {
	walls := f.table.Walls
	for j := range f.end[:len(walls)] {
		if y := f.end[j][ball]; !(walls[j].Lower <= y && y <= walls[j].Upper) {
			return false
		}
	}
	for _, j := range f.table.density.curved {
		if math.Abs(f.end[j][ball]) > f.radius[j][ball] {
			return false
		}
	}
	return true
}
