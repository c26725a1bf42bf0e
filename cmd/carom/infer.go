package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newInferCommand) }

func newInferCommand() *command {
	t := new(task.Infer)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "infer NETWORK",
		Short: "Find the marginal probabilities of a Bayesian or Markov network",
		Long: `Find the probability of every value of every variable in a .bif or .uai network,
given any evidence, and log Z: the logarithm of the total weight, which in a
Bayesian network is the probability of the evidence.

The answer is exact where variable elimination fits in time and memory. Otherwise
it is sampled, each figure has a standard error, and the exit status is 4 if the
chains disagree. Impossible evidence gives status 3.`,
		Example: `  carom infer alarm.bif --observe HRBP=HIGH --observe CO=LOW
  carom infer pedigree.uai --evidence pedigree.uai.evid --json
  carom infer alarm.bif -n 10000 -o cases.csv`,
		Args: cobra.ExactArgs(1),
	})
	c.Flags().StringVar(&t.Evidence, "evidence", "", "file of observed values: UAI evidence, a JSON object, or lines of NAME=VALUE")
	c.Flags().StringArrayVar(&t.Observed, "observe", nil, "an observed value, as NAME=VALUE (may be repeated)")
	c.addSamplingFlags(&t.Discrete, "exact, sampling, or plain glauber or metropolis",
		"largest standard error of a sampled marginal (default 0.0025)",
		"write draws, with values numbered from 0, to this .csv, .npz or .parquet file")
	c.refusesZero("evidence")
	return c.does(t.Run)
}
