package markov

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/markov/internal/krylov"
)

// forgetfulLaw spares a large class that is dense or shallow its elimination. It returns
// a law only if iterations from two unrelated starts arrive at the same one in every
// entry, which a mode too slow for them would not allow.
func (b *block) forgetfulLaw() []float64 {
	const large, shallow, largeIfDense = 20_000, 30, 600
	switch {
	case b.Order() >= largeIfDense && b.dense():
		return b.lawByKrylov()
	case b.Order() >= large && b.depth <= shallow:
		return b.lawBySweeps()
	}
	return nil
}

// lawByKrylov gives up at a small share of what elimination would cost. A slow mode
// magnifies its rounding, so it ends with a step of iterative refinement.
func (b *block) lawByKrylov() []float64 {
	const statesPerProduct, tolerance = 20, 1e-10
	products := b.Order() / statesPerProduct
	op, rng, none := b.jacobi(b.Diagonal, b.In, b.Out), random.New(0), make([]float64, b.Order())
	var laws [2][]float64
	for k := range laws {
		for _, rate := range b.Diagonal {
			laws[k] = append(laws[k], rng.ExpFloat64()/rate)
		}
		if !krylov.Solve(b.ctx, op, laws[k], none, products) {
			return nil
		}
		scaleToOne(laws[k])
	}
	law, correction := laws[0], make([]float64, b.Order())
	if !agree(law, laws[1], tolerance) || !krylov.Solve(b.ctx, op, correction, b.imbalance(law), products) {
		return nil
	}
	floats.Add(law, correction)
	return law
}

// imbalance returns each state's net inflow over its rate of leaving. A flow is rounded alike
// at both its ends and summed without error, which only changes the chain in its last digits.
func (b *block) imbalance(law []float64) []float64 {
	net := make([]float64, len(law))
	for i, mass := range law {
		var sum dd.Sum
		in, out := b.Row(b.In, i), b.Row(b.Out, i)
		for k, j := range b.Neighbours(i) {
			sum = sum.Add(dd.Sum{Hi: float64(law[j]*in[k]) - float64(mass*out[k])})
		}
		net[i] = sum.Total().Hi / b.Diagonal[i]
	}
	return net
}

// lawBySweeps uses the method of Gauss and Seidel.
func (b *block) lawBySweeps() []float64 {
	// Inertia damps periodic motion, but slows an expander, which has settled by then.
	const undampedSweeps, inertia = 40, 0.2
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
