// Command product generates the product of a sparse matrix and eight vectors.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
)

const (
	lanesBytes = 64
	unroll     = 4 // separate sums, to hide the latency of a multiply-add
)

func main() { isa.Generate(generate) }

func generate(set isa.Set) {
	TEXT("multiplyRows"+set.Name, NOSPLIT, "func(dst, src *[8]float64, starts *int, columns *int32, values *float64, rows int)")
	Pragma("noescape")
	dst, src := Load(Param("dst"), GP64()), Load(Param("src"), GP64())
	starts, columns := Load(Param("starts"), GP64()), Load(Param("columns"), GP64())
	values, rows := Load(Param("values"), GP64()), Load(Param("rows"), GP64())
	parts := lanesBytes / set.Bytes
	entry, end, next := GP64(), GP64(), GP64()
	MOVQ(Mem{Base: starts}, entry)

	sums := make([][]VecVirtual, unroll)
	add := func(k int) {
		column, value := GP64(), set.Vector()
		MOVL(Mem{Base: columns, Index: entry, Scale: 4, Disp: 4 * k}, column.As32())
		SHLQ(Imm(6), column)
		VBROADCASTSD(Mem{Base: values, Index: entry, Scale: 8, Disp: 8 * k}, value)
		for part, sum := range sums[k] {
			VFMADD231PD(Mem{Base: src, Index: column, Scale: 1, Disp: part * set.Bytes}, value, sum)
		}
	}

	Label("row")
	ADDQ(Imm(8), starts)
	MOVQ(Mem{Base: starts}, end)
	for k := range sums {
		sums[k] = set.Vectors(parts)
		for _, sum := range sums[k] {
			VXORPD(sum, sum, sum)
		}
	}
	Label("several")
	LEAQ(Mem{Base: entry, Disp: unroll}, next)
	CMPQ(next, end)
	JGT(LabelRef("single"))
	for k := range unroll {
		add(k)
	}
	MOVQ(next, entry)
	JMP(LabelRef("several"))

	Label("single")
	CMPQ(entry, end)
	JGE(LabelRef("store"))
	add(0)
	INCQ(entry)
	JMP(LabelRef("single"))

	Label("store")
	for part, total := range sums[0] {
		for _, other := range sums[1:] {
			VADDPD(other[part], total, total)
		}
		VMOVUPD(total, Mem{Base: dst, Disp: part * set.Bytes})
	}
	ADDQ(Imm(lanesBytes), dst)
	DECQ(rows)
	JNZ(LabelRef("row"))
	VZEROUPPER()
	RET()
}
