package diagnose

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestFoldingKeepsEveryDrawInOrder(t *testing.T) {
	value := rapid.OneOf(rapid.SampledFrom([]float64{-1, math.Copysign(0, -1), 0, 1, 2}), rapid.Float64Range(-2, 2))
	testkit.Property(t, func(t *rapid.T) {
		n := 2 * rapid.IntRange(2, 12).Draw(t, "half")
		draws := rapid.SliceOfN(value, n, n).Draw(t, "draws")
		var plain, folded ranking
		plain.sort([][]float64{draws})
		median := (plain.values[n/2-1] + plain.values[n/2]) / 2
		plain.foldInto(&folded)
		for i, place := range folded.places {
			if folded.values[i] != math.Abs(draws[place]-median) || slices.Index(folded.places, place) != i || !slices.IsSorted(folded.values) {
				t.Fatalf("distances %v at places %v", folded.values, folded.places)
			}
		}
	})
}

func TestTransformAgreesWithDirectLags(t *testing.T) {
	r, chain := random.New(1), make([]float64, 601)
	for i := 1; i < len(chain); i++ {
		chain[i] = chain[i-1] + r.NormFloat64()
	}
	var direct, transformed series
	direct.load([][]float64{chain})
	direct.covariance(299)
	transformed.load([][]float64{chain})
	transformed.addAllLags()
	if !floats.EqualApprox(direct.covariances, transformed.covariances, 1e-10) {
		t.Errorf("got %v, want %v", transformed.covariances, direct.covariances)
	}
}
