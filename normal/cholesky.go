package normal

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	// MaxDense is the most variables that a covariance, or a dense precision, may join.
	MaxDense = 5000
	// A variable is a function of others if they leave less than the share singular of
	// its variance. Round-off may leave a negative share, down to −indefinite. A matrix that
	// was written with few digits is factored again, with that as the limit of both.
	singular, indefinite = 1e-11, 1e-7
)

// block is the factor L·Lᵀ of a scaled matrix, over variables that no entry joins to others.
type block struct {
	// variables are in the order of lower's rows, of which the first are a triangle.
	variables []int
	lower     dense.Matrix
}

func (s *symmetric) factorDense(ctx context.Context, variables, scratch []int) (block, error) {
	n := len(variables)
	if n > MaxDense {
		return block{}, fault.Invalid("the %s joins %d variables, and the limit is %d; only a sparse precision may join more", s.what, n, MaxDense)
	}
	a := s.dense(variables, scratch)
	// Without pivoting, round-off can pass for a small pivot.
	const safePivot = 1e-3
	safe := dense.Cholesky(0, a)
	for k := range n {
		safe = safe && a.At(k, k) > safePivot
		clear(a.Row(k)[k+1:])
	}
	if safe {
		return block{variables, a}, ctx.Err()
	}
	a = s.dense(variables, scratch)
	b, err := s.factorPivoted(ctx, variables, a, singular)
	if errors.Is(err, carom.ErrInvalid) {
		return s.factorPivoted(ctx, variables, a, indefinite)
	}
	return b, err
}

// factorPivoted takes next the variable with the most variance left, until none has enough.
func (s *symmetric) factorPivoted(ctx context.Context, variables []int, a dense.Matrix, leastPivot float64) (block, error) {
	n := len(variables)
	rows, left, order := dense.New(n, n), make([]float64, n), make([]int, n)
	for i := range n {
		left[i], order[i] = a.At(i, i), i
	}
	rank := 0
	for ; rank < n; rank++ {
		best := rank
		for k := rank; k < n; k++ {
			if left[order[k]] > left[order[best]] {
				best = k
			}
		}
		if left[order[best]] <= leastPivot || ctx.Err() != nil {
			break
		}
		order[rank], order[best] = order[best], order[rank]
		pivot := order[rank]
		root := math.Sqrt(left[pivot])
		rows.Set(pivot, rank, root)
		for _, i := range order[rank+1:] {
			entry := (a.At(pivot, i) - simd.Dot64(rows.Row(pivot)[:rank], rows.Row(i))) / root
			rows.Set(i, rank, entry)
			left[i] -= entry * entry
		}
	}
	b := block{make([]int, n), dense.New(n, rank)}
	for k, i := range order {
		if err := ctx.Err(); err != nil {
			return block{}, err
		}
		b.variables[k] = variables[i]
		copy(b.lower.Row(k), rows.Row(i))
		unexplained := func(j int) bool { return math.Abs(a.At(i, j)-simd.Dot64(rows.Row(i)[:rank], rows.Row(j))) > indefinite }
		if k >= rank && slices.ContainsFunc(order[rank:k+1], unexplained) {
			return block{}, s.notSemidefinite(variables[i])
		}
	}
	return b, nil
}

func (s *symmetric) notSemidefinite(variable int) error {
	return fault.Invalid("the %s is not positive semidefinite: the entries of %s contradict the others; if it is meant to be singular, give it with more digits",
		s.what, s.names.of(variable))
}
