package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
	"github.com/carom-mc/carom/sample"
)

func init() { commands = append(commands, newSampleCommand) }

func newSampleCommand() *command {
	t := new(task.Sample)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "sample MODEL",
		Short: "Draw well-mixed samples from a model's feasible region",
		Long: `Draw samples from the region that a model's constraints allow: for a metabolic
model, its steady-state fluxes. The draws are uniform unless a flag says otherwise.

There is nothing to tune. Carom warms up, spaces the draws and stops by itself,
and exits with status 4 if the run has not converged.`,
		Example: `  carom sample model.xml -o draws.csv
  carom sample model.xml -n 5000 --fraction 0.9 --knockout b0114 -o draws.parquet
  carom sample model.xml --measured fluxes.csv --parsimony 1.2 -o draws.csv
  carom sample mixture.csv --ess 10000 --where 'sugar <= 2*cocoa' -o draws.npz
  carom sample square.lp --where 'x^2 + y^2 <= 1' --log-density '-abs(x)'
  carom sample points.ext --boundary`,
		Args: cobra.ExactArgs(1),
	})
	c.addOutput("write the draws to this .csv, .npz or .parquet file")
	c.addSeed()
	t.Bind(c.Flags())
	c.completes("walk", sample.Walks()...)
	c.addCheckpoint()
	c.Flags().IntVar(&t.Shards, "shards", 0, "only warm up, and keep a plan for `K` shards in the checkpoint; see 'carom batch'")
	c.Flags().IntVar(&t.Shard, "shard", 0, "run shard `I` of the checkpoint's plan; 'carom merge' then joins them")
	c.MarkFlagsMutuallyExclusive("shards", "shard", "output")
	c.refusesZero("shards", "shard")
	c.addNormalLaw(&t.Law)
	return c.does(t.Run)
}
