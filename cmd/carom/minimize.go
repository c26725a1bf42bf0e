package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/optimize"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

func init() { commands = append(commands, newMinimizeCommand) }

type minimizeCommand struct {
	*command
	region    *regionFlags
	objective string
	opts      optimize.Options
}

func newMinimizeCommand() *command {
	c := &minimizeCommand{command: newCommand(cobra.Command{
		Use:   "minimize MODEL --of EXPR",
		Short: "Find the least value of an expression over a model's region",
		Long: `Find the least value of an expression over the convex region that a model allows.
To maximise, put a minus sign in front.

A convex objective is solved by cutting through the mean of samples, to within a
stated gap. Any other is annealed, which finds a good point but promises nothing.
A linear objective on linear constraints is solved exactly, as a linear program.`,
		Example: `  carom minimize model.xml --of '(PFK - 7)^2 + (PYK - 2)^2' --fraction 0.9
  carom minimize square.lp --of 'x + y' --where 'x^2 + y^2 <= 1'
  carom minimize square.lp --of 'x^2 + y^2 - cos(9*x) - cos(9*y)' --json`,
		Args: cobra.ExactArgs(1),
	})}
	flags := c.Flags()
	flags.StringVar(&c.objective, "of", "", "the `EXPR` to minimise")
	_ = c.MarkFlagRequired("of") // fails only for a flag that does not exist
	flags.Float64Var(&c.opts.Tolerance, "tolerance", 1e-6, "stop within this `SHARE` of the objective's range")
	flags.StringVar((*string)(&c.opts.Method), "method", "", "cut or anneal (default: by a test of convexity)")
	flags.IntVar(&c.opts.Points, "points", 0, "number of points that walk; more make annealing surer (default: by the dimension)")
	c.addOutput("write the point to this .csv, .npz or .parquet file, as one draw")
	c.addSeed()
	c.region = &regionFlags{model: c.addModelFlags()}
	return c.does(c.minimize)
}

func (c *minimizeCommand) minimize(ctx context.Context, args []string) (result, error) {
	if c.opts.Tolerance == 0 {
		return nil, fault.Invalid("--tolerance must be positive")
	}
	if c.output != "" {
		if err := draws.Check(c.output); err != nil {
			return nil, err
		}
	}
	start := time.Now()
	r, err := c.region.load(ctx, args[0])
	if err != nil {
		return nil, err
	}
	objective, err := r.parse("--of", c.objective)
	if err != nil {
		return nil, err
	}
	found, err := c.search(ctx, r, objective)
	if found.Point == nil || err != nil && !errors.Is(err, carom.ErrNotConverged) {
		return nil, err
	}
	if failure := c.writePoint(ctx, r.System, found.Point); failure != nil {
		return nil, failure
	}
	return c.summarise(r.names(), objective, found, err, time.Since(start)), err
}

const linearProgram optimize.Method = "linear program"

func (c *minimizeCommand) search(ctx context.Context, r *region, objective *expr.Expr) (optimize.Result, error) {
	c.opts.Seed, c.opts.Threads, c.opts.Progress = c.seed, c.threads, c.progress
	form, linear := objective.Linear()
	if !linear || !r.isPolytope() || c.opts.Method != "" {
		return optimize.Minimize(ctx, r.Region, body.Function(convex.Define(objective)), c.opts)
	}
	program := *r.System
	program.Objective = polytope.Objective{Terms: scaledTerms(1, form.Terms), Constant: form.Constant}
	value, point, err := program.Optimize(ctx)
	return optimize.Result{Point: point, Value: value, Guarantee: optimize.Certain, Method: linearProgram, Notes: program.Notes}, err
}

// writePoint writes a point as the one draw from a body in which nothing varies.
func (c *minimizeCommand) writePoint(ctx context.Context, system *polytope.System, point []float64) error {
	if c.output == "" {
		return nil
	}
	target := sample.Target{Variables: system.Variables, Subject: sample.Subject{Model: system.Name, Law: "minimiser of " + c.objective}}
	for _, value := range point {
		target.Readouts = append(target.Readouts, polytope.Readout{Wall: -1, Offset: value})
	}
	run, err := sample.Walk(ctx, target, sample.Options{Draws: 1, Seed: c.seed})
	if err != nil {
		return err
	}
	defer run.Close()
	return run.WriteFile(context.WithoutCancel(ctx), c.output)
}
