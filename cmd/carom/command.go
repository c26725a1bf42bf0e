package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/app/task"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
)

// command is a subcommand with the flags and the conduct that all share.
type command struct {
	cobra.Command
	*task.Common

	json      bool
	timeLimit time.Duration
	kernel    string
	// nonZero names the flags that cannot be given as zero or empty.
	nonZero []string
	// progressLines is set by the Python package.
	progressLines bool
	// extendsInput says that the output holds all of the argument, and so may replace it.
	extendsInput bool
}

// action does a command's work. It may return a result and an error together,
// as a run that has not converged does; the result is then printed first.
type action func(ctx context.Context, args []string) (result.Result, error)

// runError sets a failure of the work apart from cobra's errors of usage.
type runError struct{ error }

func newCommand(common *task.Common, usage cobra.Command) *command {
	c := &command{Command: usage, Common: common}
	flags := c.Flags()
	flags.SortFlags = false
	flags.BoolVar(&c.json, "json", false, "print one JSON object instead of the summary")
	flags.IntVar(&c.Threads, "threads", 0, "number of threads (default: every core)")
	flags.DurationVar(&c.timeLimit, "time-limit", 0, "stop after this long, such as 30s or 2h")
	flags.StringVar(&c.kernel, "kernel", "", "instruction set: avx512, avx2, neon or portable (default: the fastest)")
	c.completes("kernel", "avx512", "avx2", "neon", "portable")
	flags.BoolVar(&c.progressLines, "progress-lines", false, "write progress to standard error as lines of JSON")
	flags.Lookup("progress-lines").Hidden = true
	return c
}

// completes has the shell offer choices for a flag's value.
func (c *command) completes(flag string, choices ...string) {
	_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// refusesZero marks flags whose zero value a task would take for its default.
func (c *command) refusesZero(flags ...string) { c.nonZero = append(c.nonZero, flags...) }

// addSeed gives the command --seed.
func (c *command) addSeed() {
	c.Flags().Uint64Var(&c.Seed, "seed", 0, "seed of the random streams (default: a fresh one, which is reported)")
}

// addOutput gives the command -o.
func (c *command) addOutput(usage string) {
	c.Flags().StringVarP(&c.Output, "output", "o", "", usage)
}

// addCheckpoint gives the command --checkpoint.
func (c *command) addCheckpoint() {
	c.Flags().StringVar(&c.Checkpoint, "checkpoint", "", "keep the run's state in this `FOLDER`; the same command then continues it")
}

// does sets the command's work.
func (c *command) does(work action) *command {
	c.RunE = func(_ *cobra.Command, args []string) error {
		if err := c.run(work, args); err != nil {
			return runError{err}
		}
		return nil
	}
	return c
}

func (c *command) run(work action, args []string) error {
	if err := c.applyFlags(); err != nil {
		return err
	}
	if !c.extendsInput || len(args) == 0 || !input.Same(args[0], c.Output) {
		input.Reserve(c.Output)
	}
	ctx := c.Context()
	if c.timeLimit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.timeLimit, fmt.Errorf("the time limit of %v was reached", c.timeLimit))
		defer cancel()
	}
	var endProgress func()
	c.Progress, endProgress = showProgress(c.progressLines)
	found, err := work(ctx, args)
	endProgress()
	if ended := ctx.Err(); ended != nil && errors.Is(err, ended) && !errors.Is(err, carom.ErrNotConverged) {
		err = fault.NotConverged("stopped with no result: %w", context.Cause(ctx))
	}
	if ctx.Err() != nil && errors.Is(err, carom.ErrNotConverged) && c.Checkpoint != "" {
		err = fmt.Errorf("%w\nRun the same command again to continue from %s", err, c.Checkpoint)
	}
	if found == nil {
		return err
	}
	return errors.Join(err, c.print(found))
}

func (c *command) applyFlags() error {
	if c.Threads < 0 {
		return fault.Invalid("--threads cannot be negative")
	}
	if c.timeLimit < 0 {
		return fault.Invalid("--time-limit cannot be negative")
	}
	if c.Threads > 0 {
		c.Threads = min(c.Threads, maxThreads)
		runtime.GOMAXPROCS(c.Threads)
	}
	if err := task.RefuseZero(c.Flags(), c.nonZero...); err != nil {
		return err
	}
	c.SeedGiven, c.TimeLimited = c.Flags().Changed("seed"), c.timeLimit > 0
	c.ChooseSeed(c.Checkpoint)
	if err := task.UseKernel(c.kernel, c.Checkpoint); err != nil {
		return err
	}
	if c.Output != "" {
		return output.Check(c.Output)
	}
	return nil
}

const maxThreads = 4096

func (c *command) print(found result.Result) error {
	out := bufio.NewWriter(c.OutOrStdout())
	if !c.json {
		found.WriteText(out)
	} else if err := result.Encode(out, found); err != nil {
		return err
	}
	return out.Flush()
}
