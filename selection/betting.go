package selection

import "math"

// betting keeps, for each system, a gambler who bets that it is not the best.
//
// In each round the system's observation is set against a weighted average of
// the other survivors' observations. Its shortfall is 1 + average - observation,
// whose expectation is not positive if the system is the best. The gambler's wealth
// is multiplied by 1 + stake × shortfall, so its expectation cannot grow. By Ville's
// inequality the wealth ever reaches 1/alpha with probability at most alpha, and only
// then may the system be dropped. Just one system is the best, so alpha is not split
// among them.
//
// No round may cost more than betLimit, and a loss that is cut short would tilt the
// game. There are three ways to keep it fair:
//
//   - With a stated range, stakes are so small that no loss reaches the limit.
//   - With symmetric noise, wins are cut at the same limit. That is an odd rising
//     function of the shortfall, whose expectation is again not positive.
//   - With neither, [tails] learns how large a loss may be. That is no proof.
//
// The proofs need the weights and stakes to be fixed before the round, and
// nothing else of them: poor estimates cost replications, never correctness.
// They are chosen so that equal variances give the likelihood ratio that BIZ uses.
type betting struct {
	lockstep
	goal     float64
	gamblers []gambler // by system
	weights  float64   // the survivors' total
	level    float64   // their weighted mean
	pooled   float64   // their average noise

	symmetric bool
	width     float64 // of the stated range, or 0
	tails     *tails  // nil if an assumption was stated
}

type gambler struct {
	wealth float64
	// noise estimates the system's variance, less what it shares with the others.
	noise float64

	// The terms of the coming round.
	variance float64 // noise, made steadier
	weight   float64 // of this system in the others' averages
	stake    float64
	expected float64 // the shortfall that the means predict
	spread   float64 // the shortfall's variance as a multiple of variance, from 1 to 2
}

const (
	// betLimit is the greatest share of the wealth that a round can lose.
	betLimit = 0.9
	// boldness bounds the share that one standard deviation wins or loses. The limit
	// then seldom cuts a tail, which would bias the bet on a skewed noise.
	boldness = 0.25
	// leastWealth keeps a long losing run from underflowing to zero.
	leastWealth = 1e-300
	// pooledRounds is the weight, in rounds, of the survivors' average noise in
	// each one's estimate.
	pooledRounds = 10.0
	// caution keeps a variance above caution/rounds, lest a noise that comes in
	// rare jumps be taken for none.
	caution = 64.0
	// doubt is the number of standard errors by which the means must contradict a
	// close race before the stake follows them.
	doubt = 3.0
	// leaderOdds bounds the logarithm of the greatest weight over the next, so that
	// the rest can still be found by subtraction.
	leaderOdds = 8.0
)

func newBetting(p Problem, o Options) *betting {
	b := &betting{goal: 1 / o.Alpha, gamblers: make([]gambler, p.Systems), symmetric: p.Symmetric}
	switch {
	case p.Symmetric:
	case p.Range != nil:
		b.width = (p.Range.High - p.Range.Low) / p.Delta
	default:
		b.tails = newTails(p, o)
		b.goal /= 1 - unseenShare
	}
	return b
}

func (b *betting) guarantee() (Guarantee, string) {
	switch {
	case b.symmetric:
		return Proved, "symmetric noise, with any variances and correlations"
	case b.tails == nil:
		return Proved, "any noise within the stated range, with any correlations"
	}
	return Calibrated, "any noise whose large values come at least once in 50 replications"
}

func (b *betting) firstStage() int {
	if b.tails == nil {
		return 0
	}
	return b.tails.firstStage
}

func (b *betting) screen(f *field) {
	if f.round == 1 {
		b.open(f)
		return
	}
	b.settle(f)
	if b.cull(f); len(f.alive) == 1 {
		return
	}
	b.prepare(f)
	if f.round == b.firstStage() {
		for _, i := range f.alive {
			g := &b.gamblers[i]
			g.wealth = b.tails.systems[i].hindsight(g)
		}
		if b.cull(f); len(f.alive) > 1 {
			b.prepare(f)
		}
	}
}

// prepare sets the terms of the coming round.
func (b *betting) prepare(f *field) {
	b.estimate(f)
	b.weigh(f)
	b.place(f)
}

// open prepares the second round, which measures the noise and has no stakes.
func (b *betting) open(f *field) {
	b.weights = float64(len(f.alive))
	for _, i := range f.alive {
		b.level += f.systems[i].mean / b.weights
	}
	for _, i := range f.alive {
		g := &b.gamblers[i]
		*g = gambler{wealth: 1, weight: 1, spread: b.weights / (b.weights - 1)}
		g.expected = b.shortfall(g, f.systems[i].mean-b.level, 0)
	}
}

