package simplex

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/lu"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Problem is a body. Its variables are the columns x of A and then the values A x
// of its rows, and each has two limits, which may be equal or infinite.
type Problem struct {
	A            *sparse.Matrix
	Lower, Upper []float64
	// MostFill, if positive, ends a solve with [ErrFill] when the factors of a basis have
	// more entries, for a caller that has a better method for dense work.
	MostFill int
	// sizes, if not nil, holds the sum of the sizes of the terms that were added to make
	// each entry, which is what its round-off is a share of.
	sizes *sparse.Matrix
}

var (
	// ErrInfeasible says that no point meets the limits; see [Solver.Farkas].
	ErrInfeasible = errors.New("no point meets the constraints")
	// ErrUnbounded says that the cost falls for ever; see [Solver.Ray].
	ErrUnbounded = errors.New("the objective is unbounded")
	// ErrFill says that the factors have outgrown [Problem.MostFill].
	ErrFill = errors.New("the basis is too dense")
	// ErrPrecision says that no answer could be certified.
	ErrPrecision = errors.New("the linear program is too ill-conditioned to solve")
)

type entry = lu.Entry

// Solver holds a problem, a cost and a basis. The same calls give the same answers.
// It is not safe for concurrent use; give each thread a [Solver.Clone].
type Solver struct {
	// Pivots counts the steps of all solves.
	Pivots int

	*model
	lower, upper, cost []float64 // as given, in the model's units
	costUnit           float64

	variables []variable
	shifts    []float64 // of the costs, while the dual method runs
	factors   *lu.Factors
	factored  bool // the factors are those of the basis
	pricer    pricer
	// point and prices are the basis's values and reduced costs, once refined.
	point, prices refined
	// proof is a refined column or row of the tableau.
	proof refined

	// warm says that it has solved before, and feasible that the values are still those
	// of an optimum, so that only the cost is new.
	warm, feasible bool
	tolerances
	random     rand.PCG
	candidates []int32 // may hold a pivot's first variable
	stalled    int     // steps in a row that led nowhere
	pivotLimit int
	scratch
}

// variable is what the methods know of one variable. One that is not basic may rest
// anywhere within its limits.
type variable struct {
	value, lower, upper float64 // the limits may be perturbed
	reduced             float64
	// The squared lengths of its edges, in the dual method and in the primal.
	rowWeight, columnWeight float64
	// excused is a violation that was put down to round-off: of its limits if it is
	// basic, and otherwise of the sign of its reduced cost.
	excused float64
	basic   bool
	listed  bool // among the candidates
	counted bool // in the length of a primal edge
}

func firstVariable(basic bool) variable {
	return variable{basic: basic, counted: !basic, rowWeight: 1, columnWeight: 1}
}

type tolerances struct {
	primal, dual float64
	// pivot is the size up to which an entry of the tableau is passed over.
	pivot float64
	// careful says that an answer was refused, so that all values are now refined.
	careful bool
}

// Trace pathways carry values far below any limit, and ties must be broken on a finer
// scale still, so the tolerances start lower than is usual.
var firstTolerances = tolerances{primal: 1e-12, dual: 1e-11, pivot: 1e-11}

const shrinkage = 1e-3

// tighten lowers a tolerance to well below the violation that it let pass.
func (t *tolerances) tighten(primal, dual float64) {
	if t.careful = true; primal > 0 {
		t.primal = min(t.primal, shrinkage*primal)
	} else {
		t.dual = min(t.dual, shrinkage*dual)
	}
}

type scratch struct {
	column, row, inverseRow, input, output []entry
	byRow, byVariable                      []float64 // zero between uses
	sums                                   []dd.Sum
	breakpoints                            []breakpoint
	basis                                  []int32
}

// New returns a solver with no cost. It keeps nothing of p.
func New(p Problem) *Solver {
	s := newSolver(newModel(p))
	for j := range s.variables {
		s.variables[j] = firstVariable(j >= s.firstRow)
		s.SetLimits(j, p.Lower[j], p.Upper[j])
	}
	return s
}

func newSolver(m *model) *Solver {
	n := len(m.units)
	vector := func() []float64 { return make([]float64, n) }
	return &Solver{
		model: m, lower: vector(), upper: vector(), cost: vector(), costUnit: 1, shifts: vector(),
		variables: make([]variable, n), factors: lu.New(&m.columns, m.height), pricer: newPricer(m),
		scratch: scratch{byRow: make([]float64, m.height), byVariable: vector(), sums: make([]dd.Sum, n)},
	}
}

