package sample

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/engine/tempering"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/walk"
)

// Body draws from a region that is given by oracles: uniformly, or from its
// density. It first rounds the region from its own samples. Its results are those
// of [Walk], and a region that is empty or has no finite mass is an error that
// matches carom.ErrNoAnswer.
//
// A density that is not proved or stated to be log-concave is searched for its modes and
// poles, and the default walk crosses between them by tempering.
//
// The walk may be any of [Walks]. A region that [body.Region.AsPolytope]
// recognises runs on the much faster walks of [Polytope].
func Body(ctx context.Context, region body.Region, opts Options) (*Run, error) {
	return prepareAndWalk(ctx, opts, func() (Target, error) { return BodyTarget(ctx, region, opts) })
}

func prepareAndWalk(ctx context.Context, opts Options, prepare func() (Target, error)) (*Run, error) {
	start := time.Now()
	target, err := prepare()
	if err != nil {
		return nil, err
	}
	prepared := time.Since(start)
	run, err := Walk(ctx, target, opts)
	if run != nil {
		run.Times.Prepare += prepared
	}
	return run, err
}

// BodyTarget rounds a region and chooses its walk. The target can serve any
// number of runs.
func BodyTarget(ctx context.Context, region body.Region, opts Options) (Target, error) {
	return describedTarget(ctx, region, opts, bodyTarget)
}

func bodyTarget(ctx context.Context, region body.Region, opts Options) (Target, error) {
	opts.Walk = strings.ToLower(opts.Walk)
	if density, ok := region.AsPolytope(); ok && (density == nil || opts.Density == nil) && polytopeWalks[opts.Walk] != nil {
		opts.Density = cmp.Or(density, opts.Density)
		target, err := polytopeTarget(ctx, region, opts)
		if density != nil {
			target.Law = "log-density " + region.LogDensity.Name
		}
		return target, err
	}
	if target, ok, err := curvedTarget(ctx, region, opts); ok {
		return target, err
	}
	solid, isSolid := region.Body.(body.Solid)
	if !isSolid || region.System != nil || region.LogDensity.Value != nil || opts.Density != nil || opts.Walk != "" && opts.Walk != "exact" {
		return chartTarget(ctx, region, opts, interiorWalks)
	}
	n := solid.Dimension()
	target := Target{Kernel: walk.NewExact(solid), Variables: rounding.FreeSystem(n).Variables, Subject: Subject{Dimension: n}}
	for i := range n {
		target.Readouts = append(target.Readouts, polytope.Readout{Wall: i, Scale: 1})
	}
	return target, nil
}

func chartTarget(ctx context.Context, region body.Region, opts Options, walks walkTable) (Target, error) {
	if err := opts.validate(); err != nil {
		return Target{}, err
	}
	if opts.Density != nil {
		return Target{}, fault.Invalid("Options.Density is for polytopes; a region has its own LogDensity")
	}
	begun, isOld := begunWalk(opts.Checkpoint), hasOldChains(opts.Checkpoint)
	if opts.Walk == "" && (begun == "billiard" || begun == "coordinate") && slices.Contains(walks.names(), begun) {
		opts.Walk = begun
	}
	newKernel, err := walks.find(opts.Walk, region.LogDensity.Value != nil)
	if err != nil {
		return Target{}, err
	}
	problem, err := rounding.NewProblem(region, population.Settings{Seed: opts.Seed, Threads: opts.Threads, Progress: opts.Progress})
	if err != nil {
		return Target{}, err
	}
	logConcave, err := tempering.IsLogConcave(ctx, problem)
	if err != nil {
		return Target{}, err
	}
	if opts.Walk == "" && !logConcave {
		plan, err := tempering.ForProblem(ctx, problem)
		if err != nil {
			return Target{}, err
		}
		if plan != nil {
			return newChartTarget(problem, plan.Chart, plan.Kernel(), plan.Proved), nil
		}
	}
	rounded, err := problem.Round(ctx)
	if err != nil {
		return Target{}, err
	}
	if rounded.Dimension() == 0 {
		return newChartTarget(problem, rounded, nil, true), nil
	}
	kernel, err := newKernel(ctx, rounded, walk.Oracle{Body: rounded.Set, Starts: rounded.Cloud.Points})
	if err != nil {
		return Target{}, err
	}
	target := newChartTarget(problem, rounded, chartKernel{kernel, rounded.Map}, logConcave)
	if target.Law = cmp.Or(walks.law, target.Law); isOld {
		err = migration{target, rounded, opts}.run(ctx)
	}
	return target, err
}

func newChartTarget(problem *rounding.Problem, chart *rounding.Chart, kernel walk.Kernel, proved bool) Target {
	target := Target{
		Kernel: kernel, Variables: problem.System.Variables, Readouts: chart.Readouts(), restrictions: problem.System.Notes, charted: true,
		Subject: Subject{Model: problem.System.Name, Dimension: chart.Dimension(), Notes: slices.Clone(chart.Notes), Unproved: !proved},
	}
	if problem.Density != nil {
		target.Law = "log-density " + problem.Density.Name
	}
	if !proved {
		target.Notes = append(target.Notes, tempering.UnprovedNote)
	}
	return target
}

// chartKernel walks in a chart's coordinates and reports in the user's.
type chartKernel struct {
	*walk.OracleKernel
	toUser convex.Map
}

func (k chartKernel) Coordinates() int { return k.toUser.Outputs() }

func (k chartKernel) NewGroup(seed uint64, number int) walk.Group {
	return chartChain{k.NewChain(seed, number), k.toUser, convex.Private(k.OracleKernel.Coordinates())}
}

type chartChain struct {
	*walk.Chain
	toUser convex.Map
	point  []float64
}

func (c chartChain) Positions(dst []float64) {
	c.Chain.Positions(c.point)
	c.toUser.Apply(dst, c.point)
}

// Tally returns what the chains of an oracle walk have proposed, accepted and
// kept since their warm-up.
func (r *Run) Tally() (total walk.Tally) {
	for _, group := range r.groups {
		if chain, ok := group.(interface{ Tally() walk.Tally }); ok {
			total = total.Add(chain.Tally())
		}
	}
	return total
}
