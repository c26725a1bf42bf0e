package radix_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/radix"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestSortOfCrowdedCells(t *testing.T) {
	rng := random.New(1)
	for _, n := range []int{40, 5000, 70_000} {
		for _, skew := range []float64{0.1, 2, 20} {
			values := make([]float64, n)
			for i := range values {
				values[i] = math.Exp(skew * rng.NormFloat64())
			}
			sorted, places := new(radix.Sorter).Sort(values)
			for i, want := range slices.Sorted(slices.Values(values)) {
				if sorted[i] != want || values[places[i]] != want {
					t.Fatalf("%d values of skew %v: rank %d is wrong", n, skew, i)
				}
			}
		}
	}
}

func TestSortAgreesWithComparisonSort(t *testing.T) {
	var sorter radix.Sorter
	value := rapid.OneOf(
		rapid.Float64Range(-1, 1),
		rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64),
		rapid.SampledFrom([]float64{0, 1, math.SmallestNonzeroFloat64, math.MaxFloat64, -math.MaxFloat64}))
	testkit.Property(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 0, 300).Draw(t, "values")
		sorted, places := sorter.Sort(values)
		if !slices.Equal(sorted, slices.Sorted(slices.Values(values))) {
			t.Fatalf("got %v", sorted)
		}
		seen := make([]bool, len(values))
		for i, place := range places {
			if seen[place] || values[place] != sorted[i] {
				t.Fatalf("place %d at rank %d is wrong", place, i)
			}
			seen[place] = true
		}
	})
}
