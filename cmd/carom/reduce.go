package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newReduceCommand) }

func newReduceCommand() *command {
	t := new(task.Reduce)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "reduce MODEL",
		Short: "Find the constraints that can be dropped, and write the model without them",
		Long: `Drop rows and bounds until all that are left are needed. The feasible region, which
may be unbounded, stays the same.

Of constraints that say the same, a bound is kept rather than a row, and an earlier
row rather than a later one. With --json, the lists are complete.`,
		Example: `  carom reduce body.ine -o facets.ine
  carom reduce model.xml --fraction 0.9 -o reduced.lp --json`,
		Args: cobra.ExactArgs(1),
	})
	t.Bind(c.Flags())
	c.addOutput("write the reduced model to `FILE` (.lp or .ine)")
	return c.does(t.Run)
}
