package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newMixingCommand) }

func newMixingCommand() *command {
	t := new(task.Mixing)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "mixing CHAIN...",
		Short: "Tell how fast a finite Markov chain mixes, and what slows it",
		Long: `Find a chain's classes, stationary law, spectral gap, mixing time and bottleneck,
with the classical bounds beside the exact values.

CHAIN is a matrix of probabilities, counts or rates whose rows are the states moved
from (.csv, .tsv, .mtx, .npy); a graph, for its random walk (.col, .txt, .edges); or
a discrete model, for its Glauber chain (.uai, .bif, or a graph with --colourings,
--independent-sets or --ising). A model with too many states to write down is
bounded by simulating a coupling.

With --trajectory, the files hold sequences of states that were observed. From those,
or from counts of moves, the figures are estimates with 95% intervals.`,
		Example: `  carom mixing examples/ratings.csv --target Default
  carom mixing examples/weather.txt --trajectory
  carom mixing examples/barbell.edges --lazy --set a1,a2,a3 --cover
  carom mixing examples/barbell.edges --independent-sets --epsilon 0.01 --json`,
		Args: cobra.MinimumNArgs(1),
	})
	flags, o := c.Flags(), &t.Options
	c.addChainFlags(&t.Chain)
	flags.Float64Var(&o.Epsilon, "epsilon", 0.25, "total-variation distance that counts as mixed")
	flags.StringVar(&t.Start, "start", "", "starting law: a state, 'a=0.3,b=0.7' or 'uniform' (default: the worst start)")
	flags.Float64SliceVar(&o.Times, "times", nil, "times at which to give the distances (default: up to twice the mixing time)")
	flags.StringVar(&t.Set, "set", "", "give the conductance of these `states`, separated by commas")
	flags.StringVar(&t.Target, "target", "", "give the chance and mean time of reaching one of these `states`")
	flags.BoolVar(&t.Cover, "cover", false, "simulate the time to visit every state, from --start or the first state")
	flags.BoolVar(&o.Coupling, "coupling", false, "simulate the optimal one-step coupling even where that is slow")
	flags.Float64Var(&o.Confidence, "confidence", 0.99, "level of a bound from a coupling")
	flags.IntVar(&o.Runs, "runs", 0, "simulations from each start (default: 50/epsilon, and for --cover enough for 1%)")
	flags.IntVar(&o.MaxSteps, "max-steps", 0, "steps in one simulation (default: 1e6 or 200 for each variable, and for --cover 1e9)")
	flags.IntVar(&o.ExactStates, "exact-states", 2500, "compute exact distances from every start up to this many states")
	c.addSeed()
	c.addOutput("write each state's class, stationary mass and hitting figures to this CSV `file`")
	c.refusesZero("epsilon", "confidence", "exact-states")
	return c.does(t.Run)
}

func (c *command) addChainFlags(f *task.Chain) {
	flags := c.Flags()
	f.Given = flags.Changed
	flags.StringVar(&f.Kind, "kind", "", "what a matrix holds: transitions, counts, weights or rates (default: what its heading says, or whichever fits)")
	flags.BoolVar(&f.Transpose, "transpose", false, "a matrix's columns are the states moved from, or a table's columns are the sequences")
	flags.BoolVar(&f.Trajectory, "trajectory", false, "fit a chain to sequences of states: one state on each line, or one sequence")
	flags.BoolVar(&f.Graph, "graph", false, "read a .csv or .tsv as a list of undirected edges")
	flags.BoolVar(&f.Lazy, "lazy", false, "stay put half the time")
	flags.IntVar(&f.Colours, "colourings", 0, "the chain on a graph's proper colourings with `Q` colours")
	flags.BoolVar(&f.Independent, "independent-sets", false, "the chain on a graph's independent sets")
	flags.Float64Var(&f.Fugacity, "fugacity", 1, "weight of each vertex in an independent set")
	flags.Float64Var(&f.Beta, "ising", 0, "the chain of the Ising model on a graph at inverse temperature `BETA`")
	flags.BoolVar(&f.Metropolis, "metropolis", false, "update a model by Metropolis proposals rather than Glauber's redraws")
	c.MarkFlagsMutuallyExclusive("colourings", "independent-sets", "ising")
}
