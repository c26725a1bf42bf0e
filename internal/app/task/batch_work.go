package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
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
	w := &worker{batch: b, threads: t.Threads}
	for i, task := range b.Tasks(stage) {
		if i%shares == share-1 && ctx.Err() == nil {
			failures = errors.Join(failures, w.runAlone(ctx, task))
		}
	}
	return nil, failures
}

// runAlone does a task that has the process to itself, and so can take up the
// instruction set of its checkpoint. It returns the task's failure, for the log.
func (w *worker) runAlone(ctx context.Context, task batch.Task) error {
	defer simd.Use(simd.Active())()
	failure, err := w.run(ctx, task, func(c *condition) error { return UseKernel(c.kernel, w.batch.Checkpoint(task.Condition)) })
	if err = cmp.Or(err, failure); err != nil {
		return fmt.Errorf("%s: %w", task.Name, err)
	}
	return nil
}

// runTasks shares the cores among tasks of one stage.
func (c *Common) runTasks(ctx context.Context, b *batch.Batch, tasks []batch.Task) error {
	w := &worker{batch: b, threads: runtime.GOMAXPROCS(0) / parallel.Workers(c.Threads, len(tasks))}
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
		_, err := w.run(ctx, tasks[i], func(*condition) error { return nil })
		return err
	})
	if ctx.Err() != nil {
		return fault.NotConverged("the batch was stopped (%w)\nRun the same command again to continue it", context.Cause(ctx))
	}
	return err
}

// worker does the tasks of a batch, several at once if need be.
type worker struct {
	batch   *batch.Batch
	threads int
	models  lastModel
}

// run records how a task ends, unless it was stopped. It returns the task's own
// failure apart from an error that should end the batch.
func (w *worker) run(ctx context.Context, task batch.Task, setUp func(*condition) error) (failure, err error) {
	b := w.batch
	if known, err := w.knownOutcome(task); err != nil {
		return nil, err
	} else if known != nil {
		return nil, b.Record(task, *known)
	}
	outcome := batch.Outcome{Figures: batch.NoFigures()}
	c, failure := parseCondition(task.Condition)
	if failure = cmp.Or(failure, setUp(c)); failure == nil {
		failure = w.do(ctx, task, c, outcome.Figures)
	}
	if failure != nil && ctx.Err() != nil {
		return failure, ctx.Err()
	}
	if failure != nil {
		outcome.Status, outcome.Message = fault.Status(failure), result.Message(failure)
		_, outcome.Figures.Empty = errors.AsType[*polytope.EmptyError](failure)
	}
	return failure, b.Record(task, outcome)
}

// knownOutcome returns the outcome of a task that needs no work, or nil.
func (w *worker) knownOutcome(task batch.Task) (*batch.Outcome, error) {
	if !w.keepsCheckpoints() {
		switch f, err := w.batch.Finished(task.Condition); {
		case err != nil:
			return nil, err
		case f != nil && f.Output == w.batch.Output(task.Condition) && slices.Equal(f.Condition.Flags, task.Flags):
			return &batch.Outcome{Figures: f.Figures}, nil
		}
	}
	return w.batch.Obstacle(task)
}

// keepsCheckpoints is false for a screen, whose runs are many and short.
func (w *worker) keepsCheckpoints() bool { return w.batch.Screen == "" || w.batch.Shards > 0 }

// do does a task, and fills in what it finds.
func (w *worker) do(ctx context.Context, task batch.Task, c *condition, figures *batch.Figures) error {
	b := w.batch
	if c.inBatch, c.Threads, c.Shard = true, w.threads, task.Shard; w.keepsCheckpoints() {
		c.Checkpoint = b.Checkpoint(task.Condition)
	}
	if file := b.Output(task.Condition); task.Stage == batch.Plan {
		c.Shards = b.Shards
	} else if task.Stage != batch.Shard && file != "" {
		c.Output = b.Path(file)
	}
	var found result.Result
	var err error
	if task.Stage == batch.Merge {
		if plan, _ := b.Outcome(batch.Task{Condition: task.Condition, Stage: batch.Plan}); plan != nil {
			*figures = *plan.Figures
		}
		found, err = c.mergeShards(ctx, c.Checkpoint)
	} else {
		found, err = w.sample(ctx, task, c, figures)
	}
	if run, ok := found.(*result.Sample); ok {
		figures.Take(run)
	}
	return err
}

func (w *worker) sample(ctx context.Context, task batch.Task, c *condition, figures *batch.Figures) (result.Result, error) {
	source, err := w.models.open(task.Condition)
	if err != nil {
		return nil, err
	}
	r, err := c.build(ctx, source)
	if err != nil {
		return nil, err
	}
	if objective := r.System.Objective; task.Stage != batch.Shard && r.Body == nil && len(objective.Terms) > 0 {
		if optimum, _, err := r.System.Optimize(ctx); err == nil {
			figures.Optimum, figures.Maximizes = optimum, objective.Maximize
		}
	}
	isReference := task.Name == task.Reference
	c.built, c.opts.Undescribed = r, c.Output == "" && c.Shards == 0 && !isReference
	found, err := c.Run(ctx, []string{task.Model})
	if isReference {
		figures.Loops = slices.DeleteFunc(c.described.Variables, func(v polytope.Described) bool { return !v.Loop })
	}
	return found, err
}
