package curved_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/curved"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/optimize"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

const pathways = 30

// network has pathways a → b → c that all carry the same flux, which is c's twice over.
// Those from the given one on are irreversible.
func network(reversible int, where ...string) body.Region {
	system, set := new(polytope.System), convex.Space(3*pathways)
	var names []string
	for i := range pathways {
		for _, step := range "abc" {
			v := polytope.Variable{Name: fmt.Sprintf("%c%d", step, i), Lower: -1000, Upper: 1000}
			if step == 'b' && i >= reversible {
				v.Lower = 0
			}
			system.Variables, names = append(system.Variables, v), append(names, v.Name)
		}
		system.Rows = append(system.Rows,
			polytope.Row{Terms: []polytope.Term{{Variable: 3 * i, Coefficient: 1}, {Variable: 3*i + 1, Coefficient: -1}}},
			polytope.Row{Terms: []polytope.Term{{Variable: 3*i + 1, Coefficient: 1}, {Variable: 3*i + 2, Coefficient: 2}}})
	}
	for _, text := range where {
		set = set.With(lawtest.Must(convex.OfConstraint(lawtest.Must(expr.ParseConstraints(text, names))[0], len(names))))
	}
	return body.Region{System: system, Body: set}
}

// tilted returns a moment of the law (1 − |a|)^(pathways − 1)·exp(10a) on [−1, 1].
func tilted(power float64) float64 {
	var sum, mass float64
	for a := -1.0; a < 1; a += 1e-4 {
		weight := math.Pow(1-math.Abs(a), pathways-1) * math.Exp(10*a)
		sum, mass = sum+weight*math.Pow(a, power), mass+weight
	}
	return sum / mass
}

func TestExactMoments(t *testing.T) {
	const total, n = `sum(abs(v) for v in variables()) <= 2.5`, pathways
	for _, c := range []struct {
		reversible     int
		where, density string
		// These are the mean and mean square of a0.
		mean, square float64
	}{
		// Lifting would give 2/((2n + 1)(2n + 2)), about a quarter of this.
		{n, total, "", 0, 2.0 / ((n + 1) * (n + 2))},
		{n / 2, total, "", 0, 2.0 / ((n + 1) * (n + 2))},
		{n / 2, total, "10*a0", tilted(1), tilted(2)},
		{n, "sum(abs(v) for v in variables()) <= 1e6", "", 0, 1e6 / 3},
		{0, total, "", 1.0 / (n + 1), 2.0 / ((n + 1) * (n + 2))},
		{n, "abs(a0 + a1) + abs(b0 - b1) <= 2", "", 0, 1.0 / 3},
		{n, "max(a0, 0) + max(-b0, 0) + 2*abs(c1) <= 1", "", 0, 1.0 / 6},
		{n, "norm(a0 - 1, b1, 2*c2) <= 1", "", 1, 1.2},
		{0, `sum(v^2 for v in variables("a*")) <= 1`, "", math.Gamma(n/2+1) / math.Gamma(n/2+1.5) / math.SqrtPi, 1.0 / (n + 2)},
		{0, "exp(a0) + a1 <= e", "", math.E/2 - 1, 2 - 2*math.E/3},
		{0, "norm(a0, a1) <= 1 - a2", "", 1 / math.Pi, 0.15},
		{0, "abs(a0 - 1) <= 1", "-a0", (1 - 3*math.Exp(-2)) / (1 - math.Exp(-2)), (2 - 10*math.Exp(-2)) / (1 - math.Exp(-2))},
		{n, "abs(a0) + abs(a1) <= 500", "-(a0 - 3)^2/2 - a1^2", 3, 10},
	} {
		region := network(c.reversible, c.where)
		if c.density != "" {
			region.LogDensity = lawtest.Must(body.Parse(c.density, []string{"a0", "b0", "c0", "a1"}))
		}
		target := lawtest.Must(sample.BodyTarget(t.Context(), region, sample.Options{}))
		if _, ok := target.Kernel.(*curved.Body); !ok || target.Dimension != n {
			t.Errorf("%s: got a %T in %d dimensions", c.where, target.Kernel, target.Dimension)
			continue
		}
		run := lawtest.Must(sample.Walk(t.Context(), target, sample.Options{ESS: 20_000, Seed: 1}))
		got, sd := run.Stats[0], math.Sqrt(c.square-c.mean*c.mean)
		if math.Abs(got.Mean-c.mean) > 4*got.MCSE || math.Abs(got.SD/sd-1) > 0.03 {
			t.Errorf("%s: a0 is %.4g ± %.4g, want %.4g ± %.4g", c.where, got.Mean, got.SD, c.mean, sd)
		}
		draws := lawtest.Must(run.Draws())
		for i := range 100 {
			if !region.Body.Contains(draws.RawRowView(i)) {
				t.Fatalf("%s: draw %d is outside", c.where, i)
			}
		}
		_ = run.Close()
	}
}

