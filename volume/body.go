package volume

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/engine/tempering"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/sample"
)

// Body returns the volume of a region that is given by oracles or, if it has a
// density, the integral of that. Its errors are those of [Polytope], which it
// calls wherever that applies.
//
// It uses the multiphase scheme. The rounded region is cut by ever smaller balls,
// until it fills a fair share of one, and walks measure the ratio of each piece to
// the next. A log-concave density is damped by ever narrower Gaussians instead. Any
// other is searched for its modes and poles, and reached by tempering from a law that
// is fitted to them. The volume of an ellipsoid or a simplex is exact.
func Body(ctx context.Context, region body.Region, opts Options) (*Result, error) {
	if density, ok := region.AsPolytope(); ok && (density == nil || opts.Density == nil) {
		opts.Density = cmp.Or(density, opts.Density)
		return Polytope(ctx, region.System, opts)
	}
	problem, err := newProblem(region, opts)
	if err != nil {
		return nil, err
	}
	if r, err := shareOfPolytope(ctx, problem, opts); r != nil || err != nil {
		return r, err
	}
	return measureRegion(ctx, problem, opts, false)
}

// BodySurface returns the area of a region's boundary within its affine hull. The
// region must have normals or a separation oracle, and no density.
func BodySurface(ctx context.Context, region body.Region, opts Options) (*Result, error) {
	if density, ok := region.AsPolytope(); ok && density == nil {
		return Surface(ctx, region.System, opts)
	}
	problem, err := newProblem(region, opts)
	switch {
	case err != nil:
		return nil, err
	case problem.Density != nil:
		return nil, fault.Invalid("a surface area takes no density")
	case !problem.Body.HasNormals():
		return nil, fault.Invalid("a surface area needs the body's normals or a separation oracle")
	}
	return measureRegion(ctx, problem, opts, true)
}

func newProblem(region body.Region, opts Options) (*rounding.Problem, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if opts.Density != nil {
		return nil, fault.Invalid("Options.Density is for polytopes; a region has its own LogDensity")
	}
	return rounding.NewProblem(region, population.Settings{Seed: opts.Seed, Threads: opts.Threads, Progress: opts.Progress})
}

func measureRegion(ctx context.Context, problem *rounding.Problem, opts Options, surface bool) (*Result, error) {
	unlock, err := opts.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	problem.RefuseThin = true
	r, err := measureLocked(ctx, problem, opts, surface)
	if r != nil && opts.hasOldPhases() {
		r.Notes = append(slices.Clip(r.Notes), "the checkpoint's phases from release 0.1.0 cannot be extended, so they were measured again beside it")
	}
	return r, err
}

func measureLocked(ctx context.Context, problem *rounding.Problem, opts Options, surface bool) (*Result, error) {
	logConcave, err := tempering.IsLogConcave(ctx, problem)
	if err != nil {
		return nil, err
	}
	if !logConcave {
		if plan, err := tempering.ForProblem(ctx, problem); err != nil {
			return nil, err
		} else if plan != nil {
			return measureTempered(ctx, plan, opts)
		}
	}
	rounded, err := problem.Round(ctx)
	if err != nil {
		return nil, err
	}
	r := &Result{Confidence: opts.confidence(), Dimension: rounded.Dimension(), Method: "exact", Notes: rounded.Notes}
	if r.Dimension == 0 {
		if surface {
			return nil, fault.NoAnswer("the body is a single point, which has no surface")
		}
		if problem.Density != nil {
			if r.LogVolume = problem.Density.Value(rounded.Map.At(nil)); math.IsNaN(r.LogVolume - r.LogVolume) {
				return nil, fault.NoAnswer("the log-density is not finite at the region's only point")
			}
		}
		return r, r.conclude(ctx, nil)
	}
	l, err := newLadder(ctx, rounded, opts, surface)
	if err != nil {
		return nil, err
	}
	if err = l.run(ctx); !l.hasEstimate() || err != nil && ctx.Err() == nil {
		return nil, err
	}
	if l.describe(r); !logConcave {
		r.leaveUnproved()
	}
	return r, r.conclude(ctx, err)
}

// shareOfPolytope measures a body that takes a fair share of a large polytope, on
// the polytope's much faster walks. It returns nil for any other region.
func shareOfPolytope(ctx context.Context, problem *rounding.Problem, opts Options) (*Result, error) {
	const leastVariables, leastShare = 50, 0.01
	if problem.Density != nil || len(problem.System.Variables) < leastVariables {
		return nil, nil
	}
	target, err := sample.PolytopeTarget(ctx, problem.System, sample.Options{Undescribed: true, Threads: opts.Threads, Progress: opts.Progress})
	if errors.Is(err, carom.ErrNoAnswer) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	inside := func(x []float64) float64 {
		if problem.Body.Contains(x) {
			return 1
		}
		return 0
	}
	part := Options{ESS: 1000, Confidence: opts.Confidence, Seed: ^opts.Seed, Threads: opts.Threads, Progress: opts.Progress}
	pilot, err := Mean(ctx, target, inside, part)
	if err != nil || pilot.Mean < leastShare {
		return nil, ctx.Err()
	}
	if err := problem.CheckConvex(ctx); err != nil {
		return nil, err
	}
	// The share may take up to half of the variance.
	goal := opts.standardError()
	part.Seed, part.ESS = opts.Seed, max(part.ESS, int(2*(1-pilot.Mean)/pilot.Mean/square(goal)))
	share, err := Mean(ctx, target, inside, part)
	if err != nil {
		return nil, err
	}
	last := Phase{LogRatio: math.Log(share.Mean), StandardError: share.StandardError / share.Mean}
	part.Checkpoint = opts.Checkpoint
	part.Error = max(math.Sqrt(max(square(goal)-square(last.StandardError), 0)), goal/4, leastError)
	r, err := Polytope(ctx, problem.System, part)
	if r != nil {
		r.Method, r.Phases = r.Method+", and the body's share of the polytope", append(slices.Clip(r.Phases), last)
		r.Errors.Sampling = math.Hypot(r.Errors.Sampling, last.StandardError)
		r.LogVolume, r.StandardError = r.LogVolume+last.LogRatio, r.Errors.total()
	}
	return r, err
}
