package polytope

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope/internal/fit"
)

// ErrNoFlux says that parsimony has nothing to go by. It matches [carom.ErrNoAnswer].
var ErrNoFlux = fault.NoAnswer("the least total flux is 0, since nothing forces any flux, and so is every multiple of it")

// mostMeasurements is far above what experiments give. Correcting a law by draws takes its cube.
const mostMeasurements = 5000

func (s *System) checkGoals(options RoundOptions) error {
	if f := options.Parsimony; f != 0 && !(f > 1 && f <= largestNumber) {
		return fault.Invalid("parsimony is the mean total flux over the least, so it must be above 1, such as 1.1, not %g", f)
	}
	if n := len(options.Measurements); n > mostMeasurements {
		return fault.Invalid("%d measurements are more than the limit of %d", n, mostMeasurements)
	}
	for _, m := range options.Measurements {
		if err := s.checkTerms(m.Terms); err != nil {
			return fault.Invalid("the measurement of %s: %w", m.Name, err)
		}
		if !(m.SD > 0 && m.SD <= largestNumber && math.Abs(m.Value-m.Constant) <= largestNumber*m.SD) {
			return fault.Invalid("the measurement of %s needs a finite value and a positive standard deviation, not %g ± %g", m.Name, m.Value, m.SD)
		}
	}
	return nil
}

// calibrate is round for a law with parsimony or measurements.
func (s *System) calibrate(ctx context.Context, options RoundOptions) (*Rounded, error) {
	if err := s.checkGoals(options); err != nil {
		return nil, err
	}
	options.Density = withLikelihood(options.Density, options.Measurements)
	p, region, err := s.findHull(ctx, options)
	// Parsimony makes any body's mass finite, unless a slope of the density outdoes it.
	if err == nil && (options.Parsimony == 0 || len(options.Density.Slope) > 0) {
		err = p.checkIntegrable(ctx, region)
	}
	if err != nil {
		return nil, err
	}
	c := &calibrator{standard: p, region: region, Calibration: Calibration{Measurements: options.Measurements, Parsimony: options.Parsimony}}
	options.Progress.Report(carom.Progress{Stage: "calibrating"})
	if err := c.aim(ctx); err != nil {
		return nil, err
	}
	if err := c.price(ctx); err != nil {
		return nil, err
	}
	return c.finish(ctx, options.Progress)
}

// withLikelihood returns a density that has the measurements as its last residuals.
func withLikelihood(density *Density, measurements []Measurement) *Density {
	d := *cmp.Or(density, &Density{})
	d.Residuals = slices.Clip(d.Residuals)
	for _, m := range measurements {
		r := Residual{slices.Clone(m.Terms), (m.Constant - m.Value) / m.SD}
		for k := range r.Terms {
			r.Terms[k].Coefficient /= m.SD
		}
		d.Residuals = append(d.Residuals, r)
	}
	return &d
}

type calibrator struct {
	*standard
	Calibration
	region *linprog.Region
	goals  fit.Goals
	// gauged lists the measurement of each gauge. The others cannot vary.
	gauged []int
	// fixedTotal is the part of the total that does not vary.
	fixedTotal float64
}

// aim finds the best fit to the measurements, and a gauge for each that can vary.
func (c *calibrator) aim(ctx context.Context) error {
	if len(c.Measurements) == 0 {
		return nil
	}
	likelihood, first := make([]linprog.Potential, len(c.region.Variables)), len(c.units)-len(c.Measurements)
	var variables []int
	for k := range c.Measurements {
		if j, varies := slices.BinarySearch(c.region.Variables, first+k); varies {
			likelihood[j], variables, c.gauged = c.potentials[first+k], append(variables, j), append(c.gauged, k)
		}
	}
	best, _, err := c.region.Lowest(ctx, likelihood)
	if err != nil {
		return err
	}
	x := dd.Round(c.values(c.region, best))
	for k := range c.Measurements {
		c.Best = append(c.Best, c.Measurements[k].Score(x))
	}
	c.goals.Gauges = fit.NewGauges(c.region, likelihood, variables, best)
	return nil
}

