package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// Draws says what is to be drawn, and how much of it.
type Draws struct {
	Region
	boundary bool
	measured string
	opts     sample.Options
	flags    *pflag.FlagSet
}

// defaultDraws is what package sample gives if no size is asked for.
const defaultDraws = 1000

// Bind declares the flags that 'carom sample' shares with the conditions of a batch.
func (d *Draws) Bind(flags *pflag.FlagSet) {
	d.flags = flags
	flags.IntVarP(&d.opts.Draws, "draws", "n", 0, "number of nearly independent draws (default 1000)")
	flags.IntVar(&d.opts.ESS, "ess", 0, "instead, run until every variable has this effective sample size")
	d.Region.Bind(flags)
	flags.Float64Var(&d.opts.Parsimony, "parsimony", 0, "favour little flux, so that the mean total is `F` times the least, such as 1.1")
	flags.StringVar(&d.measured, "measured", "", "make the means agree with this `FILE`, a sheet of id,value,sd")
	flags.BoolVar(&d.opts.Loopless, "loopless", false, "take the internal cycles out of each draw, keeping its exchanges and objective")
	flags.BoolVar(&d.boundary, "boundary", false, "draw from the surface, uniformly by area")
	flags.BoolVar(&d.opts.Ranges, "ranges", false, "also keep each variable's exact range in the run, for its histograms")
	flags.StringVar(&d.opts.Walk, "walk", "", "one of "+strings.Join(sample.Walks(), ", ")+" (default: the fastest on this body)")
	flags.IntVar(&d.opts.Chains, "chains", 0, "number of chains; more can use more cores (default: 8 to 64, by the size of the run)")
}

// check refuses what is wrong whatever the model.
func (d *Draws) check() error {
	if d.opts.Walk != "" && !slices.Contains(sample.Walks(), strings.ToLower(d.opts.Walk)) {
		return fault.Invalid("there is no walk %q; choose from %s", d.opts.Walk, strings.Join(sample.Walks(), ", "))
	}
	if d.opts.Draws != 0 && d.opts.ESS != 0 {
		return fault.Invalid("ask for a number of draws or for an effective sample size, not for both")
	}
	if d.flags.Changed("parsimony") && !(d.opts.Parsimony > 1) {
		return fault.Invalid("--parsimony is the mean total flux over the least, so it must be above 1, such as 1.1")
	}
	return RefuseZero(d.flags, "draws", "ess", "chains", "log-density", "measured")
}

// readMeasurements puts the sheet of --measured into the options.
func (d *Draws) readMeasurements(r *region) (err error) {
	if d.measured == "" {
		return nil
	}
	var notes []string
	if d.opts.Measurements, notes, err = format.ReadMeasurements(d.measured, r.System); err != nil {
		return fmt.Errorf("--measured: %w", err)
	}
	noted := *r.System
	noted.Notes = slices.Concat(noted.Notes, notes)
	r.System = &noted
	return nil
}

// Sample draws from a model's region.
type Sample struct {
	Common
	Draws
	Law NormalLaw
	// Shards asks only for a plan of that many, and Shard for one of them.
	Shards, Shard int

	// described is what Run has found out about the model.
	described polytope.Description
}

// Run samples the model that inputs names.
func (t *Sample) Run(ctx context.Context, inputs []string) (result.Result, error) {
	if t.Checkpoint == "" && t.Shards+t.Shard > 0 {
		return nil, fault.Invalid("a run in shards needs --checkpoint FOLDER")
	}
	if err := cmp.Or(t.check(), t.checkDrawsOutput()); err != nil {
		return nil, err
	}
	start := time.Now()
	r, err := t.load(ctx, inputs[0])
	if err == nil {
		err = t.Law.weigh(ctx, r)
	}
	if err == nil {
		err = t.readMeasurements(r)
	}
	if err != nil {
		return nil, err
	}
	read := time.Since(start)

	t.opts.Seed, t.opts.Threads, t.opts.Progress, t.opts.Checkpoint = t.Seed, t.Threads, t.Progress, t.Checkpoint
	target, err := t.target(ctx, r)
	if err != nil {
		return nil, err
	}
	if t.described = target.Description; t.Shards+t.Shard > 0 {
		return t.inShards(ctx, target)
	}
	prepared := time.Since(start) - read
	run, err := sample.Walk(ctx, target, t.opts)
	if run == nil {
		return nil, err
	}
	defer run.Close()
	run.Times.Prepare += prepared
	summary := result.NewSample(run)
	summary.Seconds.Read = read.Seconds()
	return t.writeRun(ctx, run, summary, err)
}

func (t *Sample) target(ctx context.Context, r *region) (sample.Target, error) {
	if t.boundary {
		return sample.BoundaryTarget(ctx, r.Region, t.opts)
	}
	target, err := sample.BodyTarget(ctx, r.Region, t.opts)
	if errors.Is(err, polytope.ErrNoFlux) {
		err = fmt.Errorf("--parsimony: %w\nDemand some flux first, with --fraction 0.9, --bound or --measured", err)
	}
	return target, err
}

// inShards makes a plan, or runs one of its shards.
func (t *Sample) inShards(ctx context.Context, target sample.Target) (result.Result, error) {
	work, number := sample.NewPlan, t.Shards
	if t.Shard > 0 {
		work, number = sample.Shard, t.Shard
	}
	plan, err := work(ctx, target, number, t.opts)
	if err != nil {
		return nil, err
	}
	return &result.Plan{
		Checkpoint: t.Checkpoint, Shard: t.Shard, Shards: plan.Shards, Chains: plan.Chains,
		Spacing: plan.Spacing, Length: plan.Length, Kernel: string(simd.Active()), Seed: t.Seed,
	}, nil
}

// writeRun writes a run's draws. The verdict is the error that came with the run.
func (c *Common) writeRun(ctx context.Context, run *sample.Run, summary *result.Sample, verdict error) (result.Result, error) {
	path, verdict := c.destination(verdict, holdsConvergedDraws)
	if path == "" {
		return summary, verdict
	}
	c.Progress.Report(carom.Progress{Stage: "writing " + path})
	start := time.Now()
	// What was gathered is kept even when the time is up.
	if err := run.WriteFile(context.WithoutCancel(ctx), path); err != nil {
		return nil, err
	}
	summary.Output, summary.Seconds.Write = path, time.Since(start).Seconds()
	return summary, verdict
}
