package volume

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/tempering"
	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/sample"
)

const (
	// tailShare of the first draws lie beyond each limit at which a function is cut.
	tailShare = 0.05
	// A jump of tameJump standard deviations, too rare for any draw to show it, moves a
	// mean by about its error. A rare condition needs more hits than that gives.
	tameJump, tameRareJump = 60, 15
	// Polynomials up to tameDegree have light tails under every log-concave law. Those up to
	// twice that may need many draws, but fewer than a search of more dimensions than cells cover.
	tameDegree = 2
	// Past costlySearch dimensions the tails of a continuous function are left to the
	// draws if it keeps within mildRange standard deviations, and past largestSearch those of any.
	costlySearch, largestSearch, mildRange = 40, 150, 2000
)

// BodyMean returns the mean of f over a region, under its density. Its errors are
// those of [Mean].
//
// Draws alone give the mean where bounds on f's formula show that what they miss cannot
// matter. Otherwise they give that of f cut off at two limits, and what lies beyond each
// is integrated as a density of its own, as by [Body]. So a rare condition or a large
// payout comes out to the relative error in opts however rare it is, and f needs no
// finite variance.
func BodyMean(ctx context.Context, region body.Region, f body.Function, opts Options) (*Average, error) {
	problem, err := newProblem(region, opts)
	if err != nil {
		return nil, err
	}
	if f.Value == nil {
		return nil, fault.Invalid("there is no function to average")
	}
	target, err := sample.BodyTarget(ctx, region, sample.Options{Undescribed: true, Seed: opts.Seed, Threads: opts.Threads, Progress: opts.Progress})
	if err != nil {
		return nil, err
	}
	m, values, err := startAveraging(ctx, target, f.Value, opts)
	if err != nil {
		return nil, err
	}
	defer m.run.Close()
	if m.record = newRecord(values); !m.run.Converged || m.run.Varying() == 0 {
		return m.finish(ctx, nil)
	}
	logConcave, err := tempering.IsLogConcave(ctx, problem)
	if err != nil {
		return nil, err
	}
	s := &splitting{
		averaging: m, of: convex.Definition(f), box: problem.Box(), logConcave: logConcave, sd: m.summary().sd,
		whole: measurable{region, problem, tempering.PlanOf(target.Kernel), m.run.Dimension},
	}
	if err := s.narrow(); err != nil {
		return nil, err
	}
	if values, err = s.takeRareTerms(values); err != nil {
		return nil, err
	}
	s.chooseLimits(values)
	return s.finish(ctx, func(ctx context.Context, a *Average) error {
		err := s.addTails(ctx, a)
		if errors.Is(err, terrain.ErrInfinite) {
			return errors.New("the function has no finite mean, and so no finite variance: it grows too fast at a pole or in a tail")
		}
		return err
	})
}

// splitting leaves to the draws what they can measure of a function, and integrates the rest.
type splitting struct {
	*averaging
	// of is the function less its rare terms: the linear conditions, and the other payouts.
	of                  convex.Definition
	conditions, payouts []*expr.Expr
	// bounds are those of the whole function.
	bounds interval.Interval
	// whole is what the function feels of the region, and box holds the region.
	whole      measurable
	box        interval.Box
	logConcave bool
	// sd is that of the first draws.
	sd float64
	// unproved says that the function is not cut off, although it is not known to be tame.
	unproved bool
}

