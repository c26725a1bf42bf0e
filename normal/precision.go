package normal

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/linalg/ordering"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope"
)

// precisionRoot is z = Lᵀ·(x − mean), where the precision is L·Lᵀ.
type precisionRoot struct {
	variables int
	// columns are those of L, in order of elimination, each with its pivot first.
	columns [][]polytope.Term
	// sparser, unless it is nil, has other forms with the same sum of squares.
	sparser [][]polytope.Term
}

func newPrecisionRoot(ctx context.Context, s *symmetric) (*precisionRoot, error) {
	// A matrix counts as dense from this share of its entries on.
	const denseShare = 0.1
	n := len(s.scale)
	r := &precisionRoot{variables: n}
	var err error
	if float64(s.entries.Entries()) < denseShare*float64(n)*float64(n) {
		r.columns, err = s.sparseColumns(ctx)
		r.sparser = s.pairs(r.columns)
	} else {
		r.columns, err = s.denseColumns(ctx)
	}
	for _, column := range r.columns {
		for e := range column {
			column[e].Coefficient *= s.scale[column[e].Variable]
		}
	}
	return r, err
}

func (s *symmetric) denseColumns(ctx context.Context) ([][]polytope.Term, error) {
	n := len(s.scale)
	b, err := s.factorDense(ctx, sparse.All(n), make([]int, n))
	columns := make([][]polytope.Term, b.lower.Cols)
	for i, j := range b.variables {
		for k, entry := range b.lower.Row(i) {
			if entry != 0 {
				columns[k] = append(columns[k], polytope.Term{Variable: j, Coefficient: entry})
			}
		}
	}
	return columns, err
}

// sparseColumns is a left-looking Cholesky factorisation, in an order that keeps it sparse.
func (s *symmetric) sparseColumns(ctx context.Context) ([][]polytope.Term, error) {
	forest, err := s.eliminationOrder(ctx)
	if err != nil {
		return nil, err
	}
	n := len(s.scale)
	var columns [][]polytope.Term
	// due[j] holds what is left of each column whose next entry is variable j's.
	due, sums, seen := make([][][]polytope.Term, n), make([]float64, n), make([]int32, n)
	for k, pivot := range forest.Order {
		var column []polytope.Term
		add := func(j int, value float64) {
			if seen[j] != pivot+1 {
				seen[j], sums[j], column = pivot+1, 0, append(column, polytope.Term{Variable: j})
			}
			sums[j] += value
		}
		add(int(pivot), 0)
		places, values := s.entries.Row(int(pivot))
		for e, j := range places {
			if int(forest.Rank[j]) >= k {
				add(int(j), values[e])
			}
		}
		for _, rest := range due[pivot] {
			for _, term := range rest {
				add(term.Variable, -rest[0].Coefficient*term.Coefficient)
			}
			postpone(due, rest)
		}
		due[pivot] = nil
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if sums[pivot] <= singular {
			if sums[pivot] < -indefinite || slices.ContainsFunc(column, func(t polytope.Term) bool { return math.Abs(sums[t.Variable]) > math.Sqrt(singular) }) {
				return nil, s.notSemidefinite(int(pivot))
			}
			continue
		}
		slices.SortFunc(column, func(a, b polytope.Term) int { return int(forest.Rank[a.Variable] - forest.Rank[b.Variable]) })
		for e := range column {
			column[e].Coefficient = sums[column[e].Variable] / math.Sqrt(sums[pivot])
		}
		columns = append(columns, column)
		postpone(due, column)
	}
	return columns, nil
}

// pairs writes a diagonally dominant matrix, as most random fields have, as a square for
// each pair of neighbours and one for each variable. It returns nil for any other
// matrix, or if the factor has no more terms.
func (s *symmetric) pairs(factor [][]polytope.Term) (forms [][]polytope.Term) {
	const roundOff = 1e-14
	terms := 0
	for _, column := range factor {
		terms += len(column)
	}
	if terms <= s.entries.Entries() {
		return nil
	}
	for i, scale := range s.scale {
		places, values := s.entries.Row(i)
		rest := scale * scale
		for e, j := range places {
			entry := values[e] * scale * s.scale[j]
			if int(j) != i {
				rest -= math.Abs(entry)
			}
			if root := math.Sqrt(math.Abs(entry)); int(j) > i {
				forms = append(forms, []polytope.Term{{Variable: i, Coefficient: root}, {Variable: int(j), Coefficient: math.Copysign(root, entry)}})
			}
		}
		if rest < -roundOff*scale*scale {
			return nil
		} else if rest > roundOff*scale*scale {
			forms = append(forms, []polytope.Term{{Variable: i, Coefficient: math.Sqrt(rest)}})
		}
	}
	return forms
}

func postpone(due [][][]polytope.Term, column []polytope.Term) {
	if rest := column[1:]; len(rest) > 0 {
		due[rest[0].Variable] = append(due[rest[0].Variable], rest)
	}
}

func (s *symmetric) eliminationOrder(ctx context.Context) (*ordering.Forest, error) {
	const mostEntries = MaxDense * MaxDense
	graph := sparse.New(len(s.scale), s.entries.Entries())
	for i := range s.scale {
		for _, j := range s.entries.Neighbours(i) {
			if int(j) != i {
				graph.Put(int(j), 1)
			}
		}
		graph.EndRow()
	}
	forest := ordering.OfGraph(ctx, &graph.Pattern, ordering.Limit{Flops: mostEntries * MaxDense, Entries: mostEntries})
	if forest == nil && ctx.Err() == nil {
		return nil, fault.Invalid("the precision is too large: its factor would have more than %d entries", mostEntries)
	}
	return forest, ctx.Err()
}

func (r *precisionRoot) rank() int { return len(r.columns) }

// project solves with L. No sum has zero variance, so that there is no size to compare with.
func (r *precisionRoot) project(terms []polytope.Term) (normal []float64, size float64) {
	rest, normal := make([]float64, r.variables), make([]float64, len(r.columns))
	for _, term := range terms {
		rest[term.Variable] += term.Coefficient
	}
	for k, column := range r.columns {
		if normal[k] = rest[column[0].Variable] / column[0].Coefficient; normal[k] != 0 {
			for _, term := range column[1:] {
				rest[term.Variable] -= normal[k] * term.Coefficient
			}
		}
	}
	return normal, 0
}

func (r *precisionRoot) whitening() whitening {
	w := whitening{residuals: r.columns}
	if r.sparser != nil {
		w.residuals = r.sparser
	}
	for _, column := range r.columns {
		w.logDeterminant += math.Log(column[0].Coefficient)
	}
	return w
}
