package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
)

// farthest is the number of standard deviations at which the tail is cut, at 6e-300.
const farthest = 37

func tail(x float64) float64 { return math.Erfc(x/math.Sqrt2) / 2 }

// interpolate returns the coefficients of the polynomial that meets f at n Chebyshev points of [−1, 1].
func interpolate(n int, f func(float64) float64) []float64 {
	coefficients := make([]float64, n)
	previous, chebyshev := make([]float64, n+1), make([]float64, n+1)
	chebyshev[0] = 1
	for degree := range n {
		weight, factor := 0.0, float64(min(degree+1, 2))
		for j := range n {
			angle := math.Pi / float64(2*n)
			weight += f(math.Cos(angle*float64(2*j+1))) * math.Cos(angle*float64(degree*(2*j+1)%(4*n)))
		}
		for power := range n {
			coefficients[power] += factor * weight / float64(n) * chebyshev[power]
		}
		for power := range previous {
			if previous[power] = -previous[power]; power > 0 {
				previous[power] += factor * chebyshev[power-1]
			}
		}
		previous, chebyshev = chebyshev, previous
	}
	return coefficients
}

// inReciprocal emits f(x), for x from lo to hi, as a polynomial in r = 1/(x + offset).
// That suits a function which flattens out as x grows. It also returns r.
func (k kernel) inReciprocal(x pack, lo, hi, offset float64, terms int, f func(float64) float64) (value, r pack) {
	middle, half := (1/(lo+offset)+1/(hi+offset))/2, (1/(lo+offset)-1/(hi+offset))/2
	r = k.apply(VDIVPD, k.number(1), k.with(VADDPD, x, offset))
	coefficients := interpolate(terms, func(t float64) float64 { return f(1/(middle+half*t) - offset) })
	return k.polynomial(k.fma(r, k.number(1/half), k.number(-middle/half)), coefficients), r
}

// exp takes x from −700 to 0.
func (k kernel) exp(x pack) pack {
	const rounder = 0x1.8p52 + 1023 // leaves the biased exponent in the lowest bits
	biased := k.fma(x, k.number(math.Log2E), k.number(rounder))
	rest := k.fma(k.with(VSUBPD, biased, rounder), k.number(-math.Ln2), x)
	series := []float64{1}
	for power := 1.0; power < 13; power++ {
		series = append(series, series[len(series)-1]/power)
	}
	return k.apply(VMULPD, k.polynomial(rest, series), k.immediate(VPSLLQ, biased, 52))
}

// log splits x into a power of 2 and a factor m between √½ and √2, whose logarithm
// is 2·atanh((m − 1)/(m + 1)).
func (k kernel) log(x pack) pack {
	least := math.Float64bits(math.Sqrt2 / 2)
	shifted := k.apply(VPADDQ, x, k.bits(math.Float64bits(1)-least))
	m := k.apply(VPADDQ, k.apply(VANDPD, shifted, k.bits(1<<52-1)), k.bits(least))
	power := k.with(VSUBPD, k.with(VORPD, k.immediate(VPSRLQ, shifted, 52), 0x1p52), 0x1p52+1023)
	s := k.apply(VDIVPD, k.with(VSUBPD, m, 1), k.with(VADDPD, m, 1))
	var series []float64
	for odd := 1.0; odd < 19; odd += 2 {
		series = append(series, 2/odd)
	}
	ofFactor := k.apply(VMULPD, k.polynomial(k.apply(VMULPD, s, s), series), s)
	return k.fma(power, k.number(math.Ln2), ofFactor)
}

// cdf is Φ, with a small relative error in the lower tail.
func (k kernel) cdf(x pack) pack {
	const offset = 5
	size := func() pack { return k.with(VMINPD, k.abs(x), farthest) }
	scaled, r := k.inReciprocal(size(), 0, farthest, offset, 22, func(y float64) float64 { return millsRatio(y) * (y + offset) })
	scaled = k.apply(VMULPD, scaled, r)
	y := size()
	beyond := k.apply(VMULPD, scaled, k.exp(k.apply(VMULPD, k.with(VMULPD, y, -0.5), y)))
	return k.bySign(x, beyond, k.apply(VSUBPD, k.number(1), beyond))
}

// millsRatio returns tail(y)·exp(y²/2), far out by Laplace's continued fraction.
func millsRatio(y float64) float64 {
	if y < 2 {
		return tail(y) * math.Exp(y*y/2)
	}
	fraction := y
	for n := 400.0; n > 0; n-- {
		fraction = y + n/fraction
	}
	return 1 / (fraction * math.Sqrt(2*math.Pi))
}

// depth returns the x at which the upper tail is q ≤ ½. With s = √(−2 ln q), the
// ratio x/s is smooth in √s over the whole range.
func (k kernel) depth(q pack) pack {
	const least = 1e-300
	s := k.sqrt(k.with(VMULPD, k.log(k.with(VMAXPD, q, least)), -2))
	root := func(q float64) float64 { return math.Pow(-2*math.Log(q), 0.25) }
	ratio, _ := k.inReciprocal(k.sqrt(s), root(0.5), root(least), 2.5, 24, func(w float64) float64 {
		s, x := w*w, w*w
		for range 50 { // Newton's method on ln tail(x) = −s²/2
			x += (math.Log(millsRatio(x)) + (s-x)*(s+x)/2) * millsRatio(x) * math.Sqrt(2*math.Pi)
		}
		return x / s
	})
	return k.apply(VMULPD, ratio, s)
}
