package terrain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	// fineFloor is the floor of a variable that is measured from zero.
	fineFloor = 1e-290
	// tiny is the least that a draw has of one.
	tiny = 1e-305
	// rise is the factor between the two slacks that give a power law.
	rise = 256
	// A weight under poleWeight makes a pole, and one under leastWeight cannot be told from 0.
	poleWeight, leastWeight = 0.99, 2e-4
)

// ErrInfinite is wrapped by every error that says that the mass is not finite.
var ErrInfinite = fault.NoAnswer("the density has no finite integral")

func (f *form) isPole() bool { return f.weight < poleWeight }

func (f *form) isPoleInside() bool { return f.isPole() && f.role == creaseForm }

// least is the least slack that a draw is given, so that its logarithm is finite.
func (f *form) least() float64 {
	if len(f.Terms) == 1 && f.Constant == 0 || slices.ContainsFunc(f.twins, func(twin *form) bool { return twin.least() == tiny }) {
		return tiny
	}
	return f.size * 0x1p-50
}

// coarseFloor leaves 18 bits of the form, or as few as 4 in a region that is small for its
// distance from zero. It is a power of two, which a bound takes exactly.
func (f *form) coarseFloor() float64 {
	return math.Ldexp(1, math.Ilogb(max(min(f.size*0x1p-34, f.spread*0x1p-20), f.size*0x1p-48)))
}

// weigh measures the density's power law at each wall and crease that some point of
// the chart's cloud can reach head on.
func (g *Ground) weigh(ctx context.Context, d Density, forms []*form) error {
	const tries, enough = 32, 3
	probe, points := g.Chart.Set.NewProbe(), g.Chart.Cloud.Points
	var hidden []*form
	for _, f := range forms {
		if err := ctx.Err(); err != nil {
			return err
		}
		if f.role == freeForm || !d.feels(f) && len(f.gradient) > 200 {
			continue
		}
		found := 0
		for i := 0; i < min(tries, len(points), 1+5000/len(f.gradient)) && found < enough; i++ {
			for _, a := range g.approaches(probe, f, points[i]) {
				if weight, floor := a.measure(d); isFinite(weight) && (found == 0 || weight < f.weight) {
					f.weight, f.floor, found = min(weight, 1e4), floor, found+1
				} else if isFinite(weight) {
					found++
				}
			}
		}
		if f.weight < leastWeight {
			return fault.NoAnswer("%w: it rises as 1/distance or faster towards %s", ErrInfinite, f.name)
		}
		if found == 0 && f.role == wallForm && f.isFromZero(d) {
			hidden = append(hidden, f)
		}
	}
	// Other walls may hide one but for a corner, as x ≥ y ≥ 0 hides x ≥ 0. If those have
	// poles, mass gathers there too.
	for _, f := range hidden {
		if f.floor = fineFloor; slices.ContainsFunc(forms, (*form).isPole) {
			foot := g.Chart.Map.At(points[0])
			if weight, _ := (approach{f, foot, make([]float64, len(foot)), 1}).measure(d); weight > leastWeight {
				f.weight = min(weight, 1e4)
			}
		}
	}
	return nil
}

// feels reports whether the density uses a variable of the form.
func (d Density) feels(f *form) bool {
	for _, term := range f.Terms {
		if d.uses == nil || slices.Contains(d.uses, term.Variable) {
			return true
		}
	}
	return false
}

// approach is a line that meets a form's zero at foot. The form changes by side
// for each unit of away.
type approach struct {
	*form
	foot, away []float64
	side       float64
}

// approaches follows the form's gradient from a point of the chart to its zero, and
// returns the sides from which the region meets it there.
func (g *Ground) approaches(probe *convex.Probe, f *form, from []float64) (found []approach) {
	const slack = 1e-9
	probe.MoveTo(from)
	floats.ScaleTo(probe.Direction, 1/simd.Dot64(f.gradient, f.gradient), f.gradient)
	probe.Aim()
	value := f.central + simd.Dot64(f.gradient, from)
	if !probe.Inside(-value * (1 - slack)) {
		return nil
	}
	away := make([]float64, g.Chart.Map.Outputs())
	g.Chart.Map.Push(away, probe.Direction)
	foot := g.Chart.Map.At(from)
	floats.AddScaled(foot, -f.at(foot), away)
	side := math.Copysign(1, value)
	found = append(found, approach{f, foot, away, side})
	if f.role == creaseForm {
		if !probe.Inside(-value * (1 + 1e3*slack)) {
			return nil // it is a wall, and is measured as such
		}
		found = append(found, approach{f, foot, away, -side})
	}
	return found
}

// measure returns the weight, and the least slack at which it can be measured.
func (a approach) measure(d Density) (weight, floor float64) {
	if floor = a.coarseFloor(); a.isFromZero(d) || a.hasSlot() && math.Abs(a.height(d, floor, fineFloor)-a.height(d, floor*rise, fineFloor)) < 0.02 {
		const shallow = 1e-145
		weight, above := a.weightAt(d, fineFloor, rise), a.weightAt(d, shallow, rise)
		// Under 1/(s·|log s|^p) the weight is p/|log s|, and the mass is finite only for p > 1.
		if math.Abs(above-2*weight) < 0.05*weight && weight*-math.Log(fineFloor) < 1.02 {
			return 0, fineFloor
		}
		// The long way evens out a factor that wavers.
		if weight = a.weightAt(d, fineFloor, shallow/fineFloor); isFinite(weight) {
			return weight, fineFloor
		}
	}
	// A formula such as 1 − cos(x) is lost in round-off long before the slack is.
	for lost := floor; lost < a.spread*0x1p-18 && !(a.height(d, lost, lost) < math.Inf(1)); lost *= 2 {
		floor = lost * 2 * rise
	}
	return a.weightAt(d, floor, rise), floor
}

func (a approach) weightAt(d Density, slack, ratio float64) float64 {
	return 1 + (a.height(d, slack*ratio, slack*ratio)-a.height(d, slack, slack))/math.Log(ratio)
}

// height evaluates the density at a slack, which has the exact value in the form's slot.
func (a approach) height(d Density, slack, exact float64) float64 {
	x := floats.AddScaledTo(slices.Clone(a.foot), a.foot, a.side*slack, a.away)
	a.set(x, a.side*slack)
	x = d.slacks.extend(x)
	a.setSlot(x, a.side*exact)
	return d.envelope(x)
}

// checkLoose refuses walls that the warp has left, if round-off hides much mass where two of them meet.
func checkLoose(walls []*form) error {
	const leastJointWeight = 0.13
	walls = slices.SortedStableFunc(slices.Values(walls), func(a, b *form) int { return cmp.Compare(a.weight, b.weight) })
	if len(walls) > 1 && walls[0].weight+walls[1].weight < leastJointWeight {
		return fault.NotConverged("the density has more strong poles than can be resolved together, those at %s and %s among them", walls[0].name, walls[1].name)
	}
	return nil
}
