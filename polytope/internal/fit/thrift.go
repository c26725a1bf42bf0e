package fit

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
)

// Thrift is the factor exp(−Price · total), where the total is a weighted sum of
// absolute values, with the price at which the total has a wanted mean.
//
// A variable v of either sign is written as p − n with p, n ≥ 0, and pays for p + n.
// Given v, the lesser of the two is exponential, so v has the factor that it should.
type Thrift struct {
	// Least and Wanted are totals, less the part of the variables that do not vary.
	Least, Wanted float64
	Price         float64
	// Costs holds what each variable of the folded region adds for each unit.
	Costs []float64
	// Mean is the mean total under the fit.
	Mean float64

	folds []fold
	// The last step in ln Price was taken when the logarithm of the mean excess over
	// Least missed by this much. Elasticity is how far that falls for each unit of step.
	step, missed, elasticity float64
	age                      int // iterations since then
}

// fold is a variable with its two parts, which are plus and plus + 1.
type fold struct{ variable, plus int }

// Fold sets the costs for weights on a region's variables, and a first price. It
// returns a region that has the parts as further variables.
func (t *Thrift) Fold(ctx context.Context, region *linprog.Region, weights []float64) (*linprog.Region, error) {
	// On a cone, each dimension adds 1/Price to the mean.
	t.Price, t.elasticity = float64(region.Dimension())/(t.Wanted-t.Least), 1
	t.setCosts(region, weights)
	if len(t.folds) == 0 {
		return region, nil
	}
	folded := *region
	folded.A, folded.B = region.A.Select(sparse.All(len(region.B)), sparse.All(len(weights))), slices.Clone(region.B)
	folded.Lower, folded.Upper, folded.Point = slices.Clone(region.Lower), slices.Clone(region.Upper), slices.Clone(region.Point)
	folded.Directions = nil
	for _, d := range region.Directions {
		folded.Directions = append(folded.Directions, slices.Clone(d))
	}
	stream := random.New(0)
	for _, f := range t.folds {
		folded.A.Put(f.variable, 1)
		folded.A.Put(folded.A.AddColumn(), -1)
		folded.A.Put(folded.A.AddColumn(), 1)
		folded.A.EndRow()
		folded.B, folded.Lower, folded.Upper = append(folded.B, dd.Float{}), append(folded.Lower, 0, 0), append(folded.Upper, math.Inf(1), math.Inf(1))
		v := region.Point[f.variable]
		minus := dd.Of(max(-v.Hi, 0) + math.Abs(v.Hi)/8 + 1/(t.Price*t.Costs[f.plus]))
		folded.Point = append(folded.Point, v.Add(minus), minus)
		for k, d := range folded.Directions {
			minus := d[f.variable].Scale(stream.NormFloat64())
			folded.Directions[k] = append(d, d[f.variable].Add(minus), minus)
		}
	}
	var err error
	if folded.Core, err = gaussian.New(ctx, folded.A, folded.Threads); err == nil && len(folded.Core.Independent()) != len(region.Core.Independent())+len(t.folds) {
		err = linprog.ErrPrecision
	}
	return &folded, err
}

// setCosts folds one of each set of variables that are multiples of each other,
// unless the bounds of some variable keep them to one sign.
func (t *Thrift) setCosts(region *linprog.Region, weights []float64) {
	const alike = 1e-15
	members, leaders := Parallel(region, nil)
	ranges := limits(region, region.Point, members, len(leaders))
	t.Costs = make([]float64, len(weights))
	onWall := make([][]fold, len(leaders))
	for j, m := range members {
		zero := -region.Point[j].Hi / m.Rate // on its wall
		if r := ranges[m.Wall]; weights[j] == 0 || zero <= r[0] || zero >= r[1] {
			t.Costs[j] = math.Copysign(weights[j], region.Point[j].Hi)
			continue
		}
		k := slices.IndexFunc(onWall[m.Wall], func(f fold) bool {
			return math.Abs(zero+region.Point[f.variable].Hi/members[f.variable].Rate) <= alike*math.Abs(zero)
		})
		if k < 0 {
			k, t.folds, t.Costs = len(onWall[m.Wall]), append(t.folds, fold{j, len(t.Costs)}), append(t.Costs, 0, 0)
			onWall[m.Wall] = append(onWall[m.Wall], t.folds[len(t.folds)-1])
		}
		f := onWall[m.Wall][k]
		t.Costs[f.plus] += weights[j] * math.Abs(m.Rate/members[f.variable].Rate)
		t.Costs[f.plus+1] = t.Costs[f.plus]
	}
}

