package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newReportCommand) }

func newReportCommand() *command {
	t := new(task.Report)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "report RUN",
		Short: "Make a web page of a stored run or result",
		Long: `Make one self-contained HTML page.

For draws (.npz, .parquet, .csv) it leads with the verdict, followed by a searchable
table of all variables with histograms, traces of the worst ones, and the strongest
correlations. Fluxes that only a model's artificial bounds hold (loops) are marked.

For the saved --json output of volume, mixing, anneal or select (.json), it draws
that command's plots.`,
		Example: `  carom report draws.npz
  carom report draws.csv --model e_coli_core.xml -o fluxes.html
  carom mixing chain.csv --json > chain.json && carom report chain.json`,
		Args: cobra.ExactArgs(1),
	})
	c.addOutput("the .html file to write (default: NAME.report.html beside RUN)")
	c.addStoredFlags(&t.Stored)
	return c.does(t.Run)
}

// addStoredFlags declares what report and compare share.
func (c *command) addStoredFlags(s *task.Stored) {
	flags := c.Flags()
	flags.StringVar(&s.Model, "model", "", "the `MODEL` that was sampled, for a .csv file: adds names, subsystems, genes and loops")
	flags.Float64Var(&s.Artificial, "artificial-bound", 0, "with --model, the size from which a bound means no limit (default: a common one from 1000 up)")
	flags.StringVar(&s.Escher, "escher", "", "write the mean fluxes to this .json `FILE`, which an Escher map loads as reaction data")
}
