package polytope

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// standard is a system as equalities and bounds. Its columns are the system's
// variables, then a slack for each inequality that holds the value of that row.
type standard struct {
	linprog.Problem
	system     *System
	slackRows  []int               // the row of each slack
	units      []float64           // of each column, in the user's terms
	potentials []linprog.Potential // of the density, on each column

	// dropped lists the entries that system has lost as round-off, and strays is a note
	// on small ones that decide the dimension.
	dropped []Entry
	strays  string
}

// findHull finds the affine hull, or explains why there is none.
func (s *System) findHull(ctx context.Context, options RoundOptions) (*standard, *linprog.Region, error) {
	options.Progress.Report(carom.Progress{Stage: "reducing"})
	density := cmp.Or(options.Density, &Density{})
	if err := cmp.Or(s.Validate(), s.checkDensity(density)); err != nil {
		return nil, nil, err
	}
	p := s.standardize(slices.Concat(s.Rows, density.rows()))
	p.Threads, p.potentials = options.Threads, density.potentials(p.units)
	region, err := p.Reduce(ctx)
	if errors.Is(err, linprog.ErrEmpty) {
		return nil, nil, p.explainEmpty(ctx)
	}
	if thin := p.thin(region); thin != "" && options.RefuseThin {
		err = fault.Invalid("the dimension cannot be settled, as there is too little room to resolve in %s; "+
			"if an equality is meant, write it as one", thin)
	}
	if err == nil {
		err = p.checkExactly(ctx, region)
	}
	if err == nil {
		p.strays, err = p.blameStrays(ctx, region)
	}
	return p, region, err
}

// standardize returns the standard form of the rows, which start with the system's own,
// in balanced units and without round-off.
func (s *System) standardize(rows []Row) *standard {
	p := s.equations(rows)
	p.dropRoundOff()
	p.Digits, p.units = p.system.digits(), p.Balance(len(s.Variables))
	return p
}

// equations returns the standard form as it is written.
func (s *System) equations(rows []Row) *standard {
	entries := len(rows)
	for _, row := range rows {
		entries += len(row.Terms)
	}
	p := &standard{system: s}
	p.Problem = linprog.Problem{A: sparse.New(len(s.Variables), entries), B: make([]dd.Float, len(rows))}
	for _, v := range s.Variables {
		p.Lower, p.Upper = append(p.Lower, v.Lower), append(p.Upper, v.Upper)
	}
	for i, row := range rows {
		putTerms(p.A, row.Terms)
		if row.Lower == row.Upper && !math.IsInf(row.Lower, 0) {
			p.B[i] = dd.Of(row.Lower)
		} else {
			p.A.Put(p.A.AddColumn(), -1)
			p.Lower, p.Upper = append(p.Lower, row.Lower), append(p.Upper, row.Upper)
			p.slackRows = append(p.slackRows, i)
		}
		p.A.EndRow()
	}
	return p
}

func (p *standard) hasSlack(row int) bool {
	_, found := slices.BinarySearch(p.slackRows, row)
	return found
}

// putTerms adds terms to the row being built, summed and in order. Terms that
// cancel but for round-off leave nothing.
func putTerms(a *sparse.Matrix, terms []Term) {
	byVariable := func(p, q Term) int { return cmp.Compare(p.Variable, q.Variable) }
	if !slices.IsSortedFunc(terms, byVariable) {
		terms = slices.SortedStableFunc(slices.Values(terms), byVariable)
	}
	sum, size := 0.0, 0.0
	for k, term := range terms {
		sum, size = sum+term.Coefficient, size+math.Abs(term.Coefficient)
		if k+1 < len(terms) && terms[k+1].Variable == term.Variable {
			continue
		}
		if math.Abs(sum) > 0x1p-52*size {
			a.Put(term.Variable, sum)
		}
		sum, size = 0, 0
	}
}

// checkIntegrable returns an [UnboundedError] if the density has no finite
// integral over the region.
func (p *standard) checkIntegrable(ctx context.Context, region *linprog.Region) error {
	direction, err := region.Escape(ctx, sparse.Gather(p.potentials, region.Variables), false)
	if direction == nil {
		return err
	}
	subject := "the body is unbounded: it goes on for ever"
	if slices.ContainsFunc(p.potentials, func(q linprog.Potential) bool { return q != linprog.Potential{} }) {
		subject = "the body is unbounded, and the density does not die away"
	}
	return p.unboundedError(subject, region, direction)
}

// values returns the system's variables at a point of a region.
func (p *standard) values(region *linprog.Region, x []dd.Float) []dd.Float {
	values := region.Whole(x)[:len(p.system.Variables)]
	for j := range values {
		values[j] = values[j].Scale(p.units[j])
	}
	return values
}

// plain turns −0 into 0.
func plain(v float64) float64 {
	if v == 0 {
		return 0
	}
	return v
}
