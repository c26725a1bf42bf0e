// Command sweep generates the coordinate walk's sweep, over sixteen chains in
// single precision and over eight in double.
package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
	"github.com/carom-mc/carom/internal/simd/_asm/layout"
)

var noiseUnit Mem

func main() {
	noiseUnit = ConstData("noiseUnit", U32(math.Float32bits(0x1p-31)))
	single, double := singles(), doubles()
	isa.Generate(
		func(set isa.Set) { generate("sweepSingles", set, single, false) },
		func(set isa.Set) { generate("sweepDoubles", set, double, false) },
		func(set isa.Set) { generate("sweepTolled", set, double, true) },
	)
}

type sweep struct {
	precision
	set             isa.Set
	parts           int // registers that hold the lanes
	y, lines, visit Mem
	last            Register // visit
	// behind and ahead are how far each lane can move.
	behind, ahead []VecVirtual
}

func generate(name string, set isa.Set, p precision, tolled bool) {
	TEXT(name+set.Name, NOSPLIT, "func(y, lines, visits *byte, count int, noise *int32, drops *float32, total *[8]float64)")
	Pragma("noescape")
	pointer := func(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }
	s := sweep{precision: p, set: set, parts: p.Lanes * p.Bytes / set.Bytes, y: pointer("y"), lines: pointer("lines"), visit: pointer("visits")}
	noise, drops, last := pointer("noise"), pointer("drops"), Load(Param("count"), GP64())
	IMUL3Q(Imm(layout.VisitBytes), last, last)
	LEAQ(s.visit.Idx(last, 1).Offset(-layout.VisitBytes), last)
	s.last = last

	Label("visit")
	for range s.parts {
		s.behind, s.ahead = append(s.behind, s.broadcast(s.lowest)), append(s.ahead, s.broadcast(s.highest))
	}
	s.slice(drops)
	first, end := s.extent(s.visit, layout.Crossings, s.CrossingBytes)
	if tolled {
		s.tolledChord(first, end)
	} else {
		s.chord(first, end, func(int, VecVirtual, VecVirtual) {})
	}
	s.update(first, end, s.moves(noise))
	ADDQ(Imm(uint64(4*s.Lanes)), noise.Base)
	ADDQ(Imm(layout.VisitBytes), s.visit.Base)
	CMPQ(s.visit.Base, last)
	JLS(LabelRef("visit"))
	VZEROUPPER()
	RET()
}

// item returns the address of the item of a slice of the lines whose index is in memory.
func (s sweep) item(index Mem, slice, itemBytes int) Register {
	item := GP64()
	MOVL(index, item.As32())
	IMUL3Q(Imm(uint64(itemBytes)), item, item)
	ADDQ(s.lines.Offset(slice), item)
	return item
}

// extent returns where the crossings of a visit, or the pulls of a tilt, start and end.
func (s sweep) extent(owner Mem, slice, itemBytes int) (first, end Register) {
	first, count := s.item(owner.Offset(layout.First), slice, itemBytes), GP64()
	MOVL(owner.Offset(layout.Count), count.As32())
	IMUL3Q(Imm(uint64(itemBytes)), count, count)
	ADDQ(first, count)
	return first, count
}

func (s sweep) broadcast(m Mem) VecVirtual {
	v := s.set.Vector()
	s.spread(m, v)
	return v
}

func (s sweep) zero() VecVirtual {
	v := s.set.Vector()
	VXORPD(v, v, v)
	return v
}

// narrow returns where a part's share of a set of 32-bit numbers is.
func (s sweep) narrow(numbers Mem, part int) Mem { return numbers.Offset(part * 4 * s.Lanes / s.parts) }

// each runs body on every item from first to end, with the item's coordinate.
// There must be at least one.
func (s sweep) each(label string, first, end Register, itemBytes int, body func(item, y Mem)) {
	item, index := GP64(), GP64()
	MOVQ(first, item)
	Label(label)
	MOVL(Mem{Base: item}, index.As32())
	body(Mem{Base: item}, s.y.Idx(index, uint8(s.Bytes)))
	ADDQ(Imm(uint64(itemBytes)), item)
	CMPQ(item, end)
	JCS(LabelRef(label))
}

