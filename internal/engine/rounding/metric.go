package rounding

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
)

// Metric measures in the user's coordinates what lies in a chart's.
type Metric struct {
	// LogScale is the logarithm of the user's volume of the chart's unit cube.
	LogScale float64
	// LogAreaScale is that of the user's area of a unit piece whose Stretch is 1.
	LogAreaScale float64

	toUser convex.Map
	// whiten is a matrix W with WᵀW = (MᵀM)⁻¹ for the chart's matrix M.
	whiten  convex.Map
	largest float64 // about W's largest singular value
}

// NewMetric factors a map of positive dimension. Its outputs can differ in scale
// by 1e15, which QR survives if its rows are sorted and its columns pivoted.
func NewMetric(toUser convex.Map) *Metric {
	n := toUser.Axes.Rows
	rows := make([][]float64, toUser.Outputs())
	for i := range rows {
		rows[i] = toUser.Row(i, n)
	}
	slices.SortStableFunc(rows, func(a, b []float64) int { return cmp.Compare(simd.Dot64(b, b), simd.Dot64(a, a)) })
	factor := dense.Of(len(rows), n, slices.Concat(rows...))
	pivots := pivotedQR(factor)

	m := &Metric{toUser: toUser, whiten: convex.NewMap(n, n)}
	for k, column := range pivots {
		m.LogScale += math.Log(math.Abs(factor.At(k, k)))
		m.whiten.Axes.Set(column, k, 1)
	}
	dense.SolveLower(1, factor.View(0, 0, n, n).T(), m.whiten.Axes.T())

	v := make([]float64, n)
	convex.OnSphere(v, random.New(0))
	for range 20 {
		image := m.whiten.At(v)
		m.largest = floats.Norm(image, 2)
		m.whiten.Pull(v, image)
		convex.Normalise(v)
	}
	m.largest *= 1.25 // power iteration approaches from below
	m.LogAreaScale = m.LogScale + math.Log(m.largest)
	return m
}

// pivotedQR leaves R in the upper triangle of a, and returns the order of the columns.
func pivotedQR(a dense.Matrix) []int {
	pivots, tau, size := slices.Repeat([]int{-1}, a.Cols), make([]float64, min(a.Rows, a.Cols)), []float64{0}
	lapack64.Geqp3(a.General(), pivots, tau, size, -1)
	lapack64.Geqp3(a.General(), pivots, tau, make([]float64, int(size[0])), int(size[0]))
	return pivots
}

// Stretch returns the user's area of a piece of surface with the given unit
// normal, on a scale from 0 to 1. It is a walk.Stretch.
func (m *Metric) Stretch(normal []float64) float64 {
	return floats.Norm(m.whiten.At(normal), 2) / m.largest
}

// AreaOverVolume returns a function whose mean over a set is the area of its
// boundary, weighed by Stretch, over its volume. It is NaN where the boundary has
// no normal.
//
// The cone from the origin to a piece of surface has the volume area·height/n, and
// holds the points whose rays end on that piece.
func (m *Metric) AreaOverVolume(set *convex.Set) func(y []float64) float64 {
	n := set.Dimension()
	probes := sync.Pool{New: func() any {
		probe := set.NewProbe()
		probe.MoveTo(make([]float64, n))
		return probe
	}}
	return func(y []float64) float64 {
		probe, normal := probes.Get().(*convex.Probe), make([]float64, n)
		defer probes.Put(probe)
		copy(probe.Direction, y)
		probe.Aim()
		length := probe.Exit(math.Inf(1))
		if math.IsInf(length, 1) || !probe.Normal(normal) {
			return math.NaN()
		}
		return float64(n) * m.Stretch(normal) / (length * simd.Dot64(normal, y))
	}
}

// Locate returns the chart's coordinates of the point of its hull nearest to x.
func (m *Metric) Locate(x []float64) []float64 {
	n := m.toUser.Axes.Rows
	point, step := make([]float64, n), make([]float64, n)
	// Each pass solves the normal equations for what the last one left.
	for range 3 {
		m.toUser.Pull(step, floats.SubTo(slices.Clone(x), x, m.toUser.At(point)))
		m.whiten.Pull(step, m.whiten.At(step))
		floats.Add(point, step)
	}
	return point
}

// FreeVariables returns the map to as many of the user's variables as there are
// dimensions, chosen to be as independent as possible.
func (c *Chart) FreeVariables() convex.Map {
	n := c.Dimension()
	rows := make([][]float64, c.Map.Outputs())
	for i := range rows {
		rows[i] = c.Map.Row(i, n)
		convex.Normalise(rows[i])
	}
	var chosen [][]float64
	for _, i := range pivotedQR(convex.MapOfRows(n, rows).Axes)[:n] {
		chosen = append(chosen, rows[i])
	}
	return convex.MapOfRows(n, chosen)
}
