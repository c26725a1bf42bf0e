package main

import (
	"math"
	"math/bits"

	. "github.com/carom-mc/carom/internal/simd/_asm/a64"
	"github.com/carom-mc/carom/internal/simd/_asm/layout"
)

// sweep is the coordinate walk's sweep, over sixteen chains in single precision
// and over eight in double.
func sweep() {
	const signature = "(y, lines, visits *byte, count int, noise *int32, drops *float32, total *Lanes)"
	Routine("sweepSinglesNEON", signature, func() { sweepLines(S4, layout.Single, chord.narrow) })
	Routine("sweepDoublesNEON", signature, func() { sweepLines(D2, layout.Double, chord.narrow) })
	Routine("sweepTolledNEON", signature, func() { sweepLines(D2, layout.Double, chord.narrowWithTolls) })
}

// chord is how far the point y can move on a visit, in each lane.
type chord struct {
	Shape
	layout.Precision
	y, lines, visit X
	behind, ahead   []V
}

func sweepLines(shape Shape, precision layout.Precision, narrow func(chord)) {
	y, lines, visit, noise, drops, count := Param("y"), Param("lines"), Param("visits"), Param("noise"), Param("drops"), Param("count")
	infinity, noiseUnit := shape.Constant(math.Inf(1)), shape.Constant(0x1p-31)
	Repeat("visit", count, 1, func() {
		c := chord{shape, precision, y, lines, visit, shape.Vectors(parts), shape.Vectors(parts)}
		Scope(func() { c.prefetch(count) })
		Scope(func() { c.slice(drops, infinity) })
		Scope(func() { narrow(c) })
		moves := c.moves(noise, noiseUnit)
		c.eachCrossing("update", func(crossing, place X, values []V) {
			rate := c.LoadScalar(crossing.At(c.Rate))
			for part, value := range values {
				FMLABy(value, moves[part], rate)
			}
			Store(values, place)
		})
		Advance(Imm(layout.VisitBytes), visit)
		Advance(Imm(4*c.Lanes), noise)
	})
}

// item returns the address of the item of a slice of the lines whose index is in memory.
func (c chord) item(index Mem, slice, itemBytes int) X {
	item := General()
	Scope(func() {
		other := General()
		LDRW(item, index)
		MOV(other, Imm(itemBytes))
		MUL(item, item, other)
		LDR(other, c.lines.At(slice))
		ADD(item, item, other)
	})
	return item
}

// prefetch fetches the first crossings of a later visit, if there is one.
func (c chord) prefetch(count X) {
	SUBS(General(), count, Imm(layout.Lookahead))
	B(LE, "fetched")
	first := c.item(c.visit.At(layout.Lookahead*layout.VisitBytes+layout.First), layout.Crossings, c.CrossingBytes)
	for line := range 4 {
		PRFM(first.At(line * lanesBytes))
	}
	Label("fetched")
}

// each runs body on every crossing of a visit or every pull of a tilt, with the
// place and the values of its coordinate.
func (c chord) each(label string, owner X, slice, itemBytes int, body func(item, place X, values []V)) {
	Scope(func() {
		item, count, place := c.item(owner.At(layout.First), slice, itemBytes), General(), General()
		LDRW(count, owner.At(layout.Count))
		CBZ(count, label+"Done")
		Repeat(label, count, 1, func() {
			LDRW(place, item.At(0))
			ADD(place, c.y, place.Shifted(bits.TrailingZeros(uint(c.Bytes))))
			body(item, place, load(c.Shape, parts, place))
			Advance(Imm(itemBytes), item)
		})
		Label(label + "Done")
	})
}

func (c chord) eachCrossing(label string, body func(crossing, place X, values []V)) {
	c.each(label, c.visit, layout.Crossings, c.CrossingBytes, body)
}

// slice sets the chord to the density's slice and steps past the visit's drops,
// or to the whole line if the visit has no tilt.
func (c chord) slice(drops X, infinity V) {
	index := General()
	LDRW(index, c.visit.At(layout.Tilt))
	TBZ(index, 31, "tilted")
	for part := range parts {
		FNEG(c.behind[part], infinity)
		VMOV(c.ahead[part], infinity)
	}
	B(Always, "sliced")

	Label("tilted")
	tilt := c.item(c.visit.At(layout.Tilt), layout.Tilts, c.TiltBytes)
	slopes := Copies(c.Broadcast(tilt.At(c.Slope)), parts)
	c.each("pull", tilt, layout.Pulls, c.PullBytes, func(pull, _ X, values []V) {
		weight := c.LoadScalar(pull.At(c.Weight))
		for part, value := range values {
			FMLABy(slopes[part], value, weight)
		}
	})
	curvature, flatness := c.LoadScalar(tilt.At(c.Curvature)), c.LoadScalar(tilt.At(c.Flatness))
	root, signBit := c.Vector(), c.Constant(math.Copysign(0, -1))
	for part, near := range loadSingles(c.Shape, parts, drops) {
		slope := slopes[part]
		FADD(near, near, near)
		FMULBy(root, near, curvature)
		FMLA(root, slope, slope)
		FSQRT(root, root)
		BIT(root, slope, signBit)
		FADD(root, root, slope)
		FDIV(near, near, root)
		FMULBy(root, root, flatness)
		FNEG(root, root)
		FMIN(c.behind[part], near, root)
		FMAX(c.ahead[part], near, root)
	}
	Advance(Imm(4*c.Lanes), drops)
	Label("sliced")
}

