package frame_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

// eachFrame tests a sparse tableau, a dense basis that is none, and a tilted body.
func eachFrame(t *testing.T, test func(*testing.T, *frame.Frame, *mat.Dense)) {
	slope := &polytope.Density{Slope: []polytope.Term{{Variable: 0, Coefficient: 3}, {Variable: 7, Coefficient: -1}}}
	for name, c := range map[string]struct {
		system  *polytope.System
		density *polytope.Density
	}{"sparse": {shapes.Birkhoff(12), nil}, "dense": {shapes.Tangent(8, 60, 1), nil}, "tilted": {shapes.Birkhoff(4), slope}} {
		t.Run(name, func(t *testing.T) {
			body, err := c.system.Round(t.Context(), polytope.RoundOptions{Density: c.density})
			if err != nil {
				t.Fatal(err)
			}
			f := frame.New(body)
			if tilted := f.Tilt >= 0; tilted != (c.density != nil) {
				t.Errorf("the tilt is wall %d", f.Tilt)
			}
			basis := mat.NewDense(len(f.Walls), f.Dimension(), nil)
			for k, direction := range f.Directions {
				for e, wall := range direction.Walls {
					basis.Set(int(wall), k, direction.Rates[e])
				}
			}
			test(t, f, basis)
		})
	}
}

func TestRowsHoldTheBasisTheIdentityAndTheTilt(t *testing.T) {
	eachFrame(t, func(t *testing.T, f *frame.Frame, basis *mat.Dense) {
		rows := f.DenseBasis()
		for k := range f.Dimension() {
			slope := 0.0
			for i, wall := range f.Walls {
				if slope += wall.Slope * basis.At(i, k); rows.At(i, k) != basis.At(i, k) {
					t.Fatalf("wall %d has %v in direction %d, want %v", i, rows.At(i, k), k, basis.At(i, k))
				}
			}
			if columns, rates := f.Row(int(f.Free[k])); len(columns) != 1 || int(columns[0]) != k || rates[0] != 1 {
				t.Errorf("free coordinate %d is %v times %v", k, rates, columns)
			}
			if f.Tilt >= 0 && math.Abs(basis.At(f.Tilt, k)-slope) > 1e-12 {
				t.Errorf("direction %d has the tilt %v, want %v", k, basis.At(f.Tilt, k), slope)
			}
		}
	})
}

func TestPrecisionGivesEveryWallUnitVariance(t *testing.T) {
	eachFrame(t, func(t *testing.T, f *frame.Frame, basis *mat.Dense) {
		lower, precision := f.Precision(0), mat.NewSymDense(f.Dimension(), nil)
		for k := range f.Dimension() {
			for j := range k + 1 {
				precision.SetSym(j, k, lower.At(k, j))
			}
		}
		var covariance mat.Dense
		if err := covariance.Inverse(precision); err != nil {
			t.Fatal(err)
		}
		for i, wall := range f.Walls {
			if variance := mat.Inner(basis.RowView(i), &covariance, basis.RowView(i)); wall.Precision > 0 && math.Abs(variance-1) > 0.05 {
				t.Errorf("wall %d has the variance %v", i, variance)
			}
		}
	})
}
