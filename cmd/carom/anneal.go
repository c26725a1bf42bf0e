package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newAnnealCommand) }

func newAnnealCommand() *command {
	t := new(task.Anneal)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "anneal GRAPH",
		Short: "Look for a maximum cut, or an Ising or QUBO ground state",
		Long: `Look for the maximum cut of a graph (a Gset or DIMACS file, or an edge list), or
for the least energy of a problem in a coordinate file (.ising, .qubo or .coo).

A coordinate file has a row "i j w" for each term w·x(i)·x(j), and "i i w" for
w·x(i). Variables are -1 or +1 in an Ising problem and 0 or 1 in a QUBO.

The search takes its temperatures from the weights and ends by itself. With
--time-limit it uses all the time. Its answer is the best found, not a proved optimum.`,
		Example: `  carom anneal G14.txt
  carom anneal G70.txt --time-limit 1m -o sides.csv
  carom anneal schedule.qubo --target -1200 --json`,
		Args: cobra.ExactArgs(1),
	})
	flags := c.Flags()
	flags.BoolVar(&t.Ising, "ising", false, "read a coordinate file as an Ising problem")
	flags.BoolVar(&t.QUBO, "qubo", false, "read a coordinate file as a QUBO")
	c.MarkFlagsMutuallyExclusive("ising", "qubo")
	flags.Var(&t.Target, "target", "stop at a cut or energy this good, and exit with status 4 if there is none")
	flags.IntVar(&t.Options.Sweeps, "sweeps", 0, "length of every run (default: ever longer)")
	flags.IntVar(&t.Options.Runs, "runs", 0, "number of runs, of 64 replicas each (default: by the size of the problem)")
	c.addOutput("write the assignment, as one row, to this .csv, .npz or .parquet file")
	c.addSeed()
	return c.does(t.Run)
}
