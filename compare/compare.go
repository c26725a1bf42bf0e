package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/survey"
	"github.com/carom-mc/carom/polytope"
)

// Options are the settings of [Runs].
type Options struct {
	// FDR is the expected share of false discoveries to allow; zero means 0.05.
	FDR float64
	// MinEffect makes a discovery mean a difference of more than this many
	// standard deviations, instead of any difference at all.
	MinEffect float64
	// Per names a variable, such as growth or an uptake, by whose size every draw
	// is divided. It must stay well away from zero.
	Per string
	// Threads is the number of threads; zero uses every core. The result does
	// not depend on it.
	Threads  int
	Progress carom.ProgressFunc
}

// Result is a comparison of run A with run B.
type Result struct {
	A, B Run
	// Changes has every shared variable, group after group, and last the untested.
	Changes []Change
	// Groups gathers the tested variables that move as one. Discoveries come first,
	// by falling Size, with those that are loops or only follow growth after the rest.
	Groups []Group
	// Subsystems ranks the model's pathways by the Size of their changes.
	Subsystems []Subsystem
	// Growth is the change in the one variable of the model's objective, never
	// divided by Per. It is nil if the runs know no such variable.
	Growth *Change
	// Tested counts the variables that are not fixed at one value in both runs,
	// and Discoveries those of them that differ.
	Tested, Discoveries int
	FDR, MinEffect      float64
	Per                 string
}

// Run describes one of the two runs.
type Run struct {
	Draws int
	diagnose.Verdict
	// Only lists the variables that the other run lacks.
	Only []string
	// Compared holds the draws that were compared, after any division.
	Compared *draws.Run
}

// Change is how one variable differs between the runs.
type Change struct {
	Name string
	polytope.Annotation
	A, B Side
	// Shift is B's mean less A's.
	Shift Estimate
	// Effect is Shift over the root mean square of the two standard deviations.
	// It is infinite for a variable that is fixed at two different values.
	Effect Estimate
	// Overlap is the area that the two densities share, from 0 to 1. It also
	// shows a change of spread or shape that leaves the mean alone.
	Overlap Estimate
	// P tests for a difference in mean or in shape, and Q is the least false
	// discovery rate at which that is a discovery. Both are NaN if untested.
	P, Q      float64
	Discovery bool
	// Size is how far the flux has moved, in its own units; see [Size].
	Size float64
	// Loop says that in either run only a metabolic model's artificial bounds hold
	// the flux, so that its change may say nothing about the cell.
	Loop bool
	// FollowsGrowth says that the change in growth accounts for most of the shift.
	FollowsGrowth bool
}

// Fold returns B's mean over A's. It is negative for a flux that has turned round,
// and infinite for one that starts from zero.
func (c Change) Fold() float64 { return c.B.Mean/c.A.Mean + 0 }

// Side is a variable in one of the runs.
type Side struct {
	// Index is the variable's column in its run.
	Index         int
	Mean, SD, ESS float64
	Fixed         bool
	// Range holds its least and greatest value in the body, if the run knows them.
	Range []float64
}

// Estimate is a figure with its Monte Carlo standard error.
type Estimate struct{ Value, StandardError float64 }

