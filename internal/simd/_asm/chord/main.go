// Command chord generates the parts of one move of eight chains, for walks within curved limits.
package main

import (
	"math"
	"strconv"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
	"github.com/carom-mc/carom/internal/simd/_asm/layout"
)

// These are the places in a simd.Form, and that of Ahead in a simd.Chord.
const offset, scale, rate, formBytes, ahead = 8, 16, 24, 32, 64

var signBit Mem

func main() {
	signBit = ConstData("chordSignBit", U64(math.Float64bits(math.Copysign(0, -1))))
	prefetch()
	isa.Generate(cutByWalls, cutBySizes, mirror, addSizes, shift)
}

// part emits the code for the lanes that one register holds.
type part struct {
	isa.Set
	skip   int // bytes of the lanes before it
	labels *int
}

func routine(set isa.Set, name, signature string, body func(part)) {
	TEXT(name+set.Name, NOSPLIT, signature)
	Pragma("noescape")
	labels := 0
	for skip := 0; skip < 64; skip += set.Bytes {
		body(part{set, skip, &labels})
	}
	VZEROUPPER()
	RET()
}

func (p part) label() string {
	*p.labels++
	return "mark" + strconv.Itoa(*p.labels)
}

func (p part) lanes(name string) Mem { return Mem{Base: Load(Param(name), GP64()), Disp: p.skip} }

// apply returns op(operands…) in a new register.
func (p part) apply(op func(...Op), operands ...Op) VecVirtual {
	v := p.Vector()
	op(append(operands, v)...)
	return v
}

func (p part) number(name string) VecVirtual {
	scalar, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return p.apply(VBROADCASTSD, scalar.Addr)
}

func (p part) zero() VecVirtual {
	v := p.Vector()
	VXORPD(v, v, v)
	return v
}

// each runs body on the routine's items, of which there may be none, with each one's coordinate.
func (p part) each(itemBytes int, body func(item, y Mem)) {
	item, count, y, index := Load(Param("items"), GP64()), Load(Param("count"), GP64()), p.lanes("y"), GP64()
	top, end := p.label(), p.label()
	TESTQ(count, count)
	JEQ(LabelRef(end))
	Label(top)
	MOVL(Mem{Base: item}, index.As32())
	body(Mem{Base: item}, y.Idx(index, 8))
	ADDQ(Imm(uint64(itemBytes)), item)
	DECQ(count)
	JNE(LabelRef(top))
	Label(end)
}

func (p part) eachForm(body func(value, rate VecVirtual)) {
	p.each(formBytes, func(form, y Mem) {
		value := p.apply(VBROADCASTSD, form.Offset(offset))
		VFMADD231PD(y, p.apply(VBROADCASTSD, form.Offset(scale)), value)
		body(value, p.apply(VBROADCASTSD, form.Offset(rate)))
	})
}

func cutByWalls(set isa.Set) {
	routine(set, "cutByWalls", "func(chord, y *float64, items *int32, count int)", func(p part) {
		chord := p.lanes("chord")
		back, forth := p.apply(VMOVUPD, chord), p.apply(VMOVUPD, chord.Offset(ahead))
		p.each(layout.Double.CrossingBytes, func(crossing, y Mem) {
			moved := p.apply(VMULPD, y, p.apply(VBROADCASTSD, crossing.Offset(layout.Double.Inverse)))
			VMINPD(back, p.apply(VSUBPD, p.apply(VBROADCASTSD, crossing.Offset(layout.Double.Behind)), moved), back)
			VMINPD(forth, p.apply(VSUBPD, moved, p.apply(VBROADCASTSD, crossing.Offset(layout.Double.Ahead))), forth)
		})
		VMOVUPD(p.apply(VMAXPD, p.zero(), back), chord)
		VMOVUPD(p.apply(VMAXPD, p.zero(), forth), chord.Offset(ahead))
	})
}

