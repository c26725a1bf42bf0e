package main

import (
	"math"

	. "github.com/carom-mc/carom/internal/simd/_asm/a64"
	"github.com/carom-mc/carom/internal/simd/_asm/layout"
)

// fillNoise runs eight generators side by side.
func fillNoise() {
	Routine("fillNoiseNEON", "(state *uint64, dst *int32, count int)", func() {
		state, dst := Param("state"), Param("dst")
		words := load(D2, 4*parts, state)
		Repeat("block", Param("count"), layout.WordBytes/4, func() {
			sums, spare := D2.Vectors(parts), D2.Vector()
			for part, sum := range sums {
				a, b, c, d := words[part], words[parts+part], words[2*parts+part], words[3*parts+part]
				VADD(sum, a, d)
				SHL(spare, b, layout.NoiseShift)
				for _, pair := range [][2]V{{c, a}, {d, b}, {b, c}, {a, d}, {c, spare}} {
					EOR(pair[0], pair[0], pair[1])
				}
				SHL(spare, d, layout.NoiseRotation)
				USHR(d, d, 64-layout.NoiseRotation)
				ORR(d, d, spare)
			}
			Store(sums, dst)
			Advance(Imm(layout.WordBytes), dst)
		})
		Store(words, state)
	})
}

// exponentials turns random bits into exponential numbers.
func exponentials() {
	Routine("exponentialsNEON", "(dst *float32, noise *int32, count int, mean float32)", func() {
		dst, noise, scale := Param("dst"), Param("noise"), S4.Broadcast(Argument("mean"))
		FNEG(scale, scale)
		odd, most, ln2 := S4.Integers(1), S4.Constant(layout.UnderWhole), S4.Constant(math.Ln2)
		whole, least := S4.Constant(layout.Whole), S4.Constant(layout.Whole/math.Sqrt2)
		var series []V
		for _, coefficient := range layout.LogSeries {
			series = append(series, S4.Constant(coefficient))
		}
		Repeat("block", Param("count"), lanesBytes/4, func() {
			ratios, exponents, spare := load(S4, parts, noise), S4.Vectors(parts), S4.Vector()
			for part, x := range ratios {
				USHR(x, x, 1)
				ORR(x, x, odd)
				SCVTF(x, x)
				FMIN(x, x, most)
				// Split x into a power of two and a factor within √2 of the whole.
				exponent := exponents[part]
				VSUB(exponent, x, least)
				SSHR(exponent, exponent, layout.MantissaBits)
				SHL(spare, exponent, layout.MantissaBits)
				VSUB(x, x, spare)
				SCVTF(exponent, exponent)
				FADD(spare, x, whole)
				FSUB(x, x, whole)
				FDIV(x, x, spare)
			}
			logs := evenPolynomial(series, ratios)
			for part, log := range logs {
				FMUL(log, log, ratios[part])
				FMLA(log, exponents[part], ln2)
				FMUL(log, log, scale)
			}
			Store(logs, dst)
			Advance(Imm(lanesBytes), dst, noise)
		})
	})
}

// evenPolynomial evaluates a polynomial in the square of each point, side by
// side. The highest coefficient comes first.
func evenPolynomial(coefficients, points []V) []V {
	squares, sums, next := S4.Vectors(len(points)), Copies(coefficients[0], len(points)), S4.Vector()
	for i, point := range points {
		FMUL(squares[i], point, point)
	}
	for _, coefficient := range coefficients[1:] {
		for i, square := range squares {
			VMOV(next, coefficient)
			FMLA(next, sums[i], square)
			sums[i], next = next, sums[i]
		}
	}
	return sums
}
