package compare

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/survey"
)

// Options are the settings of [Runs].
type Options struct {
	// FDR is the expected share of false discoveries to allow; zero means 0.05.
	FDR float64
	// MinEffect makes a discovery mean a difference of more than this many
	// standard deviations, instead of any difference at all.
	MinEffect float64
	// Threads is the number of threads; zero uses every core. The result does
	// not depend on it.
	Threads  int
	Progress carom.ProgressFunc
}

// Result is a comparison of run A with run B.
type Result struct {
	A, B Run
	// Changes has every shared variable: first the discoveries, then the other
	// tested ones, each by falling size of Effect, and last the untested.
	Changes []Change
	// Tested counts the variables that are not fixed at one value in both runs,
	// and Discoveries those of them that differ.
	Tested, Discoveries int
	FDR, MinEffect      float64
}

// Run describes one of the two runs.
type Run struct {
	Draws int
	diagnose.Verdict
	// Only lists the variables that the other run lacks.
	Only []string
}

// Change is how one variable differs between the runs.
type Change struct {
	Name string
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
	// Loop says that in either run the draws spread on the scale of a metabolic
	// model's artificial bounds, so that the change may say nothing about the cell.
	Loop bool
}

// Side is a variable in one of the runs.
type Side struct {
	// Index is the variable's column in its run.
	Index         int
	Mean, SD, ESS float64
	Fixed         bool
}

// Estimate is a figure with its Monte Carlo standard error.
type Estimate struct{ Value, SE float64 }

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
	r := &Result{FDR: cmp.Or(options.FDR, 0.05), MinEffect: options.MinEffect}
	if r.match(a.Names(), b.Names()); len(r.Changes) == 0 {
		return nil, fault.Invalid("the runs share no variable: A has %.40q and B has %.40q", firstFew(r.A.Only), firstFew(r.B.Only))
	}
	var surveys [2]*survey.Survey
	for i, source := range []draws.Source{a, b} {
		options.Progress.Report(carom.Progress{Stage: "comparing", Done: float64(i) / 3})
		var err error
		if surveys[i], err = surveyOf(ctx, source, "AB"[i:i+1], options.Threads); err != nil {
			return nil, err
		}
	}
	r.A.Draws, r.A.Verdict, r.B.Draws, r.B.Verdict = surveys[0].Draws(), surveys[0].Verdict, surveys[1].Draws(), surveys[1].Verdict
	options.Progress.Report(carom.Progress{Stage: "comparing", Done: 2.0 / 3})
	meters := make([]meter, parallel.Workers(options.Threads, len(r.Changes)))
	err := parallel.For(ctx, options.Threads, len(r.Changes), func(worker, i int) error {
		meters[worker].measure(&r.Changes[i], surveys[0], surveys[1], r.MinEffect)
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.controlDiscoveries()
	r.rank()
	return r, r.trouble()
}

func firstFew(names []string) []string { return names[:min(len(names), 3)] }

func surveyOf(ctx context.Context, source draws.Source, label string, threads int) (*survey.Survey, error) {
	run, err := draws.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	s, err := survey.Of(ctx, run, threads)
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

func (r *Result) rank() {
	class := func(c Change) int {
		switch {
		case c.Discovery:
			return 0
		case c.Tested():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(r.Changes, func(x, y Change) int {
		return cmp.Or(cmp.Compare(class(x), class(y)), cmp.Compare(math.Abs(y.Effect.Value), math.Abs(x.Effect.Value)))
	})
}

func (r *Result) trouble() error {
	for i, run := range []Run{r.A, r.B} {
		if !run.Converged {
			return fault.NotConverged("run %c has not converged, so the comparison cannot be trusted: %s", "AB"[i], run.Reason)
		}
	}
	return nil
}
