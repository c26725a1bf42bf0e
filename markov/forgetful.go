package markov

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/markov/internal/krylov"
)

// forgetfulLaw spares a large class that is dense or shallow its elimination. It returns
// a law only if iterations from two unrelated starts arrive at the same one in every
// entry, which a mode too slow for them would not allow.
func (b *block) forgetfulLaw() []float64 {
	const large, shallow = 20_000, 30
	switch {
	case b.dense():
		return b.lawByKrylov()
	case b.Order() >= large && b.depth <= shallow:
		return b.lawBySweeps()
	}
	return nil
}

// lawByKrylov gives up at a small share of what elimination would cost. A slow mode
// magnifies its rounding, so it ends with a step of iterative refinement.
func (b *block) lawByKrylov() []float64 {
	const leastProducts, statesPerProduct, tolerance, aim = 24, 25, 1e-10, 1e-15
	n, rng := b.Order(), random.New(0)
	x, laws := [2][]float64{make([]float64, n), make([]float64, n)}, [2][]float64{make([]float64, n), make([]float64, n)}
	for i, rate := range b.Diagonal {
		laws[0][i], laws[1][i] = 1/rate, rng.ExpFloat64()/rate
	}
	// One step gives a rough law. The unknowns are multiples of it, so that a residual weighs all states alike.
	inflows := b.Inflows(b.threads)
	inflows(x, laws)
	outflows, rough := slices.Clone(x[0]), floats.DivTo(make([]float64, n), x[0], b.Diagonal)
	floats.Div(x[0], outflows)
	floats.Div(x[1], outflows)
	solver := krylov.NewTwinSolver(leastProducts+n/statesPerProduct, func(dst, x [2][]float64) {
		floats.MulTo(laws[0], x[0], rough)
		floats.MulTo(laws[1], x[1], rough)
		inflows(dst, laws)
		for k, inflow := range dst {
			floats.SubTo(inflow, x[k], floats.DivTo(inflow, inflow, outflows))
		}
	})
	if !solver.Annul(b.ctx, x, func() bool { return agreeInShape(x[0], x[1], tolerance) }) {
		return nil
	}
	law := floats.MulTo(x[1], x[0], rough)
	imbalance := b.Imbalance(law)
	correction := solver.Solve(b.ctx, floats.DivTo(imbalance, imbalance, outflows), aim*slices.Min(x[0]))
	if correction == nil {
		return nil
	}
	floats.Add(law, floats.MulTo(correction, correction, rough))
	return law
}

// agreeInShape reports whether p is positive, and q a multiple of it to a relative tolerance in every entry.
func agreeInShape(p, q []float64, tolerance float64) bool {
	ratio := p[0] / q[0]
	return slices.EqualFunc(p, q, func(x, y float64) bool { return math.Abs(x-ratio*y) < tolerance*x })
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
	in, size := inflows{make([]int, b.Order()), simd.MakeAligned[int32](b.Entries()), simd.MakeAligned[float64](b.Entries())}, 0
	weights := b.In()
	for i, rate := range b.Diagonal {
		for e, j := range b.Edges(i) {
			if in.from[size], in.weights[size] = j, weights[e]/rate; weights[e] != 0 {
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
