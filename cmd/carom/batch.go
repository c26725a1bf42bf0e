package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/carom-mc/carom/internal/app/task"
	"github.com/carom-mc/carom/sample"
)

func init() { commands = append(commands, newBatchCommand) }

func newBatchCommand() *command {
	t := new(task.Batch)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "batch [MODEL...] -o FOLDER",
		Short: "Sample many models or conditions, here or on a Slurm cluster",
		Long: `Sample each model, under each condition of a table if one is given. A table has
a row for each condition, and columns such as name, model, knockout, bound,
bounds, where and fraction. The flags of 'carom sample' apply to every condition.

The folder gets a file of draws for each condition, summary.csv and
statistics.csv. A condition that fails does not stop the others, and the same
command continues a batch that was stopped.

With --each-gene or --reference the batch is a screen: summary.csv and screen.html
say which conditions are lethal or change nothing, and what changes most.`,
		Example: `  carom batch patients/*.xml -o study
  carom batch model.xml --each-gene --fraction 0.9 -o screen
  carom batch model.xml --table knockouts.csv --fraction 0.5 -o study --slurm
  carom batch model.xml --ess 1000000 --shards 50 -o long --slurm --sbatch=--time=2:00:00`,
	})
	flags, passed := c.Flags(), pflag.NewFlagSet("", pflag.ContinueOnError)
	passed.SortFlags = false
	passed.AddFlag(flags.Lookup("kernel"))
	new(task.Draws).Bind(passed)
	flags.AddFlagSet(passed)
	c.completes("walk", sample.Walks()...)
	c.addSeed()
	flags.StringVarP(&t.Folder, "output", "o", "", "the batch's `FOLDER`")
	flags.StringVar(&t.Table, "table", "", "take the conditions from this CSV `FILE`")
	flags.StringVar(&t.Format, "format", "", "format of the draws: "+strings.Join(task.BatchFormats, ", ")+" (default: csv, and none with --each-gene)")
	flags.BoolVar(&t.EachGene, "each-gene", false, "knock out every gene in turn, and compare each with the wild type")
	flags.StringVar(&t.Reference, "reference", "", "compare every condition with the one of this `NAME`")
	flags.IntVar(&t.Shards, "shards", 0, "split each condition's chains into `K` tasks")
	flags.BoolVar(&t.Slurm, "slurm", false, "submit job arrays and a dependent 'carom merge'")
	flags.StringArrayVar(&t.Sbatch, "sbatch", nil, "pass an `OPTION` to sbatch, such as --sbatch=--partition=long")
	flags.BoolVar(&t.Wait, "wait", false, "with --slurm, wait for the jobs and show their results")
	flags.BoolVar(&t.DryRun, "dry-run", false, "write the Slurm scripts, and run nothing")
	_ = c.MarkFlagRequired("output") // fails only on an unknown name
	c.refusesZero("shards")
	c.PreRun = func(*cobra.Command, []string) { t.Shared = arguments(passed) }
	return c.does(t.Run)
}

// arguments spells out the flags that were given.
func arguments(flags *pflag.FlagSet) (args []string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			args = append(args, "--"+flag.Name+"="+value)
		}
	})
	return args
}
