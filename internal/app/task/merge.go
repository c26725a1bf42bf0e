package task

import (
	"context"

	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/sample"
)

// Merge joins the shards of a run, or of each condition of a batch.
type Merge struct{ Common }

// Run merges the folder that inputs names.
func (t *Merge) Run(ctx context.Context, inputs []string) (result.Result, error) {
	if done, err := finishedScreen(inputs[0]); done != nil || err != nil {
		return doneOr(done, err)
	}
	b, err := batch.Open(inputs[0])
	switch {
	case err != nil:
		return nil, err
	case b == nil:
		return t.mergeShards(ctx, inputs[0])
	case t.Output != "":
		return nil, fault.Invalid("%s is a batch, whose draws go in its own folder; leave out -o", inputs[0])
	default:
		return t.mergeBatch(ctx, b, inputs[0])
	}
}

func (c *Common) mergeShards(ctx context.Context, folder string) (result.Result, error) {
	if err := c.checkDrawsOutput(); err != nil {
		return nil, err
	}
	run, err := sample.Merge(ctx, sample.Options{Checkpoint: folder, Threads: c.Threads, Progress: c.Progress})
	if run == nil {
		return nil, err
	}
	defer run.Close()
	summary := result.NewSample(run)
	summary.Kernel, _ = checkpoint.Recall(folder, checkpoint.KernelName)
	return c.writeRun(ctx, run, summary, err)
}

func (c *Common) mergeBatch(ctx context.Context, b *batch.Batch, folder string) (result.Result, error) {
	if b.Shards > 0 {
		if err := c.runTasks(ctx, b, b.Tasks(batch.Merge)); err != nil {
			return nil, err
		}
	}
	return summariseBatch(b, folder)
}
