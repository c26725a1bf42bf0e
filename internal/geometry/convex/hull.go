package convex

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// hull is the convex hull of points that have mean 0 and span their space. Each
// question about it is one small linear program, so its facets are never listed.
type hull struct {
	points Map // a ↦ (p_i·a)
	origin []float64
	gauges sync.Pool
}

// leastSpread is the relative spread of points under which a direction is flat.
const leastSpread = 1e-10

// Hull returns the convex hull of one or more points, which may be flat.
func Hull(points [][]float64) *Set {
	n := len(points[0])
	spanning, across := principalForms(points)
	s := Space(n)
	if len(spanning.Offset) > 0 {
		whitened := make([][]float64, len(points))
		for i, point := range points {
			whitened[i] = spanning.At(point)
		}
		rank := spanning.Outputs()
		s = single(n, spanning, &hull{points: MapOfRows(rank, whitened), origin: make([]float64, rank)})
	}
	if len(across.Offset) > 0 {
		s = s.With(single(n, across, flat(across.Outputs())))
	}
	return s
}

// principalForms returns forms in which the points have mean 0 and covariance I,
// and forms that are 0 at all of them.
func principalForms(points [][]float64) (spanning, across Map) {
	n, count := len(points[0]), float64(len(points))
	mean, width := slices.Clone(points[0]), make([]float64, n)
	var varying []int
	var spanRows, flatRows [][]float64
	for k := range n {
		for _, point := range points {
			mean[k] += (point[k] - points[0][k]) / count
			width[k] = max(width[k], math.Abs(point[k]-points[0][k]))
		}
		if width[k] > 0 {
			varying = append(varying, k)
		} else {
			flatRows = append(flatRows, picking(nil, n).Row(k, n))
		}
	}
	if len(varying) > 0 {
		centred := mat.NewDense(len(points), len(varying), nil)
		centred.Apply(func(i, j int, _ float64) float64 {
			return (points[i][varying[j]] - mean[varying[j]]) / width[varying[j]]
		}, centred)
		var svd mat.SVD
		var axes mat.Dense
		svd.Factorize(centred, mat.SVDFullV)
		svd.VTo(&axes)
		spreads := svd.Values(nil)
		for axis := range varying {
			row := make([]float64, n)
			for j, k := range varying {
				if entry := axes.At(j, axis); math.Abs(entry) > 1e-14 {
					row[k] = entry / width[k]
				}
			}
			if axis < len(spreads) && spreads[axis] > leastSpread*spreads[0] {
				floats.Scale(math.Sqrt(count)/spreads[axis], row)
				spanRows = append(spanRows, row)
			} else {
				flatRows = append(flatRows, row)
			}
		}
	}
	return centredOn(mean, MapOfRows(n, spanRows)), centredOn(mean, MapOfRows(n, flatRows))
}

// centredOn shifts a linear map so that it takes centre to 0.
func centredOn(centre []float64, linear Map) Map {
	floats.ScaleTo(linear.Offset, -1, linear.At(centre))
	return linear
}

func (h *hull) Dimension() int { return len(h.origin) }

// distance returns how far the hull extends from y along u, and the normal there.
func (h *hull) distance(normal, y, u []float64) float64 {
	g, _ := h.gauges.Get().(*gauge)
	if g == nil {
		g = newGauge(h.points)
	}
	defer h.gauges.Put(g)
	return 1 / math.Abs(g.solve(normal, y, u))
}

func (h *hull) Contains(y []float64) bool { return h.Separate(make([]float64, len(y)), y) }

func (h *hull) Separate(normal, y []float64) bool { return h.distance(normal, h.origin, y) >= 1 }

func (h *hull) exit(normal, y, u []float64, _ float64) float64 { return h.distance(normal, y, u) }

func (h *hull) Chord(y, u []float64) (behind, ahead float64) {
	normal := make([]float64, len(y))
	return -h.distance(normal, y, negated(u)), h.distance(normal, y, u)
}
