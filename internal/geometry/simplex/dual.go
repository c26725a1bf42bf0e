package simplex

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// smallPivot is the size below which a pivot is refined before it is believed.
const smallPivot = 1e-7

// runDual brings the basic variables within their limits. Reduced costs of the wrong
// sign are mended by shifting the costs.
func (s *Solver) runDual(ctx context.Context) error {
	for s.stalled = 0; ; {
		for j := range s.variables {
			if v := &s.variables[j]; !v.basic && v.gain() > 0 {
				s.shiftCost(int32(j), -v.reduced)
			}
		}
		for s.listAll(true); s.factored; {
			leaving := s.chooseLeaving()
			if leaving < 0 {
				return nil
			}
			if err := cmp.Or(s.tick(ctx), s.dualStep(ctx, leaving)); err != nil {
				return err
			}
		}
		if err := s.refresh(ctx); err != nil {
			return err
		}
	}
}

// flipIfMany moves variables to the limits that their reduced costs favour, and so
// leaves the work to the dual method. That does not pay if they are few, as when one
// flux is maximised, or if the last optimum is still feasible.
func (s *Solver) flipIfMany() {
	const few = 8
	if outside, _ := s.violations(); s.warm && !outside {
		return
	}
	flips := sparse.Where(len(s.variables), func(j int) bool {
		v := &s.variables[j]
		_, room := v.limit(-v.reduced)
		return !v.basic && v.gain() > s.dual && !math.IsInf(room, 0)
	})
	if len(flips) <= few && !s.warm {
		return
	}
	s.input = s.input[:0]
	for _, j := range flips {
		v := &s.variables[j]
		limit, _ := v.limit(-v.reduced)
		s.input, v.value = s.appendColumn(s.input, int32(j), limit-v.value), limit
	}
	s.follow(s.input)
}

func (s *Solver) shiftCost(j int32, by float64) {
	s.shifts[j] += by
	s.variables[j].reduced += by
}

// chooseLeaving returns the basic variable that is farthest outside for the length of
// its edge, or −1.
func (s *Solver) chooseLeaving() int32 {
	chosen, best, kept := int32(-1), 0.0, s.candidates[:0]
	for _, j := range s.candidates {
		v := &s.variables[j]
		off := v.outside()
		if v.listed = v.basic && off > s.primal+v.excused; !v.listed {
			continue
		}
		if kept = append(kept, j); off*off > best*v.rowWeight {
			chosen, best = j, off*off/v.rowWeight
		}
	}
	s.candidates = kept
	return chosen
}

func (s *Solver) dualStep(ctx context.Context, leaving int32) error {
	out := &s.variables[leaving]
	s.tableauRow(leaving)
	if s.careful && out.excuse(out.outside(), s.point.doubt(s.inverseRow, roundOff)) {
		return nil
	}
	out.rowWeight = 0
	for _, e := range s.inverseRow {
		out.rowWeight += e.Value * e.Value
	}
	entering, flips, left := s.dualRatioTest(out, s.pivot)
	if left > 0 || entering.rate < smallPivot {
		return s.doubtfulDualStep(ctx, leaving)
	}
	s.column = s.factors.SolveEntering(s.column[:0], entering.variable)
	pivot := valueAt(s.column, leaving)
	if !agree(pivot, valueAt(s.row, entering.variable)) {
		return s.doubtfulDualStep(ctx, leaving)
	}
	s.updateRowWeights(leaving, entering.variable, pivot)
	s.moveDual(leaving, entering, flips, pivot)
	s.exchange(leaving, entering.variable, pivot, true)
	return nil
}

// doubtfulDualStep is a step on a refined row, of which only entries beyond round-off
// count. It may find that the row proves the program infeasible.
func (s *Solver) doubtfulDualStep(ctx context.Context, leaving int32) error {
	out := &s.variables[leaving]
	err := s.sharpen(ctx)
	if s.listAll(true); err != nil || !out.basic || out.outside() <= s.primal+out.excused {
		return err
	}
	sign := math.Copysign(1, out.within(out.value)-out.value)
	s.proof.reset(len(s.variables), len(s.variables))
	s.proof.of[leaving] = dd.Of(-sign)
	s.refinePrices(&s.proof)
	s.proof.of[leaving] = dd.Of(sign)
	s.row = s.proof.entries(s.row[:0], sign, func(j int32) bool { return s.pricer.priced[j] })
	doubt := s.doubtOfValue(&s.point, leaving, touching)
	for ctx.Err() == nil {
		entering, flips, left := s.dualRatioTest(out, 0)
		switch {
		case left > doubt && (!s.proof.accurate() || !s.point.accurate()):
			return ErrPrecision
		case left > doubt:
			return ErrInfeasible
		case entering.variable < 0:
			out.excuse(out.outside(), doubt)
			return nil
		case entering.rate <= s.doubtOfPrice(&s.proof, entering.variable, cancelled):
			s.row = remove(s.row, entering.variable)
			continue
		}
		pivot := valueAt(s.row, entering.variable)
		s.column = s.factors.Solve(s.column[:0], s.columns.Line(entering.variable))
		s.updateRowWeights(leaving, entering.variable, pivot)
		s.moveDual(leaving, entering, flips, pivot)
		s.exchange(leaving, entering.variable, pivot, false)
		return nil
	}
	return ctx.Err()
}

