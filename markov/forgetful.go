package markov

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
)

// forgetfulLaw spares a large, shallow class the long search for an order of
// elimination. It returns a law only if Gauss-Seidel sweeps from two unrelated
// starts arrive at the same one in every entry, which a slow mode would not allow.
func (b *block) forgetfulLaw() []float64 {
	const large, shallow = 20_000, 30
	// Inertia damps periodic motion, but slows an expander, which has settled by then.
	const undampedSweeps, inertia = 40, 0.2
	if b.Order() < large || b.depth > shallow {
		return nil
	}
	laws, rng := simd.MakeAligned[twoMasses](b.Order()), random.New(0)
	for i, rate := range b.Diagonal {
		laws[i] = twoMasses{rng.ExpFloat64() / rate, rng.ExpFloat64() / rate}
	}
	in, kept := b.inflows(), 0.0
	for sweep := 0; !proportional(laws); sweep++ {
		if sweep == maxSweeps || b.ctx.Err() != nil {
			return nil
		}
		if sweep == undampedSweeps {
			kept = inertia
		}
		in.sweep(laws, kept)
	}
	law := make([]float64, len(laws))
	for i, masses := range laws {
		law[i] = masses.first
	}
	return law
}

// twoMasses holds a state's mass under both starts, so that one fetch serves both.
type twoMasses struct{ first, second float64 }

func proportional(laws []twoMasses) bool {
	const tolerance = 1e-13
	ratio := laws[0].first / laws[0].second
	return !slices.ContainsFunc(laws, func(m twoMasses) bool { return !(math.Abs(m.first-ratio*m.second) <= tolerance*m.first) })
}

// inflows lists the moves into each state, over that state's rate of leaving.
type inflows struct {
	ends    []int
	from    []int32
	weights []float64
}

func (b *block) inflows() inflows {
	in, size := inflows{make([]int, b.Order()), simd.MakeAligned[int32](len(b.To)), simd.MakeAligned[float64](len(b.To))}, 0
	for i, rate := range b.Diagonal {
		for e := b.Start[i]; e < b.Start[i+1]; e++ {
			if in.from[size], in.weights[size] = b.To[e], b.In[e]/rate; b.In[e] != 0 {
				size++
			}
		}
		in.ends[i] = size
	}
	return in
}

// sweep moves each state's mass, but for the share kept, to what its inflow would sustain.
func (in inflows) sweep(laws []twoMasses, kept float64) {
	e := 0
	for i, end := range in.ends {
		var first, second float64
		for ; e < end; e++ {
			source, weight := laws[in.from[e]], in.weights[e]
			first, second = first+weight*source.first, second+weight*source.second
		}
		laws[i] = twoMasses{kept*laws[i].first + (1-kept)*first, kept*laws[i].second + (1-kept)*second}
	}
}
