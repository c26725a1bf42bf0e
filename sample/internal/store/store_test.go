package store_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/sample/internal/store"
)

func value(chain, draw, coordinate int) float64 { return float64(chain*1e6 + draw*1e3 + coordinate) }

func fill(t *rapid.T, s *store.Store, length int) {
	at := make([]int, s.Coordinates())
	for i := range at {
		at[i] = i
	}
	for chain := range s.Chains() {
		for from := 0; from < length; {
			count := min(rapid.SampledFrom([]int{1, 3, store.Chunk}).Draw(t, "count"), store.Chunk-from%store.Chunk, length-from)
			values := make([]float64, store.Chunk*len(at))
			for index := range values {
				values[index] = value(chain, from+index/len(at), index%len(at))
			}
			if err := s.Put(chain, 1, count, values, len(at), at); err != nil {
				t.Fatal(err)
			}
			from += count
		}
	}
}

func TestDrawsReadBackBothWaysAtAnyBudget(t *testing.T) {
	testkit.Property(t, func(rt *rapid.T) {
		budget := rapid.SampledFrom([]int{0, 20_000, 1 << 20}).Draw(rt, "budget")
		s := store.New(rapid.IntRange(1, 3).Draw(rt, "chains"), rapid.IntRange(1, 70).Draw(rt, "coordinates"), budget)
		defer s.Close()
		fill(rt, s, rapid.IntRange(0, 100).Draw(rt, "cleared"))
		s.Clear()
		length := rapid.IntRange(1, 300).Draw(rt, "length")
		fill(rt, s, length)

		picked, right := rapid.IntRange(1, length).Draw(rt, "picked"), make([]int, s.Coordinates())
		err := s.EachCoordinate(t.Context(), 2, s.Picks(0, picked, picked), func(_, i int, chains [][]float64) {
			for chain, values := range chains {
				for k, got := range values {
					if got == value(chain, store.Spread(k, picked, length), i) {
						right[i]++
					}
				}
			}
		})
		for i, count := range right {
			if count != s.Chains()*picked || err != nil {
				rt.Fatalf("coordinate %d has only %d right values (%v)", i, count, err)
			}
		}

		reader := s.NewReader()
		for range 20 {
			chain, index := rapid.IntRange(0, s.Chains()-1).Draw(rt, "chain"), rapid.IntRange(0, length-1).Draw(rt, "draw")
			draw, err := reader.Draw(chain, index)
			if last := s.Coordinates() - 1; err != nil || draw[last] != value(chain, index, last) {
				rt.Fatalf("draw %d of chain %d is %v (%v)", index, chain, draw, err)
			}
		}
	})
}
