package compare_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/testing/testdraws"
	"github.com/carom-mc/carom/polytope"
)

// cell makes a run of a small network that grows at the given rate. One step is lost
// if the detour carries flux.
func cell(t *testing.T, seed uint64, growth, detour float64) *draws.Run {
	t.Helper()
	source := testdraws.New(seed, 4, 250, 1).Add("biomass", normal(growth, 1e-4)).Add("detour", normal(-1-detour, 0.3)).Add("cycle", normal(500+40*detour, 100))
	source.Add("main", normal(5-detour, (5-detour)/20)).Add("noise", normal(2*growth, 0.5))
	source.Derive("zinc", func(row int) float64 { return -3e-4 * source.At(row, 0) })
	source.Derive("lipid", func(row int) float64 { return 2*source.At(row, 0) + 1e-3*source.At(row, 4) })
	source.Derive("next step", func(row int) float64 { return -2 * source.At(row, 1) })
	run, err := draws.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	in := func(subsystem string) polytope.Annotation {
		return polytope.Annotation{Subsystems: []string{subsystem}}
	}
	run.Description.Variables = []polytope.Described{
		{Name: "biomass", Objective: 1}, {Name: "cycle", Loop: true, Annotation: in("trunk")}, {Name: "main", Annotation: in("trunk")},
		{Name: "detour", Annotation: in("bypass")}, {Name: "next step", Annotation: in("bypass")}, {Name: "lipid", Annotation: in("lipids")},
	}
	return run
}

func story(t *testing.T, options compare.Options) (r *compare.Result, groups []string) {
	t.Helper()
	r, err := compare.Runs(t.Context(), cell(t, 1, 1, 0), cell(t, 2, 0.99, 5), options)
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range r.Groups {
		var names []string
		for _, c := range g.Members {
			names = append(names, c.Name)
		}
		groups = append(groups, strings.Join(names, "+"))
	}
	return r, groups
}

func TestTheStoryComesFirst(t *testing.T) {
	r, groups := story(t, compare.Options{})
	if want := []string{"next step+detour", "main", "lipid", "biomass+zinc", "cycle", "noise"}; !slices.Equal(groups, want) {
		t.Errorf("the groups are %q, want %q", groups, want)
	}
	for _, c := range r.Changes {
		if want := slices.Contains([]string{"biomass", "zinc", "lipid"}, c.Name); c.FollowsGrowth != want {
			t.Errorf("%s follows growth: %v", c.Name, c.FollowsGrowth)
		}
	}
	if math.Abs(r.Growth.Fold()-0.99) > 1e-4 {
		t.Errorf("growth changed %v-fold", r.Growth.Fold())
	}
	// The bypass carries −d and 2d, which rise in size whatever their signs. The loop is left out.
	for i, want := range []struct {
		name      string
		a, b      float64
		direction int
	}{{"bypass", 3, 18, 1}, {"trunk", 5, 0, -1}, {"lipids", 2, 1.98, 0}} {
		s := r.Subsystems[i]
		if s.Name != want.name || math.Abs(s.A-want.a) > 0.1 || math.Abs(s.Shift.Value-want.b+want.a) > 4*s.Shift.StandardError+1e-4 || s.Direction() != want.direction {
			t.Errorf("got %+v, want %+v", s, want)
		}
	}
}

func TestDividingByGrowthLeavesWhatItDoesNotExplain(t *testing.T) {
	r, _ := story(t, compare.Options{Per: "biomass"})
	if zinc := named(r, "zinc"); zinc.Tested() || named(r, "lipid").Discovery || math.Abs(zinc.A.Mean+3e-4) > 1e-12 {
		t.Errorf("got %+v", r.Changes)
	}
	if mean := named(r, "detour").B.Mean; math.Abs(mean+6/0.99) > 0.03 || math.Abs(r.Growth.B.Mean-0.99) > 1e-4 {
		t.Errorf("the detour is %v, and growth %v", mean, r.Growth.B.Mean)
	}
	for per, want := range map[string]string{"main": "too near zero", "biomas": `did you mean "biomass"`} {
		_, err := compare.Runs(t.Context(), cell(t, 1, 1, 0), cell(t, 2, 0.99, 5), compare.Options{Per: per})
		if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("per %s: %v", per, err)
		}
	}
}

func TestANetFluxStandsForItsPartsInASubsystem(t *testing.T) {
	split := func(seed uint64, forward float64) *draws.Run {
		source := testdraws.New(seed, 4, 250, 1).Add("R", normal(forward, 0.1)).Add("R_REV", normal(100, 0.1))
		source.Derive("R_net", func(row int) float64 { return source.At(row, 0) - source.At(row, 1) })
		run, err := draws.Load(t.Context(), source)
		if err != nil {
			t.Fatal(err)
		}
		part, net := polytope.Annotation{Subsystems: []string{"S"}, Part: true}, polytope.Annotation{Subsystems: []string{"S"}, Net: true}
		run.Description.Variables = []polytope.Described{{Name: "R", Annotation: part}, {Name: "R_REV", Annotation: part}, {Name: "R_net", Annotation: net}}
		return run
	}
	r, err := compare.Runs(t.Context(), split(1, 102), split(2, 106), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if s := r.Subsystems[0]; math.Abs(s.A-2) > 0.05 || math.Abs(s.B-6) > 0.05 {
		t.Errorf("the totals are %v and %v, want 2 and 6", s.A, s.B)
	}
}
