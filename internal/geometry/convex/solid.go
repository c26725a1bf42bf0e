package convex

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/linalg/dense"
)

// Solid is a set with a known volume and an exact sampler.
type Solid struct {
	*Set
	logVolume float64
	draw      func(dst []float64, rng *rand.Rand)
}

// LogVolume returns the natural logarithm of the volume.
func (s *Solid) LogVolume() float64 { return s.logVolume }

// Draw fills dst with a uniform point.
func (s *Solid) Draw(dst []float64, rng *rand.Rand) { s.draw(dst, rng) }

// Ball returns the ball with the given centre and radius.
func Ball(centre []float64, radius float64) *Solid {
	n := len(centre)
	return &Solid{single(n, picking(nil, n), &ball{centre, radius}), LogBallVolume(n, radius), func(dst []float64, rng *rand.Rand) {
		InBall(dst, radius, rng)
		floats.Add(dst, centre)
	}}
}

// Box returns the box with the given finite limits.
func Box(lower, upper []float64) *Solid {
	n, logVolume := len(lower), 0.0
	for i := range n {
		logVolume += math.Log(upper[i] - lower[i])
	}
	return &Solid{single(n, picking(nil, n), &box{lower, upper}), logVolume, func(dst []float64, rng *rand.Rand) {
		for i := range dst {
			dst[i] = lower[i] + (upper[i]-lower[i])*rng.Float64()
		}
	}}
}

// Simplex returns the hull of n+1 points of n coordinates, or nil if it is flat.
func Simplex(vertices [][]float64) *Solid {
	n := len(vertices) - 1
	frame := Map{Axes: dense.New(n, n), Offset: vertices[n]}
	for k := range n {
		floats.SubTo(frame.Axes.Row(k), vertices[k], vertices[n])
	}
	rows := [][]float64{slices.Repeat([]float64{1}, n)}
	for k := range n {
		rows = append(rows, make([]float64, n))
		rows[k+1][k] = -1
	}
	limits := make([]float64, n+1)
	limits[0] = 1
	logFactorial, _ := math.Lgamma(float64(n + 1))
	standard := &Solid{Halfspaces(n, rows, limits), -logFactorial, func(dst []float64, rng *rand.Rand) {
		for i := range dst {
			dst[i] = rng.ExpFloat64()
		}
		floats.Scale(1/(floats.SumCompensated(dst)+rng.ExpFloat64()), dst)
	}}
	return standard.Image(frame)
}

// Image returns the image of a solid under a square map, or nil if that is singular.
func (s *Solid) Image(frame Map) *Solid {
	inverse, logDeterminant, ok := frame.Inverse()
	if !ok {
		return nil
	}
	return &Solid{s.PullBack(inverse, 1), s.logVolume + logDeterminant, func(dst []float64, rng *rand.Rand) {
		point := make([]float64, len(dst))
		s.draw(point, rng)
		frame.Apply(dst, point)
	}}
}

// Inverse inverts a square map, and gives the logarithm of the factor by which
// the map multiplies volumes.
func (m Map) Inverse() (inverse Map, logDeterminant float64, ok bool) {
	n := m.Axes.Rows
	// Outputs in very different units must not pass for a singular matrix.
	balanced, scales := mat.NewDense(n, n, nil), make([]float64, n)
	for i := range n {
		row := m.Row(i, n)
		scales[i] = floats.Norm(row, 2)
		if !Normalise(row) {
			return Map{}, 0, false
		}
		balanced.SetRow(i, row)
	}
	logDeterminant, _ = mat.LogDet(balanced)
	if balanced.Inverse(balanced) != nil {
		return Map{}, 0, false
	}
	inverse = NewMap(n, n)
	for i, scale := range scales {
		floats.ScaleTo(inverse.Axes.Row(i), 1/scale, mat.Col(nil, i, balanced))
		logDeterminant += math.Log(scale)
	}
	return centredOn(m.Offset, inverse), logDeterminant, true
}
