package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newIntegrateCommand) }

func newIntegrateCommand() *command {
	t := new(task.Integrate)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "integrate MODEL --of EXPR",
		Short: "Average and integrate an expression over a model's feasible region",
		Long: `Estimate the mean and the integral of an expression over the region that a model's
constraints allow, each with a standard error. A condition counts as 1 where it holds,
so its mean is the share of the region that meets it, however small.

The integral is the mean times the volume: --ess sets the precision of the one, and
--error that of the other and of a rare share. With --log-density, both are weighted
by that density.`,
		Example: `  carom integrate mixture.csv --of '11*almonds + 6.5*seeds'
  carom integrate model.xml --of 'PGI < 0 and EX_o2_e > -10' --mean-only
  carom integrate polytope.ine --of 'x1^2' --log-density '-x1 - x2' --error 0.01`,
		Args: cobra.ExactArgs(1),
	})
	c.Flags().StringVar(&t.Of, "of", "", "the `EXPR` to integrate, such as 'x^2' or 'x > y'")
	c.Flags().BoolVar(&t.MeanOnly, "mean-only", false, "skip the volume, and so the integral")
	c.addMeasuringFlags(&t.Volume, "effective sample size behind the mean (default 10000, or 1/error² if that is more)")
	c.addNormalLaw(&t.Law)
	return c.does(t.Run)
}
