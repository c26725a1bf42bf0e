package volume

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/walk"
)

const (
	// maxDimension keeps the fit's precision matrix within 2 GB.
	maxDimension = 16_000
	// slowestWalk is the number of sweeps between draws at which the walk is given up.
	slowestWalk = 1 << 16
	// leastMemory allows for slices, which forget more slowly than whole chords do.
	leastMemory = 2
)

// Polytope returns the volume of the body of a system of linear constraints, or
// the integral over it of the density in opts.
//
// Let Z(β) be the integral over the body of exp(−β·energy), where exp(−energy) is
// the Gaussian fitted to it. Z(0) is the volume, and for a large β it is a Gaussian
// integral. In between, the slope of ln Z is minus the mean energy, which
// coordinate walks measure at the nodes of a quadrature.
//
// A run that stops short of the error in opts comes back too, beside an error that
// matches carom.ErrNotConverged, unless it has no estimate yet. An empty or
// unbounded body is an error that matches carom.ErrNoAnswer.
func Polytope(ctx context.Context, system *polytope.System, opts Options) (*Result, error) {
	return measure(ctx, system, "volume", opts, (*prepared).volume)
}

// prepared is a rounded polytope.
type prepared struct {
	*polytope.Rounded
	system *polytope.System
	opts   Options
	// moves are those of one sweep.
	moves sweep.Additions
	// memory is the number of sweeps in which the slowest coordinate's
	// correlation falls by a factor of e.
	memory float64
}

// measure prepares a body, and has find measure it to the standard error in opts.
func measure(ctx context.Context, system *polytope.System, what string, opts Options,
	find func(*prepared, context.Context, float64) (*Result, error),
) (*Result, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	unlock, err := opts.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	p := &prepared{system: system, opts: opts}
	p.Rounded, err = system.Round(ctx, polytope.RoundOptions{
		Density: opts.Density, Checkpoint: opts.Checkpoint, Threads: opts.Threads, Progress: opts.Progress, RefuseThin: true,
	})
	if err != nil {
		return nil, err
	}
	if d := p.Dimension(); d > maxDimension {
		return nil, fault.Invalid("the body has %d dimensions, and volumes are limited to %d", d, maxDimension)
	}
	if p.moves, err = checkpoint.Reuse(opts.record("moves"), func() (sweep.Additions, error) { return p.findMoves(ctx) }); err != nil {
		return nil, err
	}
	p.memory, err = checkpoint.Reuse(opts.record("memory", checkpoint.Set("measure", what)), func() (float64, error) { return p.findMemory(ctx) })
	if err != nil {
		return nil, err
	}
	return find(p, ctx, opts.standardError())
}

func (p *prepared) findMoves(ctx context.Context) (sweep.Additions, error) {
	if p.Dimension() == 0 {
		return sweep.Additions{}, nil
	}
	const draws = 400 // about what the warm-ups and first batches of all nodes are worth
	tuning, err := sweep.Tune(ctx, frame.New(p.Rounded), draws, p.opts.Threads)
	if err != nil {
		return sweep.Additions{}, err
	}
	return tuning.Whole(p.Dimension()).Beyond(p.Dimension()), nil
}

func (p *prepared) findMemory(ctx context.Context) (float64, error) {
	if p.Dimension() == 0 {
		return 0, nil
	}
	kernel := walk.NewTunedCoordinate(p.Rounded, walk.Tuning{Lines: p.moves.Lines, Rates: p.moves.Rates}, p.opts.Threads)
	target := sample.Target{Kernel: kernel, Readouts: slices.Concat(p.Variables, p.Rows)}
	memory, err := sample.Memory(ctx, target, slowestWalk, sample.Options{Threads: p.opts.Threads, Progress: p.opts.Progress})
	if math.IsInf(memory, 1) {
		return 0, fault.NotConverged("the walk has not crossed the body in %d sweeps, so there is no estimate", slowestWalk)
	}
	return max(memory, leastMemory), err
}

// warmUp returns the number of sweeps after which a bias of 1 in each dimension
// would have decayed to well under the goal, if all were as slow as the slowest.
func (p *prepared) warmUp(goal float64) int {
	return int(math.Ceil(p.memory * math.Log(float64(p.Dimension())/min(goal, 0.01))))
}

func (p *prepared) volume(ctx context.Context, goal float64) (*Result, error) {
	r := &Result{
		Confidence: p.opts.confidence(), Dimension: p.Dimension(), Outcome: Outcome{Converged: true}, Method: "exact",
		Notes: slices.Concat(p.system.Notes, p.Notes),
	}
	if p.Dimension() == 0 {
		r.LogVolume = p.logDensityAtOrigin()
		return r, nil
	}
	if p.Dimension() == 1 && p.opts.Density == nil {
		r.LogVolume = p.LogScale() + math.Log(p.chord())
		return r, nil
	}
	a, err := p.newAnnealing(goal)
	if err != nil {
		return nil, err
	}
	shortfall, err := a.run(ctx)
	if err != nil || !a.hasEstimate() {
		return nil, cmp.Or(err, shortfall)
	}
	a.describe(r)
	return r, r.conclude(ctx, shortfall)
}

// chord returns the length of a body of one dimension, along its direction.
func (p *prepared) chord() float64 {
	behind, ahead := math.Inf(-1), math.Inf(1)
	for e, wall := range p.Basis[0].Walls {
		low, high := p.Walls[wall].Lower/p.Basis[0].Rates[e], p.Walls[wall].Upper/p.Basis[0].Rates[e]
		behind, ahead = max(behind, min(low, high)), min(ahead, max(low, high))
	}
	return ahead - behind
}

// logDensityAtOrigin is the factor that the walls' own curvatures and slopes leave out.
func (p *prepared) logDensityAtOrigin() float64 {
	density := p.opts.Density
	if density == nil {
		return 0
	}
	sum := func(terms []polytope.Term, total float64) float64 {
		for _, term := range terms {
			total += term.Coefficient * p.Variables[term.Variable].Offset
		}
		return total
	}
	value := sum(density.Slope, density.Constant)
	for _, residual := range density.Residuals {
		value -= square(sum(residual.Terms, residual.Constant)) / 2
	}
	return value
}
