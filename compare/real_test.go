package compare_test

import (
	"errors"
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
