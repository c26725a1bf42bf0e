package compare_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/sample"
)

func TestTwoSeedsOfAModelSeldomDiffer(t *testing.T) {
	model, err := format.ReadModel(testkit.RealFile(t, "models/e_coli_core.xml.gz"))
	if err != nil {
		t.Fatal(err)
	}
	clean := 0
	for pair := range uint64(100) {
		a, errA := sample.Polytope(t.Context(), model, sample.Options{Seed: 2 * pair})
		b, errB := sample.Polytope(t.Context(), model, sample.Options{Seed: 2*pair + 1})
		if err := errors.Join(errA, errB); err != nil {
			t.Fatal(err)
		}
		result, err := compare.Runs(t.Context(), a, b, compare.Options{})
		if closed := errors.Join(a.Close(), b.Close()); result == nil || closed != nil {
			t.Fatal(err, closed)
		}
		if result.Discoveries == 0 {
			clean++
		}
	}
	t.Logf("no discoveries in %d of 100 pairs", clean)
	if clean < 90 {
		t.Fail()
	}
}

func TestAKnockoutLeadsItsComparison(t *testing.T) {
	model, err := format.ReadModel(testkit.RealFile(t, "models/iML1515.json.gz"))
	if err != nil {
		t.Fatal(err)
	}
	condition := func(seed int, knockouts ...string) *sample.Run {
		edited, err := model.WithKnockout(knockouts...)
		if err == nil {
			edited, err = edited.WithFraction(t.Context(), 0.9)
		}
		if err != nil {
			t.Fatal(err)
		}
		run, err := sample.Polytope(t.Context(), edited, sample.Options{Seed: uint64(seed)})
		if err == nil {
			run.Description, err = edited.DescribeLoops(t.Context(), 0)
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = run.Close() })
		return run
	}
	wild := condition(100)
	// The last five played no part in the choice of the ranking.
	for seed, lost := range []string{"PGI", "TKT1", "TALA", "TKT2", "PGL", "PGM", "PTAr"} {
		r, err := compare.Runs(t.Context(), wild, condition(seed, lost), compare.Options{})
		if err != nil {
			t.Fatal(err)
		}
		row := slices.IndexFunc(r.Groups, func(g compare.Group) bool {
			return slices.ContainsFunc(g.Members, func(c compare.Change) bool { return c.Name == lost })
		})
		pathway := named(r, lost).Subsystems[0]
		if lost == "PGI" {
			pathway = "Pentose Phosphate Pathway"
		}
		rank := slices.IndexFunc(r.Subsystems, func(s compare.Subsystem) bool { return s.Name == pathway })
		if t.Logf("%s is row %d, and %s is subsystem %d", lost, row+1, pathway, rank+1); row < 0 || row >= 10 || rank < 0 || rank >= 5 || named(r, "ATPS4rpp").Loop {
			t.Fail()
		}
	}
}
