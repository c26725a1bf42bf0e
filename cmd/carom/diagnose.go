package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newDiagnoseCommand) }

func newDiagnoseCommand() *command {
	t := new(task.Diagnose)
	return newCommand(&t.Common, cobra.Command{
		Use:   "diagnose RUN",
		Short: "Give the statistics of a file of draws, and judge its convergence",
		Long: `Give each variable's mean with its error, its sd, effective sample size and R-hat.
RUN is an .npz, .parquet or .csv file from Carom or any other sampler. The exit
status is 4 if it has not converged.`,
		Example: "  carom diagnose draws.npz --json",
		Args:    cobra.ExactArgs(1),
	}).does(t.Run)
}
