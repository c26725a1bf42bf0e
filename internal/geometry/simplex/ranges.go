package simplex

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// Ranges returns the least and the greatest value of each wanted column of p, which
// may be infinite. They do not depend on the number of threads.
//
// Columns that [Shrink] joins share their programs, and an end needs none once some
// optimum has had the column at its own limit.
func Ranges(ctx context.Context, p Problem, wanted []int, threads int, report func(done float64)) ([][2]float64, error) {
	shrunk := Shrink(p)
	first := New(shrunk.Problem)
	first.Crash()
	if err := first.persist(ctx); err != nil {
		return nil, err
	}
	needed := make([]bool, shrunk.A.Columns())
	for _, j := range wanted {
		if k := shrunk.Images[j].Variable; k >= 0 {
			needed[k] = true
		}
	}
	found := &survey{ends: make([][2]float64, len(needed)), escapes: func() []float64 { return escapes(ctx, p, shrunk) }}
	for k := range needed {
		if needed[k] {
			found.open = append(found.open, end{column: k}, end{column: k, side: 1})
		}
	}
	if err := found.complete(ctx, first, threads, report); err != nil {
		return nil, err
	}
	ranges := make([][2]float64, len(wanted))
	for n, j := range wanted {
		if image := shrunk.Images[j]; image.Variable >= 0 {
			least, greatest := times(found.ends[image.Variable][0], found.ends[image.Variable][1], image.Scale)
			ranges[n] = [2]float64{p.settle(j, min(least, greatest)), p.settle(j, max(least, greatest))}
		}
	}
	return ranges, nil
}

// escapes returns, for the shrunk columns that have one limit, the sign of a move that can go on for
// ever. It is zero where there is none, or none was found. One program on the cone of rays tells them all.
func escapes(ctx context.Context, p Problem, shrunk *Shrunk) []float64 {
	cone := Problem{A: p.A, Lower: slices.Clone(p.Lower), Upper: slices.Clone(p.Upper), MostFill: DenseFill(p.A.Rows())}
	for _, limits := range [][]float64{cone.Lower, cone.Upper} {
		for j, limit := range limits {
			if !math.IsInf(limit, 0) {
				limits[j] = 0
			}
		}
	}
	signs := make([]float64, shrunk.A.Columns())
	moves, _ := Support(ctx, cone) // without it, each end has its own program
	for j, moved := range moves {
		// The limits of a free column sum to NaN, and those of a signed one to its open side.
		if image, side := shrunk.Images[j], cone.Lower[j]+cone.Upper[j]; moved && image.Variable >= 0 && math.IsInf(side, 0) {
			signs[image.Variable] = math.Copysign(1, side*image.Scale)
		}
	}
	return signs
}

// settle puts a value on a variable's limit if only round-off parts them.
func (p Problem) settle(j int, value float64) float64 {
	for _, limit := range [2]float64{p.Lower[j], p.Upper[j]} {
		if !math.IsInf(value, 0) && math.Abs(value-limit) <= cancelled*math.Abs(value) {
			return limit
		}
	}
	return min(max(value, p.Lower[j]), p.Upper[j])
}

// end is the least value of a column if side is 0, and the greatest if it is 1.
type end struct {
	column, side int
	// farthest is how far towards the end any optimum has taken the column from zero.
	farthest float64
}

// direction is the sign of a move towards the end.
func (e *end) direction() float64 { return float64(2*e.side - 1) }

// survey holds the ends of the columns' ranges, and lists those not yet found.
type survey struct {
	ends [][2]float64
	open []end
	// escapes is worth its price once many rays have been found one by one.
	escapes func() []float64
	rays    int
}

