package terrain

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
)

// funnel straightens a density in which some variables are independent and normal given
// the rest, with a mean or a spread that depends on those, as the effects of a
// hierarchical model are. Each is replaced by its distance from that mean in that spread.
type funnel struct {
	formula   *expr.Expr
	variables []polytope.Variable
	// normals lists the variables that are replaced.
	normals []int
	scratch sync.Pool
}

type funnelScratch struct{ x, slopes, precisions []float64 }

// newFunnel returns nil if there is nothing to straighten.
func (g *Ground) newFunnel(formula *expr.Expr) *funnel {
	if formula == nil || !g.Body.IsSpace() {
		return nil
	}
	tied := make([]bool, len(g.spreads))
	for _, row := range g.System.Rows {
		for _, term := range row.Terms {
			tied[term.Variable] = true
		}
	}
	wanted := slices.DeleteFunc(formula.BentSquares(), func(i int) bool { return tied[i] || g.spreads[i] == 0 })
	// Two variables interact if one changes the slope by the other.
	n, x := len(tied), g.Chart.Map.At(g.Chart.Cloud.Points[0])
	before, after, partners := make([]float64, n), make([]float64, n), make([][]int, n)
	formula.Gradient(before, x)
	for _, i := range wanted {
		moved := slices.Clone(x)
		moved[i] += g.spreads[i]
		formula.Gradient(after, moved)
		partners[i] = slices.DeleteFunc(slices.Clone(wanted), func(j int) bool { return j == i || after[j] == before[j] })
	}
	slices.SortStableFunc(wanted, func(i, j int) int { return cmp.Compare(len(partners[i]), len(partners[j])) })
	f := &funnel{formula: formula, variables: g.System.Variables}
	for _, i := range wanted {
		if !slices.ContainsFunc(partners[i], f.replaces) {
			f.normals = append(f.normals, i)
		}
	}
	if f.normals == nil {
		return nil
	}
	f.scratch.New = func() any { return &funnelScratch{make([]float64, n), make([]float64, n), make([]float64, n)} }
	return f
}

func (f *funnel) replaces(variable int) bool { return f != nil && slices.Contains(f.normals, variable) }

// restore leaves the user's variables in s.x, and returns the logarithm of the Jacobian.
// That is −Inf beyond their bounds, and NaN where round-off swallows a spread.
func (f *funnel) restore(s *funnelScratch, straight []float64) (logJacobian float64) {
	const resolution = 1e-14
	copy(s.x, straight)
	f.findTops(s)
	lastSpread, logSpread := 1.0, 0.0
	for _, i := range f.normals {
		// Bounds confine a variable that its normal law does not.
		v := &f.variables[i]
		mean, span := min(max(s.x[i], v.Lower), v.Upper), min(v.Upper-v.Lower, horizon)
		spread := 1 / math.Sqrt(s.precisions[i]+12/span/span)
		if !(spread > resolution*math.Abs(mean)) {
			return math.NaN()
		}
		if s.x[i] = mean + spread*straight[i]; s.x[i] < v.Lower || s.x[i] > v.Upper {
			return math.Inf(-1)
		}
		if spread != lastSpread {
			lastSpread, logSpread = spread, math.Log(spread)
		}
		logJacobian += logSpread
	}
	return logJacobian
}

// findTops puts each replaced variable at its mean, and finds its precision, from the
// slopes at 0 and at a second point. That must be about as far out as the mean is.
func (f *funnel) findTops(s *funnelScratch) {
	const far, tries = 1e3, 8
	for _, i := range f.normals {
		s.x[i] = 0
	}
	f.formula.Gradient(s.slopes, s.x)
	for _, i := range f.normals {
		s.x[i] = 1
	}
	for try, settled := 0, false; try < tries && !settled; try++ {
		f.formula.Gradient(s.precisions, s.x)
		settled = true
		for _, i := range f.normals {
			at := s.x[i]
			s.precisions[i] = max((s.slopes[i]-s.precisions[i])/at, 0)
			if s.x[i] = 0; s.slopes[i] != 0 {
				s.x[i] = s.slopes[i] / max(s.precisions[i], math.Abs(s.slopes[i]/at)*1e-14)
			}
			settled = settled && !(math.Abs(s.x[i]) > far*math.Abs(at))
		}
		for _, i := range f.normals {
			if !settled && math.Abs(s.x[i]) < 1 {
				s.x[i] = 1
			}
		}
	}
}

// isLost reports whether round-off swallows a spread at a point of the straightened variables.
func (f *funnel) isLost(straight []float64) bool {
	if f == nil {
		return false
	}
	s := f.scratch.Get().(*funnelScratch)
	defer f.scratch.Put(s)
	return math.IsNaN(f.restore(s, straight))
}

// straighten returns a function of the straightened variables. One that is a density
// takes the Jacobian.
func (f *funnel) straighten(value func(x []float64) float64, isDensity bool) func([]float64) float64 {
	if f == nil {
		return value
	}
	return func(straight []float64) float64 {
		s := f.scratch.Get().(*funnelScratch)
		defer f.scratch.Put(s)
		switch logJacobian := f.restore(s, straight); {
		case !isFinite(logJacobian):
			return math.Inf(-1)
		case isDensity:
			return value(s.x) + logJacobian
		default:
			return value(s.x)
		}
	}
}

// bend turns straightened variables into the user's, in place.
func (f *funnel) bend(x []float64) {
	if f != nil {
		s := f.scratch.Get().(*funnelScratch)
		defer f.scratch.Put(s)
		f.restore(s, x)
		copy(x, s.x)
	}
}

// straightened returns the ground on which the replaced variables are free, and about
// standard normal in the chart.
func (g *Ground) straightened(f *funnel) *Ground {
	if f == nil {
		return g
	}
	ground, problem, system, chart := *g, *g.Problem, *g.System, *g.Chart
	system.Variables, ground.spreads = slices.Clone(system.Variables), slices.Clone(g.spreads)
	chart.Map.Axes, chart.Map.Offset = chart.Map.Axes.Clone(), slices.Clone(chart.Map.Offset)
	for _, i := range f.normals {
		system.Variables[i].Lower, system.Variables[i].Upper = math.Inf(-1), math.Inf(1)
		for k := range chart.Dimension() {
			chart.Map.Axes.Set(k, i, chart.Map.Axes.At(k, i)/g.spreads[i])
		}
		chart.Map.Offset[i], ground.spreads[i] = 0, 1
	}
	problem.System, problem.Start = &system, nil
	ground.Problem, ground.Chart = &problem, &chart
	return &ground
}
