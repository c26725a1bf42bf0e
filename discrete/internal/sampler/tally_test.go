package sampler

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
)

func TestOnlyAStuckVariableAmongManyIsUnmixed(t *testing.T) {
	const variables, chains, stuck = 20_000, 4, 77
	rng, laws := random.New(1), newTally(slices.Repeat([]int{2}, variables), chains, chainBatches, 1, 0)
	for chain := range chains {
		for range chainBatches {
			for law := range slices.Chunk(laws.sums(chain), 2) {
				law[0], law[1] = rng.Float64(), rng.Float64()
			}
			laws.endStep(chain, nil)
		}
	}
	r := newRun(Settings{}, strconv.Itoa)
	if short, err := r.summarise(t.Context(), laws, 0.1); err != nil || short.reason != "" {
		t.Errorf("independent batches: %+v, %v", short, err)
	}

	for batch := range chainBatches {
		laws.chains[0].means[batch*variables+stuck] = 1
	}
	if short, err := r.summarise(t.Context(), laws, 0.1); err != nil || !short.unmixed || !strings.Contains(short.reason, "variable 77") {
		t.Errorf("one chain is stuck on one variable: %+v, %v", short, err)
	}
}
