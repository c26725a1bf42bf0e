package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/walk"
)

const (
	// A run that has been judged this many times without passing gives up.
	maxAttempts = 14
	// Stored draws that are worth less than this each were spaced by a warm-up
	// that missed a slow direction, so the run starts again with a wider spacing.
	leastWorth = 0.1
	// valuePrice is about the nanoseconds that one value takes to store and judge.
	valuePrice = 10
)

// Walk runs the target's kernel until the goal in opts is met. A run that stops
// short of it comes back too, beside an error that matches
// [carom.ErrNotConverged], unless it has no draws at all. Close it when done.
func Walk(ctx context.Context, target Target, opts Options) (*Run, error) {
	if err := cmp.Or(opts.validate(), target.checkCalibrated(opts)); err != nil {
		return nil, err
	}
	run := newRun(target, opts.request(), opts)
	if len(run.coordinates) == 0 {
		return run, run.agree()
	}
	d, err := newDriver(target, run, opts.groups(target.Kernel.Width(), len(run.coordinates)), opts)
	if err != nil {
		return nil, err
	}
	err = d.keeper.close(d.converge(ctx))
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) && d.store.Length() > 0 {
		err = d.giveUp(context.WithoutCancel(ctx), fault.Shortfall(ctx, err))
	}
	if err == nil {
		err = run.noteLoops(d.groups, nil)
	}
	return run.outcome(err)
}

// driver takes a run from its start to its verdict.
type driver struct {
	*chains
	course
	run      *Run
	keeper   *keeper
	progress carom.ProgressFunc
}

// course is what a run aims for, and how far it has come.
type course struct {
	Request request
	// Window is the number of draws in a window of warm-up.
	Window int
	// Memory is the number of steps in which correlations fall by a factor of e.
	Memory float64
	// Length is where the run is judged next. It is zero during the warm-up.
	Length int
	// Failures counts the judgements that the run has not passed.
	Failures int
}

// newDriver starts a run with the given number of groups, or takes it up where
// its checkpoint left it. The caller closes the driver's keeper.
func newDriver(target Target, run *Run, groups int, opts Options) (d *driver, err error) {
	wanted := opts.request()
	// A long run repays a better estimate of the spacing.
	d = &driver{run: run, progress: opts.Progress, course: course{Request: wanted, Window: min(max(wanted.Size/16, windowDraws), 10*windowDraws)}}
	timed(&run.Times.Prepare, func() {
		if d.keeper, err = openKeeper(opts.Checkpoint, func() settings { return target.settings(opts) }); err != nil {
			return
		}
		d.chains = newChains(target.Kernel, run.coordinates, 0, cmp.Or(d.keeper.savedGroups(), groups), opts)
		run.store, run.groups, run.Converged = d.store, d.groups, false
		if err = d.keeper.attach(d.chains, &d.course); err == nil {
			err = d.aim(wanted)
		}
		if err != nil {
			err = errors.Join(d.keeper.close(err), run.Close())
		}
	})
	return d, err
}

// aim lets a run ask for more than its checkpoint did, or for less if it was
// stopped short of that.
func (d *driver) aim(wanted request) error {
	if wanted == d.Request {
		return nil
	}
	shrinks, reached := wanted.Size < d.Request.Size, d.Length > 0 && d.store.Length() >= d.Length
	if shrinks && reached {
		return fault.Invalid("the checkpoint in %s aims for %v and has reached that, so it can grow but not shrink to %v", d.keeper.Record.Folder, d.Request, wanted)
	}
	if d.Request, d.Failures = wanted, 0; shrinks && d.Length > 0 {
		d.Length = d.store.Length()
	}
	if d.Length > 0 {
		d.Length = max(d.Length, d.firstLength())
	}
	return nil
}

func (d *driver) goal() goal { return d.Request.goal(d.store.Chains(), d.store.Coordinates()) }

