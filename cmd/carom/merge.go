package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newMergeCommand) }

func newMergeCommand() *command {
	t := new(task.Merge)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "merge FOLDER",
		Short: "Join a run's shards and judge them together, or sum up a batch",
		Long: `Join the shards in the checkpoint of 'carom sample --shards', and judge
convergence over all of their chains. Given the folder of 'carom batch', do so for
each condition and write the batch's summary.

A shard that is missing, unfinished, repeated or of another plan is refused. The
exit status is 4 if the chains have not converged.`,
		Example: `  carom merge run -o draws.csv
  carom merge study`,
		Args: cobra.ExactArgs(1),
	})
	c.addOutput("write the draws to this .csv, .npz or .parquet file")
	return c.does(t.Run)
}
