// Command truncate generates the kernels that draw from a truncated normal law. One
// pass weighs each point's interval and finds the probability below its draw, and a
// second inverts that. The polynomials are fitted here, to the functions' definitions.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/carom-mc/carom/internal/simd/_asm/isa"
)

// The fields of simd.Truncation, in order.
const (
	lower = iota
	upper
	start
	stride
	linear
	square
)

const leastMass = 1e-280 // as simd.LeastMass

var counting Mem

func main() {
	counting = GLOBL("truncateCounting", RODATA|NOPTR)
	for i := range newKernel(isa.AVX512).lanes() {
		DATA(8*i, F64(i))
	}
	isa.Generate(func(set isa.Set) { weigh(set, "weighBelow", false) }, func(set isa.Set) { weigh(set, "weighBetween", true) }, quantiles)
}

func pointer(name string) reg.Register { return Load(Param(name), GP64()) }

// loop emits a pass over n points, a pack at a time.
func (k kernel) loop(body func(i reg.Register, at func(base reg.Register) Mem)) {
	n, i := pointer("n"), GP64()
	XORQ(i, i)
	Label("points")
	body(i, func(base reg.Register) Mem { return Mem{Base: base, Index: i, Scale: 8} })
	ADDQ(Imm(uint64(k.lanes())), i)
	CMPQ(i, n)
	JLT(LabelRef("points"))
	VZEROUPPER()
	RET()
}

// weigh leaves in z the probability below each draw. It is negated where the interval
// was mirrored into the lower tail.
func weigh(set isa.Set, name string, twoSided bool) {
	TEXT(name+set.Name, NOSPLIT, "func(t, z, logWeights, low, high *float64, n int)")
	Pragma("noescape")
	k := newKernel(set)
	t, z, logWeights, low, high := pointer("t"), pointer("z"), pointer("logWeights"), pointer("low"), pointer("high")
	field := func(number int) pack { return k.broadcast(Mem{Base: t, Disp: 8 * number}) }
	k.loop(func(i reg.Register, at func(reg.Register) Mem) {
		// Limits are found anew where they are needed, since AVX2 has few registers.
		minusA := func() pack { return k.apply(VSUBPD, k.load(at(low)), field(lower)) }
		b := func() pack { return k.apply(VSUBPD, field(upper), k.load(at(high))) }
		quantile := func() pack {
			x := k.fma(k.numbers(i), field(stride), field(start))
			distance := k.abs(k.apply(VSUBPD, x, k.round(x)))
			return k.apply(VADDPD, distance, distance)
		}
		var mass pack
		if twoSided {
			k.store(at(z), k.cdf(k.apply(VXORPD, k.apply(VMAXPD, minusA(), b()), k.bits(1<<63))))
			mass = k.cdf(k.apply(VMINPD, minusA(), b()))
			mass = k.apply(VSUBPD, mass, k.load(at(z)))
			u := quantile()
			mirror := k.sign(k.apply(VSUBPD, minusA(), b()))
			u = k.bySign(mirror, k.apply(VSUBPD, k.number(1), u), u)
			k.store(at(z), k.apply(VORPD, k.abs(k.fma(u, mass, k.load(at(z)))), mirror))
		} else {
			mass = k.cdf(b())
			k.store(at(z), k.apply(VMULPD, quantile(), mass))
		}
		logMass := k.log(k.with(VMAXPD, mass, leastMass))
		logMass = k.bySign(k.with(VSUBPD, mass, leastMass), k.number(math.Inf(-1)), logMass)
		sum := k.load(at(high))
		logMass = k.fma(k.fma(sum, field(square), field(linear)), sum, logMass)
		k.store(at(logWeights), k.apply(VADDPD, logMass, k.load(at(logWeights))))
	})
}

// numbers returns first, first + 1 and so on.
func (k kernel) numbers(first reg.Register) pack {
	v, table := k.Vector(), GP64()
	VXORPD(v, v, v)
	VCVTSI2SDQ(first, v.AsX(), v.AsX())
	VBROADCASTSD(v.AsX(), v)
	LEAQ(counting, table)
	return k.apply(VADDPD, k.load(Mem{Base: table}), pack{v, v, v})
}

// quantiles replaces each ±p by ±Φ⁻¹(p).
func quantiles(set isa.Set) {
	TEXT("quantiles"+set.Name, NOSPLIT, "func(z *float64, n int)")
	Pragma("noescape")
	k, z := newKernel(set), pointer("z")
	k.loop(func(_ reg.Register, at func(reg.Register) Mem) {
		p := k.abs(k.load(at(z)))
		x := k.depth(k.apply(VMINPD, p, k.with(VMAXPD, k.apply(VSUBPD, k.number(1), p), 0x1p-53)))
		signed := k.load(at(z))
		side := k.apply(VXORPD, k.with(VSUBPD, k.abs(signed), 0.5), signed)
		k.store(at(z), k.apply(VXORPD, x, k.sign(side)))
	})
}
