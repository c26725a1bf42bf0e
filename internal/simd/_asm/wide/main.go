// Command wide generates the double-double products: of matrices, and of two vectors.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
)

func main() {
	isa.Generate(func(set isa.Set) { addWide(set, 1) }, func(set isa.Set) { addWide(set, 4) }, dotWide)
}

const wideShift, wideBytes = 4, 16 // of one number

// kernel keeps one vector of rows of each of a few columns in registers.
type kernel struct {
	isa.Set
	lanes int
	// The frame holds the address of each column, and the offset of each row in hand.
	columns, offsets Mem
	sums, errs       []reg.VecVirtual
}

func load(name string) reg.Register { return Load(Param(name), GP64()) }

func loadBytes(name string) reg.Register {
	r := load(name)
	SHLQ(Imm(wideShift), r)
	return r
}

func addWide(set isa.Set, count int) {
	TEXT(fmt.Sprintf("addWide%d%s", count, set.Name), NOSPLIT, "func(c, a, b *float64, rows, columns *int32, n, depth, stride, aStride, bStride, bStep int)")
	Pragma("noescape")
	lanes := set.Bytes / 8
	k := kernel{set, lanes, AllocLocal(8 * count), AllocLocal(8 * lanes), set.Vectors(count), set.Vectors(count)}
	c, columns, stride := load("c"), load("columns"), loadBytes("stride")
	for t := range count {
		address := GP64()
		MOVLQSX(Mem{Base: columns, Disp: 4 * t}, address)
		IMULQ(stride, address)
		ADDQ(c, address)
		MOVQ(address, k.columns.Offset(8*t))
	}
	a, rows, n := load("a"), load("rows"), load("n")

	Label("rows")
	k.locate(rows, n)
	for t := range count {
		k.gather(k.place(t), k.sums[t], k.errs[t])
	}
	k.multiply(a)
	for t := range count {
		k.scatter(t)
	}
	ADDQ(U32(wideBytes*lanes), a)
	ADDQ(Imm(uint64(4*lanes)), rows)
	SUBQ(Imm(uint64(lanes)), n)
	JG(LabelRef("rows"))
	VZEROUPPER()
	RET()
}

// locate finds the rows in hand. Lanes past the end repeat the last row.
func (k *kernel) locate(rows, n reg.Register) {
	for lane := range k.lanes {
		offset := GP64()
		MOVQ(U32(lane+1), offset)
		CMPQ(n, offset)
		CMOVQLT(n, offset)
		MOVLQSX(Mem{Base: rows, Index: offset, Scale: 4, Disp: -4}, offset)
		SHLQ(Imm(wideShift), offset)
		MOVQ(offset, k.offsets.Offset(8*lane))
	}
}

// place returns a function that gives the place of each lane in column t.
func (k *kernel) place(t int) func(lane int) Mem {
	column := GP64()
	MOVQ(k.columns.Offset(8*t), column)
	return func(lane int) Mem {
		offset := GP64()
		MOVQ(k.offsets.Offset(8*lane), offset)
		return Mem{Base: column, Index: offset, Scale: 1}
	}
}

// gather loads the number at each lane's place, as high and low parts.
func (k *kernel) gather(at func(lane int) Mem, hi, lo reg.VecVirtual) {
	halves := k.Vectors(2)
	for lane := range k.lanes {
		switch v, slot := halves[2*lane/k.lanes], uint64(lane%(k.lanes/2)); {
		case k.Set == isa.AVX512 && slot == 0:
			VBROADCASTF32X4(at(lane), v)
		case k.Set == isa.AVX512:
			VINSERTF32X4(Imm(slot), at(lane), v, v)
		case slot == 0:
			VBROADCASTF128(at(lane), v)
		default:
			VINSERTF128(Imm(slot), at(lane), v, v)
		}
	}
	unpack(halves[0], halves[1], hi, lo)
}

// scatter stores the last lane first, so that a row overwrites its repeats.
func (k *kernel) scatter(t int) {
	at, halves := k.place(t), k.Vectors(2)
	unpack(k.sums[t], k.errs[t], halves[0], halves[1])
	for lane := k.lanes - 1; lane >= 0; lane-- {
		v, slot := halves[2*lane/k.lanes], uint64(lane%(k.lanes/2))
		if k.Set == isa.AVX512 {
			VEXTRACTF32X4(Imm(slot), v, at(lane))
		} else {
			VEXTRACTF128(Imm(slot), v, at(lane))
		}
	}
}

