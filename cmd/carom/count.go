package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newCountCommand) }

func newCountCommand() *command {
	t := new(task.Count)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "count GRAPH",
		Short: "Count or draw the independent sets or colourings of a graph",
		Long: `Count the independent sets or the proper colourings of a graph in a DIMACS file,
a Gset file or an edge list, and draw random ones on request.

The count is exact where variable elimination fits in time and memory. Otherwise
it is estimated by tempering, with a standard error, and the exit status is 4 if
that has not converged. A graph that is proved to have no colouring gives status 3.`,
		Example: `  carom count graph.col --independent-sets
  carom count graph.col --colourings 12 --error 0.01
  carom count friends.edges --colourings 5 -n 100 -o colourings.csv`,
		Args: cobra.ExactArgs(1),
	})
	flags := c.Flags()
	flags.BoolVar(&t.IndependentSets, "independent-sets", false, "count sets of vertices with no edge inside, the empty set included")
	flags.IntVar(&t.Colours, "colourings", 0, "count proper colourings with this many colours")
	flags.IntVar(&t.Colours, "colorings", 0, "the same as --colourings")
	c.addSamplingFlags(&t.Discrete, "exact or sampling",
		"standard error of the count's logarithm, which is about its relative error (default 0.05)",
		"write draws to this .csv, .npz or .parquet file: 1 for a vertex in the set, or its colour from 0")
	c.refusesZero("colourings", "colorings")
	return c.does(t.Run)
}
