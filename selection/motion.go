package selection

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/linalg/dense"
)

// Motion is a Brownian motion with covariance Σ that starts at 0 and stops on
// the ellipsoid xᵀ Σ⁻¹ x = Radius².
type Motion struct {
	Drift []float64
	// Covariance is Σ, or nil for the identity. A [mat.Diagonal] is kept as one.
	Covariance mat.Symmetric
	Radius     float64
	// Differences measures x by the least that the form takes as a constant is
	// added to all coordinates. Only their differences then count, as in a selection.
	Differences bool
}

// maxConcentration bounds the radius times the whitened drift.
const maxConcentration = 1e12

// whitened is a motion in the coordinates L⁻¹x/Radius, where Σ = L Lᵀ. All its
// vectors have length 1.
type whitened struct {
	deviations []float64    // L, if it is diagonal
	factor     dense.Matrix // L otherwise

	dimension     int
	shift         []float64 // the direction that Differences ignores, or nil
	heading       []float64 // the direction of the drift
	concentration float64   // the length of the drift, times Radius

	coordinate int
	axis       []float64 // the direction in which only that coordinate moves
	reach      float64   // how far it moves for a unit step along axis
	alignment  float64   // the cosine between axis and heading
}

func (m Motion) whiten(coordinate, threads int) (*whitened, error) {
	if err := m.check(coordinate); err != nil {
		return nil, err
	}
	n := len(m.Drift)
	w := &whitened{dimension: n, coordinate: coordinate}
	if !w.factorize(m.Covariance, threads) {
		return nil, fault.Invalid("the covariance must be finite and positive definite")
	}
	if m.Differences {
		w.dimension--
		w.shift, _ = w.direction(slices.Repeat([]float64{1}, n))
	}
	unit := make([]float64, n)
	unit[coordinate] = 1
	var length, speed float64
	w.axis, length = w.direction(unit)
	w.heading, speed = w.direction(m.drift())
	if speed == 0 {
		w.heading = w.axis
	}
	w.reach, w.concentration, w.alignment = 1/length, m.Radius*speed, floats.Dot(w.axis, w.heading)
	if !(w.concentration <= maxConcentration) {
		return nil, fault.Invalid("the drift must be finite, and with the radius at most %g standard deviations", maxConcentration)
	}
	return w, nil
}

func (m Motion) check(coordinate int) error {
	n := len(m.Drift)
	switch {
	case n < 2:
		return fault.Invalid("a motion needs at least 2 coordinates, not %d", n)
	case m.Covariance != nil && m.Covariance.SymmetricDim() != n:
		return fault.Invalid("the drift has %d coordinates and the covariance %d", n, m.Covariance.SymmetricDim())
	case coordinate < 0 || coordinate >= n:
		return fault.Invalid("coordinate %d is not from 0 to %d", coordinate, n-1)
	case !(m.Radius > 0) || math.IsInf(m.Radius, 0):
		return fault.Invalid("the radius must be a positive number, not %v", m.Radius)
	}
	return nil
}

// drift returns a copy of the drift. Where only differences count it is moved to
// start at 0, so that equal drifts leave no round-off to be taken for a direction.
func (m Motion) drift() []float64 {
	drift := slices.Clone(m.Drift)
	if m.Differences {
		floats.AddConst(-drift[0], drift)
	}
	return drift
}

func (w *whitened) factorize(covariance mat.Symmetric, threads int) bool {
	n := w.dimension
	if _, diagonal := covariance.(mat.Diagonal); diagonal || covariance == nil {
		w.deviations = slices.Repeat([]float64{1}, n)
		for i := 0; diagonal && i < n; i++ {
			w.deviations[i] = math.Sqrt(covariance.At(i, i))
		}
		return !slices.ContainsFunc(w.deviations, func(s float64) bool { return !(s > 0) || math.IsInf(s, 0) })
	}
	w.factor = dense.New(n, n)
	for i := range n {
		for j := range i + 1 {
			w.factor.Set(i, j, covariance.At(i, j))
		}
		if math.IsInf(w.factor.At(i, i), 0) {
			return false
		}
	}
	return dense.Cholesky(threads, w.factor)
}

// direction whitens x in place, and splits it into a direction and a length.
func (w *whitened) direction(x []float64) ([]float64, float64) {
	if w.deviations != nil {
		floats.Div(x, w.deviations)
	} else {
		dense.SolveLower(1, w.factor, dense.Of(len(x), 1, x))
	}
	if w.shift != nil {
		reject(x, w.shift)
	}
	return x, normalize(x)
}

// colour undoes the whitening of each row, and may overwrite them.
func (w *whitened) colour(rows dense.Matrix) dense.Matrix {
	if w.deviations != nil {
		for i := range rows.Rows {
			floats.Mul(rows.Row(i), w.deviations)
		}
		return rows
	}
	coloured := dense.New(rows.Rows, rows.Cols)
	dense.Gemm(1, 1, rows, w.factor.T(), 0, coloured)
	return coloured
}

// reject removes from x its part along a unit vector, and returns that part's size.
func reject(x, unit []float64) float64 {
	along := floats.Dot(x, unit)
	floats.AddScaled(x, -along, unit)
	return along
}

// normalize scales x to length 1, unless it is zero, and returns its old length.
func normalize(x []float64) float64 {
	length := floats.Norm(x, 2)
	if length > 0 {
		floats.Scale(1/length, x)
	}
	return length
}
