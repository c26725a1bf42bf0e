package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/discrete/anneal"
	"github.com/carom-mc/carom/format/coo"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/format/graphs"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
)

func init() { commands = append(commands, newAnnealCommand) }

type annealCommand struct {
	*command
	opts        anneal.Options
	target      float64
	ising, qubo bool
}

func newAnnealCommand() *command {
	c := &annealCommand{command: newCommand(cobra.Command{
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
	})}
	flags := c.Flags()
	flags.BoolVar(&c.ising, "ising", false, "read a coordinate file as an Ising problem")
	flags.BoolVar(&c.qubo, "qubo", false, "read a coordinate file as a QUBO")
	c.MarkFlagsMutuallyExclusive("ising", "qubo")
	flags.Float64Var(&c.target, "target", 0, "stop at a cut or energy this good, and exit with status 4 if there is none")
	flags.IntVar(&c.opts.Sweeps, "sweeps", 0, "length of every run (default: ever longer)")
	flags.IntVar(&c.opts.Runs, "runs", 0, "number of runs, of 64 replicas each (default: by the size of the problem)")
	c.addOutput("write the assignment, as one row, to this .csv, .npz or .parquet file")
	c.addSeed()
	return c.does(c.anneal)
}

func (c *annealCommand) anneal(ctx context.Context, args []string) (result, error) {
	if c.output != "" {
		if err := draws.Check(c.output); err != nil {
			return nil, err
		}
	}
	kind, g, err := c.readProblem(args[0])
	if err != nil {
		return nil, err
	}
	c.opts.Seed, c.opts.Threads, c.opts.Progress, c.opts.Endless = c.seed, c.threads, c.progress, c.timeLimit > 0
	if c.Flags().Changed("target") {
		c.opts.Target = &c.target
	}
	found, verdict := solvers[kind](ctx, g, c.opts)
	if found.Assignment == nil {
		return nil, verdict
	}
	r := newAnnealResult(kind, g, found, verdict == nil, c.seed)
	if c.output == "" {
		return r, verdict
	}
	info := draws.Info{Converged: verdict == nil, Walk: "annealing", Model: args[0]}
	if verdict != nil {
		info.Reason = verdict.Error()
	}
	if err := c.writeStates(ctx, stateTable{[][]int{found.Assignment}, g.Name}, info); err != nil {
		return r, err
	}
	r.Output = c.output
	return r, verdict
}

const maxCut coo.Kind = "max-cut"

var solvers = map[coo.Kind]func(context.Context, *graph.Graph, anneal.Options) (anneal.Result, error){
	maxCut: anneal.MaxCut, coo.Ising: anneal.Ising, coo.QUBO: anneal.QUBO,
}

func (c *annealCommand) readProblem(path string) (coo.Kind, *graph.Graph, error) {
	asked := coo.Unstated
	switch {
	case c.ising:
		asked = coo.Ising
	case c.qubo:
		asked = coo.QUBO
	case !slices.Contains([]string{".ising", ".qubo", ".coo"}, input.Extension(path)):
		g, err := graphs.ReadFile(path)
		if err == nil && slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return e.U == e.V }) {
			err = fault.Invalid("%s: a vertex is joined to itself, which no cut can use; if that is a linear term, add --ising or --qubo", path)
		}
		return maxCut, g, err
	}
	switch p, err := coo.ReadFile(path); {
	case err != nil:
		return "", nil, err
	case p.Kind == coo.Unstated && asked == coo.Unstated:
		return "", nil, fault.Invalid("%s: the file does not say which values its variables take; add --ising or --qubo", path)
	case p.Kind != coo.Unstated && asked != coo.Unstated && p.Kind != asked:
		return "", nil, fault.Invalid("%s: the file is marked as %s, but --%s was given", path, p.Kind, asked)
	default:
		return cmp.Or(p.Kind, asked), p.Terms, nil
	}
}
