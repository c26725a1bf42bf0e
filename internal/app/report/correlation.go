package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/survey"
)

// Whole pathways of a metabolic model move as one, and their pairs would fill
// any list of the strongest correlations. So variables are first gathered into
// sets, and correlations are sought between the sets' first members.
const (
	sameSet      = 0.99
	mostPartners = 3
	// mostCorrelated bounds work that grows with the square of the variables.
	mostCorrelated = 20_000
)

type correlations struct {
	// leader holds the first member of each variable's set; a fixed variable is its own.
	leader []int
	// members and partners are indexed by leader.
	members  map[int][]int
	partners [][]partner
	rows     int // the draws that were used
}

type partner struct {
	variable int
	r        float64
}

func correlate(ctx context.Context, s *survey.Survey, threads int) (*correlations, error) {
	n := len(s.Variables)
	c := &correlations{leader: make([]int, n), members: make(map[int][]int), partners: make([][]partner, n)}
	for j := range c.leader {
		c.leader[j] = j
	}
	varying := widest(s)
	var leaders []int
	err := eachRow(ctx, standardized(s, varying, 256), threads, func(i int, r []float64) {
		if k := slices.IndexFunc(r[:i], func(r float64) bool { return math.Abs(r) >= sameSet }); k >= 0 {
			c.leader[varying[i]] = varying[k]
		}
	})
	if err != nil {
		return nil, err
	}
	for _, j := range varying {
		if c.leader[j] = c.leader[c.leader[j]]; c.leader[j] == j {
			leaders = append(leaders, j)
		}
		c.members[c.leader[j]] = append(c.members[c.leader[j]], j)
	}
	scores := standardized(s, leaders, 2000)
	c.rows = scores.Cols
	return c, eachRow(ctx, scores, threads, func(i int, r []float64) {
		r[i] = 0
		// Chance alone gives correlations up to about this.
		c.partners[leaders[i]] = strongest(r, leaders, 5/math.Sqrt(float64(c.rows)))
	})
}

// widest lists, in order, the variables that vary, or as many as are affordable of those that vary most.
func widest(s *survey.Survey) (variables []int) {
	for j, v := range s.Variables {
		if !v.Fixed {
			variables = append(variables, j)
		}
	}
	slices.SortStableFunc(variables, func(a, b int) int { return cmp.Compare(s.Variables[b].SD, s.Variables[a].SD) })
	return slices.Sorted(slices.Values(variables[:min(len(variables), mostCorrelated)]))
}

// spaced returns the i-th of n evenly spaced indices below total.
func spaced(i, n, total int) int { return int(int64(i) * int64(total) / int64(n)) }

// standardized returns evenly spaced draws of each variable, centred and of unit
// length. Very many variables get fewer draws, to keep all pairs to a few seconds.
func standardized(s *survey.Survey, variables []int, draws int) dense.Matrix {
	const products = 1e11
	affordable := products / (1 + math.Pow(float64(len(variables)), 2))
	draws = min(s.Draws(), int(min(float64(draws), affordable)))
	scores := dense.New(len(variables), draws)
	for i, j := range variables {
		row, column := scores.Row(i), s.Run.Column(j)
		for k := range row {
			row[k] = column[spaced(k, draws, len(column))] - column[0]
		}
		floats.AddConst(-floats.Sum(row)/float64(draws), row)
		if norm := floats.Norm(row, 2); norm > 0 {
			floats.Scale(1/norm, row)
		}
	}
	return scores
}

// eachRow visits the rows of the correlation matrix, which is never held whole.
func eachRow(ctx context.Context, scores dense.Matrix, threads int, visit func(i int, r []float64)) error {
	const step = 192
	n := scores.Rows
	tasks := (n + step - 1) / step
	blocks := make([]dense.Matrix, parallel.Workers(threads, tasks))
	return parallel.For(ctx, threads, tasks, func(worker, task int) error {
		if blocks[worker].Rows == 0 {
			blocks[worker] = dense.New(step, n)
		}
		first := task * step
		block := blocks[worker].View(0, 0, min(step, n-first), n)
		dense.Gemm(1, 1, scores.View(first, 0, block.Rows, scores.Cols), scores.T(), 0, block)
		for i := range block.Rows {
			visit(first+i, block.Row(i))
		}
		return nil
	})
}

func strongest(r []float64, variables []int, least float64) (best []partner) {
	for k, value := range r {
		if !(math.Abs(value) > least) {
			continue
		}
		best = append(best, partner{variables[k], value})
		slices.SortStableFunc(best, byStrength)
		if len(best) >= mostPartners {
			best, least = best[:mostPartners], math.Abs(best[mostPartners-1].r)
		}
	}
	return best
}

func byStrength(a, b partner) int { return cmp.Compare(math.Abs(b.r), math.Abs(a.r)) }

type pair struct {
	first int
	partner
}

// topPairs returns the strongest pairs in which no variable comes twice.
func (c *correlations) topPairs(n int) (top []pair) {
	var pairs []pair
	for j, partners := range c.partners {
		for _, p := range partners {
			pairs = append(pairs, pair{j, p})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return byStrength(a.partner, b.partner) })
	used := make(map[int]bool)
	for _, p := range pairs {
		if len(top) < n && !used[p.first] && !used[p.variable] {
			top, used[p.first], used[p.variable] = append(top, p), true, true
		}
	}
	return top
}

// largestSets returns sets of two or more, and how many there are.
func (c *correlations) largestSets(n int) (sets [][]int, total int) {
	for j := range c.leader {
		if len(c.members[j]) > 1 {
			sets = append(sets, c.members[j])
		}
	}
	slices.SortStableFunc(sets, func(a, b []int) int { return len(b) - len(a) })
	return sets[:min(n, len(sets))], len(sets)
}
