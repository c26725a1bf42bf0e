package krylov

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

const (
	// roundoff bounds the rounding error of a Ritz value, relative to the largest eigenvalue.
	roundoff = 2e-15
	// missChance is the chance, over the starting vector, that the Ceiling of a [Ritz] is too low.
	missChance = 1e-9
)

// Lanczos is the three-term recurrence for a symmetric operator. It keeps no
// basis: lost orthogonality only repeats eigenvalues that have converged, which
// does no harm at the ends of the spectrum.
type Lanczos struct {
	op                      Operator
	previous, current, next []float64
	alpha, beta             []float64
	scale                   float64
	exhausted               bool
}

// NewLanczos starts the recurrence.
func NewLanczos(op Operator) *Lanczos {
	return &Lanczos{op: op, previous: op.vector(), current: op.start(), next: op.vector()}
}

// Steps returns the number of products so far.
func (l *Lanczos) Steps() int { return len(l.alpha) }

// Advance takes a few more steps, and returns false if the space had run out or ctx had ended.
func (l *Lanczos) Advance(ctx context.Context) bool {
	if l.exhausted || l.Steps() > 0 && ctx.Err() != nil {
		return false
	}
	for count := 1 + min(l.Steps()/16, 100); count > 0 && !l.exhausted; count-- {
		if l.step(); ctx.Err() != nil {
			break
		}
	}
	return true
}

func (l *Lanczos) step() {
	l.op.Apply(l.next, l.current)
	if k := l.Steps(); k > 0 {
		simd.AddScaled64(l.next, -l.beta[k-1], l.previous)
	}
	alpha := simd.Dot64(l.next, l.current)
	simd.AddScaled64(l.next, -alpha, l.current)
	l.op.Deflate(l.next)
	beta := normalize(l.next)
	l.alpha, l.beta, l.scale = append(l.alpha, alpha), append(l.beta, beta), max(l.scale, math.Abs(alpha), beta)
	l.exhausted = !(beta > roundoff*l.scale)
	l.previous, l.current, l.next = l.current, l.next, l.previous
}

// Ritz is an estimate of the largest eigenvalue, from below.
type Ritz struct {
	Value float64
	// Residual bounds the distance from Value to an eigenvalue.
	Residual float64
	// Noise is the part of Residual that is due to rounding.
	Noise float64
	// Ceiling bounds the largest eigenvalue from above, whether or not the estimate has
	// converged, for all starting vectors but a share missChance of them.
	Ceiling float64

	weights []float64
}

// Largest estimates the largest eigenvalue of the operator times sign, which is 1 or −1.
func (l *Lanczos) Largest(sign float64) Ritz {
	k := l.Steps()
	r := Ritz{Noise: roundoff * l.scale}
	if l.scale == 0 {
		return r
	}
	t := tridiagonal{make([]float64, k), make([]float64, k), make([]float64, k)}
	floats.ScaleTo(t.diagonal, sign/l.scale, l.alpha)
	floats.ScaleTo(t.beside, sign/l.scale, l.beta)
	value := t.largest()
	r.Value, r.weights = value*l.scale, t.eigenvector(value)
	r.Residual = math.Abs(r.weights[k-1]*l.beta[k-1]) + r.Noise
	// A random unit vector has less than this along a given direction with a chance below missChance.
	leastPart := missChance / math.Sqrt(float64(l.op.Order))
	r.Ceiling = t.whereGrown(value, 1/leastPart)*l.scale + r.Noise
	return r
}

// Vector returns the estimate's eigenvector, by running the recurrence again. It is
// unfinished if ctx ends.
func (l *Lanczos) Vector(ctx context.Context, r Ritz) []float64 {
	again, sum := NewLanczos(l.op), l.op.vector()
	for k, weight := range r.weights {
		if k > 0 && ctx.Err() != nil {
			break
		} else if k > 0 {
			again.step()
		}
		simd.AddScaled64(sum, weight, again.current)
	}
	return sum
}

// tridiagonal is a symmetric matrix T with no entry larger than one.
type tridiagonal struct{ diagonal, beside, pivots []float64 }

// factor finds the pivots of shift − T, and reports whether that is positive definite.
func (t tridiagonal) factor(shift float64) bool {
	carried := 0.0
	for i, d := range t.diagonal {
		if t.pivots[i] = shift - d - carried; t.pivots[i] <= 0 {
			return false
		}
		carried = t.beside[i] * t.beside[i] / t.pivots[i]
	}
	return true
}

func (t tridiagonal) largest() float64 {
	low, high := floats.Max(t.diagonal), 3.0
	for range 62 {
		if middle := (low + high) / 2; t.factor(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// whereGrown returns a point above the largest eigenvalue of T at which the Lanczos polynomial
// p(x) = det(x − T)/Πβ has passed a given size. As p(A) maps the start to a unit vector, no eigenvector
// beyond that can hold more of the start than the size's inverse (van Dorsselaer, Hochstenbach
// and van der Vorst, SIAM J. Matrix Anal. Appl. 22, 2000).
func (t tridiagonal) whereGrown(largest, size float64) float64 {
	grown := func(x float64) bool {
		if !t.factor(x) {
			return false
		}
		log := 0.0
		for i, pivot := range t.pivots {
			log += math.Log(pivot / math.Abs(t.beside[i]))
		}
		return log >= math.Log(size)
	}
	low, high := roundoff, size+3
	for high > 1.01*low {
		if middle := math.Sqrt(low * high); grown(largest + middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return largest + high
}

// eigenvector runs inverse iteration from just above the largest eigenvalue.
func (t tridiagonal) eigenvector(value float64) []float64 {
	t.factor(value + roundoff)
	x := make([]float64, len(t.diagonal))
	x[0] = 1
	for range 3 {
		for i := 1; i < len(x); i++ {
			x[i] += t.beside[i-1] / t.pivots[i-1] * x[i-1]
		}
		after := 0.0
		for i := len(x) - 1; i >= 0; i-- {
			x[i] = (x[i] + t.beside[i]*after) / t.pivots[i]
			after = x[i]
		}
		normalize(x)
	}
	return x
}
