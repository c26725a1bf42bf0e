package selection

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/random"
)

const (
	// calibrationStep is the variance that a simulated score gains in a round.
	calibrationStep = 0.04
	// calibrationSystems is the number of systems simulated in each pass, over all runs.
	calibrationSystems = 30_000
	// calibrationPasses is the least number of passes.
	calibrationPasses = 3
)

// calibrations remembers the scale of the radii for each setting.
var calibrations sync.Map

type setting struct {
	systems int
	alpha   float64
}

// calibratedRadii returns radii under which the whole procedure errs at most
// alpha of the time when one system leads all others by exactly delta. Setting
// each radius by the exit law alone would fail, as only the first stage starts at
// the centre.
func calibratedRadii(ctx context.Context, systems int, alpha float64) (radii, error) {
	r := nominalRadii(systems, alpha)
	scale, found := calibrations.Load(setting{systems, alpha})
	if !found {
		var err error
		if scale, err = calibrate(ctx, r, alpha); err != nil {
			return nil, err
		}
		calibrations.Store(setting{systems, alpha}, scale)
	}
	floats.Scale(scale.(float64), r)
	return r, nil
}

// calibrate finds the factor for the squared radii by simulating whole runs.
func calibrate(ctx context.Context, nominal radii, alpha float64) (float64, error) {
	systems := len(nominal) - 1
	if systems == 2 {
		return 1, nil // the nominal radius is exact
	}
	// Rounds overshoot a boundary by 0.583 standard deviations of a step on average
	// (Siegmund's correction), which a run with finer rounds would not gain.
	target := alpha * math.Exp(-0.583*math.Sqrt(calibrationStep*float64(systems)/float64(systems-1)))
	risks := make([]float64, max(2, calibrationSystems/systems))
	scale, scaled := 1.0, make(radii, len(nominal))
	for pass := 1; ; pass++ {
		floats.ScaleTo(scaled, scale, nominal)
		for run := range risks {
			if ctx.Err() != nil {
				return 0, fault.NotConverged("stopped while calibrating the ellipsoid: %w", context.Cause(ctx))
			}
			risks[run] = scaled.simulateRisk(systems, calibrationStep, random.New(0, pass, run))
		}
		mean, deviation := stat.MeanStdDev(risks, nil)
		bound := mean + 2*stat.StdErr(deviation, float64(len(risks)))
		if pass >= calibrationPasses && bound <= target {
			return scale, nil
		}
		// The risk's logarithm goes as a power of the scale between 1/2 and 1. Aiming
		// a little low makes the next pass likely to be accepted.
		scale *= math.Pow(math.Log(0.98*target)/math.Log(min(bound, 0.9)), 4.0/3)
	}
}

// simulateRisk makes one run in which system 0 leads by 1, and returns an unbiased
// estimate of the chance of a wrong choice. It compounds the posterior probability
// that each dropped system was the best, which varies far less than the outcome.
func (r radii) simulateRisk(systems int, step float64, rng *rand.Rand) float64 {
	scores := make(ranking, systems)
	for i := range scores {
		scores[i].system = i
	}
	best, safe, deviation := 0, 1.0, math.Sqrt(step)
	for len(scores) > 1 {
		for i := range scores {
			scores[i].value += deviation*rng.NormFloat64() - step/2
			if scores[i].system == best {
				scores[i].value += step
			}
		}
		var dropped ranking = slices.Collect(r.exits(scores))
		if len(dropped) == 0 {
			continue
		}
		scores = scores[:max(1, len(scores)-len(dropped))]
		kept := scores.likelihood()
		safe *= kept / (kept + dropped.likelihood())
		if slices.ContainsFunc(dropped, func(s score) bool { return s.system == best }) {
			best = scores.draw(kept * rng.Float64())
		}
	}
	return 1 - safe
}

// draw returns the system at which the running sum of likelihoods passes a mark.
func (r ranking) draw(mark float64) int {
	for _, s := range r {
		if mark -= math.Exp(s.value); mark < 0 {
			return s.system
		}
	}
	return r[0].system
}

// nominalRadii follows the scatter of BIZ's scores at its eliminations: a part for
// the lead that settles a race of two, and a part for each further survivor.
func nominalRadii(systems int, alpha float64) radii {
	risk := stageRisk(systems, alpha)
	lead := math.Log((1 - risk) / risk)
	r := make(radii, systems+1)
	var time, variance float64
	share := 1.0
	for left := systems; left >= 2; left-- {
		for share > (float64(left)-0.5)/float64(systems) {
			time += 0.002 * (1 + time)
			share, variance = crowd(-math.Log(alpha), time)
		}
		m := float64(left)
		r[left] = (m - 1) / m * (square(lead) + (m-2)*variance)
	}
	return r
}

// crowd describes BIZ with very many systems. A score is then a Brownian motion
// with drift -1/2 that is dropped at a fixed depth. It returns the share that
// survive until a time and their variance, by the method of images.
func crowd(depth, time float64) (share, variance float64) {
	var moments [3]float64
	deviation := math.Sqrt(time)
	for _, image := range [][2]float64{{depth, 1}, {-depth, -math.Exp(depth)}} {
		centre, weight := image[0]-time/2, image[1]
		above := weight * distuv.UnitNormal.CDF(centre/deviation)
		edge := weight * deviation * distuv.UnitNormal.Prob(centre/deviation)
		moments[0] += above
		moments[1] += centre*above + edge
		moments[2] += (square(centre)+time)*above + centre*edge
	}
	return moments[0], moments[2]/moments[0] - square(moments[1]/moments[0])
}
