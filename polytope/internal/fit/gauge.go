package fit

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dd"
)

// Gauge holds the mean of a measured variable. With z its distance from the
// measurement in standard deviations, the law has the factor exp(Tilt·z − z²/2), and
//
//	mean z = Aim − Give · Tilt.
//
// Give keeps the tilt finite where the aim lies on the boundary.
type Gauge struct {
	Variable   int
	Aim        float64
	Tilt, Give float64
	// Scale is the change in z for each unit of the variable.
	Scale float64

	centre    float64 // where z is 0
	leastGive float64
	// relief is how far the mean may stay from the aim in order to keep its spread.
	relief float64
}

// mostRelief is the distance, in standard deviations, at which a mean is kept
// from a bound. The spread is about the same.
const mostRelief = 0.35

// NewGauges returns gauges for some variables whose potentials are measurements, each
// aimed at its value at a point of best fit.
func NewGauges(region *linprog.Region, potentials []linprog.Potential, variables []int, best []dd.Float) []Gauge {
	gauges, misfit := make([]Gauge, len(variables)), 0.0
	for k, j := range variables {
		g := Gauge{Variable: j, centre: potentials[j].Centre, Scale: math.Sqrt(potentials[j].Curvature)}
		g.Aim = g.at(best[j])
		gauges[k], misfit = g, math.Hypot(misfit, g.Aim)
	}
	// The body's volume pushes the means off a face by at most √(dimension·Give).
	give := min(1e-3, 0.05/(float64(region.Dimension())*(1+misfit)))
	for k := range gauges {
		gauges[k].Give, gauges[k].leastGive = give, give
	}
	return gauges
}

func (g *Gauge) at(x dd.Float) float64 { return g.Scale * x.Minus(g.centre) }

// spring returns the potential whose force is the change in tilt that the gauge asks for.
func (g *Gauge) spring() linprog.Potential {
	return linprog.Potential{Curvature: g.Scale * g.Scale / g.Give, Centre: g.centre + (g.Aim-g.Give*g.Tilt)/g.Scale}
}

// tighten turns the spring's force at a point into tilt, and returns that force.
func (g *Gauge) tighten(potentials []linprog.Potential, x dd.Float) (force float64) {
	force = -g.spring().Gradient(x)
	g.Tilt += force / g.Scale
	potentials[g.Variable].Slope -= force
	return force
}

// relieve lets a mean give way where that keeps its spread from collapsing, which is
// so only while the two are of a size. It returns how much that changes the mean.
func (g *Gauge) relieve(spread float64) (change float64) {
	const wide, fading = 0.5, 0.2
	wanted := min(2*spread, mostRelief/max(1, math.Abs(g.Aim)/2)) * min(max((wide-spread)/fading, 0), 1)
	g.relief += 0.6 * (wanted - g.relief)
	before := g.Give
	g.Give = g.leastGive + g.relief/max(math.Abs(g.Tilt), 1)
	return math.Abs((g.Give - before) * g.Tilt)
}

// sprung returns the potentials with the gauges' springs.
func sprung(potentials []linprog.Potential, gauges []Gauge) []linprog.Potential {
	all := append([]linprog.Potential(nil), potentials...)
	for _, g := range gauges {
		p, spring := &all[g.Variable], g.spring()
		curvature := p.Curvature + spring.Curvature
		p.Curvature, p.Centre = curvature, p.Centre+(spring.Centre-p.Centre)*spring.Curvature/curvature
	}
	return all
}

// tilt sets the tilts at which the fit's means are right. That is Newton's step,
// and it takes one factorisation for any number of gauges.
func (f *Fit) tilt(ctx context.Context) error {
	precision, force := f.Precisions(), f.forces()
	for _, g := range f.Gauges {
		spring := g.spring()
		precision[g.Variable] += spring.Curvature
		force[g.Variable] -= spring.Gradient(f.Origin[g.Variable])
	}
	if err := f.null.Factor(ctx, precision); err != nil {
		return err
	}
	mean := f.null.Mean(force)
	for k := range f.Gauges {
		g := &f.Gauges[k]
		m := f.Members[g.Variable]
		f.Walls[m.Wall].force += m.Rate * g.tighten(f.potentials, f.Origin[g.Variable].Add(mean[g.Variable]))
	}
	f.PlaceWalls()
	return nil
}

// relieve reports whether the gauges have settled.
func (f *Fit) relieve() (settled bool) {
	const near = 0.01
	settled = true
	for k := range f.Gauges {
		g := &f.Gauges[k]
		m, relief := f.Members[g.Variable], g.relief
		if g.relieve(g.Scale*math.Abs(m.Rate)*f.Walls[m.Wall].SD) > near || g.relief > 1.1*relief+g.leastGive {
			settled = false
		}
	}
	return settled
}
