package discrete

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/internal/run/random"
)

// Glauber is the chain that redraws one variable at a time from its law given
// all the others. It is safe for concurrent use, and its memory is proportional
// to the model's.
//
// Zeros or strong couplings can trap it for ever; [Infer] guards against that.
type Glauber struct{ plan *factor.Fused }

// NewGlauber prepares the chain of a model given evidence, which may be nil.
func NewGlauber(m *Model, evidence Evidence) (*Glauber, error) {
	if err := validateQuery(m, evidence, Options{}); err != nil {
		return nil, err
	}
	return &Glauber{factor.Fuse(factor.New(m.Sizes, m.sources(), evidence))}, nil
}

// Conditional fills law, which has one place for each value of variable v, with
// the law of v given the rest of state. It reports false, and leaves law
// undefined, if the factors on v rule out every value.
func (g *Glauber) Conditional(law []float64, state []int, v int) bool {
	total := g.plan.Conditional(law, g.plan.Weights, state, v)
	floats.Scale(1/total, law)
	return total > 0
}

// From returns the chain that begins at the state which start makes. Each step
// redraws every variable of that state once, in a fixed order; a variable whose
// every value is ruled out stays as it is. Nothing else may change the state.
func (g *Glauber) From(start func(*rand.Rand) []int) Chain[[]int] {
	return func(rng *rand.Rand) func() []int {
		state, cursor := start(rng), g.plan.NewCursor()
		cursor.Load(state)
		return func() []int {
			cursor.Sweep(random.NewQuick(rng), nil)
			return state
		}
	}
}
