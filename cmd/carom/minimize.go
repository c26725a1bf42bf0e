package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newMinimizeCommand) }

func newMinimizeCommand() *command {
	t := new(task.Minimize)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "minimize MODEL --of EXPR",
		Short: "Find the least value of an expression over a model's region",
		Long: `Find the least value of an expression over the convex region that a model allows.
To maximise, put a minus sign in front.

An objective that is proved convex, such as a least-squares fit, is solved to
within a stated gap. Any other is searched, and the result says whether the search
covered the whole region. An objective with no least value is reported as such.`,
		Example: `  carom minimize model.xml --of '(PFK - 7)^2 + (PYK - 2)^2' --fraction 0.9
  carom minimize square.lp --of 'x + y' --where 'x^2 + y^2 <= 1'
  carom minimize square.lp --of 'x^2 + y^2 - cos(9*x) - cos(9*y)' --json`,
		Args: cobra.ExactArgs(1),
	})
	flags := c.Flags()
	flags.StringVar(&t.Of, "of", "", "the `EXPR` to minimise")
	_ = c.MarkFlagRequired("of") // fails only for a flag that does not exist
	flags.Float64Var(&t.Options.Tolerance, "tolerance", 1e-6, "stop within this `SHARE` of the objective's range")
	flags.StringVar((*string)(&t.Options.Method), "method", "", "cut or anneal (default: by what the expression proves)")
	flags.IntVar(&t.Options.Points, "points", 0, "number of points that walk; more make annealing surer (default: by the dimension)")
	c.addOutput("write the point to this .csv, .npz or .parquet file, as one draw")
	c.addSeed()
	t.Model.Bind(flags)
	c.refusesZero("tolerance")
	return c.does(t.Run)
}
