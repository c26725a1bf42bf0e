package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

// addSamplingFlags declares what infer and count share.
func (c *command) addSamplingFlags(t *task.Discrete, methodUsage, errorUsage, outputUsage string) {
	flags := c.Flags()
	flags.StringVar((*string)(&t.Options.Method), "method", "", methodUsage+" (default: exact where that fits)")
	flags.Float64Var(&t.Options.Error, "error", 0, errorUsage)
	flags.Float64Var(&t.Options.Effort, "effort", 0, "multiply the work, about a minute of one core, after which sampling gives up (default 1, or no limit with --time-limit)")
	flags.IntVarP(&t.Options.Draws, "draws", "n", 0, "number of draws (default: 1000 with -o, otherwise none)")
	c.addOutput(outputUsage)
	c.addSeed()
	c.refusesZero("error", "effort", "draws")
	c.PreRun = func(*cobra.Command, []string) { t.Inline = c.json }
}
