package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/carom-mc/carom/internal/simd/_asm/layout"
)

// precision has the instructions and the constants for one size of number.
type precision struct {
	layout.Precision
	add, sub, mul, div, min, max, sqrt, spread func(...Op)
	// mulAdd is c += a·b, and subFrom is c = a − b·c.
	mulAdd, subFrom func(...Op)
	// fromInt and fromSingle load 32-bit numbers.
	fromInt, fromSingle func(...Op)

	lowest, highest, signBit Mem
}

func singles() precision {
	constant := func(name string, value float64) Mem {
		return ConstData(name+"32", U32(math.Float32bits(float32(value))))
	}
	return precision{
		layout.Single, VADDPS, VSUBPS, VMULPS, VDIVPS, VMINPS, VMAXPS, VSQRTPS, VBROADCASTSS,
		VFMADD231PS, VFNMADD213PS, VCVTDQ2PS, VMOVUPS,
		constant("lowest", math.Inf(-1)), constant("highest", math.Inf(1)), constant("signBit", math.Copysign(0, -1)),
	}
}

func doubles() precision {
	constant := func(name string, value float64) Mem { return ConstData(name+"64", U64(math.Float64bits(value))) }
	return precision{
		layout.Double, VADDPD, VSUBPD, VMULPD, VDIVPD, VMINPD, VMAXPD, VSQRTPD, VBROADCASTSD,
		VFMADD231PD, VFNMADD213PD, VCVTDQ2PD, VCVTPS2PD,
		constant("lowest", math.Inf(-1)), constant("highest", math.Inf(1)), constant("signBit", math.Copysign(0, -1)),
	}
}
