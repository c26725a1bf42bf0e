package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
)

// pack is a few vectors that go through the same steps, each hiding the others' latency.
type pack []reg.VecVirtual

// kernel emits arithmetic on packs. No operation changes its operands.
type kernel struct {
	isa.Set
	width int
}

func newKernel(set isa.Set) kernel {
	if set == isa.AVX512 {
		return kernel{set, 3}
	}
	return kernel{set, 2}
}

func (k kernel) lanes() int { return k.width * k.Bytes / 8 }

func (k kernel) broadcast(from Mem) pack {
	v := k.Vector()
	VBROADCASTSD(from, v)
	return pack{v, v, v}[:k.width]
}

var constants = map[uint64]Mem{}

func (k kernel) bits(pattern uint64) pack {
	if _, known := constants[pattern]; !known {
		constants[pattern] = ConstData(fmt.Sprint("truncate", len(constants)), U64(pattern))
	}
	return k.broadcast(constants[pattern])
}

func (k kernel) number(x float64) pack { return k.bits(math.Float64bits(x)) }

func (k kernel) each(emit func(i int, dst reg.VecVirtual)) pack {
	result := k.Vectors(k.width)
	for i, dst := range result {
		emit(i, dst)
	}
	return result
}

func (k kernel) load(from Mem) pack {
	return k.each(func(i int, dst reg.VecVirtual) { VMOVUPD(from.Offset(i*k.Bytes), dst) })
}

func (k kernel) store(to Mem, a pack) {
	for i, v := range a {
		VMOVUPD(v, to.Offset(i*k.Bytes))
	}
}

// apply emits a op b.
func (k kernel) apply(op func(...Op), a, b pack) pack {
	return k.each(func(i int, dst reg.VecVirtual) { op(b[i], a[i], dst) })
}

// with emits a op x.
func (k kernel) with(op func(...Op), a pack, x float64) pack { return k.apply(op, a, k.number(x)) }

// immediate emits an operation that takes a count or a mode.
func (k kernel) immediate(op func(...Op), a pack, value uint64) pack {
	return k.each(func(i int, dst reg.VecVirtual) { op(Imm(value), a[i], dst) })
}

func (k kernel) sqrt(a pack) pack {
	return k.each(func(i int, dst reg.VecVirtual) { VSQRTPD(a[i], dst) })
}

func (k kernel) abs(a pack) pack  { return k.apply(VANDPD, a, k.bits(1<<63-1)) }
func (k kernel) sign(a pack) pack { return k.apply(VANDPD, a, k.bits(1<<63)) }

func (k kernel) round(a pack) pack {
	const nearestQuietly = 8
	if k.Set == isa.AVX512 {
		return k.immediate(VRNDSCALEPD, a, nearestQuietly)
	}
	return k.each(func(i int, dst reg.VecVirtual) { VROUNDPD(Imm(nearestQuietly), a[i], dst) })
}

// fma returns a·b + c.
func (k kernel) fma(a, b, c pack) pack {
	return k.each(func(i int, dst reg.VecVirtual) {
		VMOVAPD(c[i], dst)
		VFMADD231PD(a[i], b[i], dst)
	})
}

// bySign returns negative where the sign bit of test is set, and positive elsewhere.
func (k kernel) bySign(test, negative, positive pack) pack {
	return k.each(func(i int, dst reg.VecVirtual) {
		if k.Set == isa.AVX2 {
			VBLENDVPD(test[i], negative[i], positive[i], dst)
			return
		}
		mask := K()
		VPMOVQ2M(test[i], mask)
		VMOVAPD(positive[i], dst)
		VMOVAPD(negative[i], mask, dst)
	})
}

// polynomial sums the even and the odd powers apart, which halves the chain of operations.
func (k kernel) polynomial(x pack, coefficients []float64) pack {
	square := k.apply(VMULPD, x, x)
	var sums [2]pack
	for power := len(coefficients) - 1; power >= 0; power-- {
		c := k.number(coefficients[power])
		if sums[power%2] == nil {
			sums[power%2] = k.each(func(i int, dst reg.VecVirtual) { VMOVAPD(c[i], dst) })
			continue
		}
		for i, sum := range sums[power%2] {
			VFMADD213PD(c[i], square[i], sum)
		}
	}
	for i, sum := range sums[0] {
		VFMADD231PD(sums[1][i], x[i], sum)
	}
	return sums[0]
}
