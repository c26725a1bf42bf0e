package program_test

import (
	"errors"
	"math"
	"testing"

	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
)

func solve(t *testing.T, objective, excess string) (program.Solution, error) {
	parse := func(text string) *expr.Expr { return lawtest.Must(expr.Parse(text, lawtest.Names(3))) }
	p, err := program.New(shapes.Box(3, -4, 4), parse(objective), []*expr.Expr{parse(excess)}, 1)
	if err != nil {
		return program.Solution{}, err
	}
	return p.Solve(t.Context(), func(_, _ float64) float64 { return 1e-7 })
}

func TestTheLeastValueLiesBetweenFloorAndValue(t *testing.T) {
	for _, c := range []struct {
		objective, excess string
		least             float64
	}{
		{"(x1 - 1)^2 + x1*x2 + x2^2 + abs(x3 - 5)", "x1 - 9", 2.0 / 3},
		{"max(abs(x1 - 3), 2*x2, -x2) + max(x3 + 5, 0)^2", "abs(x1) + abs(x2) - 1", 3},
		{"x1*log(x1) - log(x2) + x2 + exp(x3) - x3", "x1 - 9", 2 - 1/math.E},
		{"x1 + x2 + x3", "norm(x1 - 3, x2 - 3, x3 - 3) - 0.5", 9 - math.Sqrt(3)/2},
		{"-x1 - x2", "logsumexp(x1, x2)", 2 * math.Ln2},
		{"x1^2 + cos(x1) + sqrt(x2^2 + x3^2 + 1)", "1 - x2", 1 + math.Sqrt2},
	} {
		found, err := solve(t, c.objective, c.excess)
		if err != nil || found.Floor > c.least+1e-11 || found.Value < c.least-1e-11 || found.Value-found.Floor > 1e-7 {
			t.Errorf("%s: got %+v, %v, want %v", c.objective, found, err, c.least)
		}
	}
}

func TestProblemsThatAreRefused(t *testing.T) {
	for excess, want := range map[string]error{"1 - abs(x1)": program.ErrUnsuited, "x1*x2": program.ErrUnsuited, "x1^2 + exp(x2^2) - 0.9": program.ErrNoInterior} {
		if _, err := solve(t, "x1", excess); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", excess, err, want)
		}
	}
}
