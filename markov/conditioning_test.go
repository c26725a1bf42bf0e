package markov_test

import (
	"errors"
	"math"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/markov"
)

// streak counts successes up to n − 1, and falls back to 0 at a failure.
func streak(n int) markov.Matrix {
	return moves(n, func(i int, add func(int, float64)) {
		add(0, 0.1)
		add(min(i+1, n-1), 0.9)
	})
}

// The gaps of these chains belong to large Jordan blocks, or to eigenvalues that are nearly so.
func TestIllConditionedGapsAreFoundExactly(t *testing.T) {
	register := weighted(256, func(i int, add func(int, float64)) {
		add(2*i%256, 3)
		add((2*i+1)%256, 7)
	})
	// A queue that is emptied at any step with probability 1/10 has the queue's eigenvalues times 0.9.
	catastrophes := weighted(150, func(i int, add func(int, float64)) {
		add(0, 0.1)
		add(min(i+1, 149), 0.9*0.8)
		add(max(i-1, 0), 0.9*0.2)
	})
	for name, c := range map[string]struct {
		chain *markov.Chain
		gap   float64
	}{
		"a short streak":   {must(markov.New(streak(4), markov.Detect)), 1},
		"a streak":         {must(markov.New(streak(100), markov.Detect)), 1},
		"a long streak":    {must(markov.New(streak(9000), markov.Detect)), 1},
		"a lazy streak":    {must(markov.New(streak(400), markov.Detect)).Lazy(), 0.5},
		"a shift register": {register, 1},
		"catastrophes":     {catastrophes, 1 - 0.9*0.8*math.Cos(math.Pi/150)},
		"stages": {must(markov.New(moves(60, func(i int, add func(int, float64)) {
			add(0, float64(2*min(i, 1)))
			add(min(i+1, 59), float64(5*min(59-i, 1)))
		}), markov.Rates)), 7},
	} {
		s := must(markov.Gap(t.Context(), c.chain, quick))
		exact(t, name+": the gap", s.Gap, c.gap)
		exact(t, name+": the absolute gap", s.AbsoluteGap, c.gap)
	}
	if r := must(markov.Analyze(t.Context(), must(markov.New(streak(100), markov.Detect)), quick)); r.Eigenvalues != nil {
		t.Errorf("eigenvalues that rounding has scattered are listed: %v", r.Eigenvalues[:3])
	}
}

// A queue with batches of two is a Toeplitz matrix. Its second eigenvalue nears the least
// value of a·r² + b/r from below, at the rate 1/n².
func TestDriftDoesNotBlurTheGap(t *testing.T) {
	const n, a, b = 180, 0.05, 0.95
	c := weighted(n, func(i int, add func(int, float64)) {
		add(min(i+2, n-1), a)
		add(max(i-1, 0), b)
	})
	r := math.Cbrt(b / (2 * a))
	edge, curvature := a*r*r+b/r, 4*a*r*r+b/r
	s := must(markov.Gap(t.Context(), c.Lazy(), quick))
	if near(t, "the gap", s.Gap.Value, (1-edge+curvature/2*math.Pi*math.Pi/(n*n))/2, 5e-5); !s.Gap.Exact {
		t.Errorf("the gap is only bracketed: %+v", s.Gap)
	}
}

func TestADeepChainIsBracketedByAnEigenvalue(t *testing.T) {
	const n = 1500
	c := weighted(n, func(i int, add func(int, float64)) {
		add(min(i+2, n-1), 0.3)
		add(max(i-1, 0), 0.7)
	})
	if s, err := markov.Gap(t.Context(), c.Lazy(), quick); err != nil || s.Gap.Value != s.Gap.Upper || s.Gap.Lower < 0.99*s.Gap.Upper {
		t.Errorf("got %+v, %v", s.Gap, err)
	}
}

// Two independent streaks that are timed by a coin hide their blocks from any merging of pairs.
func TestAGapThatRoundingMovesIsNotCalledExact(t *testing.T) {
	for _, side := range []int{12, 20} {
		c := weighted(side*side, func(i int, add func(int, float64)) {
			x, y := i/side, i%side
			add(y, 0.1)
			add(min(x+1, side-1)*side+y, 0.9)
			add(x*side, 0.2)
			add(x*side+min(y+1, side-1), 0.8)
		})
		s, err := markov.Gap(t.Context(), c, quick)
		if holds(t, "the gap", s.Gap, 0.5); s.Gap.Exact || !errors.Is(err, carom.ErrNotConverged) {
			t.Errorf("side %d: got %+v, %v", side, s.Gap, err)
		}
	}
}
