package volume_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/volume"
)

func uniform(system *polytope.System) sample.Target {
	return lawtest.Must(sample.PolytopeTarget(context.Background(), system, sample.Options{}))
}

func above(limit float64) func([]float64) float64 {
	return func(x []float64) float64 {
		if x[0] > limit {
			return 1
		}
		return 0
	}
}

func TestMeansCover(t *testing.T) {
	weights := uniform(shapes.Simplex(4))
	for _, c := range []struct {
		name string
		f    func([]float64) float64
		want float64
	}{
		{"a weight", func(x []float64) float64 { return x[0] }, 0.2},
		{"a huge product", func(x []float64) float64 { return 1e200 * x[0] * x[1] }, 1e200 / 30},
		{"a rare condition", above(0.75), 1.0 / 256},
	} {
		requireHonest(t, c.name, scores(t, 200, func(seed uint64) (float64, error) {
			a, err := volume.Mean(t.Context(), weights, c.f, volume.Options{ESS: 3000, Seed: seed, Threads: 1})
			if err != nil {
				return 0, err
			}
			return (a.Mean - c.want) / a.StandardError, nil
		}))
	}
}

func TestIntegralsCover(t *testing.T) {
	triangle := shapes.Simplex(2)
	target := uniform(triangle)
	requireHonest(t, "x³ on a triangle", scores(t, 200, func(seed uint64) (float64, error) {
		opts := volume.Options{Seed: seed, Threads: 1}
		a, meanErr := volume.Mean(t.Context(), target, func(x []float64) float64 { return -x[0] * x[0] * x[0] }, opts)
		v, err := volume.Polytope(t.Context(), triangle, opts)
		if err := errors.Join(meanErr, err); err != nil {
			return 0, err
		}
		integral := a.Integral(v)
		return (integral.Value + math.Exp(-integral.LogScale)/20) / integral.StandardError, nil
	}))
}

func TestALongMeanIsTheSameOnAnyThreads(t *testing.T) {
	var means []*volume.Average
	for _, threads := range []int{1, 3} {
		opts := volume.Options{ESS: 1_000_000, Threads: threads}
		means = append(means, lawtest.Must(volume.Mean(t.Context(), uniform(shapes.Simplex(2)), above(0.5), opts)))
	}
	if a := means[0]; !reflect.DeepEqual(a, means[1]) || a.ESS < 1e6 || math.Abs(a.Mean-0.25) > 4*a.StandardError || a.StandardError > 4.4e-4 {
		t.Errorf("got %+v and %+v", a, means[1])
	}
}

func TestAConditionThatNoDrawMeetsKeepsAnErrorBar(t *testing.T) {
	a := lawtest.Must(volume.Mean(t.Context(), uniform(shapes.Cube(2)), above(1-1e-9), volume.Options{}))
	if a.Mean != 0 || a.StandardError < 1e-4 || len(a.Notes) != 1 {
		t.Errorf("got %+v", a)
	}
	a = lawtest.Must(volume.Mean(t.Context(), uniform(shapes.Box(2, 3, 3)), above(1), volume.Options{}))
	if a.Mean != 1 || a.StandardError != 0 {
		t.Errorf("on a point, got %+v", a)
	}
}

func TestMeansThatCannotBeTrusted(t *testing.T) {
	square := uniform(shapes.Cube(2))
	a, err := volume.Mean(t.Context(), square, func(x []float64) float64 { return 1 / (x[0] * x[0]) }, volume.Options{})
	if !errors.Is(err, carom.ErrNotConverged) || a.Converged || !strings.Contains(a.Reason, "no finite variance") {
		t.Errorf("a pole gave %+v, %v", a, err)
	}
	_, err = volume.Mean(t.Context(), square, func(x []float64) float64 { return math.Sqrt(x[0] - 1e-3) }, volume.Options{})
	if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), "NaN at a point of the body: x1 = ") {
		t.Errorf("a negative root gave %v", err)
	}
}

func TestOneLongStayInATailDoesNotPassForManyDraws(t *testing.T) {
	cauchy := body.Region{Start: []float64{0}, LogDensity: problems.Function(1, "-log(1 + x1^2)")}
	for seed := range uint64(2) {
		target := lawtest.Must(sample.BodyTarget(t.Context(), cauchy, sample.Options{Seed: seed + 1}))
		mean, err := volume.Mean(t.Context(), target, func(x []float64) float64 { return x[0] * x[0] }, volume.Options{Seed: seed + 1})
		if !errors.Is(err, carom.ErrNotConverged) {
			t.Errorf("seed %d: an infinite mean gave %+v, %v", seed+1, mean, err)
		}
	}
}
