package sample_test

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

func TestACheckpointWithItsFaceAsARowGoesOn(t *testing.T) {
	s := futile(0)
	s.Objective = polytope.Objective{Terms: []polytope.Term{{Variable: 3, Coefficient: 1}}, Maximize: true}
	opts := sample.Options{Seed: 1, Checkpoint: t.TempDir()}
	begun := onPolytope(lawtest.Must(s.WithFractionOf(1, 1)), "").draws(t, opts)
	if again := onPolytope(lawtest.Must(s.WithFraction(t.Context(), 1)), "").draws(t, opts); !mat.Equal(begun, again) {
		t.Error("the draws differ")
	}
}
