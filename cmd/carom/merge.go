package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/sample"
)

func init() { commands = append(commands, newMergeCommand) }

func newMergeCommand() *command {
	c := newCommand(cobra.Command{
		Use:   "merge FOLDER",
		Short: "Join a run's shards and judge them together, or sum up a batch",
		Long: `Join the shards in the checkpoint of 'carom sample --shards', and judge
convergence over all of their chains. Given the folder of 'carom batch', do so for
each condition and write the batch's summary.

A shard that is missing, unfinished, repeated or of another plan is refused. The
exit status is 4 if the chains have not converged.`,
		Example: `  carom merge run -o draws.csv
  carom merge study`,
		Args: cobra.ExactArgs(1),
	})
	c.addOutput("write the draws to this .csv, .npz or .parquet file")
	return c.does(func(ctx context.Context, args []string) (result, error) {
		b, err := batch.Open(args[0])
		switch {
		case err != nil:
			return nil, err
		case b == nil:
			return c.mergeShards(ctx, args[0])
		case c.output != "":
			return nil, fault.Invalid("%s is a batch, whose draws go in its own folder; leave out -o", args[0])
		default:
			return c.mergeBatch(ctx, b, args[0])
		}
	})
}

func (c *command) mergeShards(ctx context.Context, folder string) (result, error) {
	if c.output != "" {
		if err := draws.Check(c.output); err != nil {
			return nil, err
		}
	}
	run, err := sample.Merge(ctx, sample.Options{Checkpoint: folder, Threads: c.threads, Progress: c.progress})
	if run == nil {
		return nil, err
	}
	defer run.Close()
	found, err := c.finishRun(ctx, run, 0, err)
	if summary, ok := found.(*sampleSummary); ok {
		summary.Kernel, _ = checkpoint.Recall(folder, checkpoint.KernelName)
	}
	return found, err
}

func (c *command) mergeBatch(ctx context.Context, b *batch.Batch, folder string) (result, error) {
	if b.Shards > 0 {
		if err := c.runTasks(ctx, b, b.Tasks(batch.Merge)); err != nil {
			return nil, err
		}
	}
	return summariseBatch(b, folder)
}
