package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newRangesCommand) }

func newRangesCommand() *command {
	t := new(task.Ranges)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "ranges MODEL",
		Short: "Find the least and the greatest value of each variable",
		Long: `Find how far each variable can go within the feasible region, after any edits. For a
metabolic model this is flux variability analysis.

Each end is the optimum of a linear program. An end that no constraint stops is null
with --json, and empty in a file. An empty region exits with status 3.`,
		Example: `  carom ranges model.xml --fraction 0.9 -o ranges.csv
  carom ranges model.xml --fraction 1 --only PGI,PFK,EX_o2_e --json`,
		Args: cobra.ExactArgs(1),
	})
	c.Flags().StringArrayVar(&t.Only, "only", nil, "take only the variable with this `ID`, or a list such as a,b (default: all)")
	t.Bind(c.Flags())
	c.addOutput("write the ranges to this .csv `FILE`")
	return c.does(t.Run)
}
