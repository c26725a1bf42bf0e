package convex

import (
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// Map is an affine map. It is not changed once it is in use.
type Map struct {
	// Axes has one row for each input: the image of that input's unit vector.
	Axes   dense.Matrix
	Offset []float64

	// picked, if it is not nil, stands for the two above: output i is input picked[i].
	picked []int
}

// NewMap returns the zero map, to be filled in.
func NewMap(inputs, outputs int) Map {
	return Map{Axes: dense.New(inputs, outputs), Offset: make([]float64, outputs)}
}

// MapOfRows returns the map x ↦ rows·x.
func MapOfRows(inputs int, rows [][]float64) Map {
	m := NewMap(inputs, len(rows))
	for i, row := range rows {
		for k, entry := range row {
			m.Axes.Set(k, i, entry)
		}
	}
	return m
}

// Scaling returns the map x ↦ origin + scale·x.
func Scaling(origin []float64, scale float64) Map {
	m := Map{Axes: dense.New(len(origin), len(origin)), Offset: slices.Clone(origin)}
	for k := range origin {
		m.Axes.Set(k, k, scale)
	}
	return m
}

// picking returns the map that keeps the given coordinates, or all n for nil.
func picking(coordinates []int, n int) Map {
	if coordinates == nil {
		coordinates = make([]int, n)
		for i := range coordinates {
			coordinates[i] = i
		}
	}
	return Map{picked: coordinates}
}

// Outputs returns the number of values that the map gives.
func (m Map) Outputs() int { return max(len(m.Offset), len(m.picked)) }

// Apply sets dst to the image of the point x.
func (m Map) Apply(dst, x []float64) {
	m.Push(dst, x)
	simd.AddScaled64(dst[:len(m.Offset)], 1, m.Offset)
}

// At returns the image of the point x.
func (m Map) At(x []float64) []float64 {
	image := make([]float64, m.Outputs())
	m.Apply(image, x)
	return image
}

// Push sets dst to the image of the direction v.
func (m Map) Push(dst, v []float64) {
	if m.picked != nil {
		for i, k := range m.picked {
			dst[i] = v[k]
		}
		return
	}
	axes := m.Axes.General()
	simd.Blend(dst, v, axes.Data, axes.Stride)
}

// Pull sets dst to the gradient over the inputs, given one over the outputs.
func (m Map) Pull(dst, gradient []float64) {
	if m.picked != nil {
		clear(dst)
		for i, k := range m.picked {
			dst[k] += gradient[i]
		}
		return
	}
	for k := range dst {
		dst[k] = simd.Dot64(gradient, m.Axes.Row(k))
	}
}

// Row returns the coefficients of output i, given the number of inputs.
func (m Map) Row(i, inputs int) []float64 {
	row := make([]float64, inputs)
	if m.picked != nil {
		row[m.picked[i]] = 1
		return row
	}
	for k := range row {
		row[k] = m.Axes.At(k, i)
	}
	return row
}

// beside returns the map with the outputs of m and then those of other.
func (m Map) beside(other Map) Map {
	joint := Map{Axes: dense.New(m.Axes.Rows, m.Outputs()+other.Outputs()), Offset: slices.Concat(m.Offset, other.Offset)}
	for k := range m.Axes.Rows {
		copy(joint.Axes.Row(k), m.Axes.Row(k))
		copy(joint.Axes.Row(k)[m.Outputs():], other.Axes.Row(k))
	}
	return joint
}

// After returns the map x ↦ m(inner(x)).
func (m Map) After(inner Map, threads int) Map {
	composed := Map{Axes: dense.New(inner.Axes.Rows, m.Outputs()), Offset: m.At(inner.Offset)}
	if m.picked == nil {
		dense.Gemm(threads, 1, inner.Axes, m.Axes, 0, composed.Axes)
		return composed
	}
	for k := range inner.Axes.Rows {
		m.Push(composed.Axes.Row(k), inner.Axes.Row(k))
	}
	return composed
}
