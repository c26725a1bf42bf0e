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
		var r ranking
		r.sort(draws)
		median := (r.values[n/2-1] + r.values[n/2]) / 2
		r.fold()
		for i, rank := range r.folded {
			if d := r.values[rank]; d != math.Abs(draws[r.places[rank]]-median) || slices.Index(r.folded, rank) != i || d < r.values[r.folded[max(i-1, 0)]] {
				t.Fatalf("distances %v in the order %v", r.values, r.folded)
			}
		}
	})
}

func TestMarksAgreeWithNumbers(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		length := rapid.SampledFrom([]int{2, 3, 63, 64, 65, 128, 200}).Draw(t, "length")
		places := rapid.SliceOfDistinct(rapid.Uint32Range(0, uint32(2*length-1)), rapid.ID).Draw(t, "places")
		indicator := make([]float64, 2*length)
		for _, place := range places {
			indicator[place] = 1
		}
		var numbers, marked series
		numbers.load([][]float64{indicator})
		numbers.moments()
		marked.load([][]float64{make([]float64, 2*length)})
		marked.moments()
		marked.mark(places)
		for lag := range length {
			if got, want := marked.covariance(lag), numbers.covariance(lag); math.Abs(got-want) > 1e-13 {
				t.Fatalf("the covariance at lag %d is %v, want %v", lag, got, want)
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
	direct.moments()
	direct.covariance(299)
	transformed.load([][]float64{chain})
	transformed.moments()
	transformed.addAllLags()
	if !floats.EqualApprox(direct.covariances, transformed.covariances, 1e-10) {
		t.Errorf("got %v, want %v", transformed.covariances, direct.covariances)
	}
}
