package volume

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/engine/tempering"
	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/sample"
)

const (
	// tailShare of the first draws lie beyond each limit at which a function is cut.
	tailShare = 0.05
	// A jump of tameJump standard deviations, too rare for any draw to show it, moves a
	// mean by about its error. A rare condition needs more hits than that gives.
	tameJump, tameRareJump = 60, 15
	// Polynomials up to tameDegree have light tails under every log-concave law.
	tameDegree = 4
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
	target, err := sample.BodyTarget(ctx, region, sample.Options{Seed: opts.Seed, Threads: opts.Threads, Progress: opts.Progress})
	if err != nil {
		return nil, err
	}
	opts.Checkpoint = ""
	m, values, err := startAveraging(ctx, target, f.Value, opts)
	if err != nil {
		return nil, err
	}
	defer m.run.Close()
	s := &splitting{averaging: m, region: region, problem: problem, of: convex.Definition(f), plan: tempering.PlanOf(target.Kernel)}
	sorted := slices.Sorted(slices.Values(slices.Concat(values...)))
	s.lo, s.hi = stat.Quantile(tailShare, stat.Empirical, sorted, nil), stat.Quantile(1-tailShare, stat.Empirical, sorted, nil)
	m.record = newRecord(values)
	if s.sd = m.summary().sd; !m.run.Converged || m.run.Varying() == 0 || s.isTame() {
		if s.lo == s.hi {
			m.support = max(m.support, 1/square(opts.standardError()))
		}
		return m.finish(ctx, nil)
	}
	return s.split(ctx, values)
}

// splitting cuts a function off at lo and hi, and integrates what lies beyond.
type splitting struct {
	*averaging
	region  body.Region
	problem *rounding.Problem
	of      convex.Definition
	// plan is that of the region's density, if it has one.
	plan *tempering.Plan
	// sd is that of the first draws.
	lo, hi, sd float64
}

// isTame reports whether no term of the function can make a jump that matters in a part
// of the law too small for the draws to find.
func (s *splitting) isTame() bool {
	formula, logConcave := s.of.Formula, tempering.IsLogConcave(s.problem)
	if formula == nil {
		return false
	}
	if formula.Degree() == 0 || logConcave && formula.Degree() <= tameDegree {
		return true
	}
	limit := tameJump * s.sd
	if s.lo == s.hi {
		if limit = tameRareJump * s.sd; s.run.Dimension <= terrain.CellDimensions {
			return false
		}
	}
	terms, bounds := formula.Terms(), s.problem.Box()
	within := func(box interval.Box, limit float64) bool {
		for _, term := range terms {
			if !(term.Bounds(box).Width() <= limit) {
				return false
			}
		}
		return true
	}
	if within(bounds, limit) || !logConcave {
		return within(bounds, limit)
	}
	// A log-concave law has at most exp(1 − k) of its mass beyond k standard deviations.
	const first = 12
	for inner, reach := first, first; reach < 2000; inner, reach = reach, reach*3/2 {
		box := slices.Clone(bounds)
		for i, own := range s.run.Stats {
			box[i] = box[i].Meet(interval.Of(own.Mean-float64(reach)*own.SD, own.Mean+float64(reach)*own.SD))
		}
		if allowance := math.Exp(float64(inner-first)) * float64(reach) / first; !within(box, limit*allowance) && !math.IsInf(allowance, 1) {
			return false
		}
	}
	return true
}

func (s *splitting) split(ctx context.Context, values [][]float64) (*Average, error) {
	// Round-off in a function that is constant is no excess.
	slack := 1e-13 * max(math.Abs(s.lo), math.Abs(s.hi))
	if s.hi-s.lo < slack && s.sd > 0 {
		s.lo, s.hi = s.lo-slack, s.hi+slack
	}
	s.limits = interval.Of(s.lo, s.hi)
	for _, chain := range values {
		for t, value := range chain {
			chain[t] = min(max(value, s.lo), s.hi)
		}
	}
	s.record = newRecord(values)
	return s.finish(ctx, func(ctx context.Context, a *Average) error {
		err := s.addTails(ctx, a)
		if errors.Is(err, terrain.ErrInfinite) {
			return errors.New("the function has no finite mean, and so no finite variance: it grows too fast at a pole or in a tail")
		}
		return err
	})
}

// tail is the integral of the density times one side's excess, which has the given sign.
type tail struct {
	sign float64
	// logMass is rough, and measure finds it to the error in its options.
	logMass float64
	measure func(Options) (*Result, error)
}