// price finds the least total, and folds the region for parsimony.
func (c *calibrator) price(ctx context.Context) (err error) {
	if c.Parsimony == 0 {
		return nil
	}
	weights := make([]float64, len(c.units))
	for j := range c.system.Variables {
		switch {
		case c.system.Annotation(j).Net:
			c.Uncounted = append(c.Uncounted, j)
		case c.region.Varies(j):
			weights[j] = c.units[j]
		default:
			c.fixedTotal += math.Abs(c.region.Values[j].Hi * c.units[j])
		}
	}
	if c.LeastTotal, _, err = c.thriftiest().Optimize(ctx); err != nil {
		return err
	}
	if c.LeastTotal == 0 {
		return ErrNoFlux
	}
	if c.region.Dimension() == 0 {
		return c.tooLoose(c.LeastTotal)
	}
	c.goals.Thrift = &fit.Thrift{Least: c.LeastTotal - c.fixedTotal, Wanted: c.Parsimony*c.LeastTotal - c.fixedTotal}
	c.region, err = c.goals.Thrift.Fold(ctx, c.region, sparse.Gather(weights, c.region.Variables))
	return err
}

// thriftiest returns the linear program of the least total among the best fits.
// A variable of either sign keeps its positive part, and gets a twin for its negative one.
func (c *calibrator) thriftiest() *System {
	const leeway = 1e-5 // in standard deviations, for the round-off of the best fit
	s := c.system.editable()
	s.Objective, s.Rows = Objective{}, slices.Clone(s.Rows)
	for k, m := range c.Measurements {
		best := m.Value - m.Constant + c.Best[k]*m.SD
		s.Rows = append(s.Rows, Row{Terms: m.Terms, Lower: best - leeway*m.SD, Upper: best + leeway*m.SD})
	}
	twins := make([]int, len(s.Variables))
	for j, v := range c.system.Variables {
		switch {
		case s.Annotation(j).Net:
		case v.Upper <= 0:
			s.Objective.Terms = append(s.Objective.Terms, Term{j, -1})
		case v.Lower >= 0:
			s.Objective.Terms = append(s.Objective.Terms, Term{j, 1})
		default:
			twins[j], s.Variables[j].Lower = len(s.Variables), 0
			s.Variables = append(s.Variables, Variable{Upper: -v.Lower})
			s.Objective.Terms = append(s.Objective.Terms, Term{j, 1}, Term{twins[j], 1})
		}
	}
	for i, row := range s.Rows {
		terms := slices.Clip(row.Terms)
		for _, term := range row.Terms {
			if twin := twins[term.Variable]; twin > 0 {
				terms = append(terms, Term{twin, -term.Coefficient})
			}
		}
		s.Rows[i].Terms = terms
	}
	return s
}

// finish fits the law, and notes how its settings enter the walls.
func (c *calibrator) finish(ctx context.Context, progress carom.ProgressFunc) (*Rounded, error) {
	potentials := make([]linprog.Potential, len(c.region.Point))
	copy(potentials, sparse.Gather(c.potentials, c.region.Variables))
	fitted, err := fit.New(ctx, c.region, potentials, c.goals, progress)
	if err != nil {
		return nil, err
	}
	thrift := fitted.Thrift
	if thrift != nil && thrift.Loose() {
		return nil, c.tooLoose(thrift.Mean + c.fixedTotal)
	}
	r, _, err := c.rounded(ctx, c.region, fitted)
	if err != nil {
		return nil, err
	}
	for _, best := range c.Best {
		c.Knobs = append(c.Knobs, Knob{Aim: best, Give: 1})
	}
	for k, g := range fitted.Gauges {
		c.Knobs[c.gauged[k]] = Knob{g.Tilt, g.Aim, g.Give, slopesOf(fitted, []int{g.Variable}, []float64{-g.Scale})}
	}
	if thrift != nil {
		costs := make([]float64, len(thrift.Costs))
		for j, cost := range thrift.Costs {
			costs[j] = -cost
		}
		c.Knobs = append(c.Knobs, Knob{Setting: -thrift.Price, Aim: c.Parsimony * c.LeastTotal, Slopes: slopesOf(fitted, sparse.All(len(costs)), costs)})
		r.Auxiliary = thrift.Folds()
	}
	r.Calibration = &c.Calibration
	return r, nil
}

// slopesOf turns slopes on some variables of a fit into slopes on its walls.
func slopesOf(fitted *fit.Fit, variables []int, slopes []float64) (d Direction) {
	onWalls := make([]float64, len(fitted.Walls))
	for k, j := range variables {
		m := fitted.Members[j]
		onWalls[m.Wall] += slopes[k] * m.Rate * fitted.Walls[m.Wall].SD
	}
	for wall, slope := range onWalls {
		if slope != 0 {
			d.Walls, d.Rates = append(d.Walls, int32(wall)), append(d.Rates, slope)
		}
	}
	return d
}
