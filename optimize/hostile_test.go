package optimize_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/optimize"
)

func TestHostileObjectives(t *testing.T) {
	for _, p := range problems.Hostile {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(testkit.Length()) {
				region, objective := p.Region(), problems.Function(len(p.Lower), p.Objective)
				found, err := optimize.Minimize(t.Context(), region, objective, optimize.Options{Seed: seed})
				if math.IsInf(p.Least, -1) {
					if !errors.Is(err, carom.ErrNoAnswer) || !strings.Contains(err.Error(), "unbounded") {
						t.Fatalf("seed %d: got %v, %v for an unbounded objective", seed, found.Value, err)
					}
					continue
				}
				excess, size := found.Value-p.Least, max(math.Abs(p.Least), 1)
				switch {
				case err != nil || excess > 3e-6*size || excess < -1e-7*size || excess > found.Gap+1e-8*size:
					t.Fatalf("seed %d: got %+v, %v, want %v", seed, found, err, p.Least)
				case found.Approached != strings.HasPrefix(p.Name, "approached"):
					t.Fatalf("seed %d: got %+v", seed, found)
				case found.Guarantee == optimize.Certain && !strings.Contains(p.Name, "convex"):
					t.Fatalf("seed %d: an objective that is not convex has a certain minimum", seed)
				case objective.Value(found.Point) != found.Value || !region.Body.Contains(found.Point):
					t.Fatalf("seed %d: the point %v is not the answer", seed, found.Point)
				}
				t.Log(found.Method, found.Guarantee)
			}
		})
	}
}

func TestAnnealingCrossesPlateausWithoutAFormula(t *testing.T) {
	for _, p := range problems.Deceptive[:3] {
		objective := withoutGradient(problems.Function(len(p.Lower), p.Objective))
		for seed := range uint64(5 * testkit.Length()) {
			if found, err := optimize.Minimize(t.Context(), p.Region(), objective, optimize.Options{Seed: seed}); err != nil || !p.Reached(found.Value) {
				t.Errorf("%s, seed %d: got %v, %v", p.Name, seed, found.Value, err)
			}
		}
	}
}
