package convex

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// Normalise scales v to length 1. A vector that is zero or not finite has no
// direction: it is cleared, and the result is false.
func Normalise(v []float64) bool {
	length := math.Sqrt(simd.Dot64(v, v))
	if length < 1e-150 || length > 1e150 {
		length = floats.Norm(v, 2) // slower, but its squares stay in range
	}
	if !(length > 1e-300 && length < 1e300) {
		clear(v)
		return false
	}
	floats.Scale(1/length, v)
	return true
}

// Gaussian fills dst with independent standard normal values.
func Gaussian(dst []float64, rng *rand.Rand) {
	for i := range dst {
		dst[i] = rng.NormFloat64()
	}
}

// OnSphere fills dst with a uniform point of the unit sphere.
func OnSphere(dst []float64, rng *rand.Rand) {
	Gaussian(dst, rng)
	Normalise(dst)
}

// InBall fills dst with a uniform point of the ball of the given radius about 0.
func InBall(dst []float64, radius float64, rng *rand.Rand) {
	OnSphere(dst, rng)
	floats.Scale(radius*math.Exp(-rng.ExpFloat64()/float64(len(dst))), dst)
}

// LogBallVolume returns the logarithm of the volume of an n-dimensional ball.
func LogBallVolume(n int, radius float64) float64 {
	logGamma, _ := math.Lgamma(float64(n)/2 + 1)
	return float64(n)*(math.Log(math.Pi)/2+math.Log(radius)) - logGamma
}

func negated(v []float64) []float64 { return floats.ScaleTo(make([]float64, len(v)), -1, v) }

// along sets dst to y + t·u and returns it.
func along(dst, y []float64, t float64, u []float64) []float64 {
	copy(dst, y)
	simd.AddScaled64(dst, t, u)
	return dst
}
