// Package fit approximates the law on a region, uniform or tilted by potentials,
// by a Gaussian, using expectation propagation.
//
// Each pair of walls is stood in for by a site, a Gaussian factor on its
// coordinate. An iteration takes each site out of the fit, puts the walls in its
// place, and moves the site towards the one that gives the same two moments.
package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

const (
	iterations = 100
	// agreed is how closely means, in standard deviations, and the logarithms
	// of standard deviations must match their targets: each, and in root mean square.
	// The true law differs from the best fit by more.
	agreed, typical = 0.15, 0.02
	// leastShare is the least that a site holds of its coordinate's precision.
	// Weaker sites would cost digits and change nothing.
	leastShare = 1e-4
)

// Fit is a Gaussian on a region.
type Fit struct {
	// Origin lies strictly inside, at or near the mean.
	Origin  []dd.Float
	Members []Member
	Walls   []Wall
	Goals

	region     *linprog.Region
	potentials []linprog.Potential
	null       *gaussian.Null
}

// Wall is a coordinate: the distance of one variable from the origin.
type Wall struct {
	Leader       int
	Lower, Upper float64
	SD           float64
	// The potentials of its members add up to ½ Curvature·t² + Slope·t.
	Curvature, Slope float64
	// The site stands in for those and the limits. It is exp(force·t − ½ Precision·t²) on the coordinate t.
	Precision, force float64
	mean             float64
	size             float64 // the number of members
}

// Unlimited says that the wall has no finite limit.
func (w *Wall) Unlimited() bool { return math.IsInf(w.Lower, 0) && math.IsInf(w.Upper, 0) }

// Goals are means that a fit attains by changing its potentials.
type Goals struct {
	Gauges []Gauge
	Thrift *Thrift // or nil
	Pole   *Pole   // or nil
}

// New fits a region. It keeps the potentials, and adds to them what the goals need.
func New(ctx context.Context, region *linprog.Region, potentials []linprog.Potential, goals Goals, progress carom.ProgressFunc) (*Fit, error) {
	f := &Fit{Goals: goals, region: region, potentials: potentials, null: gaussian.NewNull(region.A, region.Core)}
	if t := f.Thrift; t != nil {
		for j, cost := range t.Costs {
			potentials[j].Slope += t.Price * cost
		}
	}
	if p := f.Pole; p != nil {
		potentials[p.Variable].Slope = p.Order / region.Point[p.Variable].Hi
	}
	curvature, err := region.Centre(ctx, f.null, sprung(potentials, f.Gauges))
	if err != nil {
		return nil, err
	}
	for k := range f.Gauges {
		g := &f.Gauges[k]
		curvature[g.Variable] = max(curvature[g.Variable]-g.spring().Curvature, g.Scale*g.Scale)
		g.tighten(potentials, region.Point[g.Variable])
	}
	f.start(curvature)
	mean, err := f.propagate(ctx, progress)
	if err != nil {
		return nil, err
	}
	f.moveOrigin(mean)
	for i := range f.Walls {
		w := &f.Walls[i]
		if w.Precision = max(w.Precision, w.Curvature); w.Unlimited() {
			w.Precision = w.Curvature
		}
	}
	return f, nil
}

// propagate iterates until the moments match and the goals are met, and returns the mean.
func (f *Fit) propagate(ctx context.Context, progress carom.ProgressFunc) ([]dd.Float, error) {
	damping := 0.5
	var previous []float64
	for iteration := 0; ; iteration++ {
		mean, err := f.marginals(ctx)
		if err != nil {
			return nil, err
		}
		sites, errors := f.matchMoments()
		worst, usual := floats.Norm(errors, math.Inf(1)), floats.Norm(errors, 2)/math.Sqrt(float64(max(len(errors), 1)))
		if iteration == 4*iterations || f.age(iteration) == iterations {
			return mean, nil
		}
		if settled := f.steer(mean, usual); settled && worst < agreed && usual < typical && !f.isCrowded(sites) {
			return mean, nil
		}
		progress.Report(carom.Progress{Stage: "rounding", Done: min(max(0, 1-math.Log(worst/agreed)/6), 1)})
		if iteration > 0 {
			// The ceiling sinks, so that an iteration that wanders must settle.
			damping = min(damping*boldness(previous, errors), 0.85, 24/float64(f.age(iteration)))
		}
		previous = errors
		for i, s := range sites {
			w := &f.Walls[i]
			share := damping
			if w.Unlimited() { // its site does not depend on the others
				share = 1
			}
			w.Precision += share * (s.precision - w.Precision)
			w.force += share * (s.force - w.force)
		}
	}
}

// isCrowded reports whether the sites together ask to shed much of the fit's precision.
// Where there are very many, each can be nearly right and the fit far too narrow.
func (f *Fit) isCrowded(sites []site) bool {
	const much = 0.25
	var held, shed float64
	for i, w := range f.Walls {
		held, shed = held+w.Precision*w.SD*w.SD, shed+(w.Precision-sites[i].precision)*w.SD*w.SD
	}
	return shed > much*held
}

// age returns the number of iterations that the fit has had since its price last changed.
func (f *Fit) age(iteration int) int {
	if f.Thrift != nil {
		return f.Thrift.age
	}
	return iteration
}

// steer moves the goals' potentials, and reports whether they were right already.
func (f *Fit) steer(mean []dd.Float, usualError float64) (settled bool) {
	settled = f.relieve()
	if f.Thrift != nil {
		settled = f.Thrift.steer(f, mean, usualError) && settled
		f.PlaceWalls()
	}
	return (f.Pole == nil || f.Pole.steer(f, mean)) && settled
}

