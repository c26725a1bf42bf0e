package volume

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/engine/tempering"
	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

const unprovedFunctionNote = "no proof covers the function's peaks: a narrow one that no search or draw came upon would be missed"

// measurable is a region whose density is to be integrated.
type measurable struct {
	region  body.Region
	problem *rounding.Problem
	// plan is the density's, if one has been made.
	plan      *tempering.Plan
	dimension int
}

func (m measurable) measure(ctx context.Context, opts Options) (*Result, error) {
	if m.plan == nil && m.dimension <= terrain.CellDimensions {
		// In so few dimensions, cells are the more precise even where a walk would do.
		ground, err := terrain.NewGround(ctx, m.problem)
		if err == nil && ground.Chart.Dimension() > 0 {
			m.plan, err = tempering.New(ctx, ground, terrain.NewDensity(m.problem.LogDensity))
		}
		if err != nil {
			return nil, err
		}
	}
	if m.plan == nil || m.plan.Rungs == nil {
		return Body(ctx, m.region, opts)
	}
	return measureTempered(ctx, m.plan, opts)
}

// tail is a part of the function's integral: factor times the mass of something measurable.
type tail struct {
	measurable
	factor float64
	// logMass is rough.
	logMass float64
}

// addTails adds to a mean what was taken out of the function or cut off it.
func (s *splitting) addTails(ctx context.Context, a *Average) error {
	tails, proved, err := s.excesses(ctx)
	if err != nil {
		return err
	}
	if !proved && a.SD == 0 && tails == nil {
		err = s.boundUnseen(a)
	}
	if !proved && !a.Unproved {
		a.Unproved, a.Notes = true, append(slices.Clip(a.Notes), unprovedFunctionNote)
	}
	if s.limits.IsFinite() || s.conditions != nil || s.payouts != nil {
		a.SD = s.sd
	}
	if err == nil {
		tails, err = s.withConditions(ctx, tails)
	}
	if err != nil || tails == nil {
		return err
	}
	goal := min(s.opts.standardError(), defaultError*math.Sqrt(defaultESS/s.opts.ess()))
	whole, err := s.whole.measure(ctx, s.part(1, goal/math.Sqrt2))
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	goal = math.Sqrt(square(goal) - square(whole.StandardError))
	drawn, sum := a.StandardError, 0.0
	for i, t := range tails {
		// A tail needs no more precision than the rest of the mean has.
		const loosest = 0.15
		logUnit := math.Log(math.Abs(t.factor)) - whole.LogVolume
		found, err := t.measure(ctx, s.part(2+i, max(goal, min(drawn/2/(math.Exp(t.logMass+logUnit)+1e-320), loosest))))
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		share := math.Exp(found.LogVolume + logUnit)
		sum, a.StandardError = sum+math.Copysign(share, t.factor), math.Hypot(a.StandardError, share*found.StandardError)
		if a.Mean == 0 && share == 0 {
			a.Notes = append(slices.Clip(a.Notes), fmt.Sprintf("the mean is too small to be shown: its size is exp(%.6g)", found.LogVolume+logUnit))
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

// excesses returns the sides on which the function passes its limits and those of its
// payouts, and whether it is proved that nothing has been missed.
func (s *splitting) excesses(ctx context.Context) (tails []tail, proved bool, err error) {
	type side struct {
		of          convex.Definition
		sign, limit float64
	}
	sides := []side{{s.of, 1, s.limits.Hi}, {s.of, -1, s.limits.Lo}}
	for _, payout := range s.payouts {
		sides = append(sides, side{convex.Define(payout), 1, 0}, side{convex.Define(payout), -1, 0})
	}
	var ground *terrain.Ground
	proved, problem := !s.unproved, s.whole.problem
	for _, side := range sides {
		if !(side.of.Bounds(s.box).Scale(side.sign).Hi > side.sign*side.limit) {
			continue
		}
		if ground == nil {
			if ground, err = terrain.NewGround(ctx, problem); err != nil {
				return nil, false, err
			}
		}
		plan, err := tempering.New(ctx, ground, terrain.NewDensity(problem.LogDensity).Excess(side.of, side.sign, side.limit))
		if err != nil {
			return nil, false, err
		}
		if proved = proved && plan.Proved; plan.Rungs != nil {
			tails = append(tails, tail{measurable{plan: plan}, side.sign, plan.LogMass()})
		}
	}
	return tails, proved, nil
}

// withConditions adds a tail for each rare linear condition that leaves some volume.
func (s *splitting) withConditions(ctx context.Context, tails []tail) ([]tail, error) {
	if s.conditions == nil {
		return tails, nil
	}
	const rough = 1
	whole, err := Body(ctx, s.whole.region, s.part(0, rough))
	if err != nil {
		return nil, err
	}
	for _, condition := range s.conditions {
		height, forms, _ := condition.Polyhedron()
		smaller := measurable{region: s.whole.region, dimension: s.whole.dimension}
		smaller.region.System, smaller.region.Start = program.Within(s.whole.problem.System, forms), nil
		found, err := Body(ctx, smaller.region, s.part(0, rough))
		if errors.Is(err, carom.ErrNoAnswer) || err == nil && found.Dimension < whole.Dimension {
			continue
		} else if err != nil {
			return nil, err
		}
		tails = append(tails, tail{smaller, height, found.LogVolume})
	}
	return tails, nil
}
