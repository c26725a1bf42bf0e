package linprog

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Clash is a set of constraints that no point meets together.
type Clash struct {
	Rows []int
	// Lower and Upper list the variables whose bound on that side takes part.
	Lower, Upper []int
}

// Clash explains why a problem is empty, with a verified certificate. A short
// clash is also tried without each of its constraints, so that none is idle.
func (p *Problem) Clash(ctx context.Context) (Clash, error) {
	const short = 40
	clash, err := p.findClash(ctx)
	if err != nil || clash.size() > short {
		return clash, err
	}
	for k := range clash.size() {
		part, rows, columns := p.only(clash, k)
		if _, err := part.Reduce(ctx); !errors.Is(err, ErrEmpty) {
			continue
		}
		if less, err := part.Clash(ctx); err == nil {
			return Clash{sparse.Gather(rows, less.Rows), sparse.Gather(columns, less.Lower), sparse.Gather(columns, less.Upper)}, nil
		}
	}
	return clash, ctx.Err()
}

// only returns the problem of a clash without its constraint k, and the rows and
// columns that it has.
func (p *Problem) only(clash Clash, k int) (part *Problem, rows, columns []int) {
	without := func(list []int) (kept []int) {
		for _, i := range list {
			if k--; k != -1 {
				kept = append(kept, i)
			}
		}
		return kept
	}
	rows, lower, upper := without(clash.Rows), without(clash.Lower), without(clash.Upper)
	counts := p.A.Select(rows, sparse.All(len(p.Lower))).ColumnCounts()
	columns = sparse.Where(len(counts), func(j int) bool { return counts[j] > 0 })
	part = &Problem{p.A.Select(rows, columns), sparse.Gather(p.B, rows), sparse.Gather(p.Lower, columns), sparse.Gather(p.Upper, columns), p.Threads, p.Digits}
	for c, j := range columns {
		if !slices.Contains(lower, j) {
			part.Lower[c] = math.Inf(-1)
		}
		if !slices.Contains(upper, j) {
			part.Upper[c] = math.Inf(1)
		}
	}
	return part, rows, columns
}

// findClash searches the problem as it was given, so that nothing rests on earlier
// deductions. From a generic start, the search as a rule stalls at a vertex of the
// set of certificates, and the constraints of a vertex are irreducible.
func (p *Problem) findClash(ctx context.Context) (Clash, error) {
	if j := p.crossed(); j >= 0 {
		return Clash{Lower: []int{j}, Upper: []int{j}}, nil
	}
	r := p.start()
	g, err := r.region(ctx)
	if err != nil {
		return Clash{}, err
	}
	if _, err := g.crossExamine(ctx, nil); err != nil {
		return Clash{}, err
	}
	x := r.project(g)
	if i := r.worstRow(x); i >= 0 {
		if clash, ok := p.verify(r.dependence(g, i, x), x); ok {
			return clash, nil
		}
	}
	g.Values = r.x
	return p.stall(ctx, g, r.newSearch(g))
}

// stall follows a search until it has a proof that presses on no sides but those
// that stop it. Failing that, it returns the shortest proof that it met.
func (p *Problem) stall(ctx context.Context, g *Region, s *search) (Clash, error) {
	best, err := Clash{}, ErrPrecision
	for range maxSteps {
		q, failure := s.predict(ctx)
		if failure != nil {
			return Clash{}, failure
		}
		last := q.steepest > 1e12 || s.health < exhausted
		if last || q.steepest > 10 && q.gap < 0 {
			c := s.purify(q)
			if !c.provesEmpty() {
				c = q.certificate
			}
			clash, ok := p.verify(g.spread(c.y, len(p.B)), g.Whole(s.x))
			if ok && (err != nil || clash.size() <= best.size()) {
				best, err = clash, nil
			}
			if last || ok && q.clear && clash.sidesIn(g) <= len(q.sides) {
				break
			}
		}
		s.correct(q.step, nil)
	}
	return best, err
}

func (c Clash) size() int { return len(c.Rows) + len(c.Lower) + len(c.Upper) }

// sidesIn counts the bounds that belong to a region's variables.
func (c Clash) sidesIn(g *Region) int {
	return len(slices.DeleteFunc(slices.Concat(c.Lower, c.Upper), func(j int) bool { return !g.Varies(j) }))
}

// spread turns multipliers of the region's rows into those of all n rows.
func (r *Region) spread(y []dd.Float, n int) []dd.Float {
	whole := make([]dd.Float, n)
	for k, i := range r.Rows {
		whole[i] = y[k]
	}
	return whole
}

// dependence returns the combination of row i, which x misses, and the
// independent rows, in which the region's variables cancel.
func (r *reduction) dependence(g *Region, i int, x []dd.Float) []dd.Float {
	columns, values := r.A.Select([]int{i}, g.Variables).Row(0)
	y := g.spread(cancel(g.Core, len(g.Variables), columns, values), len(r.B))
	y[i] = y[i].Add(dd.Of(1))
	if r.residual(x)[i].Hi > 0 {
		return negated(y)
	}
	return y
}

// verify strips multipliers of their noise, as much of it as leaves a proof of
// emptiness, and returns the constraints that this proof uses.
func (p *Problem) verify(y, x []dd.Float) (Clash, bool) {
	sizes := make([]float64, len(y))
	for i, b := range p.B {
		sizes[i] = math.Abs(b.Hi)
	}
	weights, missed := p.rowWeights(y), p.residual(x)
	for _, noise := range []float64{1e-6, 1e-9, 1e-12, 1e-15, 1e-18, 0} {
		var clash Clash
		kept := make([]dd.Float, len(y))
		for i, weight := range weights {
			if weight > noise {
				kept[i], clash.Rows = y[i], append(clash.Rows, i)
			}
		}
		if c := p.certify(kept, x, missed, sizes); c.provesEmpty() {
			terms := p.A.CombinedMagnitudes(kept)
			for j, z := range c.z {
				switch {
				case math.Abs(z) < touching*terms[j]:
				case z > 0 && finite(p.Lower[j]):
					clash.Lower = append(clash.Lower, j)
				case z < 0 && finite(p.Upper[j]):
					clash.Upper = append(clash.Upper, j)
				}
			}
			return clash, true
		}
	}
	return Clash{}, false
}