// takeRareTerms takes those out of the function, and returns its new values. Under a
// log-concave law, a linear condition is the mass of a smaller region of the same kind. Any
// other large payout can be closed in on, once no other term hides where it is zero.
func (s *splitting) takeRareTerms(values [][]float64) (_ [][]float64, err error) {
	const most = 16
	if s.bounds = s.of.Bounds(s.box); s.of.Formula == nil {
		return values, nil
	}
	hidden := !s.of.Formula.IsConfined() && s.whole.dimension <= largestSearch
	rest := s.of.Formula.Without(func(term *expr.Expr) bool {
		taken := &s.conditions
		if _, _, isLinear := term.Polyhedron(); !isLinear || !s.logConcave || s.whole.dimension <= terrain.CellDimensions {
			if taken = &s.payouts; !hidden || !term.IsConfined() || term.Bounds(s.box).Width() <= tameJump*s.sd {
				return false
			}
		}
		if len(*taken) == most || err != nil {
			return false
		}
		var own [][]float64
		s.f = term.Eval
		own, err = s.readStored()
		draws := slices.Concat(own...)
		if err != nil || floats.Count(func(value float64) bool { return value != 0 }, draws)*tameRareJump*tameRareJump > len(draws) {
			return false
		}
		*taken = append(*taken, term)
		return true
	})
	if s.f = s.of.Value; err != nil || s.conditions == nil && s.payouts == nil {
		return values, err
	}
	s.of, s.f = convex.Define(rest), rest.Eval
	return s.readStored()
}

// chooseLimits cuts the function off, unless the draws are to measure all of it, and
// starts the record afresh.
func (s *splitting) chooseLimits(values [][]float64) {
	sorted := slices.Sorted(slices.Values(slices.Concat(values...)))
	lo, hi := stat.Quantile(tailShare, stat.Empirical, sorted, nil), stat.Quantile(1-tailShare, stat.Empirical, sorted, nil)
	s.record = newRecord(values)
	sd, n, jump := s.summary().sd, s.whole.dimension, float64(tameJump)
	if lo == hi {
		jump = tameRareJump
	}
	degree := float64(tameDegree)
	if n > terrain.CellDimensions {
		degree *= 2
	}
	switch formula := s.of.Formula; {
	case formula != nil && (formula.Degree() == 0 || s.logConcave && formula.Degree() <= degree):
		return
	case s.keepsWithin(jump*sd) && (lo < hi || n > terrain.CellDimensions):
		if lo == hi {
			s.support = max(s.support, 1/square(s.opts.standardError()))
		}
		return
	case n > largestSearch || n > costlySearch && lo < hi && s.keepsWithin(mildRange*sd) && !formula.HasJumps():
		s.unproved = true
		return
	}
	// Round-off in a function that is constant is no excess.
	if slack := 1e-13 * max(math.Abs(lo), math.Abs(hi)); hi-lo < slack && sd > 0 {
		lo, hi = lo-slack, hi+slack
	}
	s.limits = interval.Of(lo, hi)
	for _, chain := range values {
		for t, value := range chain {
			chain[t] = min(max(value, lo), hi)
		}
	}
	s.record = newRecord(values)
}

// keepsWithin reports whether no term of the function has a wider range than limit,
// except where the law has too little mass for that to matter.
func (s *splitting) keepsWithin(limit float64) bool {
	if s.of.Formula == nil {
		return false
	}
	terms := s.of.Formula.Terms()
	within := func(box interval.Box, limit float64) bool {
		return !slices.ContainsFunc(terms, func(term *expr.Expr) bool { return !(term.Bounds(box).Width() <= limit) })
	}
	if everywhere := within(s.box, limit); everywhere || !s.logConcave {
		return everywhere
	}
	// A log-concave law has at most exp(1 − k) of its mass beyond k standard deviations.
	const first, last = 12.0, 1000
	for inner, reach := first, first; reach < last; inner, reach = reach, 1.5*reach {
		box := slices.Clone(s.box)
		for i, own := range s.run.Stats {
			box[i] = box[i].Meet(interval.Of(own.Mean-reach*own.SD, own.Mean+reach*own.SD))
		}
		if !within(box, limit*math.Exp(inner-first)*reach/first) {
			return false
		}
	}
	return true
}

// boundUnseen gives an error to a function that has had one value wherever it was tried.
func (s *splitting) boundUnseen(a *Average) error {
	unseen, reach := noteUnseen(a), max(s.bounds.Hi-a.Mean, a.Mean-s.bounds.Lo)
	if math.IsInf(reach, 1) {
		return fmt.Errorf("the function is %v wherever it was tried, but nothing bounds it elsewhere", a.Mean)
	}
	a.StandardError = reach * unseen / halfWidth(0.95)
	return nil
}