// The fit that tunes the walk must have the region's own spread, which the lifted polytope has not.
func TestALongSumIsFittedAtItsOwnScale(t *testing.T) {
	for where, sd := range map[string]float64{
		"sum(abs(v) for v in variables()) <= 2.5":          math.Sqrt(2.0 / ((pathways + 1) * (pathways + 2))),
		"sum(abs(v) for v in variables()) <= 1e5":          1000 / math.Sqrt(3),
		"sum(abs(v) for v in variables()) + 1e3 <= 1002.5": math.Sqrt(2.0 / ((pathways + 1) * (pathways + 2))),
	} {
		region := network(pathways, where)
		b := lawtest.Must(curved.New(t.Context(), region.System, convex.SetOf(region.Body), polytope.RoundOptions{}))
		if ratio := math.Abs(b.Readouts[0].Scale) / sd; ratio < 0.6 || ratio > 1.3 {
			t.Errorf("%s: the fit's spread is %.2f of the true one", where, ratio)
		}
	}
}

func TestARestoredChainGoesOnAlike(t *testing.T) {
	region := network(10, `sum(abs(v) for v in variables()) <= 9`)
	b := lawtest.Must(curved.New(t.Context(), region.System, convex.SetOf(region.Body), polytope.RoundOptions{}))
	b.Widen()
	first, second := b.NewGroup(1, 2), b.NewGroup(1, 2)
	for step := range 40 {
		if step == 7 {
			_ = second.UnmarshalBinary(lawtest.Must(first.MarshalBinary()))
		}
		_, _ = first.Step(), second.Step()
	}
	if !slices.Equal(lawtest.Must(first.MarshalBinary()), lawtest.Must(second.MarshalBinary())) {
		t.Error("the chains differ")
	}
}

func TestAFractionIsOfTheOptimumWithinTheConstraints(t *testing.T) {
	for where, optimum := range map[string]float64{`sum(abs(v) for v in variables()) <= 5`: 2, "norm(a0, a1) <= 1": math.Sqrt2} {
		region := network(pathways, where)
		region.System.Objective = polytope.Objective{Terms: []polytope.Term{{Variable: 0, Coefficient: 1}, {Variable: 3, Coefficient: 1}}, Maximize: true}
		rows := lawtest.Must(optimize.WithFraction(t.Context(), region, 0.5)).Rows
		if got := rows[len(rows)-1].Lower; math.Abs(got-optimum/2) > 1e-6 {
			t.Errorf("%s: the objective is held above %v, want %v", where, got, optimum/2)
		}
	}
}

func TestAnEmptyBody(t *testing.T) {
	for _, where := range []string{"abs(a0 + 2) + abs(a1) <= 1", "abs(a0 - 1) + abs(a0 - 3) <= 2 - a1", "norm(a0 + 0.8, b1 + 0.8) <= 1", "sum(abs(v - 1) for v in variables()) <= 44"} {
		if _, err := sample.Body(t.Context(), network(0, where), sample.Options{}); !errors.Is(err, carom.ErrNoAnswer) {
			t.Errorf("%s: got %v", where, err)
		}
	}
}
