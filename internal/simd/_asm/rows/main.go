// Command rows generates the kernels on the rows of a dense matrix. Each takes a
// length n that is a positive multiple of its stride.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
)

func main() { isa.Generate(sumAndLeast, mixRows, addScaledExactly, balanced) }

func sumAndLeast(set isa.Set) {
	const stride = 16
	build.TEXT("sumAndLeast"+set.Name, build.NOSPLIT, "func(x *float64, n int) (sum, least float64)")
	build.Pragma("noescape")
	x, count := argument("x"), stride*8/set.Bytes
	sums, least := zeros(set, count), zeros(set, count)
	loop(stride, func(at func(reg.Register) operand.Mem) {
		for k := range count {
			value := load(set, at(x).Offset(k*set.Bytes))
			build.VADDPD(value, sums[k], sums[k])
			build.VMINPD(value, least[k], least[k])
		}
	})
	finish(fold(set, build.VADDPD, sums...), fold(set, build.VMINPD, least...))
}

func mixRows(set isa.Set) {
	const count = 4
	build.TEXT("mixRows"+set.Name, build.NOSPLIT, "func(first, second, shares, rows *float64, width, n int)")
	build.Pragma("noescape")
	sums, rows := []reg.Register{argument("first"), argument("second")}, []reg.Register{argument("rows")}
	shares, from, width := set.Vectors(2*count), argument("shares"), argument("width")
	for k, share := range shares {
		build.VBROADCASTSD(operand.Mem{Base: from, Disp: 8 * k}, share)
	}
	for k := range count - 1 {
		rows = append(rows, build.GP64())
		build.LEAQ(operand.Mem{Base: rows[k], Index: width, Scale: 8}, rows[k+1])
	}
	loop(set.Bytes/8, func(at func(reg.Register) operand.Mem) {
		// The rows are summed apart from the running sums, which then round only once.
		first, second := set.Vector(), set.Vector()
		for k, row := range rows {
			add, value := build.VFMADD231PD, load(set, at(row))
			if k == 0 {
				add = build.VMULPD
			}
			add(value, shares[k], first)
			add(value, shares[count+k], second)
		}
		for k, part := range []reg.VecVirtual{first, second} {
			build.VADDPD(at(sums[k]), part, part)
			build.VMOVUPD(part, at(sums[k]))
		}
	})
	finish()
}

func addScaledExactly(set isa.Set) {
	build.TEXT("addScaledExactly"+set.Name, build.NOSPLIT, "func(high, low, x *float64, n int, alpha, ceiling float64) (total, rest float64)")
	build.Pragma("noescape")
	high, low, x := argument("high"), argument("low"), argument("x")
	alpha, ceiling, total, rest := broadcast(set, "alpha"), broadcast(set, "ceiling"), broadcast(set, "ceiling"), zeros(set, 1)[0]
	loop(set.Bytes/8, func(at func(reg.Register) operand.Mem) {
		product := set.Vector()
		build.VMULPD(at(x), alpha, product)
		add := func(large, errors reg.VecVirtual) reg.VecVirtual {
			sum, lost := set.Vector(), set.Vector()
			build.VADDPD(product, large, sum)
			build.VSUBPD(large, sum, lost)
			build.VSUBPD(lost, product, lost)
			build.VADDPD(lost, errors, errors)
			return sum
		}
		build.VMOVAPD(add(total, rest), total)
		errors := load(set, at(low))
		build.VMOVUPD(add(load(set, at(high)), errors), at(high))
		build.VMOVUPD(errors, at(low))
	})
	// The lanes are multiples of the ceiling's last digit, so they add up exactly.
	build.VSUBPD(ceiling, total, total)
	finish(fold(set, build.VADDPD, total), fold(set, build.VADDPD, rest))
}

