package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/simd"
)

// command is a subcommand with the flags and the conduct that all share.
type command struct {
	cobra.Command

	json      bool
	seed      uint64
	threads   int
	timeLimit time.Duration
	output    string
	kernel    string
	// checkpoint is a folder, or empty.
	checkpoint string
	progress   carom.ProgressFunc
	// progressLines is set by the Python package.
	progressLines bool
	// extendsInput says that the output holds all of the input, and so may replace it.
	extendsInput bool
}

// result is what a command found. Its JSON form is what --json prints.
type result interface {
	// writeText writes the summary that a person reads.
	writeText(w io.Writer)
}

// action does a command's work. It may return a result and an error together,
// as a run that has not converged does; the result is then printed first.
type action func(ctx context.Context, args []string) (result, error)

// runError sets a failure of the work apart from cobra's errors of usage.
type runError struct{ error }

func newCommand(usage cobra.Command) *command {
	c := &command{Command: usage}
	flags := c.Flags()
	flags.SortFlags = false
	flags.BoolVar(&c.json, "json", false, "print one JSON object instead of the summary")
	flags.IntVar(&c.threads, "threads", 0, "number of threads (default: every core)")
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

// addSeed gives the command --seed.
func (c *command) addSeed() {
	c.Flags().Uint64Var(&c.seed, "seed", 0, "seed of the random streams (default: a fresh one, which is reported)")
}

// addOutput gives the command -o.
func (c *command) addOutput(usage string) {
	c.Flags().StringVarP(&c.output, "output", "o", "", usage)
}

// addCheckpoint gives the command --checkpoint.
func (c *command) addCheckpoint() {
	c.Flags().StringVar(&c.checkpoint, "checkpoint", "", "keep the run's state in this `FOLDER`; the same command then continues it")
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
	if err := c.protect(args); err != nil {
		return err
	}
	ctx := c.Context()
	if c.timeLimit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.timeLimit, fmt.Errorf("the time limit of %v was reached", c.timeLimit))
		defer cancel()
	}
	var endProgress func()
	c.progress, endProgress = showProgress(c.progressLines)
	found, err := work(ctx, args)
	endProgress()
	if ended := ctx.Err(); ended != nil && errors.Is(err, ended) && !errors.Is(err, carom.ErrNotConverged) {
		err = fault.NotConverged("stopped with no result: %w", context.Cause(ctx))
	}
	if ctx.Err() != nil && errors.Is(err, carom.ErrNotConverged) && c.checkpoint != "" {
		err = fmt.Errorf("%w\nRun the same command again to continue from %s", err, c.checkpoint)
	}
	if found == nil {
		return err
	}
	return errors.Join(err, c.print(found))
}

func (c *command) applyFlags() error {
	if c.threads < 0 {
		return fault.Invalid("--threads cannot be negative")
	}
	if c.timeLimit < 0 {
		return fault.Invalid("--time-limit cannot be negative")
	}
	if c.threads > 0 {
		c.threads = min(c.threads, maxThreads)
		runtime.GOMAXPROCS(c.threads)
	}
	c.chooseSeed(c.checkpoint)
	if err := useKernel(c.kernel, c.checkpoint); err != nil {
		return err
	}
	if c.output != "" {
		return output.Check(c.output)
	}
	return nil
}

// protect refuses an output that would replace one of the command's inputs.
func (c *command) protect(inputs []string) error {
	target, err := os.Stat(c.output)
	if err != nil || c.extendsInput {
		return nil
	}
	bounds, _ := c.Flags().GetStringArray("bounds") // none, for a command without the flag
	for _, path := range slices.Concat(inputs, bounds) {
		if source, err := os.Stat(path); err == nil && os.SameFile(source, target) {
			return fault.Invalid("-o %s would replace an input of this command; choose another name", c.output)
		}
	}
	return nil
}

const maxThreads = 4096

// chooseSeed takes the user's seed, or else that of a folder's run, or else a fresh one.
func (c *command) chooseSeed(folder string) {
	if c.Flags().Changed("seed") {
		return
	}
	saved, _ := checkpoint.Recall(folder, checkpoint.SeedName)
	var err error
	if c.seed, err = strconv.ParseUint(saved, 10, 64); err != nil {
		// A fresh seed is short enough to retype, and exact in any JSON reader.
		c.seed = uint64(rand.Uint32())
	}
}

// useKernel switches to the named instruction set, or else to that of a folder's run.
func useKernel(name, folder string) error {
	asker := "--kernel asks for"
	if name == "" {
		name, _ = checkpoint.Recall(folder, checkpoint.KernelName)
		asker = folder + " can only be continued with"
	}
	if name == "" {
		return nil
	}
	if !slices.Contains(simd.Supported(), simd.Level(name)) {
		return fault.Invalid("%s the %s kernel, and this processor runs %v", asker, name, simd.Supported())
	}
	simd.Use(simd.Level(name))
	return nil
}
