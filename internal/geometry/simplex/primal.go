package simplex

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
)

// runPrimal lowers the cost, from a basis whose values are within their limits.
func (s *Solver) runPrimal(ctx context.Context) error {
	for s.stalled = 0; ; {
		for s.listAll(false); s.factored; {
			entering := s.chooseEntering()
			if entering < 0 {
				return nil
			}
			err := cmp.Or(s.tick(ctx), s.primalStep(ctx, entering))
			if errors.Is(err, ErrUnbounded) && !s.feasible {
				return s.confirmUnbounded(ctx)
			} else if err != nil {
				return err
			}
		}
		if err := s.refresh(ctx); err != nil {
			return err
		}
	}
}

// confirmUnbounded makes sure that the ray has a point to start from, as the limits
// may have been perturbed.
func (s *Solver) confirmUnbounded(ctx context.Context) error {
	other := s.Clone()
	other.SetCost(nil)
	err := other.Solve(ctx)
	if errors.Is(err, ErrInfeasible) {
		other.Pivots, other.cost, other.costUnit = s.Pivots, s.cost, s.costUnit
		*s = *other
	}
	return cmp.Or(err, ErrUnbounded)
}

// chooseEntering returns the variable along whose edge the cost falls most steeply, or −1.
func (s *Solver) chooseEntering() int32 {
	chosen, best, kept := int32(-1), 0.0, s.candidates[:0]
	for _, j := range s.candidates {
		v := &s.variables[j]
		gain := v.gain()
		if v.listed = gain > s.dual+v.excused; !v.listed {
			continue
		}
		if kept = append(kept, j); gain*gain > best*v.columnWeight {
			chosen, best = j, gain*gain/v.columnWeight
		}
	}
	s.candidates = kept
	return chosen
}

func (s *Solver) primalStep(ctx context.Context, entering int32) error {
	in := &s.variables[entering]
	s.column = s.factors.SolveEntering(s.column[:0], entering)
	if s.careful && in.excuse(in.gain(), s.prices.doubt(s.column, roundOff)) {
		return nil
	}
	stop := s.primalRatioTest(entering, s.pivot)
	if math.IsInf(stop.step, 0) || math.Abs(stop.pivot) < smallPivot {
		return s.doubtfulPrimalStep(ctx, entering)
	}
	if stop.variable != entering {
		if s.tableauRow(stop.variable); !agree(stop.pivot, valueAt(s.row, entering)) {
			return s.doubtfulPrimalStep(ctx, entering)
		}
	}
	s.movePrimal(entering, stop, true)
	return nil
}

// doubtfulPrimalStep is a step along a refined edge, of which only entries beyond
// round-off count. It may find that nothing stops the edge.
func (s *Solver) doubtfulPrimalStep(ctx context.Context, entering int32) error {
	in := &s.variables[entering]
	err := s.sharpen(ctx)
	if s.listAll(false); err != nil || in.gain() <= s.dual+in.excused || in.excuse(in.gain(), s.doubtOfPrice(&s.prices, entering, cancelled)) {
		return err
	}
	direction := math.Copysign(1, -in.reduced)
	s.proof.reset(len(s.variables), s.height)
	s.proof.of[entering] = dd.Of(direction)
	s.refineValues(&s.proof)
	s.column = s.proof.entries(s.column[:0], -direction, func(j int32) bool { return j != entering })
	for ctx.Err() == nil {
		stop := s.primalRatioTest(entering, 0)
		switch {
		case math.IsInf(stop.step, 0) && (!s.proof.accurate() || !s.prices.accurate()):
			return ErrPrecision
		case math.IsInf(stop.step, 0):
			return ErrUnbounded
		case stop.variable != entering && math.Abs(stop.pivot) <= s.doubtOfValue(&s.proof, stop.variable, cancelled):
			s.column = remove(s.column, stop.variable)
			continue
		case stop.variable != entering:
			s.tableauRow(stop.variable)
		}
		s.movePrimal(entering, stop, false)
		return nil
	}
	return ctx.Err()
}

// blocker is the variable that ends a step of the primal method, and the value that it
// then has. It is the entering one if that reaches its own limit.
type blocker struct {
	variable           int32
	pivot, step, value float64
}

