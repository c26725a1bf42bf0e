package linprog

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
)

const (
	// maxSteps is several times what any real model has needed.
	maxSteps = 400
	// ailing is the health of a factorisation below which digits must be spared.
	ailing = 1e-23
	// exhausted is the health of a factorisation that leaves only a few digits.
	exhausted = 1e-28
)

// path is a primal-dual interior-point iteration. Its point is strictly within
// the bounds but need not meet the rows yet. It is kept in double-double, so
// that a slack of 1e-15 beside a bound of 1e6 is still known well.
type path struct {
	*Problem
	core  gaussian.Core
	x     []dd.Float
	sides []side

	// These describe the last factorisation.
	mu        float64 // the mean of slack × dual
	precision []float64
	missed    []dd.Float // the residual of the rows
	health    float64
	// caution is the restraint, which rises as precision runs short.
	caution float64
	// trust is how many times its feasible part of a predictor the corrector allows for.
	trust float64
}

// side is a finite bound, with slack = sign·(x[variable] − limit).
type side struct {
	variable    int
	sign, limit float64
	slack, dual float64
}

// rate is the share of its slack that a side loses in a step.
func (s *side) rate(step []dd.Float) float64 { return -s.sign * step[s.variable].Hi / s.slack }

// newPath starts at x, with duals that make it central for μ = 1.
func newPath(p *Problem, core gaussian.Core, x []dd.Float) *path {
	w := &path{caution: 1, trust: 1, health: 1, Problem: p, core: core, x: slices.Clone(x), precision: make([]float64, len(x))}
	w.sides = make([]side, 0, 2*len(x))
	for j := range x {
		for _, s := range []side{{variable: j, sign: 1, limit: p.Lower[j]}, {variable: j, sign: -1, limit: p.Upper[j]}} {
			if finite(s.limit) {
				s.slack = s.sign * x[j].Minus(s.limit)
				s.dual = 1 / s.slack
				w.sides = append(w.sides, s)
			}
		}
	}
	return w
}

// factor sets up Newton's equations.
func (w *path) factor() {
	w.caution = min(w.caution*max(1, ailing/w.health), 1e10)
	w.weigh(func(int) float64 { return w.caution })
	w.health = w.core.Factor(w.precision)
	w.missed = w.residual(w.x)
}

// factorSoundly is factor, with a change of core if this one has run short of digits.
func (w *path) factorSoundly(ctx context.Context) (err error) {
	if w.factor(); !(w.mu < math.MaxFloat64) {
		return ErrPrecision
	}
	if _, dense := w.core.(*gaussian.Dense); dense || w.health > 100*exhausted {
		return ctx.Err()
	}
	w.caution = 1
	w.weigh(func(int) float64 { return 1 })
	if w.core, err = w.regrade(ctx, w.core, w.precision); err == nil {
		w.health = w.core.Factor(w.precision)
	}
	return err
}

// weigh sets the precisions. A restraint of 1 holds the step of a variable to
// about its own size, so that bounds of 1e6 do not use up the digits.
func (w *path) weigh(restraint func(variable int) float64) {
	w.mu = 1
	if len(w.sides) > 0 {
		w.mu = 0
	}
	for _, s := range w.sides {
		w.mu += s.slack * s.dual / float64(len(w.sides))
	}
	for j, x := range w.x {
		size := 3 + math.Abs(x.Hi)
		w.precision[j] = restraint(j) * w.mu / (size * size)
	}
	for _, s := range w.sides {
		w.precision[s.variable] += s.dual / s.slack
	}
}

// steepest returns the greatest rate of any side, or 0.
func (w *path) steepest(step []dd.Float) float64 {
	steepest := 0.0
	for k := range w.sides {
		steepest = max(steepest, w.sides[k].rate(step))
	}
	return steepest
}

// correct follows the predictor, the step that aims at μ = 0, with Mehrotra's
// corrector. That allows for the curve of as much of the predictor as it trusts or, if the
// step comes out shorter for it, only of the part that could have been taken.
func (w *path) correct(predictor []dd.Float, force []float64) {
	targets := make([]float64, len(w.sides))
	primal, dual := w.lengths(predictor, targets, 1)
	predicted := 0.0
	for k := range w.sides {
		s := &w.sides[k]
		rate := s.rate(predictor)
		predicted += s.slack * s.dual * (1 - primal*rate) * (1 + dual*(rate-1)) / float64(len(w.sides))
	}
	fall := predicted / w.mu
	sigma := min(max(fall*fall, 0.01), 0.9)
	shift := make([]dd.Float, len(w.missed))
	for i, r := range w.missed {
		shift[i] = r.Scale(1 - sigma)
	}
	for share := min(1, w.trust*primal*dual); ; share = primal * dual {
		for k := range w.sides {
			s := &w.sides[k]
			rate := s.rate(predictor)
			targets[k] = sigma*w.mu + share*s.slack*s.dual*rate*(rate-1)
		}
		step, _ := w.core.Mean(w.push(targets, force), shift)
		if p, d := w.lengths(step, targets, 1); p*d >= primal*dual || !(share > primal*dual) {
			w.advance(step, targets)
			return
		}
	}
}

// push adds to a force the one that aims at slack × dual = target on each side.
func (w *path) push(targets, force []float64) []float64 {
	total := make([]float64, len(w.x))
	copy(total, force)
	for k, s := range w.sides {
		total[s.variable] += s.sign * targets[k] / s.slack
	}
	return total
}

// dualRate is the share of its dual that a side loses in a step.
func (s *side) dualRate(step []dd.Float, target float64) float64 {
	return 1 - s.rate(step) - target/(s.slack*s.dual)
}

// lengths returns how far the point and the duals can follow a step, going the
// given share of the way to their limits.
func (w *path) lengths(step []dd.Float, targets []float64, share float64) (primal, dual float64) {
	steepest := 0.0
	for k := range w.sides {
		steepest = max(steepest, w.sides[k].dualRate(step, targets[k]))
	}
	return min(1, share/w.steepest(step)), min(1, share/steepest)
}

// advance follows a step as far as is safe.
func (w *path) advance(step []dd.Float, targets []float64) {
	primal, dual := w.lengths(step, targets, 0.95)
	for k := range w.sides {
		s := &w.sides[k]
		s.dual *= 1 - dual*s.dualRate(step, targets[k])
	}
	w.move(step, primal)
}

func (w *path) move(step []dd.Float, length float64) {
	for j, dx := range step {
		w.x[j] = w.x[j].Add(dx.Scale(length))
	}
	for k := range w.sides {
		s := &w.sides[k]
		s.slack = s.sign * w.x[s.variable].Minus(s.limit)
	}
}
