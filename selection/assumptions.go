package selection

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// falseAlarm bounds the chance that each check rejects an assumption that is true.
const falseAlarm = 5e-4

// contradiction says how the replications so far belie what the procedure assumes, or
// is empty.
func (c *contest) contradiction() string {
	switch r := c.outside; {
	case r != nil:
		return fmt.Sprintf("system %s has the value %v, outside the stated range of %v to %v",
			c.problem.name(r.System), r.Value, c.problem.Range.Low, c.problem.Range.High)
	case c.skew != nil && c.skew.found:
		return "the noise is skewed, not symmetric"
	case c.options.Procedure != Betting:
		return c.abnormality()
	}
	return ""
}

func (c *contest) checkRange(r Replication) {
	if stated := c.problem.Range; stated != nil && c.outside == nil && (r.Value < stated.Low || r.Value > stated.High) {
		first := r
		c.outside = &first
	}
}

// abnormality looks for a value that is too far out for normal noise, and for more
// noise than a stated sigma allows.
func (c *contest) abnormality() string {
	var squares, freedom float64
	level := falseAlarm / float64(c.problem.Systems)
	for i := range c.field.systems {
		t := &c.field.systems[i]
		if t.outlierChance() < level {
			return fmt.Sprintf("system %s has a value too far out for normal noise", c.problem.name(i))
		}
		if c.exceedsSigma(t.squares, float64(t.count-1), level) {
			return fmt.Sprintf("system %s varies more than the stated standard deviation allows", c.problem.name(i))
		}
		squares, freedom = squares+t.squares, freedom+float64(max(t.count-1, 0))
	}
	if c.exceedsSigma(squares, freedom, falseAlarm) {
		return "the systems vary more than the stated standard deviation allows"
	}
	return ""
}

func (c *contest) exceedsSigma(squares, freedom, level float64) bool {
	variance := square(c.problem.Sigma/c.problem.Delta) / float64(c.options.Batch)
	return variance > 0 && freedom > 0 && squares > freedom*variance && distuv.ChiSquared{K: freedom}.Survival(squares/variance) < level
}

// outlierChance is Grubbs's bound on the chance that normal noise has a value as far
// from its mean.
func (t *tally) outlierChance() float64 {
	if t.count < 3 || t.squares == 0 {
		return 1
	}
	n := float64(t.count)
	own := square(max(t.high-t.mean, t.mean-t.low)) * n / (n - 1)
	if own >= t.squares {
		return 0
	}
	return 2 * n * distuv.StudentsT{Sigma: 1, Nu: n - 2}.Survival(math.Sqrt((n-2)*own/(t.squares-own)))
}

// skewTest is a sequential test of symmetry about an unknown centre. Of three
// successive observations, (greatest + least - 2 middle) / (greatest - least) lies in
// [-1, 1], and is symmetric about 0 if the noise is symmetric. So bets on its sign are
// fair, and by Ville's inequality seldom win much.
type skewTest struct {
	systems []triple
	// all bets on every system in turn. That is fair only if they are independent.
	all         wager
	independent bool
	found       bool
}

type triple struct {
	first, second float64
	wager
}

// wager holds the logarithms of the wealth of two gamblers, who bet on a long upper
// tail and on a long lower one.
type wager struct{ upper, lower float64 }

// settle pays both bets, and returns the greater wealth.
func (w *wager) settle(lean float64) float64 {
	const stake = 0.6
	w.upper += math.Log1p(stake * lean)
	w.lower += math.Log1p(-stake * lean)
	return math.Exp(max(w.upper, w.lower))
}

func newSkewTest(systems int, commonSeeds bool) *skewTest {
	return &skewTest{systems: make([]triple, systems), independent: !commonSeeds}
}

// add takes in the latest observation of a system. A nil test ignores it.
func (s *skewTest) add(system int, t *tally) {
	if s == nil {
		return
	}
	switch own := &s.systems[system]; t.count % 3 {
	case 1:
		own.first = t.latest
	case 2:
		own.second = t.latest
	default:
		a, b := own.first-t.latest, own.second-t.latest
		low, high := min(a, b, 0), max(a, b, 0)
		if low == high {
			return
		}
		lean := (3*(low+high) - 2*(a+b)) / (high - low)
		const goal = 2 / falseAlarm
		s.found = s.found || own.settle(lean) > goal*float64(len(s.systems)) || s.independent && s.all.settle(lean) > goal
	}
}
