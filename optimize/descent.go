package optimize

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

func (s *search) canDescend() bool {
	const mostVariables = 1000 // of a dense model
	return s.objective.HasGradient() && s.Body.CanSeparate() && len(s.used) <= mostVariables
}

// downhill is a quasi-Newton descent within the region. Each step minimises a
// quadratic model over the linear constraints, and the tangent planes of the curved
// ones. The model's curvature is learnt by BFGS with Powell's damping (Nocedal and
// Wright, Numerical Optimization, chapter 18).
type downhill struct {
	*search
	x     []float64
	value float64
	// gradient and curvature are over the variables that are used.
	gradient  []float64
	curvature dense.Matrix
	planes    []polytope.Row
}

// descend goes from a point of the region to a local minimum, and reports whether it got there.
func (s *search) descend(ctx context.Context, from []float64) (settled bool, err error) {
	if from == nil || len(s.used) == 0 || !s.canDescend() {
		return true, nil
	}
	d := &downhill{search: s, x: slices.Clone(from)}
	d.value, d.gradient = s.offer(d.x), d.gradientAt(d.x)
	d.forget()
	const window = 10
	steps := 500 + 20*len(s.used)
	for step, checked, fresh := 1, d.value, true; step < steps; step++ {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		moved := d.step(ctx)
		if !moved && fresh {
			return true, ctx.Err()
		}
		if fresh = !moved; fresh {
			d.forget()
		}
		if step%window == 0 {
			if checked-d.value < s.gap()/1000 {
				return true, nil
			}
			checked = d.value
		}
	}
	return false, nil
}

func (d *downhill) gradientAt(x []float64) []float64 {
	whole := make([]float64, len(x))
	d.objective.Gradient(whole, x)
	gradient := sparse.Gather(whole, d.used)
	// At a cusp on a bound the slope is infinite, and holds its variable there.
	const steepest = 1e100
	for k, g := range gradient {
		if gradient[k] = min(max(g, -steepest), steepest); math.IsNaN(g) {
			gradient[k] = 0
		}
	}
	return gradient
}

// forget starts a model whose step is a small share of the variables' widths.
func (d *downhill) forget() {
	const share = 0.01
	widths, fall := make([]float64, len(d.used)), 0.0
	for k, i := range d.used {
		widths[k] = max(d.width(i), math.Abs(d.x[i]))
		if pull := d.gradient[k]; !(pull > 0 && d.x[i] == d.box[i].Lo || pull < 0 && d.x[i] == d.box[i].Hi) {
			fall = max(fall, math.Abs(pull)*widths[k])
		}
	}
	d.curvature = dense.New(len(d.used), len(d.used))
	for k, width := range widths {
		d.curvature.Set(k, k, fall/(share*width*width))
	}
}

// step reports whether it found a lower point.
func (d *downhill) step(ctx context.Context) bool {
	target := d.target(ctx)
	if target == nil {
		return false
	}
	const sufficient, shortest = 1e-4, 1e-12
	predicted := min(floats.Dot(d.gradient, d.stepTo(target)), 0)
	for share := 1.0; share > shortest; share /= 3 {
		x := target
		if share < 1 {
			x = program.Between(d.x, target, share)
		}
		if value := d.offer(x); value < d.value+sufficient*share*predicted && d.isTrusted(x, value) {
			gradient := d.gradientAt(x)
			d.learn(d.stepTo(x), floats.SubTo(make([]float64, len(gradient)), gradient, d.gradient))
			d.x, d.value, d.gradient = x, value, gradient
			return true
		}
	}
	return false
}

func (d *downhill) stepTo(x []float64) []float64 {
	step := sparse.Gather(x, d.used)
	floats.Sub(step, sparse.Gather(d.x, d.used))
	return step
}

