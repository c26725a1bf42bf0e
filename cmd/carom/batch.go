package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/slurm"
	"github.com/carom-mc/carom/internal/fault"
)

func init() { commands = append(commands, newBatchCommand) }

type batchCommand struct {
	*command
	folder, table, format string
	shards                int
	slurm, wait, dryRun   bool
	sbatch                []string
	// passed names the flags that go on to every condition's carom sample.
	passed []string
}

var batchFormats = []string{"csv", "csv.gz", "npz", "parquet"}

func newBatchCommand() *command {
	c := &batchCommand{command: newCommand(cobra.Command{
		Use:   "batch [MODEL...] -o FOLDER",
		Short: "Sample many models or conditions, here or on a Slurm cluster",
		Long: `Sample each model, under each condition of a table if one is given. A table has
a row for each condition, and columns such as name, model, knockout, bound,
bounds, where and fraction. The flags of 'carom sample' apply to every condition.

The folder gets a file of draws for each condition, summary.csv and
statistics.csv. A condition that fails does not stop the others, and the same
command continues a batch that was stopped.`,
		Example: `  carom batch patients/*.xml -o study
  carom batch model.xml --table knockouts.csv --fraction 0.5 -o study --slurm
  carom batch model.xml --ess 1000000 --shards 50 -o long --slurm --sbatch=--time=2:00:00`,
	})}
	flags := c.Flags()
	c.passed = []string{"kernel"}
	shared := flagNames(flags)
	c.addDrawFlags()
	c.passed = append(c.passed, slices.DeleteFunc(flagNames(flags), func(name string) bool { return slices.Contains(shared, name) })...)
	c.addSeed()
	flags.StringVarP(&c.folder, "output", "o", "", "the batch's `FOLDER`")
	flags.StringVar(&c.table, "table", "", "take the conditions from this CSV `FILE`")
	flags.StringVar(&c.format, "format", "csv", "format of the draws: "+strings.Join(batchFormats, ", "))
	flags.IntVar(&c.shards, "shards", 0, "split each condition's chains into `K` tasks")
	flags.BoolVar(&c.slurm, "slurm", false, "submit job arrays and a dependent 'carom merge'")
	flags.StringArrayVar(&c.sbatch, "sbatch", nil, "pass an `OPTION` to sbatch, such as --sbatch=--partition=long")
	flags.BoolVar(&c.wait, "wait", false, "with --slurm, wait for the jobs and show their results")
	flags.BoolVar(&c.dryRun, "dry-run", false, "write the Slurm scripts, and run nothing")
	_ = c.MarkFlagRequired("output") // fails only on an unknown name
	return c.does(c.batch)
}

func flagNames(flags *pflag.FlagSet) (names []string) {
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

func (c *batchCommand) batch(ctx context.Context, models []string) (result, error) {
	if err := c.checkFlags(models); err != nil {
		return nil, err
	}
	c.chooseSeed(c.folder)
	b, err := c.define(models)
	if err == nil {
		err = b.Start(c.folder, c.seed)
	}
	if err != nil {
		return nil, err
	}
	if c.slurm || c.dryRun {
		return c.submit(ctx, b)
	}
	for _, stage := range b.Stages() {
		if err := c.runTasks(ctx, b, b.Tasks(stage)); err != nil {
			return nil, err
		}
	}
	return c.mergeBatch(ctx, b, c.folder)
}

func (c *batchCommand) checkFlags(models []string) error {
	c.format = strings.ToLower(strings.TrimPrefix(c.format, "."))
	switch {
	case len(models) == 0 && c.table == "":
		return fault.Invalid("name one or more models, or a --table with a model column")
	case !slices.Contains(batchFormats, c.format):
		return fault.Invalid("--format must be one of %s", strings.Join(batchFormats, ", "))
	case c.Flags().Changed("shards") && c.shards < 1:
		return fault.Invalid("--shards must be at least 1")
	case !c.slurm && !c.dryRun && (c.wait || len(c.sbatch) > 0):
		return fault.Invalid("--wait and --sbatch need --slurm")
	}
	return nil
}

// define lists the conditions, and refuses mistyped flags before any job waits on them.
func (c *batchCommand) define(models []string) (b *batch.Batch, err error) {
	var rows []batch.Row
	if c.table != "" {
		if rows, err = batch.ReadTable(c.table); err != nil {
			return nil, err
		}
	}
	for _, row := range rows {
		if err := newSampleCommand().ParseFlags(row.Flags); err != nil {
			return nil, fault.Invalid("%s: line %d: %w", c.table, row.Line, err)
		}
	}
	b = &batch.Batch{Shards: c.shards, Format: c.format}
	if b.Conditions, err = batch.Combine(models, rows, c.passedFlags(), c.seed); err != nil {
		return nil, err
	}
	if b.Shards > batch.MaxTasks/len(b.Conditions) {
		return nil, fault.Invalid("a batch can have at most %d shards in all", batch.MaxTasks)
	}
	return b, nil
}

func (c *batchCommand) passedFlags() (args []string) {
	for _, name := range c.passed {
		flag := c.Flags().Lookup(name)
		if !flag.Changed {
			continue
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			args = append(args, "--"+name+"="+value)
		}
	}
	return args
}

func (c *batchCommand) submit(ctx context.Context, b *batch.Batch) (result, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	chain := slurm.Chain{Folder: b.Path("slurm"), Options: c.sbatch}
	for _, stage := range b.Stages() {
		chain.Jobs = append(chain.Jobs, slurm.Job{
			Name: string(stage), Command: []string{program, "task", b.Path(), string(stage)}, Parts: len(b.Tasks(stage)),
		})
	}
	chain.Jobs = append(chain.Jobs, slurm.Job{Name: "merge", Command: []string{program, "merge", b.Path()}})
	if err := chain.Write(); err != nil {
		return nil, err
	}
	s := &submission{Folder: c.folder, Conditions: len(b.Conditions), Seed: c.seed}
	for _, job := range chain.Jobs {
		s.Scripts = append(s.Scripts, filepath.Join(c.folder, "slurm", job.Script()))
	}
	if c.dryRun {
		return s, nil
	}
	if s.Jobs, err = chain.Submit(ctx, c.wait); err != nil {
		return nil, err
	}
	if c.wait && ctx.Err() == nil {
		return summariseBatch(b, c.folder)
	}
	return s, nil
}

type submission struct {
	Folder     string   `json:"folder"`
	Conditions int      `json:"condition_count"`
	Seed       uint64   `json:"seed"`
	Scripts    []string `json:"scripts"`
	Jobs       []string `json:"jobs,omitempty"`
}

func (s *submission) writeText(w io.Writer) {
	var rows [][]string
	for i, script := range s.Scripts {
		if s.Jobs == nil {
			rows = append(rows, []string{"script", script})
		} else {
			rows = append(rows, []string{"job " + s.Jobs[i], script})
		}
	}
	if s.Jobs == nil {
		fmt.Fprintf(w, "Wrote the scripts for %d conditions. Each must start after the one before it has ended.\n", s.Conditions)
	} else {
		fmt.Fprintf(w, "Submitted %d conditions.\n", s.Conditions)
	}
	writeColumns(w, append(rows, []string{"seed", fmt.Sprint(s.Seed)}, []string{"results", filepath.Join(s.Folder, summaryFile)}))
}
