package markov_test

import (
	"context"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/markov"
)

// anyChain draws a small chain that may be reversible, lazy, periodic, reducible or on a line.
func anyChain(t *rapid.T) *markov.Chain {
	n := rapid.IntRange(1, 9).Draw(t, "states")
	rng := random.New(rapid.Uint64().Draw(t, "seed"))
	density, reversible := 0.2+0.8*rng.Float64(), rng.IntN(2) == 0
	reach := []int{1, n, n}[rng.IntN(3)]
	if reach == 1 {
		density = 0.9
	}
	values := make([]float64, n*n)
	for k := range values {
		if i, j := k/n, k%n; reversible && j < i {
			values[k] = values[j*n+i]
		} else if max(i-j, j-i) <= reach && rng.Float64() < density {
			values[k] = math.Exp(-3 * rng.Float64())
		}
	}
	c := must(markov.New(square(values...), markov.Counts))
	if rng.IntN(3) == 0 {
		return c.Lazy()
	}
	return c
}

// atMost fails unless the figures rise, give or take rounding.
func atMost(t *rapid.T, what string, figures ...float64) {
	for k := 1; k < len(figures); k++ {
		if !(figures[k-1] <= figures[k]*(1+1e-9)+1e-12) {
			t.Fatalf("%s fails: %v", what, figures)
		}
	}
}

func same(t *rapid.T, what string, got, want, tolerance float64) {
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// lawOf returns the stationary law of a chain with one closed class, and otherwise nil.
func lawOf(c *markov.Chain, classes []markov.Class) []float64 {
	closed := slices.DeleteFunc(slices.Clone(classes), func(class markov.Class) bool { return !class.Closed })
	if len(closed) > 1 {
		return nil
	}
	law := make([]float64, c.States())
	for k, i := range closed[0].States {
		law[i] = closed[0].Stationary[k]
	}
	return law
}

func TestInequalities(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		c, o := anyChain(t), quick
		o.Epsilon = rapid.SampledFrom([]float64{0.25, 0.4, 0.01}).Draw(t, "epsilon")
		if rapid.Bool().Draw(t, "from one state") {
			o.Start = pointMass(c.States(), 0)
		}
		r := must(markov.Analyze(context.Background(), c, o))
		atMost(t, "absolute gap ≤ gap", r.AbsoluteGap.Value, r.Gap.Value)
		if phi := r.Conductance.Value; len(r.Classes) == 1 && c.States() > 1 {
			atMost(t, "φ²/2 ≤ gap", phi*phi/2, r.Gap.Value)
			if r.Classes[0].Reversible {
				atMost(t, "gap ≤ 2φ", r.Gap.Value, 2*phi)
			}
		}
		for _, b := range r.Bounds {
			atMost(t, b.Method+" bounds on the time", b.Lower, r.Time.Value, b.Upper)
			for k := range b.Below {
				atMost(t, b.Method+" lower curve", b.Below[k], r.Distance[k])
			}
			for k := range b.Above {
				atMost(t, b.Method+" upper curve", r.Distance[k], b.Above[k])
			}
		}
		for k, d := range r.Distance {
			atMost(t, "d never rises", d, r.Distance[max(k-1, 0)])
			atMost(t, "2d ≤ d₂", 2*d, r.WeightedNorm[k])
			if o.Start == nil {
				atMost(t, "d ≤ d̄ ≤ 2d", d, r.PairDistance[k], 2*d)
				atMost(t, "d̄ is submultiplicative", r.PairDistance[k], r.PairDistance[k/2]*r.PairDistance[k-k/2])
			}
		}
		for _, p := range r.Profiles {
			same(t, "the profile's peak", slices.Max(p.Excess), r.Distance[slices.Index(r.Times, p.Time)], 1e-12)
			for k := 0; k < len(p.Mass) && len(r.Classes) == 1 && c.States() > 1; k++ {
				atMost(t, "the profile's envelope", p.Excess[k], p.Envelope[k])
			}
		}
	})
}

func TestAgainstTheDefinitions(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		c := anyChain(t)
		r := must(markov.Analyze(context.Background(), c, quick))
		law, p := lawOf(c, r.Classes), matrixOf(c)
		if law == nil || c.States() == 1 {
			return
		}
		for j := range law {
			same(t, "πP", floats.Dot(law, mat.Col(nil, j, p)), law[j], 1e-14)
		}
		// A repeated eigenvalue limits the accuracy of the plain computation.
		gap, absolute := gapsOf(p)
		same(t, "the gap", r.Gap.Value, gap, 1e-2*gap)
		same(t, "the absolute gap", r.AbsoluteGap.Value, absolute, 1e-2*absolute+1e-12)
		if r.Obstacle == "" {
			atMost(t, "d(t_mix) ≤ 1/4", distanceAt(p, law, int(r.Time.Value)), 0.25)
			atMost(t, "d(t_mix − 1) > 1/4", 0.25, distanceAt(p, law, int(r.Time.Value)-1))
		}
		if slices.Max(law) < 1 {
			same(t, "the Cheeger constant", r.Conductance.Value, cheegerOf(p, law), 1e-12)
		}
	})
}

func TestHittingSolvesItsEquations(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		c := anyChain(t)
		hit, p := must(markov.Hitting(context.Background(), c, []int{0}, quick)), matrixOf(c)
		for i := 1; i < c.States(); i++ {
			same(t, "the probability", hit.Probability[i], floats.Dot(p.RawRowView(i), hit.Probability), 1e-14)
			time := 1.0
			for j, chance := range p.RawRowView(i) {
				if chance > 0 {
					time += chance * hit.Time[j]
				}
			}
			atMost(t, "the time", time, hit.Time[i], time)
		}
	})
}

func gapsOf(p *mat.Dense) (gap, absolute float64) {
	var eigen mat.Eigen
	eigen.Factorize(p, mat.EigenNone)
	values := eigen.Values(nil)
	slices.SortFunc(values, func(v, w complex128) int { return int(math.Copysign(1, real(w)-real(v))) })
	absolute = 1
	for _, value := range values[1:] {
		absolute = min(absolute, 1-cmplx.Abs(value))
	}
	return 1 - real(values[1]), absolute
}

func distanceAt(p *mat.Dense, law []float64, steps int) (worst float64) {
	var power mat.Dense
	power.Pow(p, steps)
	for i := range law {
		worst = max(worst, floats.Distance(power.RawRowView(i), law, 1)/2)
	}
	return worst
}

func cheegerOf(p *mat.Dense, law []float64) float64 {
	best := math.Inf(1)
	for set := 1; set < 1<<len(law); set++ {
		mass, flow := 0.0, 0.0
		for i := range law {
			if set>>i&1 == 1 {
				mass += law[i]
				for j := range law {
					flow += law[i] * p.At(i, j) * float64(1-set>>j&1)
				}
			}
		}
		if mass > 0 && mass <= 0.5+1e-13 {
			best = min(best, flow/mass)
		}
	}
	return best
}