// start takes the first sites from the barrier at the analytic centre.
func (f *Fit) start(curvature []float64) {
	region := f.region
	stream, force := random.New(0), make([]float64, len(curvature))
	for j, c := range curvature {
		force[j] = stream.NormFloat64() * math.Sqrt(c)
	}
	members, leaders := Parallel(region, f.null.Mean(force))
	f.Origin, f.Members, f.Walls = region.Point, members, make([]Wall, len(leaders))
	for j, m := range members {
		w := &f.Walls[m.Wall]
		w.Leader = leaders[m.Wall]
		w.Precision += curvature[j] * m.Rate * m.Rate
		w.size++
	}
	f.PlaceWalls()
	for i := range f.Walls { // the forces that balance at the centre
		f.Walls[i].force = -f.Walls[i].Slope
	}
	for j, m := range members {
		barrier := 1/f.Origin[j].Minus(region.Lower[j]) + 1/f.Origin[j].Minus(region.Upper[j])
		f.Walls[m.Wall].force += barrier * m.Rate
	}
}

// PlaceWalls gives each wall the tightest of its members' bounds, and their potentials.
func (f *Fit) PlaceWalls() {
	for i, r := range limits(f.region, f.Origin, f.Members, len(f.Walls)) {
		w := &f.Walls[i]
		w.Lower, w.Upper, w.Curvature, w.Slope = r[0], r[1], 0, 0
	}
	for j, m := range f.Members {
		w := &f.Walls[m.Wall]
		w.Curvature += f.potentials[j].Curvature * m.Rate * m.Rate
		w.Slope += f.potentials[j].Gradient(f.Origin[j]) * m.Rate
	}
}

// Precisions shares each site's precision among its wall's variables.
func (f *Fit) Precisions() []float64 {
	precision := make([]float64, len(f.Members))
	for j, m := range f.Members {
		precision[j] = f.Walls[m.Wall].Precision / (f.Walls[m.Wall].size * m.Rate * m.Rate)
	}
	return precision
}

// forces shares each site's force likewise.
func (f *Fit) forces() []float64 {
	force := make([]float64, len(f.Members))
	for j, m := range f.Members {
		force[j] = f.Walls[m.Wall].force / (f.Walls[m.Wall].size * m.Rate)
	}
	return force
}

// marginals finds the mean and standard deviation of each wall under the
// sites, and returns the mean of each variable.
func (f *Fit) marginals(ctx context.Context) ([]dd.Float, error) {
	if len(f.Gauges) > 0 {
		if err := f.tilt(ctx); err != nil {
			return nil, err
		}
	}
	if err := f.null.Factor(ctx, f.Precisions()); err != nil {
		return nil, err
	}
	mean, variances := f.null.Mean(f.forces()), f.null.Variances()
	for i := range f.Walls {
		w := &f.Walls[i]
		w.mean, w.SD = mean[w.Leader].Hi, math.Sqrt(min(max(variances[w.Leader], 1e-20/w.Precision), 1/w.Precision))
	}
	return mean, nil
}

type site struct{ precision, force float64 }

// matchMoments returns the site that each wall asks for, and the errors in its
// two moments under the present ones.
func (f *Fit) matchMoments() (sites []site, errors []float64) {
	const share = 256 // walls in one task
	sites, errors = make([]site, len(f.Walls)), make([]float64, 2*len(f.Walls))
	parallel.Each(f.region.Threads, (len(f.Walls)+share-1)/share, func(_, task int) {
		for i := task * share; i < min((task+1)*share, len(f.Walls)); i++ {
			sites[i], errors[2*i], errors[2*i+1] = f.Walls[i].match()
		}
	})
	return sites, errors
}

// match works in units of the marginal, which is then a standard normal.
func (w *Wall) match() (s site, mean, logSD float64) {
	c := cavity{slope: w.SD * (w.Precision*w.mean - w.force), curvature: max(1-w.Precision*w.SD*w.SD, 1e-6)}
	tilted := cavity{c.slope - w.SD*(w.Slope+w.Curvature*w.mean), c.curvature + w.Curvature*w.SD*w.SD}
	mean, variance := tilted.truncated((w.Lower-w.mean)/w.SD, (w.Upper-w.mean)/w.SD)
	precision := max(1/variance-c.curvature, leastShare/variance)
	force := mean*(precision+c.curvature) - c.slope
	s.precision = precision / (w.SD * w.SD)
	s.force = force/w.SD + s.precision*w.mean
	return s, mean, math.Log(variance) / 2
}

// boldness returns the factor by which the next step should differ from the
// last. Errors that swing or jump call for a shorter one. Errors that merely grow
// do not: they often must, on the way from the barrier's fit to the true one.
func boldness(before, after []float64) float64 {
	growth := floats.Norm(after, 2) / floats.Norm(before, 2)
	if growth > 1.5 || growth > 0.7 && floats.Dot(before, after) < 0 {
		return 0.7
	}
	return 1.2
}

// moveOrigin moves the origin to the mean, or most of the way to the first wall
// if the fit is so poor that its mean lies outside.
func (f *Fit) moveOrigin(mean []dd.Float) {
	length := 1.0
	for _, w := range f.Walls {
		length = min(length, 0.98/max(w.mean/w.Lower, w.mean/w.Upper, 0))
	}
	for j, step := range mean {
		f.Origin[j] = f.Origin[j].Add(step.Scale(length))
	}
	f.PlaceWalls()
}
