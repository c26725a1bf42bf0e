package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/polytope"
)

// A plan gets no second try, so it allows for a memory this many times the measured one.
const planCaution = 1.75

// Plan is a run whose chains, spacing and length are fixed, so that shards of its
// chains can run on different machines.
type Plan struct {
	Shards, Chains int
	// Spacing is the number of steps between draws, and Length the number of
	// draws in each chain.
	Spacing, Length int
}

// storedPlan is all that shards start from and that a merge needs besides them.
type storedPlan struct {
	Plan
	Start     snapshot
	Seed      uint64
	Walk      string
	Subject   Subject
	Variables []polytope.Variable
	Readouts  []polytope.Readout
	// Identity is set once a migration has changed the Start that it was taken from.
	Identity string
}

// NewPlan warms up the target's chains and keeps a plan for them in the folder
// opts.Checkpoint. Call [Shard] for each of its shards, and then [Merge]. The
// draws are those that [Walk] would first judge if it went on from that folder.
//
// Like a run, a plan can be resumed, and extended by asking for more.
func NewPlan(ctx context.Context, target Target, shards int, opts Options) (Plan, error) {
	if err := cmp.Or(opts.validate(), needFolder(opts), target.checkCalibrated(opts)); err != nil {
		return Plan{}, err
	}
	run := newRun(target, opts.request(), opts)
	defer run.Close()
	stored := storedPlan{
		Plan: Plan{Shards: shards}, Start: snapshot{Course: course{Request: opts.request()}},
		Seed: opts.Seed, Walk: run.Walk, Subject: target.Subject, Variables: target.Variables, Readouts: target.Readouts,
	}
	record, earlier := planRecord(opts.Checkpoint, withShards(target.settings(opts), shards)), storedPlan{}
	if _, err := record.Load(&earlier); err != nil {
		return Plan{}, err
	}
	stored.Identity = earlier.Identity
	if len(run.coordinates) > 0 {
		if err := stored.warm(ctx, target, run, opts); err != nil {
			return Plan{}, err
		}
	}
	return stored.Plan, record.Save(stored)
}

func (p *storedPlan) warm(ctx context.Context, target Target, run *Run, opts Options) error {
	groups, err := opts.groupsFor(p.Shards, target.Kernel.Width(), len(run.coordinates))
	if err != nil {
		return err
	}
	d, err := newDriver(target, run, groups, opts)
	if err != nil {
		return err
	}
	if d.store.Length() > 0 && d.Length > 0 || len(d.groups) < p.Shards {
		err = fault.Invalid("the checkpoint in %s holds a run that is not split into these shards; use another folder", opts.Checkpoint)
	} else if err = d.warm(ctx, planCaution); err == nil {
		err = d.atRest()
	}
	if err := d.keeper.close(err); err != nil {
		return err
	}
	p.Start, p.Chains, p.Spacing, p.Length = d.keeper.saved, d.store.Chains(), d.Spacing, d.Length
	return nil
}

// groupsFor is groups for a run in shards, each of which needs a group or more.
func (o Options) groupsFor(shards, width, coordinates int) (int, error) {
	groups := o.groups(width, coordinates)
	switch {
	case shards < 1 || shards > maxChains/width:
		return 0, fault.Invalid("the number of shards must be from 1 to %d, not %d", maxChains/width, shards)
	case o.Chains == 0:
		return parallel.Chunks(groups, shards) * shards, nil
	case groups < shards:
		return 0, fault.Invalid("%d shards need at least %d chains, since this walk runs %d at a time", shards, shards*width, width)
	}
	return groups, nil
}

// Shard runs one shard, numbered from 1, of the plan in opts.Checkpoint, and keeps
// its draws in a folder inside that one. The target and the options must be the
// plan's. A shard that was stopped goes on when it is called again.
func Shard(ctx context.Context, target Target, number int, opts Options) (Plan, error) {
	if err := cmp.Or(opts.validate(), needFolder(opts)); err != nil {
		return Plan{}, err
	}
	p, err := loadPlan(opts.Checkpoint, target.settings(opts))
	switch {
	case err != nil:
		return Plan{}, err
	case number < 1 || number > p.Shards:
		return Plan{}, fault.Invalid("the plan in %s has shards 1 to %d, and no shard %d", opts.Checkpoint, p.Shards, number)
	case opts.request() != p.Start.Course.Request:
		return Plan{}, fault.Invalid("the plan in %s aims for %v, not for %v", opts.Checkpoint, p.Start.Course.Request, opts.request())
	case p.Chains == 0:
		return p.Plan, nil
	}
	k, err := p.openShard(opts.Checkpoint, number)
	if err != nil {
		return Plan{}, err
	}
	coordinates, _ := target.usedCoordinates()
	first, groups := p.groupsOf(number)
	c := newChains(target.Kernel, coordinates, first, groups, opts)
	if err = c.place(p.Start.Pacing, p.Start.Groups[first:]); err == nil {
		err = k.attach(c, new(course))
	}
	if err == nil {
		err = c.extend(ctx, p.Length, reportSampling(opts.Progress))
	}
	return p.Plan, errors.Join(k.close(err), c.store.Close())
}

const shardPrefix, shardName = "shard-", "shard"

func shardFolder(plan string, number int) string {
	return filepath.Join(plan, fmt.Sprint(shardPrefix, number))
}

func (p *storedPlan) openShard(plan string, number int) (*keeper, error) {
	return openKeeper(shardFolder(plan, number), func() settings { return settings{p.identity(), checkpoint.Set(shardName, number)} })
}

func withShards(s settings, shards int) settings {
	return append(slices.Clip(s), checkpoint.Set("number of shards", shards))
}

// groupsOf returns the first group of a shard, and how many it has.
func (p *storedPlan) groupsOf(shard int) (first, count int) {
	first = (shard - 1) * len(p.Start.Groups) / p.Shards
	return first, shard*len(p.Start.Groups)/p.Shards - first
}

// identity tells a plan's shards from those of any other. It leaves out the
// length, which may grow.
func (p *storedPlan) identity() checkpoint.Setting {
	identity := checkpoint.Sum("plan", func(d *checkpoint.Digest) {
		d.Text(fmt.Sprint(p.Seed, p.Shards, p.Spacing))
		for _, group := range p.Start.Groups {
			d.Text(string(group))
		}
		for _, readout := range p.Readouts {
			d.Numbers(readout.Offset, readout.Scale)
		}
	})
	identity.Value = cmp.Or(p.Identity, identity.Value)
	return identity
}

func planRecord(folder string, settings settings) checkpoint.Record {
	return checkpoint.Record{Folder: folder, Name: "plan", Settings: settings}
}

func loadPlan(folder string, settings settings) (*storedPlan, error) {
	p := new(storedPlan)
	found, err := planRecord(folder, settings).Load(p)
	if err == nil && !found {
		err = fault.Invalid("%s holds no plan of a run in shards", folder)
	}
	return p, err
}

func needFolder(opts Options) error {
	if opts.Checkpoint == "" {
		return fault.Invalid("a run in shards needs a checkpoint folder")
	}
	return nil
}
