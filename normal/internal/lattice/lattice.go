// Package lattice builds rank-1 lattice rules, whose points are k·z/n modulo 1 for
// k below n. Shifted at random, such a rule gives an unbiased integral.
//
// The generator z is chosen component by component, each to minimise
//
//	Σ_k Π_j (1 + γ_j B₂({k z_j / n})),   B₂(x) = x² − x + 1/6.
//
// For a prime n that sum is a cyclic correlation, which an FFT gives for every
// candidate at once: Nuyens and Cools, Mathematics of Computation 75 (2006).
package lattice

import (
	"math/big"
	"math/cmplx"
	"math/rand/v2"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// searched is the number of leading components that are searched for. Later ones
// matter too little to repay that, and are drawn at random.
const searched = 40

var smallPrimes = [...]int{2, 3, 5, 7}

// Rule is a lattice.
type Rule struct {
	Points    int
	Generator []int
}

// New returns a rule with the given number of points or a few more, for an integrand
// whose first coordinates matter most.
func New(points, dimension int, rng *rand.Rand) Rule {
	n := max(points, 5)
	for !isSmooth(n-1) || !big.NewInt(int64(n)).ProbablyPrime(0) {
		n++
	}
	rule := Rule{n, search(n, min(dimension, searched))}
	for len(rule.Generator) < dimension {
		rule.Generator = append(rule.Generator, 1+rng.IntN(n-1))
	}
	return rule
}

// isSmooth reports whether an FFT of this length is fast.
func isSmooth(n int) bool {
	for _, p := range smallPrimes {
		for n%p == 0 {
			n /= p
		}
	}
	return n == 1
}

func search(n, dimension int) []int {
	// Since B₂ is symmetric, half of the powers of a primitive root stand for all k.
	half, root := (n-1)/2, primitiveRoot(n)
	powers, kernel, product := make([]int, half), make([]float64, half), make([]float64, half)
	for b, k := 0, 1; b < half; b, k = b+1, int(int64(k)*int64(root)%int64(n)) {
		x := float64(k) / float64(n)
		powers[b], kernel[b], product[b] = k, x*x-x+1.0/6, 1
	}
	fft := fourier.NewFFT(half)
	kernelSpectrum := fft.Coefficients(nil, kernel)
	spectrum, sums := make([]complex128, len(kernelSpectrum)), make([]float64, half)
	generator := make([]int, dimension)
	for j := range generator {
		best := 0
		if j > 0 {
			for f, c := range fft.Coefficients(spectrum, product) {
				spectrum[f] = cmplx.Conj(c) * kernelSpectrum[f]
			}
			spectrum[0] = 0
			best = floats.MinIdx(fft.Sequence(sums, spectrum))
		}
		generator[j] = powers[best]
		weight := 2 / float64(j+1)
		for b := range product {
			product[b] *= 1 + weight*kernel[(b+best)%half]
		}
	}
	return generator
}

// primitiveRoot takes a prime whose predecessor is smooth.
func primitiveRoot(n int) int {
	for root := 2; ; root++ {
		generates := true
		for _, p := range smallPrimes {
			if (n-1)%p == 0 {
				power := new(big.Int).Exp(big.NewInt(int64(root)), big.NewInt(int64((n-1)/p)), big.NewInt(int64(n)))
				generates = generates && power.Int64() != 1
			}
		}
		if generates {
			return root
		}
	}
}