// breakpoint is where a step of the dual method changes the sign of a reduced cost.
type breakpoint struct {
	variable int32
	// The reduced cost is at·rate from zero. Past that the variable must move to limit,
	// which takes relief off the violation.
	at, rate, limit, relief float64
}

// dualRatioTest chooses the variable that enters in place of out, or −1, and those that
// flip to their other limits. If all together cannot bring out within its limits, it
// also returns what is left of the violation.
func (s *Solver) dualRatioTest(out *variable, negligible float64) (entering breakpoint, flips []breakpoint, left float64) {
	points := s.findBreakpoints(out, negligible)
	if len(points) == 0 {
		return breakpoint{variable: -1}, nil, out.outside()
	}
	slices.SortFunc(points, func(a, b breakpoint) int { return cmp.Compare(a.at, b.at) })
	passed, steepest := 0, 0.0
	for left = out.outside(); ; passed++ {
		steepest = max(steepest, points[passed].rate)
		if left -= points[passed].relief; left <= s.primal || passed == len(points)-1 {
			break
		}
	}
	if left <= s.primal {
		left = 0
	}
	chosen, reach := passed, math.Inf(1)
	for k := passed; k < len(points) && points[k].at <= reach; k++ {
		if reach = min(reach, points[k].at+s.dual/points[k].rate); points[k].rate > points[chosen].rate {
			chosen = k
		}
	}
	// A shorter step is better than a pivot far smaller than one that it passes.
	for points[chosen].rate < min(steepest, 1)/100 {
		passed--
		chosen = passed
	}
	return points[chosen], points[:passed], left
}

// findBreakpoints lists those of s.row that a step can reach.
func (s *Solver) findBreakpoints(out *variable, negligible float64) []breakpoint {
	violation, sign := out.outside(), math.Copysign(1, out.value-out.within(out.value))
	points, reach := s.breakpoints[:0], math.Inf(1)
	for _, e := range s.row {
		v, rate := &s.variables[e.At], math.Abs(e.Value)
		limit, room := v.limit(sign * e.Value)
		if room <= 0 || rate <= negligible {
			continue
		}
		direction := math.Copysign(1, sign*e.Value)
		slack := direction * v.reduced
		if slack < s.dual && s.stalled >= patience && (v.value == v.lower || v.value == v.upper) {
			s.shiftCost(e.At, direction*(s.perturbation(s.dual, s.cost[e.At])-slack))
			slack = direction * v.reduced
		} else if slack < 0 {
			slack = 0
		}
		if slack > reach*rate {
			continue
		}
		points = append(points, breakpoint{e.At, slack / rate, rate, limit, rate * room})
		if rate*room >= violation {
			reach = min(reach, (slack+s.dual)/rate)
		}
	}
	s.breakpoints = points
	return slices.DeleteFunc(points, func(p breakpoint) bool { return p.at > reach })
}

func (s *Solver) updateRowWeights(leaving, entering int32, pivot float64) {
	const least = 1e-4
	s.output = s.factors.Solve(s.output[:0], s.inverseRow)
	for _, e := range s.output {
		s.byVariable[e.At] = e.Value
	}
	weight := s.variables[leaving].rowWeight
	for _, e := range s.column {
		v, ratio := &s.variables[e.At], e.Value/pivot
		if v.rowWeight += ratio * (ratio*weight - 2*s.byVariable[e.At]); !(v.rowWeight > least) {
			v.rowWeight = least
		}
	}
	for _, e := range s.output {
		s.byVariable[e.At] = 0
	}
	s.variables[entering].rowWeight = max(weight/(pivot*pivot), least)
}

// moveDual takes the step that a ratio test chose.
func (s *Solver) moveDual(leaving int32, entering breakpoint, flips []breakpoint, pivot float64) {
	out, in := &s.variables[leaving], &s.variables[entering.variable]
	target := out.within(out.value)
	if s.noteStep(entering.at*entering.rate > s.dual); entering.at == 0 {
		s.shiftCost(entering.variable, -in.reduced)
	}
	s.movePrices(leaving, in.reduced/pivot)
	if len(flips) > 0 {
		s.input = s.input[:0]
		for _, flip := range flips {
			v := &s.variables[flip.variable]
			s.input, v.value = s.appendColumn(s.input, flip.variable, flip.limit-v.value), flip.limit
		}
		s.follow(s.input)
		for _, e := range s.output {
			s.list(e.At)
		}
	}
	step := (out.value - target) / pivot
	for _, e := range s.column {
		v := &s.variables[e.At]
		if v.value -= step * e.Value; v.outside() > s.primal {
			s.list(e.At)
		}
	}
	in.value, out.value = in.value+step, target
	s.list(entering.variable)
}

// movePrices subtracts a multiple of the leaving variable's row from the reduced costs.
func (s *Solver) movePrices(leaving int32, multiple float64) {
	for _, e := range s.row {
		s.variables[e.At].reduced -= multiple * e.Value
	}
	s.variables[leaving].reduced = -multiple
}