// addTails adds to a mean what was cut off the function.
func (s *splitting) addTails(ctx context.Context, a *Average) error {
	a.SD = s.sd
	tails, proved, err := s.findTails(ctx)
	if err != nil {
		return err
	}
	if !proved && !a.Unproved {
		a.Unproved, a.Notes = true, append(slices.Clip(a.Notes),
			"no proof covers the function's peaks: a narrow one that neither the search nor the walk came upon would be missed")
	}
	if len(tails) == 0 {
		if proved || s.hi > s.lo {
			return nil
		}
		return s.boundUnseen(a)
	}
	goal := min(s.opts.standardError(), defaultError*math.Sqrt(defaultESS/s.opts.ess()))
	whole, err := s.measureWhole(ctx, s.part(1, goal/math.Sqrt2))
	if err != nil {
		return err
	}
	goal = math.Sqrt(square(goal) - square(whole.StandardError))
	body, sum := a.StandardError, 0.0
	for i, t := range tails {
		// A tail needs no more precision than the rest of the mean has.
		const loosest = 0.2
		found, err := t.measure(s.part(2+i, max(goal, min(body/2/math.Exp(t.logMass-whole.LogVolume), loosest))))
		if err != nil {
			return err
		}
		share := math.Exp(found.LogVolume - whole.LogVolume)
		sum, a.StandardError = sum+t.sign*share, math.Hypot(a.StandardError, share*found.StandardError)
		if a.Mean == 0 && share == 0 {
			a.Notes = append(slices.Clip(a.Notes), fmt.Sprintf("the mean is too small to be shown: its size is exp(%.6g)", found.LogVolume-whole.LogVolume))
		}
	}
	a.Mean, a.StandardError = a.Mean+sum, math.Hypot(a.StandardError, sum*whole.StandardError)
	return nil
}

// part returns the options of one of several measurements, whose errors are independent.
func (s *splitting) part(number int, standardError float64) Options {
	const stride = 0x9e3779b97f4a7c15
	return Options{Error: max(standardError, leastError), Seed: s.opts.Seed + uint64(number)*stride, Threads: s.opts.Threads, Progress: s.opts.Progress}
}

func (s *splitting) measureWhole(ctx context.Context, opts Options) (*Result, error) {
	if s.plan == nil && s.run.Dimension <= terrain.CellDimensions {
		// In so few dimensions, cells are the more precise even where a walk would do.
		problem := *s.problem
		problem.Seed = opts.Seed
		ground, err := terrain.NewGround(ctx, &problem)
		if err == nil {
			s.plan, err = tempering.New(ctx, ground, terrain.NewDensity(problem.LogDensity))
		}
		if err != nil {
			return nil, err
		}
	}
	if s.plan == nil || s.plan.Rungs == nil {
		return Body(ctx, s.region, opts)
	}
	return measureTempered(ctx, s.plan, opts)
}

// findTails returns the sides on which the function passes its limit, and whether it
// is proved that nothing has been missed.
func (s *splitting) findTails(ctx context.Context) (tails []tail, proved bool, err error) {
	if tails, ok, err := s.polytopeTail(ctx); ok || err != nil {
		return tails, true, err
	}
	var ground *terrain.Ground
	bounds, proved := s.of.Bounds(s.problem.Box()), true
	for _, side := range []struct{ sign, limit, end float64 }{{1, s.hi, bounds.Hi}, {-1, s.lo, bounds.Lo}} {
		if side.sign*(side.end-side.limit) <= 0 {
			continue
		}
		if ground == nil {
			if ground, err = terrain.NewGround(ctx, s.problem); err != nil {
				return nil, false, err
			}
		}
		plan, err := tempering.New(ctx, ground, terrain.NewDensity(s.problem.LogDensity).Excess(s.of, side.sign, side.limit))
		if err != nil {
			return nil, false, err
		}
		if proved = proved && plan.Proved; plan.Rungs != nil {
			tails = append(tails, tail{side.sign, plan.LogMass(), func(opts Options) (*Result, error) { return measureTempered(ctx, plan, opts) }})
		}
	}
	return tails, proved, nil
}

// polytopeTail serves for a rare linear condition under a log-concave law, whose tail is
// the mass of a smaller region of the same kind.
func (s *splitting) polytopeTail(ctx context.Context) (tails []tail, ok bool, err error) {
	if s.of.Formula == nil || s.lo != 0 || s.hi != 0 || s.run.Dimension <= terrain.CellDimensions || !tempering.IsLogConcave(s.problem) {
		return nil, false, nil
	}
	height, forms, ok := s.of.Formula.Polyhedron()
	if !ok {
		return nil, false, nil
	}
	region := s.region
	region.System, region.Start = program.Within(s.problem.System, forms), nil
	rough, err := Body(ctx, region, s.part(0, 1))
	if errors.Is(err, carom.ErrNoAnswer) || err == nil && rough.Dimension < s.run.Dimension {
		return nil, s.region.Body == nil, nil
	} else if err != nil {
		return nil, false, err
	}
	logHeight := math.Log(math.Abs(height))
	return []tail{{math.Copysign(1, height), rough.LogVolume + logHeight, func(opts Options) (*Result, error) {
		r, err := Body(ctx, region, opts)
		if r != nil {
			r.LogVolume += logHeight
		}
		return r, err
	}}}, true, nil
}

// boundUnseen gives an error to a function that has had one value wherever it was tried.
func (s *splitting) boundUnseen(a *Average) error {
	unseen := noteUnseen(a)
	bounds := s.of.Bounds(s.problem.Box())
	reach := max(bounds.Hi-a.Mean, a.Mean-bounds.Lo)
	if math.IsInf(reach, 1) {
		return fmt.Errorf("the function is %v wherever it was tried, but nothing bounds it elsewhere", a.Mean)
	}
	a.StandardError = reach * unseen / halfWidth(0.95)
	return nil
}
