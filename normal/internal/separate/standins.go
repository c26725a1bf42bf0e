package separate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// StandIns replace each slab by the factor exp(slope·y − curvature·y²/2).
type StandIns struct{ slope, curvature []float64 }

// None returns stand-ins that are all 1, as in Genz's method.
func (t *Triangle) None() StandIns {
	return StandIns{make([]float64, len(t.limits)), make([]float64, len(t.limits))}
}

// Damped returns the stand-ins with a share of their curvature, and the same slopes at the centres.
func (f *Fit) Damped(share float64) StandIns {
	s := StandIns{slices.Clone(f.slope), slices.Clone(f.curvature)}
	for i, centre := range f.centre {
		s.slope[i] -= (1 - share) * f.curvature[i] * centre
		s.curvature[i] *= share
	}
	return s
}

// Fit is a Gaussian that approximates the law within the slabs: the standard one times the stand-ins.
type Fit struct {
	*Triangle
	StandIns
	// centre is the Gaussian's mean of each slab's product.
	centre []float64

	threads int
	// factor is the Cholesky factor of its precision, and scratch has the shape of the normals.
	factor, scratch dense.Matrix
}

func (t *Triangle) newFit(threads int) *Fit {
	return &Fit{Triangle: t, StandIns: t.None(), threads: threads, factor: dense.New(t.Steps(), t.Steps()), scratch: dense.New(len(t.limits), t.Steps())}
}

// mostCurvature bounds the round-off in a weight, which is about 1e-16 times it.
const mostCurvature = 1e7

// solve finds the factor and the centres from the stand-ins.
func (f *Fit) solve() bool {
	for i, curvature := range f.curvature {
		floats.ScaleTo(f.scratch.Row(i), math.Sqrt(curvature), f.normals.Row(i))
	}
	dense.Syrk(f.threads, 1, f.scratch.T(), 0, f.factor)
	for k := range f.Steps() {
		f.factor.Row(k)[k]++
	}
	if !dense.Cholesky(f.threads, f.factor) {
		return false
	}
	x := f.combine(f.slope)
	for k := range x {
		row := f.factor.Row(k)
		x[k] = (x[k] - simd.Dot64(row[:k], x)) / row[k]
	}
	for k := len(x) - 1; k >= 0; k-- {
		row := f.factor.Row(k)
		x[k] /= row[k]
		simd.AddScaled64(x, -x[k], row[:k])
	}
	f.centre = f.products(x)
	return !floats.HasNaN(f.centre)
}

// combine returns the weighted sum of the normals.
func (t *Triangle) combine(weights []float64) []float64 {
	x := make([]float64, t.Steps())
	for i, weight := range weights {
		simd.AddScaled64(x, weight, t.normals.Row(i))
	}
	return x
}

// products returns each normal's product with x.
func (t *Triangle) products(x []float64) []float64 {
	y := make([]float64, len(t.limits))
	for i := range y {
		y[i] = simd.Dot64(x, t.normals.Row(i))
	}
	return y
}

// match cuts N(location, sd²) to slab i. It returns the mean that is left, and the
// slope there and the curvature of the stand-in that has the same effect.
func (t *Triangle) match(i int, location, sd float64) (mean, slope, curvature float64) {
	_, shift, variance := t.limits[i].Standardised(location, sd).Moments()
	return location + sd*shift, shift / sd, min(max(1/variance-1, 0)/(sd*sd), 1e12)
}

// saddle is a trial of Botev's saddle point. Slab i is given the law N(location, sd²)
// before it is cut. At the saddle, the slopes move x to where each slab has its mean.
type saddle struct {
	location, mean, slope, curvature []float64
	miss                             float64
}

func (t *Triangle) trySaddle(location, sd []float64) saddle {
	m := len(location)
	s := saddle{location: location, mean: make([]float64, m), slope: make([]float64, m), curvature: make([]float64, m)}
	for i := range m {
		s.mean[i], s.slope[i], s.curvature[i] = t.match(i, location[i], sd[i])
	}
	s.miss = floats.Distance(t.products(t.combine(s.slope)), s.mean, 2)
	return s
}

