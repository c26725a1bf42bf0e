package body_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/lawtest"
)

func Example() {
	disc, _ := body.Ball([]float64{0, 0}, 1)
	triangle, _ := body.Hull([][]float64{{0, 0}, {2, 0}, {0, 2}})
	quarter, _ := body.Intersect(disc, triangle)
	fmt.Println(quarter.Contains([]float64{0.5, 0.5}), quarter.Contains([]float64{-0.5, 0.5}))
	// Output: true false
}

func TestVolumes(t *testing.T) {
	for n, want := range map[int]float64{2: math.Pi, 3: 4.188790205, 5: 5.263789014, 10: 2.55016404, 20: 0.02580689139, 50: 1.730219246e-13, 100: 2.368202102e-40} {
		if got := math.Exp(lawtest.Must(body.Ball(make([]float64, n), 1)).LogVolume()); math.Abs(got/want-1) > 1e-8 {
			t.Errorf("the %d-ball has volume %v, want %v", n, got, want)
		}
	}
	for _, c := range []lawtest.Case{lawtest.Ellipsoid(7, 1000), lawtest.Simplex(7)} {
		if got := c.Body.(body.Solid).LogVolume(); math.Abs(got-c.LogVolume) > 1e-8 {
			t.Errorf("%s: log volume %v, want %v", c.Name, got, c.LogVolume)
		}
	}
}

// Membership, separation and exits must all agree with each body's formula.
func TestOraclesAgreeWithTheGauge(t *testing.T) {
	const n = 6
	rng := random.New(1)
	var corners [][]float64
	for bits := range 1 << n {
		corners = append(corners, make([]float64, n))
		for k := range n {
			corners[bits][k] = float64(bits>>k&1*4 - 2)
		}
	}
	degenerate := lawtest.Cube(n)
	degenerate.Body = lawtest.Must(body.Hull(corners))
	for _, c := range []lawtest.Case{
		lawtest.Ball(n), lawtest.Ellipsoid(n, 30), lawtest.Cube(n), lawtest.Simplex(n), lawtest.CrossPolytope(n),
		lawtest.Cylinder(n), lawtest.Quartic(n), lawtest.Separation(lawtest.Simplex(n)), degenerate,
	} {
		probe, normal, previous := convex.SetOf(c.Body).NewProbe(), make([]float64, n), make([]float64, n)
		for try := range 300 {
			probe.MoveTo(floats.ScaleTo(normal, rng.Float64(), previous))
			convex.Gaussian(probe.Direction, rng)
			probe.Aim()
			if try < n {
				probe.AimAlong(try)
			}
			probe.Advance(probe.Exit(math.Inf(1)))
			outside, inside := floats.ScaleTo(make([]float64, n), 1.001, probe.X), floats.ScaleTo(make([]float64, n), 0.999, probe.X)
			if math.Abs(c.Gauge(probe.X)-1) > 1e-9 || !c.Body.Contains(inside) || c.Body.(body.Separator).Separate(normal, outside) {
				t.Fatalf("%s: wrong about %v, whose gauge is %v", c.Name, probe.X, c.Gauge(probe.X))
			}
			if level := floats.Dot(normal, outside); floats.Dot(normal, previous) >= level || floats.Dot(normal, inside) >= level {
				t.Fatalf("%s: %v does not separate %v", c.Name, normal, outside)
			}
			copy(previous, probe.X)
		}
	}
}

func TestFlatHull(t *testing.T) {
	triangle := lawtest.Must(body.Hull([][]float64{{1, 0, 0, 5}, {0, 1, 0, 5}, {0, 0, 1, 5}}))
	if !triangle.Contains([]float64{0.2, 0.3, 0.5, 5}) || triangle.Contains([]float64{0.2, 0.3, 0.4, 5}) || triangle.Contains([]float64{-0.1, 0.6, 0.5, 5}) {
		t.Error("wrong about a triangle in four dimensions")
	}
}

func failure[T any](_ T, err error) error { return err }

func TestBadDefinitions(t *testing.T) {
	disc, ball := lawtest.Ball(2).Body, lawtest.Ball(3).Body
	for i, err := range []error{
		failure(body.Ball(nil, 1)),
		failure(body.Ball([]float64{0}, 0)),
		failure(body.Box([]float64{0}, []float64{math.Inf(1)})),
		failure(body.Box([]float64{1}, []float64{1})),
		failure(body.Ellipsoid([]float64{0, 0}, mat.NewSymDense(2, []float64{1, 2, 2, 1}))),
		failure(body.Simplex([][]float64{{0, 0}, {1, 1}, {2, 2}})),
		failure(body.Polyhedron([][]float64{{1, 0}, {1}}, []float64{1, 1})),
		failure(body.Hull([][]float64{{math.NaN()}})),
		failure(body.Sublevel(2, body.Function{Value: floats.Sum, Uses: []int{2}}, 1)),
		failure(body.Intersect(disc, ball)),
	} {
		if !errors.Is(err, carom.ErrInvalid) {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}
