package polytope

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// LoopRemover takes the internal cycles out of points of a body; see [System.Loops].
//
// From a point v it subtracts the cycle z that leaves the least total flux Σ|v − z|, such
// that no flux grows or changes sign, the objective keeps its value and the point stays
// in the body. That is CycleFreeFlux (Desouki, Jarre, Gelius-Dietrich and Lercher,
// Bioinformatics 31, 2015). Where several cycles are as good, the larger fluxes give way,
// so the result does not depend on the order of the variables. The program's multipliers
// are potentials along which every remaining flux runs downhill, which proves that no
// cycle is left, unless a limit holds one.
type LoopRemover struct {
	// Variables lists those that it may change.
	Variables []int

	// system is the given one without its round-off.
	given, system *System
	inLoop        []bool
	balances      *sparse.Matrix // on Variables
	// rows are the system's, and then the sums that keep their values. guards lists those
	// on Variables that are not balances.
	rows   []Row
	guards []int
	// program has a column for each of Variables, the guards and then the balances.
	program *simplex.Shrunk
	start   *simplex.Solver
	solvers sync.Pool
}

// ForcedLoops describes the cycles that cannot be taken out of a point.
type ForcedLoops struct {
	// Variables are those that are still in a cycle.
	Variables []int
	// Limits names what keeps it going: bounds, rows, the objective or measurements.
	Limits []string
}

// NewLoopRemover prepares to remove loops from any number of points. What was measured
// keeps its value in each, as the objective does.
func (s *System) NewLoopRemover(ctx context.Context, measured ...Measurement) (*LoopRemover, error) {
	inLoop, err := s.Loops(ctx)
	if err != nil {
		return nil, err
	}
	r := &LoopRemover{given: s, system: s.withoutRoundOff(), inLoop: inLoop, Variables: sparse.Where(len(inLoop), func(j int) bool { return inLoop[j] })}
	s = r.system
	r.rows = append(slices.Clip(s.Rows), Row{Name: "the objective", Terms: s.Objective.Terms})
	for _, m := range measured {
		r.rows = append(r.rows, Row{Name: "the measurement of " + m.Name, Terms: m.Terms})
	}
	var balances []int
	for i, row := range r.rows {
		if !slices.ContainsFunc(row.Terms, func(t Term) bool { return inLoop[t.Variable] }) {
			continue
		}
		if i < len(s.Rows) && s.keepsCycles(i) {
			balances = append(balances, i)
		} else {
			r.guards = append(r.guards, i)
		}
	}
	all := s.matrix(r.rows)
	r.balances = all.Select(balances, r.Variables)
	r.program = simplex.Shrink(r.widest(all.Select(slices.Concat(r.guards, balances), r.Variables)))
	r.start = simplex.New(r.program.Problem)
	r.start.Crash()
	return r, nil
}

// isNet reports whether one of Variables is a net flux, which only follows the others.
func (r *LoopRemover) isNet(k int) bool { return r.system.Annotation(r.Variables[k]).Net }

// widest returns the program with limits that stand in for those of any point.
func (r *LoopRemover) widest(a *sparse.Matrix) simplex.Problem {
	const anyRoom = 1000
	size := a.Columns() + a.Rows()
	p := simplex.Problem{A: a, Lower: make([]float64, size), Upper: make([]float64, size)}
	for k, j := range r.Variables {
		p.Lower[k], p.Upper[k] = min(r.system.Variables[j].Lower, 0), max(r.system.Variables[j].Upper, 0)
		if r.isNet(k) {
			p.Lower[k], p.Upper[k] = math.Inf(-1), math.Inf(1)
		}
	}
	for k := range r.guards {
		p.Lower[a.Columns()+k], p.Upper[a.Columns()+k] = -anyRoom, anyRoom
	}
	return p
}