// Runs compares the variables that have the same name in two independent runs.
// If either has not converged, it returns the result together with an error
// that matches [carom.ErrNotConverged].
func Runs(ctx context.Context, a, b draws.Source, options Options) (*Result, error) {
	if !(options.FDR >= 0 && options.FDR < 1) {
		return nil, fault.Invalid("the false discovery rate must lie between 0 and 1, and is %v", options.FDR)
	}
	if !(options.MinEffect >= 0) {
		return nil, fault.Invalid("the least effect must be 0 or more, and is %v", options.MinEffect)
	}
	r := &Result{FDR: cmp.Or(options.FDR, 0.05), MinEffect: options.MinEffect, Per: options.Per}
	if r.match(a.Names(), b.Names()); len(r.Changes) == 0 {
		return nil, fault.Invalid("the runs share no variable: A has %.40q and B has %.40q", firstFew(r.A.Only), firstFew(r.B.Only))
	}
	var runs [2]*draws.Run
	var surveys [2]*survey.Survey
	for i, source := range []draws.Source{a, b} {
		options.Progress.Report(carom.Progress{Stage: "comparing", Done: float64(i) / 3})
		var err error
		if runs[i], err = draws.Load(ctx, source); err != nil {
			return nil, err
		}
		if surveys[i], err = surveyOf(ctx, runs[i], "AB"[i:i+1], options); err != nil {
			return nil, err
		}
		side := []*Run{&r.A, &r.B}[i]
		side.Draws, side.Verdict, side.Compared = surveys[i].Draws(), surveys[i].Verdict, surveys[i].Run
	}
	r.describe()
	options.Progress.Report(carom.Progress{Stage: "comparing", Done: 2.0 / 3})
	meters := make([]meter, parallel.Workers(options.Threads, len(r.Changes)))
	err := parallel.For(ctx, options.Threads, len(r.Changes), func(worker, i int) error {
		meters[worker].measure(&r.Changes[i], surveys[0], surveys[1], options)
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.controlDiscoveries()
	if err := r.followGrowth(ctx, runs); err != nil {
		return nil, err
	}
	r.rank()
	r.sumSubsystems(surveys)
	return r, r.trouble()
}

func firstFew(names []string) []string { return names[:min(len(names), 3)] }

func surveyOf(ctx context.Context, run *draws.Run, label string, options Options) (s *survey.Survey, err error) {
	if options.Per != "" {
		if run, err = divide(ctx, run, options.Per); err != nil {
			return nil, fmt.Errorf("run %s: %w", label, err)
		}
	}
	s, err = survey.Of(ctx, run, options.Threads)
	if err != nil {
		return nil, err
	}
	if s.Draws() < survey.LeastDraws {
		return nil, fault.Invalid("run %s has %d draws, and a comparison needs at least %d", label, s.Draws(), survey.LeastDraws)
	}
	if j := slices.IndexFunc(s.Variables, func(v survey.Variable) bool { return math.IsNaN(v.ESS()) }); j >= 0 {
		return nil, fault.Invalid("the draws of %.60q in run %s are too large to square", run.Names()[j], label)
	}
	return s, nil
}

func (r *Result) match(a, b []string) {
	inB := make(map[string]int, len(b))
	for j, name := range b {
		inB[name] = j
	}
	for i, name := range a {
		if j, shared := inB[name]; shared {
			r.Changes = append(r.Changes, Change{Name: name, A: Side{Index: i}, B: Side{Index: j}})
			delete(inB, name)
		} else {
			r.A.Only = append(r.A.Only, name)
		}
	}
	for _, name := range b {
		if _, unmatched := inB[name]; unmatched {
			r.B.Only = append(r.B.Only, name)
		}
	}
}

// describe takes what either run knows of each variable.
func (r *Result) describe() {
	inA, inB := r.A.Compared.Described(), r.B.Compared.Described()
	for i := range r.Changes {
		c := &r.Changes[i]
		a, b := inA[c.A.Index], inB[c.B.Index]
		if c.Annotation = a.Annotation; reflect.ValueOf(a.Annotation).IsZero() {
			c.Annotation = b.Annotation
		}
		c.Loop, c.A.Range, c.B.Range = a.Loop || b.Loop, a.Range, b.Range
	}
}

// Tested is false for a variable that is fixed at the same value in both runs.
func (c Change) Tested() bool { return !math.IsNaN(c.P) }

// controlDiscoveries applies the step-up rule of Benjamini and Hochberg.
func (r *Result) controlDiscoveries() {
	var tested []*Change
	for i := range r.Changes {
		if c := &r.Changes[i]; c.Tested() {
			tested = append(tested, c)
		}
	}
	slices.SortFunc(tested, func(x, y *Change) int { return cmp.Compare(x.P, y.P) })
	r.Tested = len(tested)
	q := 1.0
	for rank, c := range slices.Backward(tested) {
		q = min(q, c.P*float64(len(tested))/float64(rank+1))
		if c.Q, c.Discovery = q, q <= r.FDR; c.Discovery {
			r.Discoveries++
		}
	}
}

func (r *Result) trouble() error {
	for i, run := range []Run{r.A, r.B} {
		if !run.Converged {
			return fault.NotConverged("run %c has not converged, so the comparison cannot be trusted: %s", "AB"[i], run.Reason)
		}
	}
	return nil
}
