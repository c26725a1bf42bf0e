package normal

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/normal/internal/separate"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/volume"
)

// Result is a probability.
type Result struct {
	// LogProbability is the natural logarithm, and StandardError is that of the logarithm.
	LogProbability, StandardError float64
	Method                        Method
	// Points counts the points behind the estimate, or the steps of annealing.
	Points int
	volume.Outcome
	// Notes say how the model was read and edited, and what was decided numerically.
	Notes []string
}

// Interval returns limits that hold the true logarithm with probability 95%.
func (r *Result) Interval() (lower, upper float64) {
	return r.LogProbability - reach*r.StandardError, min(r.LogProbability+reach*r.StandardError, 0)
}

const (
	// reach is the half-width of a 95% interval, in standard errors.
	reach = 1.959963984540054
	// mostEntries limits the constraints times the rank, for all methods but annealing.
	mostEntries = MaxDense * MaxDense
)

// errUneven says that a few of a lattice's points outweigh all the others.
var errUneven = errors.New("the points' weights are too uneven for this method")

// Probability returns the probability of a system's body, which may be unbounded.
//
// A probability of 0 is an error that matches carom.ErrNoAnswer and gives the reason:
// the body is empty, or is flat in a direction in which the law is not. A run that stops
// short of the error in opts comes back too, beside an error that matches
// carom.ErrNotConverged, unless it has no estimate yet.
func (l *Law) Probability(ctx context.Context, system *polytope.System, opts Options) (*Result, error) {
	if err := l.checkProbability(system, opts); err != nil {
		return nil, err
	}
	constraints := constraintsOf(system)
	if tooLarge := float64(len(constraints))*float64(l.Rank()) > mostEntries; tooLarge && opts.Method != "" && opts.Method != Annealing {
		return nil, fault.Invalid("%d constraints in %d dimensions are too many for the method %s", len(constraints), l.Rank(), opts.Method)
	} else if tooLarge || opts.Method == Annealing {
		return l.anneal(ctx, body.Region{System: system}, opts)
	}
	slabs, err := l.slabsOf(ctx, constraints)
	if err != nil {
		return nil, err
	}
	r, shortfall := ofSlabs(ctx, slabs, opts)
	if errors.Is(shortfall, errUneven) && opts.Method == "" {
		return l.anneal(ctx, body.Region{System: system}, opts)
	}
	if r == nil {
		return nil, conclude(ctx, new(Result), shortfall)
	}
	if r.Notes = slices.Clone(system.Notes); l.Rank() < len(l.mean) {
		r.Notes = append(r.Notes, l.singularNote())
	}
	return r, conclude(ctx, r, shortfall)
}

// ofSlabs returns the probability that a standard normal vector lies in all the slabs.
func ofSlabs(ctx context.Context, slabs []separate.Slab, opts Options) (*Result, error) {
	if len(slabs) == 0 {
		return &Result{Method: Exact}, nil
	}
	failures := newUnion(slabs)
	if opts.Method == Union {
		return failures.estimate(ctx, opts)
	}
	rare := opts.Method == "" && failures.suits(opts.goal())
	if rare {
		slabs = slices.Clone(slabs)
		for i := range slabs {
			slabs[i].Normal = slices.Clone(slabs[i].Normal)
		}
	}
	triangle, err := separate.NewTriangle(ctx, slabs, opts.Threads)
	if err != nil {
		return nil, err
	}
	switch logProbability, exact := triangle.Exact(); {
	case exact && math.IsInf(logProbability, -1):
		return nil, errUneven
	case exact:
		return &Result{LogProbability: logProbability, Method: Exact}, nil
	case rare:
		return failures.estimate(ctx, opts)
	}
	return (&integration{Triangle: triangle, Options: opts, likeliestFailure: failures.greatest}).estimate(ctx)
}

// conclude records why a run fell short, if it did, and returns the error that goes with its result.
func conclude(ctx context.Context, r *Result, shortfall error) error {
	if r.Converged = shortfall == nil; r.Converged {
		return nil
	}
	r.Reason = fault.Shortfall(ctx, shortfall)
	return fault.NotConverged("the probability has not converged: %s", r.Reason)
}

// RegionProbability is [Law.Probability] for a region that may be curved, or the hull of
// points. Such a region needs annealing, which integrates the density over it.
func (l *Law) RegionProbability(ctx context.Context, region body.Region, opts Options) (*Result, error) {
	switch {
	case region.LogDensity.Value != nil:
		return nil, fault.Invalid("a probability takes no density but the normal law's")
	case region.Body == nil:
		return l.Probability(ctx, region.System, opts)
	case opts.Method != "" && opts.Method != Annealing:
		return nil, fault.Invalid("the method %s is only for linear constraints", opts.Method)
	}
	if err := l.checkProbability(region.System, opts); err != nil {
		return nil, err
	}
	return l.anneal(ctx, region, opts)
}

func (l *Law) checkProbability(system *polytope.System, opts Options) error {
	err := cmp.Or(opts.Validate(), l.check(system))
	if err == nil && l.improper {
		return fault.NoAnswer("the precision is singular, with rank %d in %d variables, so that the law has no probabilities", l.Rank(), len(l.mean))
	}
	return err
}

func (l *Law) anneal(ctx context.Context, region body.Region, opts Options) (*Result, error) {
	const leastAnnealingError = 1e-6
	region, err := l.On(region)
	if err != nil {
		return nil, err
	}
	found, err := volume.Body(ctx, region, volume.Options{Error: max(opts.goal(), leastAnnealingError), Seed: opts.Seed, Threads: opts.Threads, Progress: opts.Progress})
	if found == nil {
		return nil, err
	}
	if found.Dimension < l.Rank() {
		return nil, fault.NoAnswer("the probability is 0: the body has %d of the normal law's %d dimensions", found.Dimension, l.Rank())
	}
	return &Result{
		LogProbability: min(found.LogVolume, 0), StandardError: found.StandardError,
		Method: Annealing, Points: found.Steps, Outcome: found.Outcome, Notes: found.Notes,
	}, err
}
