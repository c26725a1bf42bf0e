package terrain

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/geometry/interval"
)

// Density is a log-density in the user's variables, with what its formulas tell.
type Density struct {
	name string
	log  func(x []float64) float64
	// slacks are those that log reads after the variables.
	slacks slacks
	// envelope has the poles of log, and is finite more widely.
	envelope func(x []float64) float64
	// upper bounds log on a box by way of the given bounds of a formula. It is nil
	// if some part has no formula.
	upper    func(box interval.Box, bounds boundsOf) float64
	formulas []*expr.Expr
	// own is the formula of the density before any function was multiplied in.
	own *expr.Expr
	// condition, which may be nil, is a factor that is zero where the density is.
	condition *expr.Expr
	// base is the log-density before any function was multiplied in.
	base func(x []float64) float64
	// uses lists the variables that matter, or is nil if all may.
	uses []int
	// rewritten makes the density again, with each of its functions changed.
	rewritten func(change rewriting) Density
}

type rewriting func(convex.Definition) convex.Definition

type boundsOf func(*expr.Expr, interval.Box) interval.Interval

// NewDensity describes a log-density. The zero definition is the uniform law.
func NewDensity(d convex.Definition) Density {
	density := Density{name: d.Name, log: d.Value, uses: d.Uses}
	switch {
	case d.Value == nil:
		density.log, density.uses = func([]float64) float64 { return 0 }, []int{}
		density.upper = func(interval.Box, boundsOf) float64 { return 0 }
	case d.Formula != nil:
		density.log, density.formulas = d.Formula.EvalLogDensity, []*expr.Expr{d.Formula}
		density.own = d.Formula
		density.upper = func(box interval.Box, bounds boundsOf) float64 { return greatest(bounds(d.Formula, box)) }
	}
	density.envelope = density.log
	density.rewritten = func(change rewriting) Density { return NewDensity(change(d)) }
	return density
}

func greatest(a interval.Interval) float64 {
	if a.IsEmpty() {
		return math.Inf(-1)
	}
	return a.Hi
}

// Excess returns the density times sign·(f − limit), where that is positive.
func (d Density) Excess(f convex.Definition, sign, limit float64) Density {
	mayUnderflow := limit == 0 && f.Formula != nil && !f.Formula.HasJumps()
	logExcess := func(x []float64, sign, limit float64) float64 {
		value := f.Value(x)
		if f.Formula != nil && math.IsInf(value, 0) || mayUnderflow && value == 0 {
			if logSize, own := f.Formula.Magnitude(x); sign*own > 0 {
				return logSize
			}
		}
		return math.Log(max(sign*(value-limit), 0))
	}
	excess := Density{name: f.Name, formulas: d.formulas, own: d.own, base: d.log}
	excess.rewritten = func(change rewriting) Density { return d.rewritten(change).Excess(change(f), sign, limit) }
	excess.log = func(x []float64) float64 {
		if factor := logExcess(x, sign, limit); factor > math.Inf(-1) {
			return factor + d.log(x)
		}
		return math.Inf(-1)
	}
	excess.envelope = func(x []float64) float64 { return d.log(x) + max(logExcess(x, 1, limit), logExcess(x, -1, limit), 0) }
	if d.uses != nil && f.Uses != nil {
		excess.uses = slices.Concat(d.uses, f.Uses)
	}
	if f.Formula != nil {
		excess.formulas, excess.condition = append(slices.Clip(d.formulas), f.Formula), f.Formula.Beyond(limit)
	}
	if f.Formula != nil && d.upper != nil {
		excess.upper = func(box interval.Box, bounds boundsOf) float64 {
			most, own := greatest(bounds(f.Formula, box).Scale(sign))-sign*limit, d.upper(box, bounds)
			if most <= 0 || math.IsInf(own, -1) {
				return math.Inf(-1)
			}
			return math.Log(most) + own
		}
	}
	return excess
}

// lures returns at most the given number, shared among the formulas.
func (d Density) lures(most int) (lures []expr.Lure) {
	for _, formula := range d.formulas {
		own := formula.Lures()
		lures = append(lures, own[:min(len(own), most/len(d.formulas))]...)
	}
	return lures
}

func isFinite(a float64) bool { return !math.IsNaN(a - a) }
