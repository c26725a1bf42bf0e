// Command level1 generates the kernels on pairs of float64 vectors. Each takes
// a length that is a positive multiple of eight.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
)

// unroll is the number of independent sums that hides the latency of an addition.
const unroll = 4

func main() { isa.Generate(dot, distance, addScaled, fold, extent) }

func dot(set isa.Set) {
	begin("dot64"+set.Name, "func(x, y *float64, n int) float64")
	reduce(set, func(x reg.VecVirtual, y operand.Mem, sum reg.VecVirtual) { build.VFMADD231PD(y, x, sum) })
}

func distance(set isa.Set) {
	begin("distance64"+set.Name, "func(x, y *float64, n int) float64")
	magnitude := magnitudeMask(set)
	reduce(set, func(x reg.VecVirtual, y operand.Mem, sum reg.VecVirtual) {
		build.VSUBPD(y, x, x)
		build.VANDPD(magnitude, x, x)
		build.VADDPD(x, sum, sum)
	})
}

func addScaled(set isa.Set) {
	begin("addScaled64"+set.Name, "func(x, y *float64, n int, alpha float64)")
	alpha := set.Vector()
	build.VBROADCASTSD(build.Load(build.Param("alpha"), build.XMM()), alpha)
	sweep(set, func(x reg.VecVirtual, y operand.Mem, _ int) {
		build.VFMADD213PD(y, alpha, x)
		build.VMOVUPD(x, y)
	})
	build.VZEROUPPER()
	build.RET()
}

// fold sets y to the distance of x from a centre.
func fold(set isa.Set) {
	begin("fold64"+set.Name, "func(x, y *float64, n int, centre float64)")
	magnitude, centre := magnitudeMask(set), set.Vector()
	build.VBROADCASTSD(build.Load(build.Param("centre"), build.XMM()), centre)
	sweep(set, func(x reg.VecVirtual, y operand.Mem, _ int) {
		build.VSUBPD(centre, x, x)
		build.VANDPD(magnitude, x, x)
		build.VMOVUPD(x, y)
	})
	build.VZEROUPPER()
	build.RET()
}

// extent lowers each lane of low to the least of x in it, and raises high to the greatest of y.
func extent(set isa.Set) {
	begin("extent64"+set.Name, "func(x, y *float64, n int, low, high *[8]float64)")
	low, high := set.Vector(), set.Vector()
	lows := operand.Mem{Base: build.Load(build.Param("low"), build.GP64())}
	highs := operand.Mem{Base: build.Load(build.Param("high"), build.GP64())}
	build.VMOVUPD(lows, low)
	build.VMOVUPD(highs, high)
	sweep(set, func(x reg.VecVirtual, y operand.Mem, _ int) {
		build.VMINPD(low, x, low)
		build.VMOVUPD(y, x)
		build.VMAXPD(high, x, high)
	})
	build.VMOVUPD(low, lows)
	build.VMOVUPD(high, highs)
	build.VZEROUPPER()
	build.RET()
}

func magnitudeMask(set isa.Set) reg.VecVirtual {
	bits, mask := build.GP64(), set.Vector()
	build.MOVQ(operand.U64(1<<63-1), bits)
	build.VMOVQ(bits, mask.AsX())
	build.VBROADCASTSD(mask.AsX(), mask)
	return mask
}

func begin(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// reduce returns the total of the terms that add puts into the sums.
func reduce(set isa.Set, add func(x reg.VecVirtual, y operand.Mem, sum reg.VecVirtual)) {
	sums := set.Vectors(unroll)
	for _, sum := range sums {
		build.VXORPD(sum, sum, sum)
	}
	sweep(set, func(x reg.VecVirtual, y operand.Mem, slot int) { add(x, y, sums[slot]) })
	total, upper := sums[0], sums[1]
	for _, sum := range sums[1:] {
		build.VADDPD(sum, total, total)
	}
	if set == isa.AVX512 {
		build.VEXTRACTF64X4(operand.Imm(1), total, upper.AsY())
		build.VADDPD(upper.AsY(), total.AsY(), total.AsY())
	}
	build.VEXTRACTF128(operand.Imm(1), total.AsY(), upper.AsX())
	build.VADDPD(upper.AsX(), total.AsX(), total.AsX())
	build.VHADDPD(total.AsX(), total.AsX(), total.AsX())
	build.VZEROUPPER()
	build.Store(total.AsX(), build.ReturnIndex(0))
	build.RET()
}

// sweep visits both vectors, unroll registers at a time and then one at a time.
func sweep(set isa.Set, visit func(x reg.VecVirtual, y operand.Mem, slot int)) {
	x := build.Load(build.Param("x"), build.GP64())
	y := build.Load(build.Param("y"), build.GP64())
	n := build.Load(build.Param("n"), build.GP64())
	loop := func(name string, count int) {
		build.Label(name)
		build.CMPQ(n, operand.U32(count*set.Bytes/8))
		build.JL(operand.LabelRef(name + "Done"))
		for slot := range count {
			value := set.Vector()
			build.VMOVUPD(operand.Mem{Base: x, Disp: slot * set.Bytes}, value)
			visit(value, operand.Mem{Base: y, Disp: slot * set.Bytes}, slot)
		}
		build.ADDQ(operand.U32(count*set.Bytes), x)
		build.ADDQ(operand.U32(count*set.Bytes), y)
		build.SUBQ(operand.U32(count*set.Bytes/8), n)
		build.JMP(operand.LabelRef(name))
		build.Label(name + "Done")
	}
	loop("wide", unroll)
	loop("narrow", 1)
}
