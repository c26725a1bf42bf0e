package selection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
)

// The limits of a problem's size.
const (
	MaxSystems = 1_000_000
	MaxBatch   = 100_000
)

// Problem says what is compared, and how small a lead matters.
type Problem struct {
	// Systems is the number of systems. They are numbered from 0.
	Systems int
	// Names, if not nil, says what each system is called in messages.
	Names []string
	// Delta is the least lead in the mean that is worth detecting.
	Delta float64
	// Minimize makes the smallest mean the best.
	Minimize bool
	// Sigma, if not zero, states that the systems are independent and that all
	// their replications are normal with this standard deviation.
	Sigma float64
	// Symmetric states that the systems' errors, taken together, are as likely to
	// be any values as their negatives. Normal noise is so.
	Symmetric bool
	// Range, if not nil, states bounds that no replication can pass.
	Range *Range
	// Simulate makes replications. If it is nil, Select goes as far as Recorded
	// allows.
	Simulate Simulator
	// Recorded holds replications made earlier: Recorded[i][n] is number n of
	// system i, or NaN if that one is missing. They are not made again.
	Recorded [][]float64
}

// Range is the least and the greatest value that a replication can have.
type Range struct{ Low, High float64 }

// Options are the settings of [Select]. Zero means the default.
type Options struct {
	// Alpha is the accepted probability of a wrong choice, from 1e-6 to below
	// 0.5. The default is 0.05.
	Alpha float64
	// Procedure is by default BIZ if the problem states Sigma alone, and else Betting.
	Procedure Procedure
	// CommonSeeds gives replication n of every system the same seed.
	CommonSeeds bool
	// Batch is the number of replications that are averaged into one
	// observation. Averages are closer to normal, and keep more workers busy.
	Batch int
	// Keep is handed the new replications after every round, even a failed one,
	// in an order that does not depend on Threads. It must not retain the slice.
	Keep func([]Replication) error

	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

// Select runs rounds of replications, dropping systems, until one is left. If
// some system's mean leads all others by Delta or more, that system is chosen
// with probability at least 1 - Alpha.
//
// A run that stops early returns the standings so far with its error. The error
// is the simulator's own, or [carom.ErrNotConverged] if ctx ended, the recorded
// replications ran out, or they contradict a stated range or symmetry. Given the same settings and the replications
// so far, a later call ends just as an unbroken run would have.
func Select(ctx context.Context, p Problem, o Options) (Result, error) {
	o = o.withDefaults(p)
	if err := cmp.Or(p.check(), o.check()); err != nil {
		return Result{}, err
	}
	rule, err := newRule(ctx, p, o)
	if err != nil {
		return Result{}, err
	}
	c := &contest{problem: p, options: o, rule: rule, field: newField(p.Systems)}
	if p.Symmetric || o.Procedure != Betting {
		c.skew = newSkewTest(p.Systems, o.CommonSeeds)
	}
	err = c.run(ctx)
	return c.result(), err
}

func (o Options) withDefaults(p Problem) Options {
	o.Alpha = cmp.Or(o.Alpha, 0.05)
	o.Batch = cmp.Or(o.Batch, 1)
	if p.Sigma != 0 && !p.Symmetric && p.Range == nil {
		o.Procedure = cmp.Or(o.Procedure, BIZ)
	}
	o.Procedure = cmp.Or(o.Procedure, Betting)
	return o
}

func (p Problem) check() error {
	switch {
	case p.Systems < 2 || p.Systems > MaxSystems:
		return fault.Invalid("there must be from 2 to %d systems, not %d", MaxSystems, p.Systems)
	case p.Names != nil && len(p.Names) != p.Systems:
		return fault.Invalid("there are %d names for %d systems", len(p.Names), p.Systems)
	case !(p.Delta > 0) || math.IsInf(p.Delta, 0):
		return fault.Invalid("delta must be a positive number, not %v", p.Delta)
	case !(p.Sigma >= 0 && p.Sigma/p.Delta < maxDeltas):
		return fault.Invalid("sigma must be a positive number in the units of delta, not %v", p.Sigma)
	case p.Range != nil && !(p.Range.Low < p.Range.High && (p.Range.High-p.Range.Low)/p.Delta < maxDeltas):
		return fault.Invalid("a range needs two finite ends, the lower one first, not %v and %v", p.Range.Low, p.Range.High)
	case len(p.Recorded) > p.Systems:
		return fault.Invalid("there are replications of %d systems, but only %d systems", len(p.Recorded), p.Systems)
	}
	return nil
}

func (p Problem) name(system int) string {
	if p.Names == nil {
		return strconv.Itoa(system)
	}
	return p.Names[system]
}

func (o Options) check() error {
	switch {
	case !(o.Alpha >= 1e-6 && o.Alpha < 0.5):
		return fault.Invalid("alpha, the chance of a wrong choice, must be at least 1e-6 and below 0.5, not %v", o.Alpha)
	case o.Batch < 1 || o.Batch > MaxBatch:
		return fault.Invalid("a batch must hold from 1 to %d replications, not %d", MaxBatch, o.Batch)
	}
	return nil
}

// contest is one run of a procedure.
type contest struct {
	problem Problem
	options Options
	rule    rule
	field   *field
	used    int // replications that the field has absorbed

	skew    *skewTest    // nil unless the noise is taken to be symmetric
	outside *Replication // the first that is not in the stated range

	fresh []Replication // what the simulator makes in the current round
}

func (c *contest) run(ctx context.Context) error {
	for f := c.field; len(f.alive) > 1; {
		if err := c.gather(ctx); err != nil {
			return c.explain(ctx, err)
		}
		f.round++
		if c.options.Procedure == Betting {
			if contradiction := c.contradiction(); contradiction != "" {
				return fault.NotConverged("%s: go on without that assumption", contradiction)
			}
		}
		c.rule.screen(f)
		c.report()
	}
	return nil
}

func (c *contest) explain(ctx context.Context, err error) error {
	left := len(c.field.alive)
	switch {
	case errors.Is(err, errExhausted):
		return fault.NotConverged("%d systems are still in the running: more replications are needed", left)
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return fault.NotConverged("stopped with %d systems still in the running: %w", left, context.Cause(ctx))
	}
	return err
}

func (c *contest) report() {
	if c.options.Progress == nil {
		return
	}
	const mostListed = 5
	alive, systems := c.field.alive, c.problem.Systems
	detail := fmt.Sprintf("%d of %d systems left after %d replications", len(alive), systems, c.used)
	if len(alive) <= mostListed {
		detail += ":"
		for _, i := range alive {
			detail += fmt.Sprintf(" %.20s", c.problem.name(i))
		}
	}
	c.options.Progress(carom.Progress{Stage: "selecting", Done: float64(systems-len(alive)) / float64(systems-1), Detail: detail})
}
