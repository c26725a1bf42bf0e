package simd

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// TruncationBlock divides the number of points that [Truncation.Draw] takes.
const TruncationBlock = 24

// LeastMass is the probability below which a [Truncation] takes an interval for empty.
const LeastMass = 1e-280

// Truncation draws standard normal numbers within limits, by inversion at
// consecutive points of a lattice.
type Truncation struct {
	// Point i has the limits Lower − low[i] and Upper − high[i]. Lower may be −∞.
	Lower, Upper float64
	// It lies at the quantile [Tent](Start + i·Stride) of the law between them.
	Start, Stride float64
	// Its weight has the further factor exp(Linear·high[i] + Square·high[i]²).
	Linear, Square float64
}

// Tent folds the line onto [0, 1] with period 1, so that a lattice sees a periodic function.
func Tent(x float64) float64 { return 2 * math.Abs(x-math.RoundToEven(x)) }

// Draw fills z, and adds to each point's log weight the logarithm of the probability
// between its limits. A point with none gets −∞, and some finite z. Both results are
// good to 1e-13 where the limits are not close together.
func (t *Truncation) Draw(z, logWeights, low, high []float64) {
	if len(z) == 0 || len(z)%TruncationBlock != 0 {
		panic("simd: the number of points is no multiple of TruncationBlock")
	}
	truncate(t, z, logWeights[:len(z)], low[:len(z)], high[:len(z)])
}

func truncatePortable(t *Truncation, z, logWeights, low, high []float64) {
	for i := range z {
		a, b, u, sign := t.Lower-low[i], t.Upper-high[i], Tent(t.Start+float64(i)*t.Stride), 1.0
		if a+b > 0 { // only the lower tail keeps its digits
			a, b, u, sign = -b, -a, 1-u, -1
		}
		below := math.Erfc(-a/math.Sqrt2) / 2
		mass := math.Erfc(-b/math.Sqrt2)/2 - below
		if mass < LeastMass {
			z[i], logWeights[i] = 0, math.Inf(-1)
			continue
		}
		logWeights[i] += math.Log(mass) + (t.Linear+t.Square*high[i])*high[i]
		z[i] = sign * mathext.NormalQuantile(min(max(below+u*mass, 1e-300), 1-0x1p-53))
	}
}
