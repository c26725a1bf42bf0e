package selection

import "math"

const (
	// rarity is the chance of the rarest large value that the default allows for.
	rarity = 1.0 / 50
	// unseenShare is the share of alpha that is spent on the chance that the first
	// stage holds no such value.
	unseenShare = 0.1
	// leastFirstStage is the number of rounds that it lasts however large a batch is.
	leastFirstStage = 30
	// epochGrowth is the ratio of the rounds at which successive epochs end.
	epochGrowth = 4

	// The loss that is allowed for is a margin times the largest seen. The margin is
	// that one's distance in units of marginStep standard deviations, within these limits.
	// They were set by simulation, on lognormal laws of σ up to 2.
	marginStep, leastMargin, mostMargin = 1.5, 1.5, 8.0
	// unseenWeight is the weight, in rounds, that such a loss has in a variance.
	unseenWeight = 0.25
)

// tails learns how much a gambler can lose in one round, where nothing is known of
// the noise. Stakes are kept so small that a value several times the largest so far
// would still be paid in full.
//
// That takes a first stage which is long enough to show the rare values. No bet is
// paid in it. At its end each gambler is credited with what the stake then thought
// safe would have won all along, so those replications are not wasted.
type tails struct {
	firstStage int // in rounds
	epochEnd   int // the round after which the peaks next turn over
	systems    []tail

	// fall is the furthest that any system has dropped below its usual place. It is
	// pooled because, of many rivals with rare disasters, some will have had none, and
	// those are the ones that look best.
	fall peak
	// rise is the mean of the survivors' rises, for those yet to have theirs.
	rise float64
	// success is the observation that an outcome of 1 makes, while all outcomes have
	// been 0 or 1, and else 0. Such outcomes may be rarer than any first stage shows.
	success float64
}

// tail is what has been seen of one system.
type tail struct {
	// rise is the furthest that it has stood above its usual place among the others.
	rise peak
	// The shortfalls of the first stage: their number, sum and sum of squares.
	count, sum, squares float64
}

// peak is the greatest of the values in this epoch and the one before. Older ones are
// forgotten, since they may stem from wild systems that are long out.
type peak struct{ now, before float64 }

func (p *peak) add(x float64)  { p.now = max(p.now, x) }
func (p *peak) turn()          { *p = peak{before: p.now} }
func (p *peak) value() float64 { return max(p.now, p.before) }

func newTails(p Problem, o Options) *tails {
	replications := math.Log(unseenShare*o.Alpha) / math.Log1p(-rarity)
	t := &tails{firstStage: max(int(math.Ceil(replications/float64(o.Batch))), leastFirstStage), systems: make([]tail, p.Systems)}
	t.epochEnd = t.firstStage
	if o.Batch == 1 {
		t.success = 1 / p.unit()
	}
	return t
}

// observe takes in a system's shortfall, and by how much that exceeded the forecast.
func (t *tails) observe(f *field, system int, shortfall, surprise float64) {
	s := &t.systems[system]
	s.rise.add(-surprise)
	t.fall.add(surprise)
	if f.round <= t.firstStage {
		s.count, s.sum, s.squares = s.count+1, s.sum+shortfall, s.squares+square(shortfall)
	}
	if x := f.systems[system].latest; x != 0 && x != t.success {
		t.success = 0
	}
}

func (t *tails) endRound(f *field) {
	if f.round == t.epochEnd {
		t.epochEnd *= epochGrowth
		t.fall.turn()
		for _, i := range f.alive {
			t.systems[i].rise.turn()
		}
	}
	t.rise = 0
	for _, i := range f.alive {
		t.rise += t.systems[i].rise.value()
	}
	t.rise /= float64(len(f.alive))
}

// worstLoss is the largest shortfall against a gambler that is allowed for. It comes
// of a rise of the system, or a fall of a rival, which counts by that rival's share of
// the average.
func (t *tails) worstLoss(system int, g *gambler) float64 {
	share := math.Sqrt(g.spread - 1) // the root of the sum of squared shares bounds each
	seen := max(t.systems[system].rise.value(), t.rise, share*t.fall.value())
	// The further the extreme stands out of the noise, the longer the tail beyond it.
	margin := clamp(seen/math.Sqrt(g.spread*g.variance)/marginStep, leastMargin, mostMargin)
	return max(margin*seen, math.Abs(t.success))
}

// hindsight returns the wealth that a steady stake would have made in the first stage,
// to second order.
func (t *tail) hindsight(g *gambler) float64 {
	if t.squares == 0 {
		return 1
	}
	stake := min(g.stake, max(g.spread*t.count, t.sum)/t.squares)
	return max(math.Exp(stake*t.sum-square(stake)*t.squares/2), leastWealth)
}