// primalRatioTest chooses the largest pivot among the variables that a step can bring
// to a limit without taking others beyond the tolerance.
func (s *Solver) primalRatioTest(entering int32, negligible float64) blocker {
	in := &s.variables[entering]
	direction := math.Copysign(1, -in.reduced)
	ownLimit, ownRoom := in.limit(direction)
	points, reach := s.breakpoints[:0], ownRoom
	for _, e := range s.column {
		v, rate := &s.variables[e.At], math.Abs(e.Value)
		limit, room := v.limit(-direction * e.Value)
		if room > reach*rate || rate <= negligible || math.IsInf(room, 1) {
			continue
		}
		if room < s.primal && s.stalled >= patience && v.lower < v.upper {
			room = s.perturbation(s.primal, limit)
			if direction*e.Value < 0 {
				limit, v.upper = v.value+room, v.value+room
			} else {
				limit, v.lower = v.value-room, v.value-room
			}
		} else if room < 0 {
			limit, room = v.value, 0
		}
		points = append(points, breakpoint{variable: e.At, at: room / rate, rate: e.Value, limit: limit})
		reach = min(reach, (room+s.primal/2)/rate)
	}
	s.breakpoints = points
	if ownRoom <= reach {
		return blocker{entering, 1, ownRoom, ownLimit}
	}
	var stop blocker
	for _, p := range points {
		if p.at <= reach && math.Abs(p.rate) > math.Abs(stop.pivot) {
			stop = blocker{p.variable, p.rate, p.at, p.limit}
		}
	}
	return stop
}

// movePrimal takes the step that a ratio test chose.
func (s *Solver) movePrimal(entering int32, stop blocker, trusted bool) {
	in := &s.variables[entering]
	s.noteStep(stop.step*math.Abs(stop.pivot) > s.primal)
	if step := math.Copysign(stop.step, -in.reduced); step != 0 {
		for _, e := range s.column {
			s.variables[e.At].value -= step * e.Value
		}
		in.value += step
	}
	if s.variables[stop.variable].value = stop.value; stop.variable == entering {
		return
	}
	s.updateColumnWeights(stop.variable, entering, stop.pivot)
	s.movePrices(stop.variable, in.reduced/stop.pivot)
	for _, e := range s.row {
		if s.variables[e.At].gain() > s.dual {
			s.list(e.At)
		}
	}
	s.exchange(stop.variable, entering, stop.pivot, trusted)
}

// updateColumnWeights follows the lengths of the edges, counting only the variables that
// were not basic when the count began. It begins anew once the lengths have drifted.
func (s *Solver) updateColumnWeights(leaving, entering int32, pivot float64) {
	const least, drift = 1e-4, 4
	in, weight := &s.variables[entering], 0.0
	if in.counted {
		weight = 1
	}
	s.input = s.input[:0]
	for _, e := range s.column {
		if s.variables[e.At].counted {
			s.input, weight = append(s.input, e), weight+e.Value*e.Value
		}
	}
	if weight = max(weight, least); in.columnWeight > drift*(weight+1) || weight > drift*(in.columnWeight+1) {
		for j := range s.variables {
			v := &s.variables[j]
			v.counted, v.columnWeight = !v.basic, 1
		}
		s.input, weight = s.input[:0], 1
	}
	s.variables[leaving].columnWeight = max(weight/(pivot*pivot), least)
	s.output = s.factors.SolveTransposed(s.output[:0], s.input)
	for _, e := range s.output {
		s.byRow[e.At] = e.Value
	}
	for _, e := range s.row {
		if math.Abs(e.Value) <= s.pivot {
			continue
		}
		v, ratio, overlap := &s.variables[e.At], e.Value/pivot, 0.0
		for _, a := range s.columns.Line(e.At) {
			overlap += a.Value * s.byRow[a.At]
		}
		if v.columnWeight += ratio * (ratio*weight - 2*overlap); !(v.columnWeight > least) {
			v.columnWeight = least
		}
	}
	for _, e := range s.output {
		s.byRow[e.At] = 0
	}
}
