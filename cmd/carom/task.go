package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

func init() { commands = append(commands, newTaskCommand) }

func newTaskCommand() *command {
	c := newCommand(cobra.Command{
		Use:     "task FOLDER STAGE I/N",
		Short:   "Do the I-th of N shares of a batch's stage; the Slurm scripts call this",
		Example: "  carom task study sample 3/40",
		Args:    cobra.ExactArgs(3),
		Hidden:  true,
	})
	return c.does(func(ctx context.Context, args []string) (result, error) {
		b, err := batch.Open(args[0])
		if b == nil {
			return nil, cmp.Or(err, fault.Invalid("%s holds no batch", args[0]))
		}
		var share, shares int
		if _, err := fmt.Sscanf(args[2], "%d/%d", &share, &shares); err != nil || share < 1 || share > shares {
			return nil, fault.Invalid("%q is not a share such as 3/40", args[2])
		}
		if !slices.Contains(b.Stages(), batch.Stage(args[1])) {
			return nil, fault.Invalid("the stages of this batch are %v, and not %q", b.Stages(), args[1])
		}
		if err := os.Chdir(b.Origin); err != nil {
			return nil, err
		}
		var failures error
		for i, task := range b.Tasks(batch.Stage(args[1])) {
			if i%shares == share-1 && ctx.Err() == nil {
				failures = errors.Join(failures, runAlone(ctx, b, task, c.threads))
			}
		}
		return nil, failures
	})
}

// runAlone does a task that has the process to itself, and so can take up the
// instruction set of its checkpoint. It returns the task's failure, for the log.
func runAlone(ctx context.Context, b *batch.Batch, task batch.Task, threads int) error {
	defer simd.Use(simd.Active())()
	failure, err := runTask(ctx, b, task, func() (result, error) {
		return sampleTask(ctx, b.Arguments(task), threads, func(c *command) error { return useKernel(c.kernel, c.checkpoint) })
	})
	if err = cmp.Or(err, failure); err != nil {
		return fmt.Errorf("%s: %w", task.Name, err)
	}
	return nil
}

// runTasks shares the cores among tasks of one stage.
func (c *command) runTasks(ctx context.Context, b *batch.Batch, tasks []batch.Task) error {
	threads := runtime.GOMAXPROCS(0) / parallel.Workers(c.threads, len(tasks))
	var reporting sync.Mutex
	ended := 0
	report := func(more int) {
		reporting.Lock()
		defer reporting.Unlock()
		ended += more
		c.progress.Report(carom.Progress{
			Stage: string(tasks[0].Stage) + " tasks", Detail: fmt.Sprintf("%d of %d done", ended, len(tasks)), Done: float64(ended) / float64(len(tasks)),
		})
	}
	report(0)
	err := parallel.For(ctx, c.threads, len(tasks), func(_, i int) error {
		defer report(1)
		_, err := runTask(ctx, b, tasks[i], func() (result, error) {
			if tasks[i].Stage == batch.Merge {
				merger := &command{threads: threads, output: b.Path(b.Output(tasks[i].Condition))}
				return merger.mergeShards(ctx, b.Checkpoint(tasks[i].Condition))
			}
			return sampleTask(ctx, b.Arguments(tasks[i]), threads, func(*command) error { return nil })
		})
		return err
	})
	if ctx.Err() != nil {
		return fault.NotConverged("the batch was stopped (%w)\nRun the same command again to continue it", context.Cause(ctx))
	}
	return err
}

// runTask records how a task's work ends, unless it was stopped. It returns the
// work's own failure apart from an error that should end the batch.
func runTask(ctx context.Context, b *batch.Batch, task batch.Task, work func() (result, error)) (failure, err error) {
	if obstacle, err := b.Obstacle(task); err != nil {
		return nil, err
	} else if obstacle != nil {
		return nil, b.Record(task, *obstacle)
	}
	found, failure := work()
	if failure != nil && ctx.Err() != nil {
		return failure, ctx.Err()
	}
	var outcome batch.Outcome
	if failure != nil {
		outcome.Status, outcome.Message = exitStatus(failure), failure.Error()
	}
	if summary, ok := found.(*sampleSummary); ok {
		if outcome.Summary, err = json.Marshal(summary); err != nil {
			return failure, err
		}
	}
	return failure, b.Record(task, outcome)
}

// sampleTask runs carom sample inside this process.
func sampleTask(ctx context.Context, args []string, threads int, setUp func(*command) error) (result, error) {
	c := newSampleCommand()
	if err := cmp.Or(c.ParseFlags(args), setUp(c.command)); err != nil {
		return nil, err
	}
	c.threads = threads
	return c.sample(ctx, c.Flags().Args())
}
