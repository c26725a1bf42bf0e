package sampler

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// tally gathers one round: for each chain, the mean of every marginal over each
// batch of steps, and evenly spaced draws.
type tally struct {
	offsets         []int
	batches, length int // length is the steps in a batch
	chains          []chainTally
	drawsPerChain   int
}

type chainTally struct {
	steps int
	// sums gathers the batch in hand. It need not be scaled.
	sums []float64
	// means holds batch after batch. It leaves out each variable's first value,
	// which the others imply.
	means []float32
	draws [][]int
}

func newTally(sizes []int, chains, batches, length, draws int) *tally {
	return &tally{
		offsets: factor.Offsets(sizes), batches: batches, length: length,
		chains: make([]chainTally, chains), drawsPerChain: (draws + chains - 1) / chains,
	}
}

func (t *tally) variables() int { return len(t.offsets) - 1 }
func (t *tally) values() int    { return t.offsets[t.variables()] }

// sums returns where a chain's next step should add the laws that it sees.
func (t *tally) sums(chain int) []float64 {
	c := &t.chains[chain]
	if c.sums == nil {
		c.sums = make([]float64, t.values())
		c.means = make([]float32, 0, t.batches*(t.values()-t.variables()))
	}
	return c.sums
}

// count adds a state itself to the sums.
func (t *tally) count(chain int, state []int) {
	sums := t.sums(chain)
	for v, value := range state {
		sums[t.offsets[v]+value]++
	}
}

// endStep closes a step that left a chain at state.
func (t *tally) endStep(chain int, state []int) {
	c := &t.chains[chain]
	c.steps++
	if c.steps*t.drawsPerChain/(t.batches*t.length) > len(c.draws) {
		c.draws = append(c.draws, slices.Clone(state))
	}
	if c.steps%t.length != 0 {
		return
	}
	for v := range t.variables() {
		law := c.sums[t.offsets[v]:t.offsets[v+1]]
		total := factor.Total(law)
		for _, sum := range law[1:] {
			c.means = append(c.means, float32(sum/total))
		}
	}
	clear(c.sums)
}

// series fills dst with the batch means of one value of a variable.
func (t *tally) series(dst [][]float64, v, value int) {
	stored := t.values() - t.variables()
	for i, c := range t.chains {
		for batch := range dst[i] {
			others := c.means[batch*stored:][t.offsets[v]-v : t.offsets[v+1]-v-1]
			if value > 0 {
				dst[i][batch] = float64(others[value-1])
				continue
			}
			dst[i][batch] = 1
			for _, mean := range others {
				dst[i][batch] -= float64(mean)
			}
		}
	}
}

// each calls do, from several goroutines, with the series of every marginal
// except the first of a binary variable, which mirrors the second.
func (t *tally) each(ctx context.Context, threads int, do func(a *diagnose.Analyzer, v, index int, series [][]float64)) error {
	workers := parallel.Workers(threads, t.variables())
	analyzers, series := make([]diagnose.Analyzer, workers), make([][][]float64, workers)
	for w := range series {
		series[w] = slices.Collect(slices.Chunk(make([]float64, len(t.chains)*t.batches), t.batches))
	}
	return parallel.For(ctx, threads, t.variables(), func(w, v int) error {
		size := t.offsets[v+1] - t.offsets[v]
		for value := range size {
			if size != 2 || value == 1 {
				t.series(series[w], v, value)
				do(&analyzers[w], v, t.offsets[v]+value, series[w])
			}
		}
		return nil
	})
}

// draws returns up to n draws, taking from the chains in turn.
func (t *tally) draws(n int) (draws [][]int) {
	for i := range min(n, len(t.chains)*len(t.chains[0].draws)) {
		draws = append(draws, t.chains[i%len(t.chains)].draws[i/len(t.chains)])
	}
	return draws
}

// marginal is the summary of one value of one variable.
type marginal struct {
	diagnose.Estimate
	variable int
	// matters says that some chain's mean is far enough from the rest to affect
	// the answer. A rare value's bursts would otherwise pass for disagreement.
	matters bool
}

const negligible = 0.005

