package lu_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/linalg/lu"
)

// randomColumns returns n columns with a heavy diagonal, and then 3n others.
func randomColumns(r *rand.Rand, n int) *lu.Lines {
	columns := &lu.Lines{}
	columns.Clear()
	for j := range 4 * n {
		columns.Entries = append(columns.Entries, lu.Entry{At: int32(j % n), Value: 5})
		for _, i := range r.Perm(n)[:min(n, r.IntN(4))] {
			if i != j%n {
				columns.Entries = append(columns.Entries, lu.Entry{At: int32(i), Value: 2*r.Float64() - 1})
			}
		}
		columns.End()
	}
	return columns
}

func spread(vector []lu.Entry, n int) []float64 {
	full := make([]float64, n)
	for _, e := range vector {
		full[e.At] += e.Value
	}
	return full
}

func TestSolvesFollowExchanges(t *testing.T) {
	exchanged := 0
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := 1 + r.IntN(200)
		columns, basis := randomColumns(r, n), make([]int32, n)
		for k := range basis {
			basis[k] = int32(k)
		}
		f, fresh := lu.New(columns, n), false
		for range 60 {
			if !fresh {
				if dependent, _, err := f.Factor(t.Context(), basis); dependent != nil || err != nil {
					t.Fatalf("seed %d: got %v and %v", seed, dependent, err)
				}
			}
			entering := int32(r.IntN(4 * n))
			x := f.SolveEntering(nil, entering)
			missed := spread(columns.Line(entering), n)
			for _, e := range x {
				for _, a := range columns.Line(e.At) {
					missed[a.At] -= a.Value * e.Value
				}
			}
			pivot := slices.MaxFunc(x, func(a, b lu.Entry) int { return int(math.Copysign(1, math.Abs(a.Value)-math.Abs(b.Value))) })
			y := spread(f.SolveLeaving(nil, pivot.At), n)
			for _, j := range basis {
				product := 0.0
				if j == pivot.At {
					product = -1
				}
				for _, a := range columns.Line(j) {
					product += a.Value * y[a.At]
				}
				missed = append(missed, product)
			}
			if worst := max(slices.Max(missed), -slices.Min(missed)); !(worst < 1e-11) {
				t.Fatalf("seed %d: a solve misses by %g after %d exchanges", seed, worst, f.Exchanges())
			}
			basis[slices.Index(basis, pivot.At)] = entering
			if fresh = f.Exchange(pivot.At, entering, pivot.Value); fresh {
				exchanged++
			}
		}
	}
	if exchanged < 2000 {
		t.Errorf("only %d exchanges were followed", exchanged)
	}
}

func TestDependentColumnsAreNamed(t *testing.T) {
	columns := &lu.Lines{}
	columns.Clear()
	for _, column := range [][]float64{{0.1, 0.7, 0.3}, {0.2, 0.1, 0.6}, {0.3, 0.8, 0.9}} {
		for i, value := range column {
			columns.Entries = append(columns.Entries, lu.Entry{At: int32(i), Value: value})
		}
		columns.End()
	}
	dependent, uncovered, err := lu.New(columns, 3).Factor(t.Context(), []int32{0, 1, 2})
	if len(dependent) != 1 || len(uncovered) != 1 || uncovered[0] == 1 || err != nil {
		t.Errorf("got columns %v, rows %v and %v", dependent, uncovered, err)
	}
}
