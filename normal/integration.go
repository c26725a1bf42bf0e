package normal

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/normal/internal/lattice"
	"github.com/carom-mc/carom/normal/internal/separate"
)

const (
	// shifts is the number of random shifts of a lattice, whose scatter gives the error.
	shifts = 32
	// A lattice has from trialPoints to mostPoints, and one shift takes at most mostShiftWork.
	trialPoints, mostPoints, mostShiftWork = 71, 1 << 19, 2e8
	// An error bar holds once the points are worth leastESS of equal weight, and
	// failuresSeen of them fall where the body is missed.
	leastESS, failuresSeen = 1000, 300
	// Annealing is the cheaper from about hopeless points for each effective one.
	hopeless = 500
)

// integration averages the weights of a separation of variables over shifted lattices.
type integration struct {
	*separate.Triangle
	Options
	// likeliestFailure is the greatest probability beyond one limit.
	likeliestFailure float64
	// streams counts the random streams that have been used.
	streams int
}

// series is the shifts of one lattice under one proposal.
type series struct {
	method   Method
	proposal *separate.Proposal
	rule     lattice.Rule
	logMeans []float64
	separate.Tally
}

// standardError is that of the logarithm. It is widened by Student's factor, so that a
// normal interval covers.
func (s *series) standardError() float64 {
	ratios := make([]float64, len(s.logMeans))
	for k, logMean := range s.logMeans {
		ratios[k] = math.Exp(logMean - s.LogMean())
	}
	n := float64(len(ratios))
	if spread := stat.StdDev(ratios, nil); !math.IsNaN(spread) {
		return spread / math.Sqrt(n) * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) / reach
	}
	return math.Inf(1)
}

// begin starts a series on a lattice of about the given size.
func (g *integration) begin(ctx context.Context, method Method, proposal *separate.Proposal, points int) (*series, error) {
	g.streams++
	s := &series{method: method, proposal: proposal, rule: lattice.New(points, g.Steps(), random.New(g.Seed, g.streams))}
	return s, g.extend(ctx, s, shifts)
}

// extend adds shifts to a series.
func (g *integration) extend(ctx context.Context, s *series, count int) error {
	g.streams++
	tallies, sweepers := make([]separate.Tally, count), make([]*separate.Sweeper, parallel.Workers(g.Threads, count))
	err := parallel.For(ctx, g.Threads, count, func(worker, task int) (err error) {
		if sweepers[worker] == nil {
			sweepers[worker] = s.proposal.NewSweeper()
		}
		shift, rng := make([]float64, g.Steps()), random.New(g.Seed, g.streams, task)
		for k := range shift {
			shift[k] = rng.Float64()
		}
		tallies[task], err = sweepers[worker].Sweep(ctx, s.rule, shift)
		return err
	})
	if err != nil {
		return err
	}
	for _, tally := range tallies {
		s.logMeans = append(s.logMeans, tally.LogMean())
		s.Merge(tally)
	}
	return nil
}

// estimate runs ever larger lattices until one is precise enough. Each is sized from the
// one before, so that its own luck seldom decides whether it is the last.
func (g *integration) estimate(ctx context.Context) (*Result, error) {
	const aim, mostGrowth, verdictPoints = 1.3, 40, 100 * hopeless
	s, err := g.choose(ctx)
	if err != nil {
		return nil, err
	}
	largest := min(mostPoints, max(mostShiftWork/s.proposal.Work(), 2*trialPoints))
	// The variance falls as the number of points to the power −rate.
	for rate, isTrial := 1.0, true; ; isTrial = false {
		forError, forTrust := math.Pow(s.standardError()/g.goal(), 2), g.shortOfTrust(s)
		if !isTrial && max(forError, forTrust) <= 1 {
			return g.result(s), nil
		}
		if s.Points >= verdictPoints && s.Inefficiency() > hopeless {
			return g.result(s), errUneven
		}
		g.Progress.Report(carom.Progress{Stage: "integrating", Done: min(1, 1/max(forError, forTrust))})
		growth := min(max(math.Pow(aim*forError, 1/rate), aim*forTrust), mostGrowth)
		points := min(max(growth*float64(s.Points), g.leastWork(g.Entries())/s.proposal.Work())/shifts, largest)
		if !isTrial && points < 2*float64(s.rule.Points) {
			more := float64(len(s.logMeans)) * (aim*max(forError, forTrust) - 1)
			if err := g.extend(ctx, s, int(min(more+1, shifts))); err != nil {
				return g.result(s), err
			}
			continue
		}
		next, err := g.begin(ctx, s.method, s.proposal, max(int(points), trialPoints))
		if err != nil {
			return g.result(s), err
		}
		if seen := 2 * math.Log(s.standardError()/next.standardError()) / math.Log(float64(next.Points)/float64(s.Points)); seen > 1 {
			rate = min(seen, 2)
		} else {
			rate = 1
		}
		s = next
	}
}

// shortOfTrust returns the factor by which a series has too few points for its error bar.
func (g *integration) shortOfTrust(s *series) float64 {
	if math.IsInf(s.Inefficiency(), 1) {
		return math.Inf(1)
	}
	failure := max(g.likeliestFailure, -math.Expm1(s.LogMean()), 1e-9)
	return max(leastESS*s.Inefficiency(), failuresSeen/failure) / float64(s.Points)
}

// result is nil if no point has any weight.
func (g *integration) result(s *series) *Result {
	if math.IsInf(s.Inefficiency(), 1) {
		return nil
	}
	roundOff := 1e-13 * (float64(g.Steps()) + math.Abs(s.LogMean()))
	if s.method == Propagation { // its elimination cancels terms of up to 1e7
		roundOff = max(roundOff, 5e-10)
	}
	return &Result{LogProbability: min(s.LogMean(), 0), StandardError: math.Hypot(s.standardError(), roundOff), Method: s.method, Points: s.Points}
}
