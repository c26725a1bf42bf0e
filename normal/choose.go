package normal

import (
	"context"
	"math"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/normal/internal/separate"
)

// even is the inefficiency up to which a trial is taken to have seen all of its weights' range.
const even = 10

// choose tries proposals on a small lattice, and returns the trial of the best. Tilting
// is the default, as its weights have the least bound. The others must prove themselves.
func (g *integration) choose(ctx context.Context) (*series, error) {
	g.Progress.Report(carom.Progress{Stage: "choosing a method"})
	if g.Method == Separation {
		return g.try(ctx, Separation, g.None())
	}
	method, standIns := Separation, g.None()
	fit := g.Minimax(ctx, g.Threads)
	if fit != nil {
		method, standIns = Tilting, fit.Damped(0)
	}
	best, err := g.try(ctx, method, standIns)
	if err != nil || g.Method == Tilting {
		return best, err
	}
	needed := float64(best.Points) * best.proposal.Work() * max(math.Pow(best.standardError()/g.goal(), 2), g.shortOfTrust(best))
	// Weights that are nearly equal leave little to gain, and their bound is worth keeping.
	if g.Method == Propagation || best.Inefficiency() > 1.5 && max(needed, g.leastWork(g.Entries())/2) > g.PropagationWork() {
		if best, err = g.tryPropagation(ctx, g.Propagate(ctx, fit, g.Threads), best); err != nil {
			return nil, err
		}
	}
	// Near the centre, the untilted weight can be the smoother one on a lattice.
	if best.method == Tilting && best.Inefficiency() < 2 {
		other, err := g.try(ctx, Separation, g.None())
		if err != nil || other.Inefficiency() < even/2 && other.standardError() < 0.8*best.standardError() {
			return other, err
		}
	}
	return best, nil
}

func (g *integration) try(ctx context.Context, method Method, standIns separate.StandIns) (*series, error) {
	proposal, err := g.Propose(ctx, standIns, g.Threads)
	if err != nil {
		return nil, err
	}
	return g.begin(ctx, method, proposal, trialPoints)
}

// tryPropagation keeps only a share of the fit's curvature. All of it makes the proposal
// narrower than the law's tails, and so gives a few points huge weights.
func (g *integration) tryPropagation(ctx context.Context, fit *separate.Fit, best *series) (*series, error) {
	if fit == nil {
		return best, ctx.Err()
	}
	for _, share := range []float64{0.5, 0.8} {
		other, err := g.try(ctx, Propagation, fit.Damped(share))
		if err != nil {
			return nil, err
		}
		lightTailed := other.Support() > float64(other.Points)/even
		better := lightTailed && other.standardError() < best.standardError()/1.5
		if best.Inefficiency() > even && best.method != Propagation {
			better = other.Inefficiency() <= best.Inefficiency()
		}
		if better || g.Method == Propagation && best.method != Propagation {
			best = other
		} else if best.Inefficiency() <= even {
			break
		}
	}
	return best, nil
}
