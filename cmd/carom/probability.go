package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
	"github.com/carom-mc/carom/normal"
)

func init() { commands = append(commands, newProbabilityCommand) }

func newProbabilityCommand() *command {
	t := new(task.Probability)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "probability MODEL --covariance FILE",
		Short: "Find a normal law's probability of a box or any other region",
		Long: `Estimate the probability that a normal vector meets a model's constraints, with a
standard error. It comes as a logarithm, which holds however far out the region lies.

Bare numbers in the law's files are in the variables' order, and labelled ones go by
name. The covariance may be singular. The exit status is 3 if the probability is 0.`,
		Example: `  carom probability limits.csv --mean mean.csv --covariance covariance.csv
  carom probability cone.lp --precision sparse.mtx --error 1e-4
  carom probability limits.csv --covariance covariance.npy --where 'a + b >= 9'`,
		Args: cobra.ExactArgs(1),
	})
	var methods []string
	for _, method := range normal.Methods() {
		methods = append(methods, string(method))
	}
	c.addNormalLaw(&t.Law)
	c.Flags().Float64Var(&t.Options.Error, "error", 0, "greatest standard error of the logarithm, which is about the relative error (default 0.01)")
	c.Flags().StringVar((*string)(&t.Options.Method), "method", "", "one of "+strings.Join(methods, ", ")+" (default: chosen by short trials)")
	c.completes("method", methods...)
	c.addOutput("also write the result to this .json file")
	c.addSeed()
	t.Model.Bind(c.Flags())
	c.refusesZero("error")
	return c.does(t.Run)
}

func (c *command) addNormalLaw(law *task.NormalLaw) {
	law.Bind(c.Flags())
	c.refusesZero("mean", "covariance", "precision")
}