// narrow cuts the chord to the limits of every crossing.
func (c chord) narrow() {
	c.eachCrossing("chord", func(crossing, _ X, values []V) {
		c.cut(crossing, values, func(int, V, V) {})
	})
	c.reachPoint()
}

func (c chord) reachPoint() {
	zero := c.Zeros(1)[0]
	for part := range parts {
		FMIN(c.behind[part], c.behind[part], zero)
		FMAX(c.ahead[part], c.ahead[part], zero)
	}
}

// narrowWithTolls is narrow that also adds, to the total, the tolls of the
// chord's two ends over its length.
func (c chord) narrowWithTolls() {
	atBack, atFront, toll := D2.Zeros(parts), D2.Zeros(parts), c.item(c.visit.At(layout.First), layout.Tolls, layout.TollBytes)
	c.eachCrossing("chord", func(crossing, _ X, values []V) {
		behind, ahead := D2.Broadcast(toll.At(layout.TollBehind)), D2.Broadcast(toll.At(layout.TollAhead))
		nearer := D2.Vector()
		c.cut(crossing, values, func(part int, back, forth V) {
			FCMGT(nearer, back, c.behind[part])
			BIT(atBack[part], behind, nearer)
			FCMGT(nearer, c.ahead[part], forth)
			BIT(atFront[part], ahead, nearer)
		})
		Advance(Imm(layout.TollBytes), toll)
	})
	c.reachPoint()
	total, length := Param("total"), D2.Vector()
	sums := load(D2, parts, total)
	for part, due := range atBack {
		FSUB(length, c.ahead[part], c.behind[part])
		FADD(due, due, atFront[part])
		FDIV(due, due, length)
		FADD(sums[part], sums[part], due)
	}
	Store(sums, total)
}

// cut applies one crossing's limits, after it has let look see them.
func (c chord) cut(crossing X, values []V, look func(part int, back, forth V)) {
	inverse := c.LoadScalar(crossing.At(c.Inverse))
	low, high := c.Broadcast(crossing.At(c.Behind)), c.Broadcast(crossing.At(c.Ahead))
	back, forth := c.Vector(), c.Vector()
	for part, value := range values {
		if part < parts-1 {
			VMOV(back, low)
			VMOV(forth, high)
		} else {
			back, forth = low, high
		}
		FMLSBy(back, value, inverse)
		FMLSBy(forth, value, inverse)
		look(part, back, forth)
		FMAX(c.behind[part], c.behind[part], back)
		FMIN(c.ahead[part], c.ahead[part], forth)
	}
}

// moves mirrors, jitters and folds each lane within the chord, which it uses up.
func (c chord) moves(noise X, noiseUnit V) []V {
	jitter := S4.Broadcast(c.visit.At(layout.Jitter))
	scale := jitter.As(c.Shape)
	if c.Shape == D2 {
		FCVTL(scale, jitter, 0)
	}
	FMUL(scale, scale, noiseUnit)
	moves, length := c.Vectors(parts), c.Vector()
	for part, random := range loadNoise(c.Shape, noise) {
		move, behind, ahead := moves[part], c.behind[part], c.ahead[part]
		FMUL(random, random, scale)
		FSUB(length, ahead, behind)
		FADD(move, ahead, behind)
		FMLA(move, random, length)
		for _, end := range []V{behind, ahead} {
			FADD(end, end, end)
			FSUB(end, end, move)
		}
		FMIN(move, move, ahead)
		FMAX(move, move, behind)
	}
	return moves
}

// loadNoise returns a floating-point number for each lane, from 32-bit integers.
func loadNoise(shape Shape, base X) []V {
	if shape == D2 {
		return loadIntegers(D2, parts, base)
	}
	numbers := load(S4, parts, base)
	for _, v := range numbers {
		SCVTF(v, v)
	}
	return numbers
}

// loadSingles returns n new vectors from single-precision numbers.
func loadSingles(shape Shape, n int, base X) []V {
	if shape == S4 {
		return load(S4, n, base)
	}
	wide := D2.Vectors(n)
	Scope(func() {
		narrow := load(S4, n/2, base)
		for i, v := range wide {
			FCVTL(v, narrow[i/2], i%2)
		}
	})
	return wide
}