// firstSaddle starts from the mean of each step, given those before it.
func (t *Triangle) firstSaddle() (s saddle, sd []float64) {
	// A slab that nearly lies in an earlier step would make the equations singular.
	const leastSD = 1e-3
	location, x := make([]float64, len(t.limits)), make([]float64, t.Steps())
	sd = make([]float64, len(location))
	for k := range x {
		for i := t.first[k]; i < t.first[k+1]; i++ {
			location[i], sd[i] = simd.Dot64(x[:k], t.normals.Row(i)), max(math.Abs(t.normals.At(i, k)), leastSD)
		}
		pivot := t.first[k]
		_, x[k], _ = t.limits[pivot].Standardised(location[pivot], sd[pivot]).Moments()
	}
	return t.trySaddle(location, sd), sd
}

// Minimax finds the tilt that minimises the greatest weight, by Newton's method on the
// locations, which are free of constraints. It returns nil if that fails, as it does
// where the slabs have no common point.
func (t *Triangle) Minimax(ctx context.Context, threads int) *Fit {
	const mostSteps, closeEnough = 100, 1e-3
	f := t.newFit(threads)
	s, sd := t.firstSaddle()
	for range mostSteps {
		for i, curvature := range s.curvature {
			f.slope[i], f.curvature[i] = s.slope[i]+curvature*s.mean[i], curvature
		}
		if f.centre = s.mean; s.miss < closeEnough {
			return f
		}
		if ctx.Err() != nil || !f.solve() {
			return nil
		}
		next, improved := f.search(s, sd)
		if !improved {
			return nil
		}
		s = next
	}
	return nil
}

// search goes as far along Newton's step as lowers the miss.
func (f *Fit) search(s saddle, sd []float64) (saddle, bool) {
	step := make([]float64, len(sd))
	for i := range step {
		step[i] = (f.centre[i] - s.mean[i]) * (1 + s.curvature[i]*sd[i]*sd[i])
	}
	for length := 1.0; length > 1e-9; length /= 2 {
		next := f.trySaddle(floats.AddScaledTo(make([]float64, len(step)), s.location, length, step), sd)
		if next.miss < (1-length/100)*s.miss {
			return next, true
		}
	}
	return s, false
}

// Propagate refines a fit by expectation propagation, all slabs at once. A nil fit starts
// from nothing. It returns nil if that fails.
func (t *Triangle) Propagate(ctx context.Context, f *Fit, threads int) *Fit {
	const mostRounds, closeEnough = 40, 0.03
	if f == nil {
		f = t.newFit(threads)
	}
	pace, before := 0.9, math.Inf(1)
	for round := 0; ; round++ {
		if ctx.Err() != nil || !f.solve() {
			return nil
		}
		if round == mostRounds || before < closeEnough {
			f.limitCurvature()
			return f
		}
		miss := f.update(pace)
		if miss > before {
			pace = max(pace/2, 0.1)
		}
		before = miss
	}
}

// update moves each stand-in towards the one that matches its slab, given all the
// others. It returns the greatest miss of a mean, in standard deviations.
func (f *Fit) update(pace float64) (miss float64) {
	dense.Copy(f.scratch, f.normals)
	dense.SolveLower(f.threads, f.factor, f.scratch.T())
	for i, centre := range f.centre {
		variance := simd.Dot64(f.scratch.Row(i), f.scratch.Row(i))
		without := variance / max(1-f.curvature[i]*variance, 1e-12)
		mean, slope, curvature := f.match(i, centre-without*(f.slope[i]-f.curvature[i]*centre), math.Sqrt(without))
		f.slope[i] += pace * (slope + curvature*mean - f.slope[i])
		f.curvature[i] += pace * (curvature - f.curvature[i])
		miss = max(miss, math.Abs(mean-centre)/math.Sqrt(variance))
	}
	return miss
}

func (f *Fit) limitCurvature() {
	for i, centre := range f.centre {
		cut := max(f.curvature[i]-mostCurvature, 0)
		f.slope[i], f.curvature[i] = f.slope[i]-cut*centre, f.curvature[i]-cut
	}
}

// PropagationWork estimates the cost of [Triangle.Propagate], in the units of [Proposal.Work].
func (t *Triangle) PropagationWork() float64 {
	return float64(len(t.limits)) * (2000 + math.Pow(float64(t.Steps()), 2)/2)
}