// settle pays the bets of the round, and learns from it.
func (b *betting) settle(f *field) {
	origin := f.systems[f.leader()].latest
	var total float64
	for _, i := range f.alive {
		total += b.gamblers[i].weight * (f.systems[i].latest - origin)
	}
	// Recent rounds count for more, because the company changes.
	n := float64(f.round)
	gain, unbias := 2/n, (n-1)/n
	paid := f.round > b.firstStage()
	for _, i := range f.alive {
		g := &b.gamblers[i]
		shortfall := b.shortfall(g, f.systems[i].latest-origin, total)
		surprise := shortfall - g.expected
		g.noise += gain * (square(surprise)*unbias/g.spread - g.noise)
		if b.tails != nil {
			b.tails.observe(f, i, shortfall, surprise)
		}
		if paid && g.wealth < b.goal {
			g.wealth = max(g.wealth*(1+b.payoff(g.stake*shortfall)), leastWealth)
		}
	}
	if b.tails != nil {
		b.tails.endRound(f)
	}
}

func (b *betting) payoff(bet float64) float64 {
	if b.symmetric {
		return clamp(bet, -betLimit, betLimit)
	}
	return max(bet, -betLimit)
}

// cull drops the systems whose gamblers have reached the goal. The leader is spared
// for as long as it leads.
func (b *betting) cull(f *field) {
	leader := -1
	for _, i := range f.alive {
		if b.gamblers[i].wealth < b.goal {
			continue
		}
		if leader < 0 {
			leader = f.leader()
		}
		if i != leader {
			f.drop(i)
		}
	}
	if leader >= 0 {
		f.sweep()
	}
}

// shortfall is by how much a value fails to lead the others' weighted average by
// 1, given the weighted total of all the values.
func (b *betting) shortfall(g *gambler, value, total float64) float64 {
	return 1 + (total-g.weight*value)/(b.weights-g.weight) - value
}

func (b *betting) estimate(f *field) {
	n := float64(f.round)
	b.pooled = 0
	for _, i := range f.alive {
		b.pooled += b.gamblers[i].noise
	}
	b.pooled /= float64(len(f.alive))
	own, least := n/(n+pooledRounds), caution/n
	for _, i := range f.alive {
		g := &b.gamblers[i]
		g.variance = max(own*g.noise+(1-own)*b.pooled, least)
	}
}

// weigh favours the systems that are likely to be the best, and the quiet ones.
func (b *betting) weigh(f *field) {
	n := float64(f.round)
	logOdds := func(i int) float64 {
		return n * (f.systems[i].mean - b.level) / max(b.gamblers[i].variance, b.pooled)
	}
	first, second := math.Inf(-1), math.Inf(-1)
	for _, i := range f.alive {
		if odds := logOdds(i); odds > second {
			first, second = max(first, odds), min(first, odds)
		}
	}
	var total float64
	b.weights = 0
	for _, i := range f.alive {
		g := &b.gamblers[i]
		g.weight = math.Exp(min(logOdds(i)-second, leaderOdds)) / g.variance
		b.weights += g.weight
		total += g.weight * (f.systems[i].mean - b.level)
	}
	b.level += total / b.weights
}

// place sets each stake to the shortfall's expectation over its variance, which
// makes wealth grow fastest. If one other system leads by 1, drawn by the weights,
// that expectation equals the spread.
func (b *betting) place(f *field) {
	var squares float64
	for _, i := range f.alive {
		squares += square(b.gamblers[i].weight / b.weights)
	}
	margin := doubt / math.Sqrt(float64(f.round))
	for _, i := range f.alive {
		g := &b.gamblers[i]
		share := g.weight / b.weights
		g.spread = clamp(1+(squares-square(share))/square(1-share), 1, 2)
		worst, variance := b.width, g.spread*g.variance
		if b.tails != nil {
			worst = b.tails.worstLoss(i, g)
			variance += unseenWeight * square(worst) / float64(f.round)
		}
		g.expected = b.shortfall(g, f.systems[i].mean-b.level, 0)
		deviation := math.Sqrt(variance)
		edge := clamp(g.spread, g.expected-margin*deviation, g.expected+margin*deviation)
		g.stake = min(clamp(edge/deviation, 0, boldness)/deviation, betLimit/worst)
	}
}
