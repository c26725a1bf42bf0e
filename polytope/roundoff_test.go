package polytope_test

import (
	"math"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/polytope"
)

// slabs returns the body on which each of m forms in n free variables lies within ±1.
func slabs(m, n int, coefficient func(i, j int) float64) *polytope.System {
	s := &polytope.System{}
	for range n {
		s.Variables = append(s.Variables, polytope.Variable{Lower: math.Inf(-1), Upper: math.Inf(1)})
	}
	for i := range m {
		row := polytope.Row{Lower: -1, Upper: 1}
		for j := range n {
			row.Terms = append(row.Terms, polytope.Term{Variable: j, Coefficient: coefficient(i, j)})
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func TestRoundOffInPlaceOfZerosChangesNothing(t *testing.T) {
	const n = 6
	for seed, noise := range []float64{1e-10, 1e-14, 1e-16, 1e-17, 1e-32} {
		stream := random.New(uint64(seed))
		s := slabs(2*n, n, func(i, j int) float64 {
			if j == i%n || i >= n && j == (i+1)%n {
				return 1
			}
			return noise * float64(stream.IntN(3)-1)
		})
		if got := mustRound(t, s, nil).Dimension(); got != n {
			t.Errorf("with noise of %g the dimension is %d, want %d", noise, got, n)
		}
	}
	if got := mustRound(t, parse(t, "x + 1e-17 y <= 0.5", "x <= 1; y <= 1"), nil).Dimension(); got != 2 {
		t.Errorf("a variable that has only round-off leaves the dimension %d, want 2", got)
	}
}

func TestPolynomialsThatAreSmallOnAGrid(t *testing.T) {
	for _, size := range [][2]int{{40, 14}, {100, 12}, {100, 18}, {400, 18}} {
		m, n := size[0], size[1]
		at := func(i int) float64 { return 2*float64(i)/float64(m-1) - 1 }
		powers := slabs(m, n, func(i, j int) float64 { return math.Pow(at(i), float64(j)) })
		chebyshev := slabs(m, n, func(i, j int) float64 { return math.Cos(float64(j) * math.Acos(at(i))) })
		for _, s := range []*polytope.System{powers, chebyshev} {
			if got := mustRound(t, s, nil).Dimension(); got != n {
				t.Errorf("%d coefficients on %d points have the dimension %d", n, m, got)
			}
		}
	}
}
