package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newCompareCommand) }

func newCompareCommand() *command {
	t := new(task.Compare)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "compare A B",
		Short: "Find what differs between two stored runs",
		Long: `Compare the variables that two runs share, such as the fluxes of two conditions.

It says how the runs were made and what growth did, ranks the fluxes by how much they
changed, with those that move as one in one row, and tells which subsystems rose or
fell. Errors and the control of false discoveries use effective sample sizes.

A and B are .npz, .parquet or .csv files from independent runs.`,
		Example: `  carom compare healthy.npz diseased.npz
  carom compare healthy.npz diseased.npz -o changes.csv --page changes.html
  carom compare healthy.npz diseased.npz --per EX_glc__D_e --escher fluxes.json`,
		Args: cobra.ExactArgs(2),
	})
	c.addOutput("write every variable, ranked, to this .csv or .tsv file (or the page, to .html)")
	flags := c.Flags()
	flags.StringVar(&t.Page, "page", "", "write a page with a searchable table and plots to this .html file")
	flags.Float64Var(&t.Options.FDR, "fdr", 0.05, "false discovery rate")
	flags.Float64Var(&t.Options.MinEffect, "min-effect", 0, "count only differences of more than this many standard deviations")
	flags.StringVar(&t.Options.Per, "per", "", "divide every draw by the size of the variable `ID`, such as growth or an uptake")
	c.addStoredFlags(&t.Stored)
	flags.BoolVar(&t.AbsentAsZero, "absent-as-zero", false, "take a variable that one run lacks as fixed at 0 there, like a reaction that a model lacks")
	flags.IntVar(&t.Top, "top", 15, "number of rows in the summary")
	c.refusesZero("fdr")
	return c.does(t.Run)
}