// Folds returns the number of dimensions that folding added.
func (t *Thrift) Folds() int { return len(t.folds) }

// total returns the mean total under the fit.
func (t *Thrift) total(f *Fit, mean []dd.Float) (total float64) {
	for j, cost := range t.Costs[:len(t.Costs)-2*len(t.folds)] {
		total += cost * f.Origin[j].Add(mean[j]).Hi
	}
	for _, fold := range t.folds {
		m, centre := f.Members[fold.variable], f.Origin[fold.variable].Add(mean[fold.variable]).Hi
		sd, plus, minus := f.Walls[m.Wall].SD*math.Abs(m.Rate), &f.Walls[f.Members[fold.plus].Wall], &f.Walls[f.Members[fold.plus+1].Wall]
		// The parts' sites stand in for the factor. Here it is put back in their place.
		siteVariance := 1/plus.Precision + 1/minus.Precision
		siteMean := f.Origin[fold.variable].Hi + plus.force/plus.Precision - minus.force/minus.Precision
		c := cavity{sd * (centre - siteMean) / siteVariance, max(1-sd*sd/siteVariance, 1e-6)}
		cost := t.Costs[fold.plus]
		total += cost * (math.Abs(centre) + sd*min(c.overhang(-centre/sd, t.Price*cost*sd), 1))
	}
	return total
}

// overhang returns E|u − kink| − |E u − kink| under the cavity times exp(−price·|u − kink|).
func (c cavity) overhang(kink, price float64) float64 {
	slope := c.slope - c.curvature*kink
	var means, logMasses [2]float64
	for side, sign := range []float64{1, -1} {
		logMasses[side], means[side], _ = cavity{sign*slope - price, c.curvature}.integrate(0, math.Inf(1))
	}
	return 2 * min(means[0]/(1+math.Exp(logMasses[1]-logMasses[0])), means[1]/(1+math.Exp(logMasses[0]-logMasses[1])))
}

// Loose says that the price has all but vanished, and the mean is still too low.
func (t *Thrift) Loose() bool { return t.Mean < t.Wanted && t.Price*(t.Mean-t.Least) < 1e-3 }

// missing returns the logarithm of the mean excess over the wanted one.
func (t *Thrift) missing() float64 { return math.Log(max((t.Mean-t.Least)/(t.Wanted-t.Least), 1e-3)) }

// steer moves the price by the secant method, once the fit has caught up with the
// last move. It reports whether the price was right already.
func (t *Thrift) steer(f *Fit, mean []dd.Float, usualError float64) (settled bool) {
	const trusted, near, patience = 0.06, 0.005, 4
	const deepest, highest = -1.2, 0.4 // steps
	before := t.missing()
	t.Mean, t.age = t.total(f, mean), t.age+1
	// The fit settles geometrically, with about twice its last change still to come.
	coming := 2 * (t.missing() - before)
	missed := t.missing() + coming
	if t.age < patience || usualError > trusted || math.Abs(coming) > max(math.Abs(missed)/3, near) {
		return false
	}
	if t.Loose() || math.Abs(missed) < near {
		return true
	}
	// On a cone the excess is inversely proportional to the price. Where bounds hold
	// most variables it answers more weakly.
	if t.step != 0 {
		t.elasticity = min(max((t.missed-missed)/t.step, t.elasticity/3, 0.01), 1.5)
	}
	t.step, t.missed, t.age = min(max(missed/t.elasticity, deepest), highest), missed, 0
	change := t.Price * math.Expm1(t.step)
	t.Price += change
	for j, cost := range t.Costs {
		m := f.Members[j]
		f.potentials[j].Slope += change * cost
		f.Walls[m.Wall].force -= change * cost * m.Rate
	}
	return false
}
