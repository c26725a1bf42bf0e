package task

import (
	"cmp"
	"context"
	"errors"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/markov"
)

// Mixing analyses a finite chain.
type Mixing struct {
	Common
	Chain
	Options markov.Options
	// Start, Set and Target name states as a user types them.
	Start, Set, Target string
	Cover              bool
}

// Run analyses the chain that inputs names.
func (t *Mixing) Run(ctx context.Context, inputs []string) (result.Result, error) {
	t.Options.Seed, t.Options.Threads, t.Options.Progress = t.Seed, t.Threads, t.Progress
	if err := checkExtension(t.Output, "the table of states is a .csv file", ".csv"); err != nil {
		return nil, err
	}
	chain, model, err := t.load(ctx, inputs)
	if errors.Is(err, markov.ErrTooLarge) {
		return t.coupleModel(ctx, model)
	} else if err != nil {
		return nil, err
	}
	targets, err := t.findStates(chain)
	if err != nil {
		return nil, err
	}
	report, err := markov.Analyze(ctx, chain, t.Options)
	if err != nil && (!errors.Is(err, carom.ErrNotConverged) || report.Classes == nil) {
		return nil, err
	}
	found := result.NewMixing(chain, report, t.Options, t.Start)
	if ctx.Err() == nil {
		err = errors.Join(err, t.addExtras(ctx, found, chain, model, targets))
	}
	found.Converged = err == nil
	if t.Output != "" {
		err = errors.Join(err, output.Write(t.Output, found.WriteStates))
	}
	return found, err
}

// addExtras adds what is computed apart from the analysis.
func (t *Mixing) addExtras(ctx context.Context, found *result.Mixing, chain *markov.Chain, model *discrete.Model, targets []int) error {
	var hitErr, fitErr, coverErr error
	if targets != nil {
		var hit markov.Hit
		if hit, hitErr = markov.Hitting(ctx, chain, targets, t.Options); hit.Time != nil {
			found.Hitting = result.NewHitting(chain, targets, hit)
		}
	}
	if chain.Observed() > 0 {
		var intervals markov.Intervals
		if intervals, fitErr = markov.Estimate(ctx, chain, targets, t.Options); fitErr == nil {
			found.SetIntervals(intervals)
		}
	}
	if t.Cover {
		var cover markov.Cover
		if cover, coverErr = markov.CoverTime(ctx, chain, t.Options); cover.Runs > 0 {
			found.Cover = &result.Cover{Start: t.Start, Mean: result.Number(cover.Mean), StandardError: result.Number(cover.StandardError), Runs: cover.Runs}
			if t.Start == "" {
				found.Cover.Start = chain.Name(0)
			}
		}
	}
	if model != nil && !t.Lazy && found.Obstacle == "" {
		// Beside exact figures this bound is only for comparison, so it gets a short trial.
		o := t.Options
		if !o.Coupling {
			o.MaxSteps = 1000 * len(model.Sizes)
		}
		if o.Coupling || o.Epsilon >= 0.01 {
			meeting, err := t.couple(ctx, model, o)
			found.Bounds = append(found.Bounds, result.SharedBound(meeting, err, found.Curves.Times))
		}
	}
	return errors.Join(hitErr, fitErr, coverErr)
}

func (t *Mixing) couple(ctx context.Context, model *discrete.Model, o markov.Options) (markov.Meeting, error) {
	coupling, err := markov.SharedRandomness(model, t.update())
	if err != nil {
		return markov.Meeting{}, err
	}
	return markov.Couple(ctx, coupling, o)
}

// coupleModel answers for a model whose chain cannot be written down.
func (t *Mixing) coupleModel(ctx context.Context, model *discrete.Model) (result.Result, error) {
	for _, flag := range []string{"start", "set", "target", "cover", "lazy", "output"} {
		if t.Given(flag) {
			return nil, fault.Invalid("%w, which --%s needs", markov.ErrTooLarge, flag)
		}
	}
	// Merely to visit every variable takes n·ln n steps.
	t.Options.MaxSteps = cmp.Or(t.Options.MaxSteps, max(1e6, 200*len(model.Sizes)))
	meeting, err := t.couple(ctx, model, t.Options)
	if err != nil && !errors.Is(err, carom.ErrNotConverged) {
		return nil, err
	}
	return result.NewCoupling(len(model.Sizes), meeting, err, t.Options), err
}
