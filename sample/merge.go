package sample

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/sample/internal/store"
)

// Merge joins the shards of the plan in opts.Checkpoint and judges them as one
// run, with the results of [Walk]. It needs no model, and of the other options
// takes only Threads and Progress. A shard that is missing, unfinished, repeated
// or of another plan is an error that matches carom.ErrInvalid.
func Merge(ctx context.Context, opts Options) (*Run, error) {
	if err := needFolder(opts); err != nil {
		return nil, err
	}
	p, err := loadPlan(opts.Checkpoint, nil)
	if err != nil {
		return nil, err
	}
	wanted := p.Start.Course.Request
	run := newRun(Target{Variables: p.Variables, Readouts: p.Readouts, Subject: p.Subject}, wanted, Options{Seed: p.Seed, Threads: opts.Threads})
	if p.Chains == 0 {
		return run, run.agree()
	}
	shards, err := p.findShards(opts.Checkpoint)
	if err != nil {
		return nil, err
	}
	run.Walk, run.Spacing, run.store = p.Walk, p.Spacing, store.New(p.Chains, len(run.coordinates), memoryBudget)
	width := p.Chains / len(p.Start.Groups)
	timed(&run.Times.Prepare, func() {
		for i := 0; i < len(shards) && err == nil; i++ {
			first, groups := p.groupsOf(i + 1)
			err = shards[i].Log.Replay(shards[i].folder, func(r io.Reader) error { return run.store.ReadSegments(r, first*width, groups*width) })
		}
	})
	if err == nil {
		_, err = run.judge(ctx, wanted.goal(p.Chains, len(run.coordinates)), opts.Progress)
	}
	if err == nil {
		err = run.noteLoops(nil, shards)
	}
	return run.outcome(err)
}

type storedShard struct {
	folder string
	snapshot
}

// findShards returns the plan's shards in order. It goes by what a folder holds
// and not by its name, since users gather shards by copying them.
func (p *storedPlan) findShards(folder string) ([]storedShard, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	shards, identity := make([]storedShard, p.Shards), p.identity()
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), shardPrefix) {
			continue
		}
		shard := storedShard{folder: filepath.Join(folder, entry.Name())}
		found, err := checkpoint.Record{Folder: shard.folder, Name: chainsRecord}.Load(&shard.snapshot)
		if err != nil {
			return nil, err
		}
		if !found {
			continue
		}
		plan, _ := checkpoint.Recall(shard.folder, identity.Name)
		text, _ := checkpoint.Recall(shard.folder, shardName)
		switch number, _ := strconv.Atoi(text); {
		case plan != identity.Value || number < 1 || number > p.Shards:
			return nil, fault.Invalid("%s is a shard of another plan", shard.folder)
		case shards[number-1].folder != "":
			return nil, fault.Invalid("shard %d is repeated: it is in both %s and %s", number, shards[number-1].folder, shard.folder)
		default:
			shards[number-1] = shard
		}
	}
	return shards, p.checkFinished(folder, shards)
}

func (p *storedPlan) checkFinished(folder string, shards []storedShard) error {
	const shown = 8
	var faults []string
	for i, shard := range shards {
		if shard.folder == "" {
			faults = append(faults, fmt.Sprintf("shard %d is missing", i+1))
		} else if shard.Stored != p.Length {
			faults = append(faults, fmt.Sprintf("shard %d has %d of the %d draws of each chain", i+1, shard.Stored, p.Length))
		}
	}
	if len(faults) > shown {
		faults = slices.Concat(faults[:shown], []string{fmt.Sprintf("%d more are not ready", len(faults)-shown)})
	}
	if len(faults) > 0 {
		return fault.Invalid("cannot merge %s: %s", folder, strings.Join(faults, "; "))
	}
	return nil
}