// summarise puts a round's marginals and draws into the run's estimate, and
// says what they lack. The goal is the largest standard error of a marginal.
func (r *run) summarise(ctx context.Context, t *tally, goal float64) (shortfall, error) {
	marginals := make([]marginal, t.values())
	// Centring a half chain of n batches lowers each autocorrelation by 1/n, and
	// so the squared error by at least 2/n, which matters in series this short.
	correction := 1 / math.Sqrt(1-4/float64(t.batches))
	err := t.each(ctx, r.Threads, func(a *diagnose.Analyzer, v, index int, series [][]float64) {
		m := marginal{Estimate: a.MeanOf(series), variable: v}
		m.MCSE *= correction
		m.matters = slices.ContainsFunc(series, func(chain []float64) bool {
			return math.Abs(stat.Mean(chain, nil)-m.Mean) > min(goal, negligible)
		})
		marginals[index] = m
		if t.offsets[v+1]-t.offsets[v] == 2 {
			marginals[index-1] = marginal{Estimate: diagnose.Estimate{Mean: 1 - m.Mean, MCSE: m.MCSE}, variable: v}
		}
	})
	if err != nil {
		return shortfall{}, err
	}
	r.Estimate.Draws = t.draws(r.Settings.Draws)
	short := r.weigh(marginals, float64(len(t.chains)*t.batches), goal)
	if short.reason != "" {
		return short, nil
	}
	return r.judge(ctx, t, marginals)
}

// weigh records the marginals, and makes the checks that cost nothing more.
func (r *run) weigh(marginals []marginal, batches, goal float64) (short shortfall) {
	r.Marginals, r.Errors = make([]float64, len(marginals)), make([]float64, len(marginals))
	r.MinESS, r.MaxRHat = batches, 1
	slowest, noisiest, excess := 0, 0, 0.0
	for i, m := range marginals {
		r.Marginals[i], r.Errors[i] = max(0, min(m.Mean, 1)), m.MCSE
		if m.MCSE/r.goalFor(m, goal) > excess {
			noisiest, excess = i, m.MCSE/r.goalFor(m, goal)
		}
		if m.matters && m.ESS < r.MinESS {
			slowest, r.MinESS = m.variable, m.ESS
		}
		if m.matters && m.RHat > r.MaxRHat {
			r.MaxRHat = m.RHat
		}
	}
	// Batches that are nearly independent show that each chain has long forgotten its start.
	if r.MinESS < batches/longestCorrelation(len(marginals), batches) {
		return unmixed("the chains mix slowly or disagree on variable %s (R-hat up to %.3g)", r.name(slowest), r.MaxRHat)
	}
	if len(r.Estimate.Draws) < r.Settings.Draws {
		short = shortfall{reason: "there are too few draws", factor: float64(r.Settings.Draws) / float64(len(r.Estimate.Draws))}
	}
	m := marginals[noisiest]
	return worse(short, noisy("variable "+r.name(m.variable), m.MCSE, r.goalFor(m, goal)))
}

// longestCorrelation returns the correlation time, in batches, that a marginal may
// show. Among very many short series of independent batches, the worst has an
// estimated time that grows with the logarithm of their number.
func longestCorrelation(marginals int, batches float64) float64 {
	return max(3, 1.5+64*math.Log(float64(marginals))/batches)
}

// goalFor tightens the goal so that the run knows a marginal as well as the
// draws would if they were independent. Evenly spaced draws then nearly are.
func (r *run) goalFor(m marginal, goal float64) float64 {
	const leastVariance = 0.01
	return min(goal, math.Sqrt(max(m.Mean*(1-m.Mean), leastVariance)/float64(r.Settings.Draws)))
}

func (r *run) judge(ctx context.Context, t *tally, marginals []marginal) (shortfall, error) {
	var judged []int
	for i, m := range marginals {
		if m.matters {
			judged = append(judged, i)
		}
	}
	stats := make([]diagnose.Stats, len(judged))
	err := t.each(ctx, r.Threads, func(a *diagnose.Analyzer, _, index int, series [][]float64) {
		if place, found := slices.BinarySearch(judged, index); found {
			stats[place] = a.Of(series)
		}
	})
	if err != nil {
		return shortfall{}, err
	}
	if verdict := diagnose.Judge(stats, len(t.chains), t.batches); !verdict.Converged {
		return unmixed("on variable %s, %s", r.name(marginals[judged[verdict.Worst]].variable), verdict.Reason), nil
	}
	return shortfall{}, nil
}