// Remove changes a point of the body in place, and returns the loops that limits force on
// it, or nil if none is left. A point with no loop is not touched. The result depends on
// the point alone, and Remove is safe for concurrent use.
func (r *LoopRemover) Remove(ctx context.Context, point []float64) (*ForcedLoops, error) {
	if len(r.Variables) == 0 {
		return nil, nil
	}
	solver, _ := r.solvers.Get().(*simplex.Solver)
	if solver == nil {
		solver = r.start.Clone()
	}
	defer r.solvers.Put(solver)
	solver.Reset(r.start)
	lower, upper := r.room(point)
	r.program.SetLimits(solver, lower, upper)
	solver.SetCost(r.program.Cost(r.cost(point)))
	if err := solver.Solve(ctx); err != nil {
		return nil, err
	}
	r.subtract(point, solver)
	limits := r.forcing(solver, lower, upper)
	if limits == nil {
		return nil, nil
	}
	left, err := simplex.Support(ctx, cycleCone(r.balances, func(k int) (lower, upper float64) {
		if r.isNet(k) {
			return -1, 1
		}
		return point[r.Variables[k]], point[r.Variables[k]]
	}))
	if !slices.Contains(left, true) {
		return nil, err
	}
	return &ForcedLoops{sparse.Gather(r.Variables, sparse.Where(len(left), func(k int) bool { return left[k] })), limits}, nil
}

// room returns how much may be subtracted from each of Variables, and then each guard.
func (r *LoopRemover) room(point []float64) (lower, upper []float64) {
	size := len(r.Variables) + len(r.guards)
	lower, upper = make([]float64, size), make([]float64, size)
	for k, j := range r.Variables {
		v := r.system.Variables[j]
		most := point[j] - v.nearestZero()
		if lower[k], upper[k] = min(most, 0), max(most, 0); r.isNet(k) {
			lower[k], upper[k] = min(point[j]-v.Upper, 0), max(point[j]-v.Lower, 0)
		}
	}
	for k, i := range r.guards {
		if i >= len(r.system.Rows) {
			continue // a sum that keeps its value has no room
		}
		row, value := r.system.Rows[i], 0.0
		for _, term := range row.Terms {
			value += term.Coefficient * point[term.Variable]
		}
		lower[len(r.Variables)+k], upper[len(r.Variables)+k] = min(value-row.Upper, 0), max(value-row.Lower, 0)
	}
	return lower, upper
}

func (v Variable) nearestZero() float64 { return min(max(0, v.Lower), v.Upper) }

func (r *LoopRemover) cost(point []float64) []float64 {
	const tieBreak = 1e-4
	cost, largest := sparse.Gather(point, r.Variables), r.largest(point)
	for k, flux := range cost {
		if cost[k] = 0; flux != 0 && !r.isNet(k) {
			cost[k] = -math.Copysign(1, flux) - tieBreak*flux/largest
		}
	}
	return cost
}

func (r *LoopRemover) largest(point []float64) (largest float64) {
	for _, j := range r.Variables {
		largest = max(largest, math.Abs(point[j]))
	}
	return largest
}

// subtract takes the solver's cycle from the point. A flux of which only the point's own
// round-off could still go is put exactly at its least.
func (r *LoopRemover) subtract(point []float64, solver *simplex.Solver) {
	residue := min(1e-12*r.largest(point), 1e-10)
	for k, j := range r.Variables {
		cycle := r.program.Value(solver, k)
		if cycle == 0 {
			continue
		}
		v := r.system.Variables[j]
		size, left := math.Abs(point[j]), point[j]-cycle
		if least := v.nearestZero(); (left-least)*point[j] < 0 && !r.isNet(k) || math.Abs(left-least) <= min(max(residue, 1e-15*size), 1e-6*size) {
			left = least
		}
		point[j] = min(max(left, v.Lower), v.Upper)
	}
}

// forcing names the limits, other than the fluxes' signs, that the optimum presses on.
func (r *LoopRemover) forcing(solver *simplex.Solver, lower, upper []float64) (names []string) {
	s := r.system
	for k := range lower {
		if k < len(r.Variables) {
			j := r.Variables[k]
			if v := s.Variables[j]; (v.Lower > 0 || r.isNet(k)) && r.program.Presses(solver, k, 1, upper[k]) {
				names = append(names, describeLimits(s.variableName(j), v.Lower, math.Inf(1)))
			} else if (v.Upper < 0 || r.isNet(k)) && r.program.Presses(solver, k, -1, lower[k]) {
				names = append(names, describeLimits(s.variableName(j), math.Inf(-1), v.Upper))
			}
		} else if r.program.Presses(solver, k, 1, upper[k]) || r.program.Presses(solver, k, -1, lower[k]) {
			if i := r.guards[k-len(r.Variables)]; i < len(s.Rows) {
				names = append(names, "row "+s.rowName(i))
			} else {
				names = append(names, r.rows[i].Name)
			}
		}
	}
	return names
}