// Clone returns a solver of its own with the same limits, cost and basis. Many
// threads may clone one solver at once.
func (s *Solver) Clone() *Solver {
	clone := newSolver(s.model)
	clone.Reset(s)
	return clone
}

// Reset gives s the limits, cost and basis of a solver that it is a clone of, or
// the reverse. What s does next does not depend on what it did before.
func (s *Solver) Reset(to *Solver) {
	copy(s.lower, to.lower)
	copy(s.upper, to.upper)
	copy(s.cost, to.cost)
	copy(s.variables, to.variables)
	s.costUnit, s.warm, s.feasible, s.factored = to.costUnit, to.warm, to.feasible, false
}

// SetLimits changes the limits of a variable.
func (s *Solver) SetLimits(j int, lower, upper float64) {
	s.lower[j], s.upper[j], s.feasible = lower/s.units[j], upper/s.units[j], false
}

// SetCost sets the cost of each variable. Those past the end of cost have none.
func (s *Solver) SetCost(cost []float64) {
	const widest = 10 // binary orders from the unit to the largest cost
	clear(s.cost)
	sum, count, most := 0, 0, math.MinInt
	for j, c := range cost {
		if c != 0 {
			s.cost[j] = c * s.units[j]
			_, exponent := math.Frexp(s.cost[j])
			sum, count, most = sum+exponent, count+1, max(most, exponent)
		}
	}
	if count > 0 {
		s.costUnit = math.Ldexp(1, max(sum/count, most-widest)-1)
		for j := range cost {
			s.cost[j] /= s.costUnit
		}
	}
}

// Place makes a variable start the next solve from a value, unless it is basic. At
// first all start as near to zero as their limits allow.
func (s *Solver) Place(j int, value float64) {
	s.variables[j].value, s.feasible = value/s.units[j], false
}

// Basic reports whether a variable is in the basis.
func (s *Solver) Basic(j int) bool { return s.variables[j].basic }

// SetBasis chooses the basic variables. Too many, too few or dependent ones are mended.
func (s *Solver) SetBasis(basic []bool) {
	for j := range s.variables {
		v := &s.variables[j]
		v.basic, v.counted, v.rowWeight, v.columnWeight = basic[j], !basic[j], 1, 1
	}
	s.factored, s.feasible = false, false
}

// Solve finds an optimal basis. The error is nil, one of this package's or the
// context's. After any of them the solver can be changed and used again.
func (s *Solver) Solve(ctx context.Context) error {
	s.tolerances = firstTolerances
	s.random.Seed(1, 2)
	s.pivotLimit = s.Pivots + 10_000 + 50*len(s.variables)
	start := s.startAnew
	if s.feasible {
		start = s.startFromOptimum
	}
	err := start(ctx)
	if err == nil {
		err = s.finish(ctx)
	}
	s.warm, s.feasible = true, err == nil
	return err
}

// persist is Solve, with a second try if that runs out of precision. The way there may be
// to blame, and the rows' own variables are the safest start.
func (s *Solver) persist(ctx context.Context) error {
	if err := s.Solve(ctx); !errors.Is(err, ErrPrecision) {
		return err
	}
	for j := range s.variables {
		s.variables[j] = firstVariable(j >= s.firstRow)
	}
	s.factored, s.warm = false, false
	return s.Solve(ctx)
}

func (s *Solver) startFromOptimum(ctx context.Context) error {
	if !s.factored {
		if err := s.refresh(ctx); err != nil {
			return err
		}
	}
	for j := range s.variables {
		s.variables[j].excused = 0
	}
	s.computePrices()
	s.allowForNoise()
	return s.runPrimal(ctx)
}

func (s *Solver) startAnew(ctx context.Context) error {
	for j := range s.variables {
		if s.variables[j].excused = 0; !(s.lower[j] <= s.upper[j]) || math.IsInf(s.lower[j], 1) || math.IsInf(s.upper[j], -1) {
			s.proof.reset(len(s.variables), 0)
			return ErrInfeasible
		}
	}
	s.restore()
	if err := s.refresh(ctx); err != nil {
		return err
	}
	s.flipIfMany()
	if outside, _ := s.violations(); outside {
		return s.runDual(ctx)
	}
	return s.runPrimal(ctx)
}

