package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newSelectCommand) }

func newSelectCommand() *command {
	t := new(task.Select)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "select [REPLICATIONS.csv]",
		Short: "Pick the best of many simulated systems, with a guarantee",
		Long: `Pick the system with the largest mean. Whenever one leads the rest by --delta or more,
it is chosen with probability at least 1 - alpha.

By default the noise may be skewed, with large values as rare as one replication in 50,
and every system gets some 260 replications before any is dropped. With --symmetric or
--range there is no such wait, and the guarantee is a proof.

Carom starts the --command once for each thread, and writes it a line "SYSTEM SEED" for
each replication. The simulator seeds its generator with SEED, prints one number on a
line, flushes its output, and reads the next line.

If the simulator fails or the run is stopped, the replications so far are kept in a new
file. Name that file to resume. With a file and no --command, Carom says which systems
are out and what to run next. The file has the columns "system" and "value", or a column
for each system.`,
		Example: `  carom select --command 'python3 examples/stockroom.py' --systems examples/stockroom_policies.txt \
      --delta 2 --minimize --common-seeds
  carom select --command ./simulate --systems 1000 --delta 0.5 --alpha 0.1 -o replications.csv
  carom select carom-replications-42.csv --command ./simulate --systems 1000 --delta 0.5 --alpha 0.1
  carom select examples/replications.csv --delta 1 -o next.csv`,
		Args: cobra.MaximumNArgs(1),
	})
	flags := c.Flags()
	flags.StringVar(&t.Pool.Command, "command", "", "the simulator, as a line for the shell")
	flags.StringVar(&t.Systems, "systems", "", "number of systems, or a file with one name on each line")
	flags.Float64Var(&t.Problem.Delta, "delta", 0, "least lead that is worth detecting, in the simulator's units (required)")
	flags.Float64Var(&t.Options.Alpha, "alpha", 0.05, "accepted probability of a wrong choice")
	flags.BoolVar(&t.Problem.Minimize, "minimize", false, "the smallest mean wins")
	flags.BoolVar(&t.Options.CommonSeeds, "common-seeds", false, "give all systems the same seeds (common random numbers)")
	flags.BoolVar(&t.Problem.Symmetric, "symmetric", false, "state that the noise is symmetric, as normal noise is")
	flags.StringVar(&t.Range, "range", "", "state that every replication lies in `LOW:HIGH`")
	flags.Float64Var(&t.Problem.Sigma, "sigma", 0, "state that the systems are independent and normal, with this standard deviation")
	flags.StringVar(&t.Procedure, "procedure", "", "betting, or for normal noise kn, biz or ellipsoid (default: betting, or biz with --sigma)")
	flags.IntVar(&t.Options.Batch, "batch", 1, "replications to average into one observation")
	flags.DurationVar(&t.Pool.Timeout, "timeout", 10*time.Minute, "longest wait for one replication")
	c.addSeed()
	c.addOutput("write all replications to this .csv file; without --command, add empty rows for those to run next")
	c.extendsInput = true
	t.Pool.Silent = func() {
		fmt.Fprintln(c.ErrOrStderr(), "carom: still waiting for the simulator's first answer; it must flush its output after each one")
	}
	return c.does(t.Run)
}