// slice, if the visit has a tilt, sets the ends of the density's slice and steps past its drops.
func (s sweep) slice(drops Mem) {
	CMPL(s.visit.Offset(layout.Tilt), Imm(0))
	JLT(LabelRef("sliced"))
	tilt := Mem{Base: s.item(s.visit.Offset(layout.Tilt), layout.Tilts, s.TiltBytes)}
	var slopes []VecVirtual
	for range s.parts {
		slopes = append(slopes, s.broadcast(tilt.Offset(s.Slope)))
	}
	PREFETCHT0(s.laterTilt(2 * layout.Lookahead))
	pulls, end := s.extent(tilt, layout.Pulls, s.PullBytes)
	CMPQ(pulls, end)
	JEQ(LabelRef("pulled"))
	distance := s.distance(pulls, s.laterTilt(layout.Lookahead), layout.Pulls, s.PullBytes)
	s.each("pull", pulls, end, s.PullBytes, func(pull, y Mem) {
		PREFETCHT0(pull.Idx(distance, 1))
		weight := s.broadcast(pull.Offset(s.Weight))
		for part, slope := range slopes {
			s.mulAdd(y.Offset(part*s.set.Bytes), weight, slope)
		}
	})
	Label("pulled")

	for part, slope := range slopes {
		near, root, sign := s.set.Vector(), s.broadcast(tilt.Offset(s.Curvature)), s.broadcast(s.signBit)
		s.fromSingle(s.narrow(drops, part), near)
		s.add(near, near, near)
		s.mul(near, root, root)
		s.mulAdd(slope, slope, root)
		s.sqrt(root, root)
		far := s.broadcast(tilt.Offset(s.Flatness))
		VXORPD(sign, far, far)
		VANDPD(slope, sign, sign)
		VORPD(sign, root, root)
		s.add(slope, root, root)
		s.div(root, near, near)
		s.mul(root, far, far)
		s.min(near, far, s.behind[part])
		s.max(near, far, s.ahead[part])
	}
	ADDQ(Imm(uint64(4*s.Lanes)), drops.Base)
	Label("sliced")
}

// chord narrows how far each lane can move to its limits. It lets look see each
// crossing's limits before it applies them.
func (s sweep) chord(first, end Register, look func(part int, back, forth VecVirtual)) {
	s.each("chord", first, end, s.CrossingBytes, func(crossing, y Mem) {
		factor := s.broadcast(crossing.Offset(s.Inverse))
		low, high := s.broadcast(crossing.Offset(s.Behind)), s.broadcast(crossing.Offset(s.Ahead))
		for part := range s.parts {
			back, forth := s.set.Vector(), s.set.Vector()
			VMOVUPD(y.Offset(part*s.set.Bytes), back)
			VMOVAPD(back, forth)
			s.subFrom(low, factor, back)
			s.subFrom(high, factor, forth)
			look(part, back, forth)
			s.max(back, s.behind[part], s.behind[part])
			s.min(forth, s.ahead[part], s.ahead[part])
		}
	})
	zero := s.zero()
	for part := range s.parts {
		s.min(zero, s.behind[part], s.behind[part])
		s.max(zero, s.ahead[part], s.ahead[part])
	}
}

// tolledChord is chord that also adds, to the total, the tolls of the chord's two
// ends over its length.
func (s sweep) tolledChord(first, end Register) {
	atBack, atFront := s.set.Vectors(s.parts), s.set.Vectors(s.parts)
	for _, toll := range slices.Concat(atBack, atFront) {
		VXORPD(toll, toll, toll)
	}
	tolls := Mem{Base: s.item(s.visit.Offset(layout.First), layout.Tolls, layout.TollBytes)}
	distance := s.distance(tolls.Base, s.later(layout.Lookahead), layout.Tolls, layout.TollBytes)
	s.chord(first, end, func(part int, back, forth VecVirtual) {
		s.loadWhereLess(atBack[part], tolls.Offset(layout.TollBehind), s.behind[part], back)
		s.loadWhereLess(atFront[part], tolls.Offset(layout.TollAhead), forth, s.ahead[part])
		if part == s.parts-1 {
			PREFETCHT0(tolls.Idx(distance, 1))
			ADDQ(Imm(layout.TollBytes), tolls.Base)
		}
	})
	total := Load(Param("total"), GP64())
	for part, toll := range atBack {
		length, sum := s.set.Vector(), Mem{Base: total, Disp: part * s.set.Bytes}
		VSUBPD(s.behind[part], s.ahead[part], length)
		VADDPD(atFront[part], toll, toll)
		VDIVPD(length, toll, toll)
		VADDPD(sum, toll, toll)
		VMOVUPD(toll, sum)
	}
}

