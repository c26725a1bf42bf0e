package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newInspectCommand) }

func newInspectCommand() *command {
	t := new(task.Inspect)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "inspect MODEL",
		Short: "Describe a model's feasible region, or say why it is empty or unbounded",
		Long: `Find which variables of a model can vary, the dimension of its feasible region,
and the optimum of its objective.

An empty region is explained by a few constraints that clash, and an unbounded one
by a direction in which it goes on for ever. Both exit with status 3.
With --json, the explanation is complete and every fixed variable is listed.`,
		Example: `  carom inspect model.xml
  carom inspect model.xml --fraction 1 --json
  carom inspect plan.lp --where 'steel >= 400'`,
		Args: cobra.ExactArgs(1),
	})
	t.Model.Bind(c.Flags())
	return c.does(t.Run)
}