func (d *downhill) learn(step, change []float64) {
	expected := make([]float64, len(step))
	for k := range expected {
		expected[k] = simd.Dot64(d.curvature.Row(k), step)
	}
	modelled := simd.Dot64(step, expected)
	if seen := simd.Dot64(step, change); seen < 0.2*modelled {
		change = program.Between(expected, change, 0.8*modelled/(modelled-seen))
	}
	seen := simd.Dot64(step, change)
	for k := range step {
		simd.AddScaled64(d.curvature.Row(k), change[k]/seen, change)
		simd.AddScaled64(d.curvature.Row(k), -expected[k]/modelled, expected)
	}
}

// target returns the point of the region at which the model is least, or nil.
func (d *downhill) target(ctx context.Context) []float64 {
	factor, newton := d.curvature.Clone(), slices.Clone(d.gradient)
	if !dense.Cholesky(d.Threads, factor) {
		return nil
	}
	dense.SolveLower(d.Threads, factor, dense.Of(len(newton), 1, newton))
	dense.SolveUpper(d.Threads, factor.T(), dense.Of(len(newton), 1, newton))
	x, model := slices.Clone(d.x), new(polytope.Density)
	for k, i := range d.used {
		x[i] -= newton[k]
	}
	if d.contains(x) {
		return x
	}
	for k, i := range d.used {
		model.Slope = append(model.Slope, polytope.Term{Variable: i, Coefficient: -d.gradient[k]})
		var residual polytope.Residual
		for j := k; j < len(d.used); j++ {
			if entry := factor.At(j, k); entry != 0 {
				residual.Terms = append(residual.Terms, polytope.Term{Variable: d.used[j], Coefficient: entry})
				residual.Constant -= entry * d.x[d.used[j]]
			}
		}
		model.Residuals = append(model.Residuals, residual)
	}
	return d.likeliest(ctx, model, &d.planes, func(x []float64) float64 { return floats.Dot(d.gradient, d.stepTo(x)) })
}

// likeliest returns about the mode of a density on the region, or nil. It adds
// tangent planes of the body until retreating into it keeps most of the fall.
func (s *search) likeliest(ctx context.Context, density *polytope.Density, planes *[]polytope.Row, fall func([]float64) float64) (x []float64) {
	const mostPlanes = 20
	for range mostPlanes {
		system := *s.System
		system.Rows = slices.Concat(system.Rows, (*planes)[max(len(*planes)-mostPlanes-4*len(s.used), 0):])
		mode, err := system.Mode(ctx, polytope.RoundOptions{Density: density, Threads: s.Threads})
		if err != nil {
			return x
		}
		x = program.Retreat(s.centre, s.Clamp(mode.Point), s.Body.Contains)
		normal := make([]float64, len(x))
		if fall(x) <= 0.7*fall(mode.Point) || s.Body.Separate(normal, program.Between(x, mode.Point, 1e-3)) || !convex.Normalise(normal) {
			return x
		}
		plane := polytope.Row{Lower: math.Inf(-1), Upper: floats.Dot(normal, x)}
		for _, i := range sparse.Where(len(x), func(i int) bool { return normal[i] != 0 }) {
			plane.Terms = append(plane.Terms, polytope.Term{Variable: i, Coefficient: normal[i]})
		}
		*planes = append(*planes, plane)
	}
	return x
}

// project returns a point of the region that is near x in the variables that are used.
func (s *search) project(ctx context.Context, x []float64) []float64 {
	if s.contains(x) {
		return x
	}
	if near := s.likeliest(ctx, s.nearness(x), new([]polytope.Row), func([]float64) float64 { return 0 }); near != nil {
		return near
	}
	return slices.Clone(s.centre)
}

// nearness is a density that falls with the distance from x. It holds a variable
// that x has on a bound the more firmly.
func (s *search) nearness(x []float64) *polytope.Density {
	density := new(polytope.Density)
	for _, i := range s.used {
		weight := 1 / s.width(i)
		density.Residuals = append(density.Residuals, polytope.Residual{Terms: []polytope.Term{{Variable: i, Coefficient: weight}}, Constant: -weight * x[i]})
		if x[i] == s.box[i].Lo || x[i] == s.box[i].Hi {
			density.Slope = append(density.Slope, polytope.Term{Variable: i, Coefficient: math.Copysign(weight, x[i]-s.box[i].Middle())})
		}
	}
	return density
}
