package main

import (
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/volume"
)

func init() { commands = append(commands, newVolumeCommand) }

// measuringCommand is what volume and integrate share.
type measuringCommand struct {
	*command
	region  *regionFlags
	opts    volume.Options
	surface bool
}

func newVolumeCommand() *command {
	c := &measuringCommand{command: newCommand(cobra.Command{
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
	})}
	c.Flags().BoolVar(&c.surface, "surface", false, "measure the boundary's area, and each facet's share of it")
	c.addMeasuringFlags("with --surface, the least number of draws behind the facets' shares (default 10000)")
	return c.does(c.volume)
}

func (c *measuringCommand) addMeasuringFlags(essUsage string) {
	flags := c.Flags()
	flags.Float64Var(&c.opts.Error, "error", 0, "standard error of the volume's logarithm, which is about its relative error (default 0.05)")
	flags.Var((*shareFlag)(&c.opts.RelativeError), "relative-error", "instead, keep the interval's ends within this share of the volume, such as 0.1 or 10%")
	flags.Var((*shareFlag)(&c.opts.Confidence), "confidence", "level of the interval (default 95%)")
	flags.IntVar(&c.opts.ESS, "ess", 0, essUsage)
	c.addOutput("also write the result to this .json file")
	c.addSeed()
	c.addCheckpoint()
	c.region = c.addRegionFlags()
}

// shareFlag takes a share as 0.1 or as 10%.
type shareFlag float64

func (s *shareFlag) Type() string   { return "SHARE" }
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

// load checks the flags and reads the region.
func (c *measuringCommand) load(ctx context.Context, path string) (*region, error) {
	o := &c.opts
	for flag, value := range map[string]float64{"error": o.Error, "relative-error": o.RelativeError, "confidence": o.Confidence, "ess": float64(o.ESS)} {
		if c.Flags().Changed(flag) && value == 0 {
			return nil, fault.Invalid("--%s must be above 0", flag)
		}
	}
	if c.output != "" && (input.Extension(c.output) != ".json" || strings.HasSuffix(strings.ToLower(c.output), ".gz")) {
		return nil, fault.Invalid("cannot write %s: the result goes in a .json file", c.output)
	}
	o.Seed, o.Threads, o.Progress, o.Checkpoint = c.seed, c.threads, c.progress, c.checkpoint
	if err := o.Validate(); err != nil {
		return nil, err
	}
	return c.region.load(ctx, path)
}

func (c *measuringCommand) volume(ctx context.Context, args []string) (result, error) {
	start := time.Now()
	r, err := c.load(ctx, args[0])
	if err != nil {
		return nil, err
	}
	found, err := c.measure(ctx, r)
	if found == nil {
		return nil, err
	}
	summary := summariseVolume(found, c.measureName(r))
	summary.Model, summary.Seed, summary.Seconds = r.System.Name, c.seed, time.Since(start).Seconds()
	return c.store(summary, err)
}

// measure finds a region's volume or area, or the integral of its density.
func (c *measuringCommand) measure(ctx context.Context, r *region) (*volume.Result, error) {
	if !r.fast("") {
		if c.surface {
			return volume.BodySurface(ctx, r.Region, c.opts)
		}
		return volume.Body(ctx, r.Region, c.opts)
	}
	opts := c.opts
	opts.Density = r.gaussian
	if c.surface {
		return volume.Surface(ctx, r.System, opts)
	}
	return volume.Polytope(ctx, r.System, opts)
}

func (c *measuringCommand) measureName(r *region) string {
	switch {
	case c.surface:
		return "area"
	case r.LogDensity.Value != nil:
		return "integral of the density"
	default:
		return "volume"
	}
}

// store writes a result to -o. The verdict is the error that came with the result.
func (c *measuringCommand) store(found result, verdict error) (result, error) {
	if c.output == "" {
		return found, verdict
	}
	if err := output.Write(c.output, func(w io.Writer) error { return json.NewEncoder(w).Encode(found) }); err != nil {
		return found, err
	}
	return found, verdict
}