func cutBySizes(set isa.Set) {
	routine(set, "cutBySizes", "func(chord, y *float64, items *byte, count int, total *float64, rate, leastSlope, sameReach float64)", func(p part) {
		sign, chord := p.apply(VBROADCASTSD, signBit), p.lanes("chord")
		root := func(left, rise VecVirtual) VecVirtual {
			return p.apply(VDIVPD, p.apply(VMAXPD, p.number("leastSlope"), rise), p.apply(VMAXPD, p.zero(), left))
		}
		left := p.apply(VXORPD, p.lanes("total"), sign)
		room, slope := p.apply(VMOVAPD, left), p.number("rate")
		p.eachForm(func(value, rate VecVirtual) {
			VADDPD(p.apply(VANDNPD, value, sign), room, room)
			VADDPD(p.apply(VXORPD, p.apply(VANDPD, value, sign), rate), slope, slope)
		})
		reaches := [2]VecVirtual{
			p.apply(VMINPD, chord, root(left, p.apply(VXORPD, sign, slope))),
			p.apply(VMINPD, chord.Offset(ahead), root(left, slope)),
		}

		again := p.label()
		Label(again)
		lefts, slopes := [2]VecVirtual{p.apply(VMOVAPD, room), p.apply(VMOVAPD, room)}, [2]VecVirtual{p.number("rate"), p.number("rate")}
		p.eachForm(func(value, rate VecVirtual) {
			for way, move := range []func(...Op){VFNMADD231PD, VFMADD231PD} {
				end := p.apply(VMOVAPD, value)
				move(rate, reaches[way], end)
				VANDPD(sign, end, end)
				VSUBPD(p.apply(VXORPD, end, value), lefts[way], lefts[way])
				VADDPD(p.apply(VXORPD, end, rate), slopes[way], slopes[way])
			}
		})
		VXORPD(sign, slopes[0], slopes[0])
		moved := GP32()
		XORL(moved, moved)
		for way, reach := range reaches {
			next := root(lefts[way], slopes[way])
			ORL(p.whereLess(next, p.apply(VMULPD, p.number("sameReach"), reach)), moved)
			VMINPD(reach, next, reach)
		}
		JNE(LabelRef(again))
		VMOVUPD(reaches[0], chord)
		VMOVUPD(reaches[1], chord.Offset(ahead))
	})
}

// whereLess returns a bit for each lane in which a < b.
func (p part) whereLess(a, b VecVirtual) Register {
	const less = 0x11
	bits := GP32()
	if p.Set == isa.AVX512 {
		mask := K()
		VCMPPD(Imm(less), b, a, mask)
		KMOVW(mask, bits)
	} else {
		VMOVMSKPD(p.apply(VCMPPD, Imm(less), b, a), bits)
	}
	return bits
}

func mirror(set isa.Set) {
	routine(set, "mirror", "func(chord, t *float64, noise *int32, scale float64)", func(p part) {
		chord, noise := p.lanes("chord"), Mem{Base: Load(Param("noise"), GP64()), Disp: p.skip / 2}
		back, forth := p.apply(VMOVUPD, chord), p.apply(VMOVUPD, chord.Offset(ahead))
		move := p.apply(VSUBPD, back, forth)
		VFMADD231PD(p.apply(VMULPD, p.apply(VCVTDQ2PD, noise), p.number("scale")), p.apply(VADDPD, back, forth), move)
		top := p.apply(VSUBPD, move, p.apply(VADDPD, forth, forth))
		bottom := p.apply(VSUBPD, p.apply(VADDPD, move, p.apply(VADDPD, back, back)), p.zero())
		VMOVUPD(p.apply(VMAXPD, bottom, p.apply(VMINPD, top, move)), p.lanes("t"))
	})
}

func addSizes(set isa.Set) {
	routine(set, "addSizes", "func(total, y *float64, items *byte, count int, t *float64, rate float64)", func(p part) {
		sign, move, total := p.apply(VBROADCASTSD, signBit), p.apply(VMOVUPD, p.lanes("t")), p.lanes("total")
		sum := p.apply(VMOVUPD, total)
		VFMADD231PD(move, p.number("rate"), sum)
		p.eachForm(func(value, rate VecVirtual) {
			VFMADD213PD(value, move, rate)
			VADDPD(p.apply(VSUBPD, p.apply(VANDNPD, value, sign), p.apply(VANDNPD, rate, sign)), sum, sum)
		})
		VMOVUPD(sum, total)
	})
}

func shift(set isa.Set) {
	routine(set, "shift", "func(y *float64, items *int32, count int, t *float64)", func(p part) {
		move := p.apply(VMOVUPD, p.lanes("t"))
		p.each(layout.Double.CrossingBytes, func(crossing, y Mem) {
			value := p.apply(VMOVUPD, y)
			VFMADD231PD(move, p.apply(VBROADCASTSD, crossing.Offset(layout.Double.Rate)), value)
			VMOVUPD(value, y)
		})
	})
}

// prefetch takes four cache lines at a time, so that most calls have no branch to miss.
func prefetch() {
	const line, lines = 64, 4
	TEXT("prefetch", NOSPLIT, "func(first *byte, size int)")
	Pragma("noescape")
	at, left := Load(Param("first"), GP64()), Load(Param("size"), GP64())
	Label("more")
	for i := range lines {
		PREFETCHT0(Mem{Base: at, Disp: i * line})
	}
	ADDQ(U32(lines*line), at)
	SUBQ(U32(lines*line), left)
	JGE(LabelRef("more"))
	RET()
}
