package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/survey"
)

// marginal is one variable in one run.
type marginal struct {
	survey.Variable
	run    *survey.Survey
	values []float64
}

func marginalOf(run *survey.Survey, side *Side) marginal {
	m := marginal{run.Variables[side.Index], run, run.Run.Column(side.Index)}
	side.Mean, side.SD, side.ESS, side.Fixed = m.Mean, m.SD, m.ESS(), m.Fixed
	return m
}

// size is the ESS, never taken above the number of draws: an estimate that high
// is more often luck than antithetic chains.
func (m marginal) size() float64 { return min(m.ESS(), float64(m.run.Draws())) }

// meanVariance is the squared error of the mean, with the same caution.
func (m marginal) meanVariance() float64 {
	return max(m.MCSE*m.MCSE, m.SD*m.SD/float64(m.run.Draws()))
}

// meter holds one thread's scratch space.
type meter struct {
	analyzer  diagnose.Analyzer
	influence []float64
	bins      [2]binning
}

func (m *meter) measure(c *Change, runA, runB *survey.Survey, options Options) {
	a, b := marginalOf(runA, &c.A), marginalOf(runB, &c.B)
	c.Shift = Estimate{b.Mean - a.Mean, math.Sqrt(a.meanVariance() + b.meanVariance())}
	spread := math.Hypot(a.SD, b.SD) / math.Sqrt2
	if spread == 0 {
		c.measureFixed(max(runA.Noise, runB.Noise), options.Per != "")
		return
	}
	effect := c.Shift.Value / spread
	c.Effect = Estimate{effect, math.Hypot(m.effectError(a, -1, effect, spread), m.effectError(b, 1, effect, spread))}
	apart, doubt := m.distance(a, b)
	c.Overlap = Estimate{min(1-apart.Value, 1), math.Hypot(apart.StandardError, doubt)}

	// Two normal laws that lie the least effect apart have this distance.
	minDistance := 2*distuv.UnitNormal.CDF(options.MinEffect/2) - 1
	byShape := distuv.UnitNormal.Survival((apart.Value - minDistance) / apart.StandardError)
	byMean := shiftP(Estimate{c.Shift.Value, max(c.Shift.StandardError, pooledError(a, b))}, options.MinEffect*spread, freedom(a, b))
	c.P = min(1, 2*min(byMean, byShape))
}

// measureFixed settles, with no chance involved, a variable that varies in neither run.
func (c *Change) measureFixed(noise float64, divided bool) {
	tolerance := 1e-9 // that to which draws meet their constraints
	if divided {
		tolerance = ratioNoise
	}
	if math.Abs(c.Shift.Value) <= max(noise, tolerance*math.Abs(c.A.Mean)) {
		c.Shift.Value, c.Overlap.Value, c.P, c.Q = 0, 1, math.NaN(), math.NaN()
		return
	}
	c.Effect.Value = math.Copysign(math.Inf(1), c.Shift.Value)
}

// effectError returns one run's part of the effect's standard error. To first
// order the effect's error is the mean of each draw's influence on it, through
// the shift and through the spread, and so has an ordinary error bar.
func (m *meter) effectError(side marginal, sign, effect, spread float64) float64 {
	if side.Fixed {
		return 0
	}
	m.influence = slices.Grow(m.influence[:0], len(side.values))[:len(side.values)]
	for i, x := range side.values {
		z := (x - side.Mean) / spread
		m.influence[i] = sign*z - effect*z*z/4
	}
	mean := m.analyzer.MeanOf(side.run.Split(m.influence))
	return max(mean.MCSE, mean.SD/math.Sqrt(float64(len(side.values))))
}

// pooledError is the standard error that the shift would have if both runs had one
// law. A short run that misses a long tail understates its own error, and its mean too.
func pooledError(a, b marginal) float64 {
	var variance, total, inverse float64
	for _, m := range []marginal{a, b} {
		size := float64(m.run.Draws())
		if m.meanVariance() > 0 {
			size = m.SD * m.SD / m.meanVariance()
		}
		variance, total, inverse = variance+size*m.SD*m.SD, total+size, inverse+1/size
	}
	return math.Sqrt(variance / total * inverse)
}

// shiftP is the two-sided p-value against a shift of at most margin.
func shiftP(shift Estimate, margin, freedom float64) float64 {
	t, size := distuv.StudentsT{Sigma: 1, Nu: freedom}, math.Abs(shift.Value)
	return t.CDF((margin-size)/shift.StandardError) + t.CDF((-margin-size)/shift.StandardError)
}

// freedom returns Welch's degrees of freedom for the shift. A squared Monte Carlo
// error sums autocovariances over some six correlation times, so it is about as
// noisy as a variance taken from a sixth of the effective draws.
func freedom(a, b marginal) float64 {
	total, noise := a.meanVariance()+b.meanVariance(), 0.0
	for _, m := range []marginal{a, b} {
		share := m.meanVariance() / total
		noise += share * share / max(m.size()/6, 1)
	}
	return 1 / noise
}