// finish runs the two methods in turn until the basis passes its audit.
func (s *Solver) finish(ctx context.Context) error {
	const mostRounds, trusting, patient = 60, 3, 5
	for round := range mostRounds {
		// The methods can undo each other's work, over noise or entries that they pass over.
		if s.careful = s.careful || round >= trusting; round >= patient {
			s.pivot = max(s.pivot*shrinkage, resolved)
		}
		s.restore()
		err := s.refine(ctx)
		if err != nil {
			return err
		}
		outside, improvable := s.violations()
		if !outside && !improvable {
			primal, dual, err := s.audit(ctx)
			if err != nil || primal == 0 && dual == 0 {
				return err
			}
			outside = primal > 0
			s.tighten(primal, dual)
		}
		if outside {
			err = s.runDual(ctx)
		} else {
			err = s.runPrimal(ctx)
		}
		if err != nil {
			return err
		}
	}
	return ErrPrecision
}

// restore undoes all perturbations.
func (s *Solver) restore() {
	clear(s.shifts)
	for j := range s.variables {
		v := &s.variables[j]
		if v.lower, v.upper = s.lower[j], s.upper[j]; !v.basic {
			v.value = v.within(v.value)
		}
	}
}

// violations reports whether a value or a reduced cost is off by more than the tolerance.
func (s *Solver) violations() (outside, improvable bool) {
	for j := range s.variables {
		if v := &s.variables[j]; v.basic {
			outside = outside || v.outside() > s.primal+v.excused
		} else {
			improvable = improvable || v.gain() > s.dual+v.excused
		}
	}
	return outside, improvable
}

func (v *variable) within(value float64) float64 {
	switch {
	case value < v.lower:
		return v.lower
	case value > v.upper:
		return v.upper
	}
	return value
}

// outside returns how far the value is beyond its limits.
func (v *variable) outside() float64 { return math.Abs(v.value - v.within(v.value)) }

// gain returns how fast the cost falls if the variable moves as its limits allow. Like
// limit, it does not branch on a sign, which no processor can predict.
func (v *variable) gain() float64 {
	if (v.value-v.lower)*v.reduced > 0 || (v.value-v.upper)*v.reduced > 0 {
		return math.Abs(v.reduced)
	}
	return 0
}

// limit returns the limit that lies in the direction of rate, and the room before it.
func (v *variable) limit(rate float64) (limit, room float64) {
	down := math.Float64bits(rate) >> 63
	limit = [2]float64{v.upper, v.lower}[down]
	return limit, [2]float64{limit - v.value, v.value - limit}[down]
}

// Value returns a variable's value at the optimum. It lies within its limits.
func (s *Solver) Value(j int) float64 {
	v := &s.variables[j]
	return v.within(v.value) * s.units[j]
}

// Exact is [Solver.Value] in double-double.
func (s *Solver) Exact(j int) dd.Float {
	if v := &s.variables[j]; v.value <= v.lower || v.value >= v.upper {
		return dd.Of(s.Value(j))
	}
	return s.point.of[j].Scale(s.units[j])
}

// nonzero reports whether a variable's value at the optimum is more than the
// round-off in the data can explain.
func (s *Solver) nonzero(j int) bool {
	const beyondDoubt = 1e-5
	v := &s.variables[j]
	size := math.Abs(v.within(v.value))
	return size > 0 && (!v.basic || size > beyondDoubt*s.point.size || size > s.doubtOfValue(&s.point, int32(j), cancelled))
}

// Reduced returns a variable's reduced cost at the optimum, or zero if round-off can
// explain it. That of a row's variable is the row's multiplier. The optimal face is
// where each variable whose reduced cost is not zero keeps its value.
func (s *Solver) Reduced(j int) float64 {
	v := &s.variables[j]
	if v.basic || v.reduced == 0 || v.gain() > 0 || math.Abs(v.reduced) <= s.doubtOfPrice(&s.prices, int32(j), cancelled) {
		return 0
	}
	return v.reduced * s.costUnit / s.units[j]
}

// Ray returns, after [ErrUnbounded], a direction of all variables that no limit
// stops and in which the cost falls.
func (s *Solver) Ray() []float64 {
	ray := dd.Round(s.proof.of)
	for j := range ray {
		if ray[j] != 0 && s.variables[j].basic && math.Abs(ray[j]) <= s.doubtOfValue(&s.proof, int32(j), cancelled) {
			ray[j] = 0
		}
		ray[j] *= s.units[j]
	}
	return ray
}

// Farkas returns, after [ErrInfeasible], a weight for each variable. The weighted sum
// of the variables is zero whatever x is, yet it is positive at all values within
// the limits. All weights are zero if one variable's own limits cross.
func (s *Solver) Farkas() []float64 {
	weights := dd.Round(s.proof.of)
	for j, w := range weights {
		if w != 0 && !s.variables[j].basic && math.Abs(w) <= s.doubtOfPrice(&s.proof, int32(j), cancelled) {
			weights[j] = 0
		}
		weights[j] /= s.units[j]
	}
	return weights
}