// loadWhereLess sets dst to a double from memory in the lanes where a < b.
func (s sweep) loadWhereLess(dst VecVirtual, number Mem, a, b VecVirtual) {
	const less = 0x11
	if s.set == isa.AVX512 {
		mask := K()
		VCMPPD(Imm(less), b, a, mask)
		VBROADCASTSD(number, mask, dst)
		return
	}
	mask := s.set.Vector()
	VCMPPD(Imm(less), b, a, mask)
	VBLENDVPD(mask, s.broadcast(number), dst, dst)
}

// moves mirrors, jitters and folds each lane within its chord.
func (s sweep) moves(noise Mem) []VecVirtual {
	jitter, scale := XMM(), s.set.Vector()
	VMOVSS(s.visit.Offset(layout.Jitter), jitter)
	VMULSS(noiseUnit, jitter, jitter)
	if s.Precision == layout.Double {
		VCVTSS2SD(jitter, jitter, jitter)
	}
	s.spread(jitter, scale)
	moves := s.set.Vectors(s.parts)
	for part, move := range moves {
		behind, ahead, random, length := s.behind[part], s.ahead[part], s.set.Vector(), s.set.Vector()
		s.fromInt(s.narrow(noise, part), random)
		s.mul(scale, random, random)
		s.sub(behind, ahead, length)
		s.add(behind, ahead, move)
		s.mulAdd(random, length, move)
		for _, end := range []VecVirtual{behind, ahead} {
			s.add(end, end, end)
			s.sub(move, end, end)
		}
		s.min(ahead, move, move)
		s.max(behind, move, move)
	}
	return moves
}

// later returns the visit that is some places on, or the last.
func (s sweep) later(places int) Mem {
	later := GP64()
	LEAQ(s.visit.Offset(places*layout.VisitBytes), later)
	CMPQ(later, s.last)
	CMOVQHI(s.last, later)
	return Mem{Base: later}
}

// laterTilt returns the tilt of a later visit, or else that of this one.
func (s sweep) laterTilt(places int) Mem {
	later := s.later(places)
	CMPL(later.Offset(layout.Tilt), Imm(0))
	CMOVQLT(s.visit.Base, later.Base)
	return Mem{Base: s.item(later.Offset(layout.Tilt), layout.Tilts, s.TiltBytes)}
}

// distance returns how far the first item of a later line is from a given one. A
// loop over this line's items fetches as many of those, since lines that come
// close together are usually of one length.
func (s sweep) distance(first Register, later Mem, slice, itemBytes int) Register {
	distance := s.item(later.Offset(layout.First), slice, itemBytes)
	SUBQ(first, distance)
	return distance
}

// update makes the moves.
func (s sweep) update(first, end Register, moves []VecVirtual) {
	distance := s.distance(first, s.later(layout.Lookahead), layout.Crossings, s.CrossingBytes)
	s.each("update", first, end, s.CrossingBytes, func(crossing, y Mem) {
		PREFETCHT0(crossing.Idx(distance, 1))
		factor := s.broadcast(crossing.Offset(s.Rate))
		for part, move := range moves {
			value := s.set.Vector()
			VMOVUPD(y.Offset(part*s.set.Bytes), value)
			s.mulAdd(move, factor, value)
			VMOVUPD(value, y.Offset(part*s.set.Bytes))
		}
	})
	PREFETCHT0(Mem{Base: end, Disp: -1}.Idx(distance, 1))
}
