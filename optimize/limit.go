package optimize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/polytope"
)

// Keys of the random streams that no walk uses.
const scatterStream, rayStream = -61, -62

// errStillFalling says that the best point was at the edge of the largest box.
var errStillFalling = fault.NoAnswer("the objective seems to be unbounded")

// judge takes a method's verdict, and asks if the best point is a minimum at all:
// the objective may fall without limit at a pole or along a ray, or only approach a limit.
func (s *search) judge(ctx context.Context, verdict error) error {
	isOpen := errors.Is(verdict, errStillFalling) || errors.Is(verdict, carom.ErrNotConverged)
	if s.result.Point == nil || verdict != nil && !isOpen || ctx.Err() != nil {
		return verdict
	}
	if s.isPole(s.result.Point) || slices.ContainsFunc(s.singular, s.isPole) {
		return fault.NoAnswer("the objective is unbounded: it falls to −Inf at a point of the region")
	}
	if len(s.open()) == 0 || s.isEnclosed {
		return verdict
	}
	floor := convex.Definition(s.plain).Bounds(s.box).Lo
	turned, err := s.followRays(ctx, math.IsInf(floor, -1))
	if err != nil {
		return err
	}
	const abyss = -1e100
	if (s.result.Value < abyss && !turned || s.followValley(ctx)) && math.IsInf(floor, -1) {
		verdict, isOpen, turned = errStillFalling, true, false
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	closed := s.result.Value-floor <= s.opts.gap(s.result.Value, math.Inf(1))
	switch {
	case closed && (isOpen || s.result.Guarantee != Certain && s.result.Guarantee != Exhaustive):
		s.result.Gap, s.result.Guarantee = max(s.result.Value-floor, 0), Exhaustive
		if s.proved {
			s.result.Guarantee = Certain
		}
	case !isOpen || s.result.Approached:
	case !errors.Is(verdict, errStillFalling):
		return verdict
	case !turned && math.IsInf(floor, -1):
		far := s.farthest()
		return fmt.Errorf("%w: it is still falling where %s is %.3g\nIf its minimum lies further out, bound that variable",
			verdict, s.System.Variables[far].Name, s.result.Point[far])
	}
	return nil
}

// isPole reports whether the objective is −Inf at a point, or falls by as much in
// each step towards it, when each step leaves 1e-3 of the distance.
func (s *search) isPole(pole []float64) bool {
	value := s.objective.Value(pole)
	if math.IsInf(value, -1) {
		return true
	}
	if s.plain.Formula != nil && !math.IsInf(s.plain.Formula.Bounds(around(pole, 1e-9, 1e-9)).Lo, -1) {
		return false
	}
	var aims [][]float64
	if s.centre != nil {
		aims = append(aims, s.centre)
	}
	for _, i := range s.used {
		for _, sign := range []float64{-1, 1} {
			aim := slices.Clone(pole)
			aim[i] += sign * max(s.width(i), math.Abs(pole[i]))
			aims = append(aims, aim)
		}
	}
	return slices.ContainsFunc(aims, func(aim []float64) bool {
		at := func(share float64) float64 { return s.objective.Value(program.Between(pole, aim, share)) }
		if !s.contains(program.Between(pole, aim, 1e-5)) {
			return false
		}
		far, near, nearest := at(1e-5), at(1e-8), at(1e-11)
		return far-near > 1e-12*math.Abs(near) && near-nearest > 0.98*(far-near) && !(value > nearest)
	})
}

// followRays follows the objective to infinity from the best point and, if that is
// too far out to show a trend, from the centre. It reports whether the objective
// rises in the end along the ray that leads straight outwards.
func (s *search) followRays(ctx context.Context, mayBeUnbounded bool) (turned bool, err error) {
	isFar := math.Abs(s.result.Point[s.farthest()]) > firstClip*s.size
	if isFar {
		if err := s.findCentre(ctx); err != nil {
			return false, err
		}
	}
	for k, direction := range s.directions(ctx) {
		rays := []*ray{s.newRay(s.result.Point, direction)}
		if turned = turned || k == 0 && rays[0].rises(); isFar {
			rays = append(rays, s.newRay(s.centre, direction))
		}
		for _, r := range rays {
			if r.plunges() && mayBeUnbounded {
				return false, fault.NoAnswer("the objective is unbounded: it falls without limit as %s", s.describe(direction))
			}
			if err := cmp.Or(s.learnFrom(ctx, r), ctx.Err()); err != nil || s.result.Approached {
				return turned, err
			}
		}
	}
	return turned, nil
}

// learnFrom takes up a limit that a ray approaches, or a lower valley that it crosses.
func (s *search) learnFrom(ctx context.Context, r *ray) error {
	lowest, gap := floats.MinIdx(r.values), s.gap()
	fall := s.result.Value - r.values[lowest]
	if fall > gap {
		s.result.Gap, s.result.Guarantee = math.Inf(1), None
	}
	switch {
	case fall >= -gap && r.levelsOff() && r.isGradual():
		s.offer(r.point(r.times[slices.IndexFunc(r.values, func(v float64) bool { return v <= r.values[lowest]+gap/2 })]))
		s.noteApproach("as " + s.describe(r.direction))
	case fall > gap:
		s.offer(r.point(r.times[lowest]))
		if err := s.findCentre(ctx); err != nil {
			return err
		}
		_, err := s.descend(ctx, s.result.Point)
		return err
	}
	return nil
}

func (s *search) describe(direction []float64) string {
	sizes := make([]float64, len(direction))
	for i, rate := range direction {
		sizes[i] = math.Abs(rate) * (1e-9 + indicator(slices.Contains(s.used, i)))
	}
	i := floats.MaxIdx(sizes)
	return fmt.Sprintf("%s goes to %v", s.System.Variables[i].Name, math.Copysign(math.Inf(1), direction[i]))
}

// directions returns some in which the system goes on for ever: straight outwards
// from the origin through the best point, along axes, and at random.
func (s *search) directions(ctx context.Context) (directions [][]float64) {
	const scattered, most = 16, 64
	open := slices.DeleteFunc(s.open(), func(i int) bool { return !slices.Contains(s.used, i) })
	add := func(rate func(i int) float64) {
		direction := make([]float64, len(s.box))
		for _, i := range open {
			direction[i] = rate(i)
		}
		if direction = s.recede(ctx, direction); direction != nil {
			directions = append(directions, direction)
		}
	}
	reach := math.Abs(s.result.Point[s.farthest()])
	add(func(i int) float64 { return s.result.Point[i] * indicator(math.Abs(s.result.Point[i]) > reach/100) })
	for _, axis := range open[:min(len(open), most)] {
		add(func(i int) float64 { return indicator(i == axis) })
		add(func(i int) float64 { return -indicator(i == axis) })
	}
	for rng, k := random.New(s.Seed, rayStream), 0; k < scattered && len(open) > 1; k++ {
		add(func(int) float64 { return rng.NormFloat64() })
	}
	return directions
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// recede returns the nearest unit direction in which the system has no end, or nil.
func (s *search) recede(ctx context.Context, direction []float64) []float64 {
	toZero := func(limit float64) float64 {
		if math.IsInf(limit, 0) {
			return limit
		}
		return 0
	}
	cone := &polytope.System{Variables: slices.Clone(s.System.Variables), Rows: slices.Clone(s.System.Rows)}
	for i := range cone.Variables {
		cone.Variables[i].Lower, cone.Variables[i].Upper = toZero(s.box[i].Lo), toZero(s.box[i].Hi)
		direction[i] = min(max(direction[i], cone.Variables[i].Lower), cone.Variables[i].Upper)
	}
	if !convex.Normalise(direction) {
		return nil
	}
	if len(cone.Rows) == 0 {
		return direction
	}
	for i, row := range cone.Rows {
		cone.Rows[i].Lower, cone.Rows[i].Upper = toZero(row.Lower), toZero(row.Upper)
	}
	mode, err := cone.Mode(ctx, polytope.RoundOptions{Density: s.nearness(direction), Threads: s.Threads})
	if err != nil {
		return nil
	}
	const slight = 1e-5
	for i, rate := range mode.Point {
		direction[i] = rate * indicator(math.Abs(rate) > slight)
	}
	if !convex.Normalise(direction) {
		return nil
	}
	return direction
}