// balanced transposes squares of four by four, and is bound by memory even with AVX2.
func balanced(set isa.Set) {
	const side, lessThan = 4, 0x11
	if set != isa.AVX2 {
		return
	}
	build.TEXT("balancedAVX2", build.NOSPLIT, "func(rows, columns, weights *float64, width, n int, tolerance, tiny float64) (lanes uint32)")
	build.Pragma("noescape")
	rows, columns, weights, width, end := []reg.Register{argument("rows")}, argument("columns"), argument("weights"), argument("width"), argument("n")
	tolerance, tiny, passed := broadcast(set, "tolerance"), broadcast(set, "tiny"), set.Vector()
	build.VPCMPEQD(passed, passed, passed)
	build.SHLQ(operand.Imm(3), width)
	for k := range side - 1 {
		rows = append(rows, build.GP64())
		build.LEAQ(operand.Mem{Base: rows[k], Index: width, Scale: 1}, rows[k+1])
	}
	loop(side, func(at func(reg.Register) operand.Mem) {
		var square []reg.VecVirtual
		for range side {
			square = append(square, load(set, operand.Mem{Base: columns}))
			build.ADDQ(width, columns)
		}
		for k, back := range transposed(square) {
			there, most, least := set.Vector(), set.Vector(), set.Vector()
			build.VBROADCASTSD(operand.Mem{Base: weights, Index: end, Scale: 8, Disp: 8 * k}, there)
			build.VMULPD(at(rows[k]), there, there)
			build.VMULPD(at(weights), back, back)
			build.VSUBPD(back, there, most)
			build.VSUBPD(there, back, least)
			build.VMAXPD(least, most, most)
			build.VFMADD213PD(tiny, tolerance, there)
			build.VCMPPD(operand.Imm(lessThan), there, most, most)
			build.VANDPD(most, passed, passed)
		}
	})
	lanes := build.GP32()
	build.VMOVMSKPD(passed, lanes)
	finish(lanes)
}

func transposed(rows []reg.VecVirtual) []reg.VecVirtual {
	pairs, columns := isa.AVX2.Vectors(4), isa.AVX2.Vectors(4)
	for k := 0; k < 4; k += 2 {
		build.VUNPCKLPD(rows[k+1], rows[k], pairs[k])
		build.VUNPCKHPD(rows[k+1], rows[k], pairs[k+1])
	}
	for k, halves := range []uint64{0x20, 0x20, 0x31, 0x31} {
		build.VPERM2F128(operand.Imm(halves), pairs[2+k%2], pairs[k%2], columns[k])
	}
	return columns
}

func finish(results ...reg.Register) {
	build.VZEROUPPER()
	for k, result := range results {
		build.Store(result, build.ReturnIndex(k))
	}
	build.RET()
}

func argument(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func broadcast(set isa.Set, name string) reg.VecVirtual {
	vector := set.Vector()
	build.VBROADCASTSD(build.Load(build.Param(name), build.XMM()), vector)
	return vector
}

func zeros(set isa.Set, count int) []reg.VecVirtual {
	vectors := set.Vectors(count)
	for _, vector := range vectors {
		build.VXORPD(vector, vector, vector)
	}
	return vectors
}

func load(set isa.Set, from operand.Mem) reg.VecVirtual {
	vector := set.Vector()
	build.VMOVUPD(from, vector)
	return vector
}

// loop repeats a body for each stride of n. The body is given a way to address its part of a vector.
func loop(stride int, body func(at func(reg.Register) operand.Mem)) {
	n, index := argument("n"), build.GP64()
	build.XORQ(index, index)
	build.Label("loop")
	body(func(base reg.Register) operand.Mem { return operand.Mem{Base: base, Index: index, Scale: 8} })
	build.ADDQ(operand.U32(stride), index)
	build.CMPQ(index, n)
	build.JL(operand.LabelRef("loop"))
}

// fold combines every lane of the vectors into the first lane of the first.
func fold(set isa.Set, combine func(...operand.Op), vectors ...reg.VecVirtual) reg.Register {
	all, upper := vectors[0], set.Vector()
	for _, vector := range vectors[1:] {
		combine(vector, all, all)
	}
	if set == isa.AVX512 {
		build.VEXTRACTF64X4(operand.Imm(1), all, upper.AsY())
		combine(upper.AsY(), all.AsY(), all.AsY())
	}
	build.VEXTRACTF128(operand.Imm(1), all.AsY(), upper.AsX())
	combine(upper.AsX(), all.AsX(), all.AsX())
	build.VUNPCKHPD(all.AsX(), all.AsX(), upper.AsX())
	combine(upper.AsX(), all.AsX(), all.AsX())
	return all.AsX()
}