// complete finds the open ends in lanes, each with a basis of its own. In every round
// each lane takes the end that it seems nearest to.
func (v *survey) complete(ctx context.Context, first *Solver, threads int, report func(done float64)) error {
	const pushes, endsPerLane, mostLanes, manyRays = 3, 256, 16, 32
	v.learn(first)
	lanes, total := []*Solver{first, first.Clone()}, len(v.open)
	for range min(pushes, total/endsPerLane) {
		if err := v.pushTogether(ctx, lanes, threads); err != nil {
			return err
		}
	}
	for len(lanes) < min(len(v.open)/endsPerLane, mostLanes) {
		lanes = append(lanes, lanes[len(lanes)-2].Clone())
	}
	taken := make([]end, len(lanes))
	for len(v.open) > 0 {
		report(1 - float64(len(v.open))/float64(total))
		busy := lanes[:min(len(lanes), len(v.open))]
		for k, s := range busy {
			taken[k] = v.takeNearest(s)
		}
		err := parallel.For(ctx, threads, len(busy), func(_, k int) (err error) {
			v.ends[taken[k].column][taken[k].side], err = busy[k].reach(ctx, taken[k])
			return err
		})
		if err != nil {
			return err
		}
		for _, s := range busy {
			if s.feasible {
				v.learn(s)
				continue
			}
			v.follow(s.Ray())
			if v.rays++; v.rays == manyRays {
				v.follow(v.escapes())
			}
		}
	}
	return nil
}

// pushTogether has one lane push all columns down at once, and another up. That brings
// many to their limits for the price of a few single programs.
func (v *survey) pushTogether(ctx context.Context, lanes []*Solver, threads int) error {
	err := parallel.For(ctx, threads, 2, func(_, side int) error {
		s, cost := lanes[side], make([]float64, len(v.ends))
		for _, e := range v.open {
			if _, room := s.variables[e.column].limit(e.direction()); e.side == side && !math.IsInf(room, 0) {
				cost[e.column] = -e.direction() / s.units[e.column]
			}
		}
		s.SetCost(cost)
		return stillFeasible(s.persist(ctx))
	})
	v.learn(lanes[0])
	v.learn(lanes[1])
	return err
}

// stillFeasible passes on the outcome of a program on a body that is known to have a point.
func stillFeasible(err error) error {
	if errors.Is(err, ErrInfeasible) {
		return ErrPrecision
	}
	return err
}

// learn closes the ends that a solver's optimum has at their limits.
func (v *survey) learn(s *Solver) {
	open := v.open[:0]
	for _, e := range v.open {
		column := &s.variables[e.column]
		if limit, room := column.limit(e.direction()); room <= 0 {
			v.ends[e.column][e.side] = limit * s.units[e.column]
			continue
		}
		e.farthest = max(e.farthest, e.direction()*column.value)
		open = append(open, e)
	}
	v.open = open
}

// follow closes the ends that a ray takes to infinity.
func (v *survey) follow(ray []float64) {
	v.open = slices.DeleteFunc(v.open, func(e end) bool {
		endless := e.direction()*ray[e.column] > 0
		if endless {
			v.ends[e.column][e.side] = math.Inf(int(e.direction()))
		}
		return endless
	})
}

// takeNearest removes from the open ends one whose column is as far out, in a solver's
// optimum, as it has ever been.
func (v *survey) takeNearest(s *Solver) end {
	nearest, best := 0, 0.0
	for k := range v.open {
		e := &v.open[k]
		if out := e.direction() * s.variables[e.column].value; out > best*e.farthest && e.farthest > 0 {
			nearest, best = k, out/e.farthest
		}
	}
	e := v.open[nearest]
	v.open = slices.Delete(v.open, nearest, nearest+1)
	return e
}

func (s *Solver) reach(ctx context.Context, e end) (float64, error) {
	clear(s.cost)
	s.cost[e.column], s.costUnit = -e.direction(), s.units[e.column]
	err := s.persist(ctx)
	if errors.Is(err, ErrUnbounded) {
		return math.Inf(int(e.direction())), nil
	}
	if err != nil || !s.nonzero(e.column) {
		return 0, stillFeasible(err)
	}
	return s.Value(e.column), nil
}
