// Command noise generates the kernels that make random bits, and that turn them
// into exponential numbers.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
	"github.com/carom-mc/carom/internal/simd/_asm/layout"
)

func main() { isa.Generate(fill, exponentials) }

func fill(set isa.Set) {
	TEXT("fillNoise"+set.Name, NOSPLIT, "func(state *uint64, dst *int32, count int)")
	Pragma("noescape")
	state, dst, count := Load(Param("state"), GP64()), Load(Param("dst"), GP64()), Load(Param("count"), GP64())
	parts := layout.WordBytes / set.Bytes
	words := set.Vectors(4 * parts)
	for i, word := range words {
		VMOVUPD(Mem{Base: state, Disp: i * set.Bytes}, word)
	}
	Label("block")
	for part := range parts {
		a, b, c, d, spare := words[part], words[parts+part], words[2*parts+part], words[3*parts+part], set.Vector()
		VPADDQ(a, d, spare)
		VMOVUPD(spare, Mem{Base: dst, Disp: part * set.Bytes})
		VPSLLQ(Imm(layout.NoiseShift), b, spare)
		for _, pair := range [][2]VecVirtual{{a, c}, {b, d}, {c, b}, {d, a}, {spare, c}} {
			VXORPD(pair[0], pair[1], pair[1])
		}
		if set == isa.AVX512 {
			VPROLQ(Imm(layout.NoiseRotation), d, d)
			continue
		}
		VPSLLQ(Imm(layout.NoiseRotation), d, spare)
		VPSRLQ(Imm(64-layout.NoiseRotation), d, d)
		VPOR(spare, d, d)
	}
	ADDQ(Imm(layout.WordBytes), dst)
	SUBQ(Imm(layout.WordBytes/4), count)
	JNZ(LabelRef("block"))
	for i, word := range words {
		VMOVUPD(word, Mem{Base: state, Disp: i * set.Bytes})
	}
	VZEROUPPER()
	RET()
}

var constants = map[uint32]Mem{}

func exponentials(set isa.Set) {
	TEXT("exponentials"+set.Name, NOSPLIT, "func(dst *float32, noise *int32, count int, mean float32)")
	Pragma("noescape")
	bits := func(pattern uint32) VecVirtual {
		if _, known := constants[pattern]; !known {
			constants[pattern] = ConstData(fmt.Sprintf("bits%08x", pattern), U32(pattern))
		}
		v := set.Vector()
		VBROADCASTSS(constants[pattern], v)
		return v
	}
	number := func(value float64) VecVirtual { return bits(math.Float32bits(float32(value))) }
	dst, noise, count := Load(Param("dst"), GP64()), Load(Param("noise"), GP64()), Load(Param("count"), GP64())
	scale := set.Vector()
	VBROADCASTSS(Load(Param("mean"), XMM()), scale)
	VMULPS(number(-1), scale, scale)
	odd, most, least, whole, ln2 := bits(1), number(layout.UnderWhole), number(layout.Whole/math.Sqrt2), number(layout.Whole), number(math.Ln2)
	var series []VecVirtual
	for _, coefficient := range layout.LogSeries {
		series = append(series, number(coefficient))
	}

	Label("vector")
	x, exponent, s, sum := set.Vector(), set.Vector(), set.Vector(), set.Vector()
	VMOVUPS(Mem{Base: noise}, x)
	VPSRLD(Imm(1), x, x)
	VORPS(odd, x, x)
	VCVTDQ2PS(x, x)
	VMINPS(most, x, x)
	// Split x into a power of two and a factor within √2 of the whole.
	VPSUBD(least, x, exponent)
	VPSRAD(Imm(layout.MantissaBits), exponent, exponent)
	VPSLLD(Imm(layout.MantissaBits), exponent, s)
	VPSUBD(s, x, x)
	VCVTDQ2PS(exponent, exponent)

	VSUBPS(whole, x, s)
	VADDPS(whole, x, x)
	VDIVPS(x, s, s)
	VMULPS(s, s, x)
	VMOVAPS(series[0], sum)
	for _, coefficient := range series[1:] {
		VFMADD213PS(coefficient, x, sum)
	}
	VMULPS(s, sum, sum)
	VFMADD231PS(ln2, exponent, sum)
	VMULPS(scale, sum, sum)
	VMOVUPS(sum, Mem{Base: dst})

	ADDQ(Imm(uint64(set.Bytes)), dst)
	ADDQ(Imm(uint64(set.Bytes)), noise)
	SUBQ(Imm(uint64(set.Bytes/4)), count)
	JNZ(LabelRef("vector"))
	VZEROUPPER()
	RET()
}
