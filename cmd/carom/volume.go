package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newVolumeCommand) }

func newVolumeCommand() *command {
	t := new(task.Volume)
	c := newCommand(&t.Common, cobra.Command{
		Use:   "volume MODEL",
		Short: "Measure the volume or surface area of a model's feasible region",
		Long: `Estimate the volume of the region that a model's constraints allow, with a standard
error. It is the Euclidean volume within the region's affine hull, in the model's own
units. With --log-density it is the integral of that density over the region.

The exit status is 4 if the run stops before it has reached the error asked for.`,
		Example: `  carom volume model.xml --error 0.1
  carom volume polytope.ine --relative-error 2% --confidence 99%
  carom volume mixture.csv --surface -o area.json`,
		Args: cobra.ExactArgs(1),
	})
	c.Flags().BoolVar(&t.Surface, "surface", false, "measure the boundary's area, and each facet's share of it")
	c.addMeasuringFlags(t, "with --surface, the least number of draws behind the facets' shares (default 10000)")
	return c.does(t.Run)
}

func (c *command) addMeasuringFlags(t *task.Volume, essUsage string) {
	flags := c.Flags()
	flags.Float64Var(&t.Options.Error, "error", 0, "standard error of the volume's logarithm, which is about its relative error (default 0.05)")
	flags.Var((*shareFlag)(&t.Options.RelativeError), "relative-error", "instead, keep the interval's ends within this share of the volume, such as 0.1 or 10%")
	flags.Var((*shareFlag)(&t.Options.Confidence), "confidence", "level of the interval (default 95%)")
	flags.IntVar(&t.Options.ESS, "ess", 0, essUsage)
	c.addOutput("also write the result to this .json file")
	c.addSeed()
	c.addCheckpoint()
	t.Bind(flags)
	c.refusesZero("error", "relative-error", "confidence", "ess", "log-density")
}

// shareFlag takes a share as 0.1 or as 10%.
type shareFlag float64

func (s *shareFlag) Type() string { return "SHARE" }

func (s *shareFlag) String() string { return strconv.FormatFloat(float64(*s), 'g', -1, 64) }

func (s *shareFlag) Set(text string) error {
	digits, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if isPercent {
		value /= 100
	}
	*s = shareFlag(value)
	return err
}