func (d *driver) converge(ctx context.Context) error {
	if err := d.warm(ctx, 1); errors.Is(err, errTooSlow) {
		return d.giveUp(ctx, err.Error())
	} else if err != nil {
		return err
	}
	for {
		if err := d.sample(ctx); err != nil {
			return err
		}
		last := d.Failures+1 == maxAttempts
		ess, err := d.check(ctx, last)
		if err != nil || d.run.Converged || last {
			return err
		}
		d.Failures++
		d.Length = d.goal().next(d.Length, ess)
		if worth := ess / float64(d.store.Length()*d.store.Chains()); worth < leastWorth && d.Spacing < maxSpacing {
			d.space(float64(d.Spacing) * min(1/(2*worth), 16))
		}
	}
}

var errTooSlow = fault.NotConverged("the chains still move too slowly")

// warm ends the warm-up, if it is not over, and spaces the draws for a memory
// that is caution times the one that it measures.
func (d *driver) warm(ctx context.Context, caution float64) (err error) {
	if d.Length > 0 {
		return nil
	}
	timed(&d.run.Times.Prepare, func() {
		var memory float64
		if memory, err = d.warmUp(ctx, d.Window, maxSpacing, d.progress); err != nil {
			return
		}
		if math.IsInf(memory, 1) {
			err = fmt.Errorf("%w at %d steps a draw", errTooSlow, d.Spacing)
		} else if err = d.endTuning(ctx); err == nil {
			d.space(caution * memory)
		}
	})
	return err
}

// space starts the record afresh for chains of the given memory.
func (d *driver) space(memory float64) {
	spacing := min(max(int(0.3-memory*math.Log(d.goal().correlation())), 1), maxSpacing)
	if kernel, known := d.kernel.(walk.Priced); known && d.Request.Effective {
		// Where steps are cheap beside storing and judging a draw, it pays to have
		// fewer draws that are more nearly independent.
		drawPrice := valuePrice * float64(d.store.Coordinates())
		if 8*float64(d.Request.Size)*float64(d.store.Coordinates()) > 2*memoryBudget {
			drawPrice *= 2 // most draws go to disk and back
		}
		price := func(spacing int) float64 {
			return (float64(spacing)*kernel.StepPrice() + drawPrice) / worth(spacing, memory)
		}
		for spacing < maxSpacing && price(spacing+1) < price(spacing) {
			spacing++
		}
	}
	d.respace(spacing)
	d.Memory = memory
	d.Length = d.firstLength()
}

// firstLength is the length at which the goal should be met.
func (d *driver) firstLength() int { return d.goal().first(worth(d.Spacing, d.Memory)) }

// worth returns the effective size of one draw, if correlations fall exponentially.
func worth(spacing int, memory float64) float64 { return math.Tanh(float64(spacing) / memory / 2) }

func (d *driver) sample(ctx context.Context) (err error) {
	timed(&d.run.Times.Sample, func() { err = d.extend(ctx, d.Length, reportSampling(d.progress)) })
	return err
}

func reportSampling(progress carom.ProgressFunc) func(done float64) {
	return func(done float64) { progress.Report(carom.Progress{Stage: "sampling", Done: done}) }
}

// check returns the least ESS that it finds. It judges the whole run only if the
// suspects have enough, or if this is the last chance.
func (d *driver) check(ctx context.Context, last bool) (ess float64, err error) {
	const share = 16 // of all coordinates that may be judged twice
	suspects := d.Suspects[max(len(d.Suspects)-d.store.Coordinates()/share, 0):]
	if goal := d.goal(); !last && len(suspects) > 0 {
		length := goal.judged(d.store.Length())
		// By chance the least of all is a little under the least of a few.
		if ess, err = d.run.leastESS(ctx, length, suspects); err != nil || ess < 1.05*goal.needed(length) {
			return ess, err
		}
	}
	err = d.judge(ctx)
	return d.run.MinESS, err
}

func (d *driver) judge(ctx context.Context) (err error) {
	d.run.Spacing = d.Spacing
	d.Suspects, err = d.run.judge(ctx, d.goal(), d.progress)
	return err
}

// giveUp describes the draws at hand, which are not to be trusted.
func (d *driver) giveUp(ctx context.Context, reason string) error {
	err := d.judge(ctx)
	d.run.Converged, d.run.Reason = false, reason
	return err
}

func timed(total *time.Duration, work func()) {
	start := time.Now()
	work()
	*total += time.Since(start)
}