// unpack turns two vectors of numbers into their high and their low parts, or back.
func unpack(first, second, even, odd reg.VecVirtual) {
	VUNPCKLPD(second, first, even)
	VUNPCKHPD(second, first, odd)
}

func (k *kernel) multiply(rows reg.Register) {
	a, b, depth, aStride, bStride := GP64(), load("b"), load("depth"), loadBytes("aStride"), loadBytes("bStride")
	MOVQ(rows, a)
	third, bStep := GP64(), loadBytes("bStep")
	LEAQ(Mem{Base: bStride, Index: bStride, Scale: 2}, third)
	weights := []Mem{{Base: b}, {Base: b, Index: bStride, Scale: 1}, {Base: b, Index: bStride, Scale: 2}, {Base: b, Index: third, Scale: 1}}

	Label("terms")
	hi, lo := k.loadNumbers(a)
	for t := range k.sums {
		weightHi, weightLo := k.Vector(), k.Vector()
		VBROADCASTSD(weights[t], weightHi)
		VBROADCASTSD(weights[t].Offset(8), weightLo)
		k.accumulate(t, hi, lo, weightHi, weightLo)
	}
	ADDQ(aStride, a)
	ADDQ(bStep, b)
	DECQ(depth)
	JG(LabelRef("terms"))
}

func (k *kernel) loadNumbers(from reg.Register) (hi, lo reg.VecVirtual) {
	hi, lo, second := k.Vector(), k.Vector(), k.Vector()
	VMOVUPD(Mem{Base: from}, lo)
	VMOVUPD(Mem{Base: from, Disp: k.Bytes}, second)
	unpack(lo, second, hi, lo)
	return hi, lo
}

// accumulate adds a product to running sum t, as the portable twin does.
func (k *kernel) accumulate(t int, hi, lo, weightHi, weightLo reg.VecVirtual) {
	sum, next, part, kept := k.sums[t], k.Vector(), k.Vector(), k.Vector()
	VMULPD(hi, weightHi, next)
	VADDPD(next, sum, next)
	VSUBPD(sum, next, part)
	VSUBPD(part, next, kept)
	VSUBPD(kept, sum, kept)
	VMOVAPD(next, sum)
	VFMSUB231PD(hi, weightHi, part)
	VFMADD231PD(hi, weightLo, part)
	VFMADD231PD(lo, weightHi, part)
	VADDPD(kept, part, part)
	VADDPD(part, k.errs[t], k.errs[t])
}

// dotWide goes down from the end of n entries, which fill whole vectors, and stores each lane's sum.
func dotWide(set isa.Set) {
	TEXT("dotWide"+set.Name, NOSPLIT, "func(sums, a, x *float64, rows *int32, n int)")
	Pragma("noescape")
	k := kernel{Set: set, lanes: set.Bytes / 8, sums: set.Vectors(1), errs: set.Vectors(1)}
	a, x, rows, n := loadBytes("n"), load("x"), load("rows"), load("n")
	ADDQ(load("a"), a)
	VXORPD(k.sums[0], k.sums[0], k.sums[0])
	VXORPD(k.errs[0], k.errs[0], k.errs[0])

	Label("terms")
	SUBQ(U32(wideBytes*k.lanes), a)
	SUBQ(Imm(uint64(k.lanes)), n)
	xHi, xLo := k.Vector(), k.Vector()
	k.gather(func(lane int) Mem {
		offset := GP64()
		MOVLQSX(Mem{Base: rows, Index: n, Scale: 4, Disp: 4 * lane}, offset)
		SHLQ(Imm(wideShift), offset)
		return Mem{Base: x, Index: offset, Scale: 1}
	}, xHi, xLo)
	hi, lo := k.loadNumbers(a)
	k.accumulate(0, hi, lo, xHi, xLo)
	TESTQ(n, n)
	JG(LabelRef("terms"))

	sums, halves := load("sums"), k.Vectors(2)
	unpack(k.sums[0], k.errs[0], halves[0], halves[1])
	VMOVUPD(halves[0], Mem{Base: sums})
	VMOVUPD(halves[1], Mem{Base: sums, Disp: k.Bytes})
	VZEROUPPER()
	RET()
}
