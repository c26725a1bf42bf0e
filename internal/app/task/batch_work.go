package task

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

	"github.com/spf13/pflag"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

// Share does one part of a stage of a batch, as a job of a cluster does.
type Share struct{ Common }

// Run takes the batch's folder, the stage, and the share as I/N.
func (t *Share) Run(ctx context.Context, inputs []string) (result.Result, error) {
	b, err := batch.Open(inputs[0])
	if b == nil {
		return nil, cmp.Or(err, fault.Invalid("%s holds no batch", inputs[0]))
	}
	var share, shares int
	if _, err := fmt.Sscanf(inputs[2], "%d/%d", &share, &shares); err != nil || share < 1 || share > shares {
		return nil, fault.Invalid("%q is not a share such as 3/40", inputs[2])
	}
	stage := batch.Stage(inputs[1])
	if !slices.Contains(b.Stages(), stage) {
		return nil, fault.Invalid("the stages of this batch are %v, and not %q", b.Stages(), stage)
	}
	if err := os.Chdir(b.Origin); err != nil {
		return nil, err
	}
	var failures error
	for i, task := range b.Tasks(stage) {
		if i%shares == share-1 && ctx.Err() == nil {
			failures = errors.Join(failures, t.runAlone(ctx, b, task))
		}
	}
	return nil, failures
}

// runAlone does a task that has the process to itself, and so can take up the
// instruction set of its checkpoint. It returns the task's failure, for the log.
func (t *Share) runAlone(ctx context.Context, b *batch.Batch, task batch.Task) error {
	defer simd.Use(simd.Active())()
	failure, err := runTask(ctx, b, task, func(c *condition) (result.Result, error) {
		if err := UseKernel(c.kernel, b.Checkpoint(task.Condition)); err != nil {
			return nil, err
		}
		return c.run(ctx, b, task, t.Threads)
	})
	if err = cmp.Or(err, failure); err != nil {
		return fmt.Errorf("%s: %w", task.Name, err)
	}
	return nil
}

// runTasks shares the cores among tasks of one stage.
func (c *Common) runTasks(ctx context.Context, b *batch.Batch, tasks []batch.Task) error {
	threads := runtime.GOMAXPROCS(0) / parallel.Workers(c.Threads, len(tasks))
	var reporting sync.Mutex
	ended := 0
	report := func(more int) {
		reporting.Lock()
		defer reporting.Unlock()
		ended += more
		c.Progress.Report(carom.Progress{
			Stage: string(tasks[0].Stage) + " tasks", Detail: fmt.Sprintf("%d of %d done", ended, len(tasks)), Done: float64(ended) / float64(len(tasks)),
		})
	}
	report(0)
	err := parallel.For(ctx, c.Threads, len(tasks), func(_, i int) error {
		defer report(1)
		_, err := runTask(ctx, b, tasks[i], func(c *condition) (result.Result, error) { return c.run(ctx, b, tasks[i], threads) })
		return err
	})
	if ctx.Err() != nil {
		return fault.NotConverged("the batch was stopped (%w)\nRun the same command again to continue it", context.Cause(ctx))
	}
	return err
}

// runTask records how a task's work ends, unless it was stopped. It returns the
// work's own failure apart from an error that should end the batch.
func runTask(ctx context.Context, b *batch.Batch, task batch.Task, work func(*condition) (result.Result, error)) (failure, err error) {
	if obstacle, err := b.Obstacle(task); err != nil {
		return nil, err
	} else if obstacle != nil {
		return nil, b.Record(task, *obstacle)
	}
	c, err := parseCondition(task.Condition)
	if err != nil {
		return nil, err
	}
	found, failure := work(c)
	if failure != nil && ctx.Err() != nil {
		return failure, ctx.Err()
	}
	var outcome batch.Outcome
	if failure != nil {
		outcome.Status, outcome.Message = fault.Status(failure), failure.Error()
	}
	if summary, ok := found.(*result.Sample); ok {
		if outcome.Summary, err = json.Marshal(summary); err != nil {
			return failure, err
		}
	}
	return failure, b.Record(task, outcome)
}

// condition is the sampling that a batch's condition asks for.
type condition struct {
	Sample
	kernel string
}

func parseCondition(stored batch.Condition) (*condition, error) {
	c, flags := new(condition), pflag.NewFlagSet(stored.Name, pflag.ContinueOnError)
	c.Bind(flags)
	flags.Uint64Var(&c.Seed, "seed", stored.Seed, "")
	flags.StringVar(&c.kernel, "kernel", "", "")
	return c, flags.Parse(stored.Flags)
}

func (c *condition) run(ctx context.Context, b *batch.Batch, task batch.Task, threads int) (result.Result, error) {
	c.inBatch, c.Threads, c.Checkpoint, c.Shard = true, threads, b.Checkpoint(task.Condition), task.Shard
	if task.Stage == batch.Plan {
		c.Shards = b.Shards
	} else if task.Stage != batch.Shard {
		c.Output = b.Path(b.Output(task.Condition))
	}
	if task.Stage == batch.Merge {
		return c.mergeShards(ctx, c.Checkpoint)
	}
	return c.Run(ctx, []string{task.Model})
}
