//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

// weigher makes a Gaussian and an exponential density for a body whose uniform run is known.
type weigher func(*polytope.System, timing) (gaussian, exponential polytope.Density, err error)

func againstUniform() error {
	coli, err := format.ReadModel(harness.Data("models/e_coli_core.xml.gz"))
	if err != nil {
		return err
	}
	genome, err := format.ReadModel(harness.Data("models/iJO1366.xml.gz"))
	if err != nil {
		return err
	}
	// A strong pull towards growth makes a different body, and this is its uniform twin.
	growing, err := genome.WithFraction(context.Background(), 0.5)
	if err != nil {
		return err
	}
	harness.Header("body", "uniform", "Gaussian", "slower by", "exponential", "slower by")
	for _, b := range []struct {
		name   string
		system *polytope.System
		weigh  weigher
		ess    int
	}{
		{"cube-100", shapes.Cube(100), onEveryVariable, 30_000},
		{"simplex-100", shapes.Simplex(100), onEveryVariable, 30_000},
		{"dense 100 × 1,000", shapes.Tangent(100, 1000, 1), onEveryVariable, 10_000},
		{"e_coli_core", coli, aboutOptimum, 30_000},
		{"iJO1366", genome, aboutOptimum, 1000},
		{"iJO1366, --fraction 0.5", growing, aboutOptimum, 1000},
	} {
		uniform, err := timeRun(b.system, nil, b.ess)
		if err != nil {
			return err
		}
		gaussian, exponential, err := b.weigh(b.system, uniform)
		if err != nil {
			return err
		}
		row := []string{b.name, uniform.String()}
		for _, density := range []polytope.Density{gaussian, exponential} {
			t, err := timeRun(b.system, &density, b.ess)
			if err != nil {
				return fmt.Errorf("%s: %w", b.name, err)
			}
			row = append(row, t.String(), fmt.Sprintf("%.2f", uniform.sampling/t.sampling))
		}
		harness.Row(row...)
	}
	return nil
}

func (t timing) String() string { return fmt.Sprintf("%.0f (%s)", t.sampling, t.Walk) }

func measurement(variable int, value, sd float64) polytope.Residual {
	return polytope.Residual{Terms: []polytope.Term{{Variable: variable, Coefficient: 1 / sd}}, Constant: -value / sd}
}

// onEveryVariable pulls the variables up and down in turn, by about their spread.
func onEveryVariable(_ *polytope.System, uniform timing) (gaussian, exponential polytope.Density, err error) {
	for j, s := range uniform.Stats {
		sign := float64(j%2*2 - 1)
		gaussian.Residuals = append(gaussian.Residuals, measurement(j, s.Mean+sign*s.SD, s.SD))
		exponential.Slope = append(exponential.Slope, polytope.Term{Variable: j, Coefficient: sign / s.SD})
	}
	return gaussian, exponential, nil
}

// aboutOptimum measures 30 of the fluxes of fastest growth to 5%, or else weighs
// growth so heavily that its mean is about half of the most.
func aboutOptimum(system *polytope.System, _ timing) (gaussian, exponential polytope.Density, err error) {
	const measured = 30
	best, fluxes, err := system.Optimize(context.Background())
	if err != nil {
		return gaussian, exponential, err
	}
	var active []int
	for j, flux := range fluxes {
		// Larger fluxes run in loops, which no experiment sees.
		if size := math.Abs(flux); size > 0.1 && size < 100 {
			active = append(active, j)
		}
	}
	for k := range measured {
		j := active[k*len(active)/measured]
		gaussian.Residuals = append(gaussian.Residuals, measurement(j, fluxes[j], 0.05*math.Abs(fluxes[j])))
	}
	shape, err := system.Inspect(context.Background(), polytope.RoundOptions{})
	if err != nil {
		return gaussian, exponential, err
	}
	exponential.Slope = slices.Clone(system.Objective.Terms)
	for i := range exponential.Slope {
		exponential.Slope[i].Coefficient *= 2 * float64(shape.Dimension) / best
	}
	return gaussian, exponential, nil
}
