package markov_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/markov"
)

// twoHalves is a dense chain whose flows balance, with a weak link between its halves. Each
// state sends the same share of its flow across, so the gap is 2·link/(1 + link). A swirl
// within the halves makes it not reversible, and spread orders of magnitude part the masses.
func twoHalves(link, swirl, spread float64) (c *markov.Chain, law []float64) {
	const half = 320
	rng, flows := random.New(1), make([]float64, 4*half*half)
	add := func(i, j int, flow float64) {
		for k, share := range []float64{1, link, link, 1} {
			flows[(i+k/2*half)*2*half+j+k%2*half] += share * flow
		}
	}
	size := func(i int) float64 { return math.Pow(10, -spread*float64(i)/half) }
	for i := range half {
		for j := range i {
			flow, k := rng.Float64()*size(i)*size(j), rng.IntN(j+1)
			add(i, j, flow*(1+swirl))
			add(j, i, flow)
			add(j, k, flow*swirl)
			add(k, i, flow*swirl)
		}
	}
	for i := range 2 * half {
		law = append(law, floats.SumCompensated(flows[i*2*half:][:2*half]))
	}
	floats.Scale(1/floats.SumCompensated(law), law)
	return must(markov.New(square(flows...), markov.Weights)), law
}

func TestDenseChainsKeepTheirAccuracy(t *testing.T) {
	for _, c := range []struct {
		link, swirl, spread float64
		method              markov.Method
	}{
		{1e-3, 0, 1, markov.DetailedBalance},
		{1e-3, 0.5, 0, markov.Iteration},
		{1e-4, 0.5, 1, markov.Iteration},
		{1e-3, 0.5, 8, ""},
		{1e-7, 0.5, 0, ""},
		{1e-15, 0.5, 0, markov.Elimination},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			chain, law := twoHalves(c.link, c.swirl, c.spread)
			class := must(markov.Stationary(t.Context(), chain, markov.Options{}))[0]
			if c.method != "" && class.Method != c.method {
				t.Errorf("the method is %s", class.Method)
			}
			for i := 0; i < len(law) && !t.Failed(); i++ {
				near(t, "a mass", class.Stationary[i], law[i], 1e-14)
			}
			if c.link > 1e-5 {
				exact(t, "the gap", must(markov.Gap(t.Context(), chain, markov.Options{})).Gap, 2*c.link/(1+c.link))
			}
		})
	}
}
