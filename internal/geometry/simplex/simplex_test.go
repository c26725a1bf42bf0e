package simplex_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

var inf = math.Inf(1)

// program is a problem written out in full. Its limits are the columns', then the rows'.
type program struct {
	a                  [][]float64
	lower, upper, cost []float64
}

func (p program) problem() simplex.Problem {
	a := sparse.New(len(p.cost), 0)
	for _, row := range p.a {
		for j, value := range row {
			if value != 0 {
				a.Put(j, value)
			}
		}
		a.EndRow()
	}
	return simplex.Problem{A: a, Lower: p.lower, Upper: p.upper}
}

func (p program) value(s *simplex.Solver) (value float64) {
	for j, c := range p.cost {
		value += c * s.Value(j)
	}
	return value
}

// planted returns a degenerate program in small whole numbers, and its optimum, which
// holds by construction: a point and multipliers are drawn first.
func planted(r *rand.Rand) (p program, optimum float64) {
	n, m := 1+r.IntN(40), r.IntN(30)
	whole := func(zeros float64) float64 {
		if r.Float64() < zeros {
			return 0
		}
		return float64(r.IntN(9) - 4)
	}
	x, zeros := make([]float64, n+m), r.Float64()
	for j := range n {
		x[j] = whole(zeros)
	}
	p.cost = make([]float64, n)
	for i := range m {
		row, empty := make([]float64, n), 1-float64(2+r.IntN(4))/float64(n)
		for j := range row {
			if row[j] = whole(empty); i > 1 && i%7 == 0 {
				row[j] = p.a[i-1][j] - 2*p.a[i-2][j]
			}
			x[n+i] += row[j] * x[j]
		}
		p.a = append(p.a, row)
	}
	for j, value := range x {
		rooms := []float64{0, 0, 1, 3, 1e6, inf}
		lower, upper, reduced := value-rooms[r.IntN(6)], value+rooms[r.IntN(6)], whole(0.5)
		if j >= n && r.IntN(2) == 0 {
			lower, upper = value, value
		}
		if reduced > 0 {
			lower = value
		} else if reduced < 0 {
			upper = value
		}
		p.lower, p.upper, optimum = append(p.lower, lower), append(p.upper, upper), optimum+reduced*value
		if j < n {
			p.cost[j] += reduced
			continue
		}
		for k, a := range p.a[j-n] {
			p.cost[k] += reduced * a
		}
	}
	return p, optimum
}

// rescale changes each variable's unit by up to 10^±orders, which also rounds the data.
func (p program) rescale(r *rand.Rand, orders float64) {
	for j := range p.lower {
		unit := math.Pow(10, orders*(2*r.Float64()-1))
		p.lower[j], p.upper[j] = p.lower[j]/unit, p.upper[j]/unit
		if i := j - len(p.cost); i >= 0 {
			for k := range p.a[i] {
				p.a[i][k] /= unit
			}
			continue
		}
		p.cost[j] *= unit
		for _, row := range p.a {
			row[j] *= unit
		}
	}
}

func eachSeed(t *testing.T, count int, test func(r *rand.Rand)) {
	for seed := range uint64(count * testkit.Length()) {
		if test(rand.New(rand.NewPCG(seed, 0))); t.Failed() {
			t.Fatalf("at seed %d", seed)
		}
	}
}

func TestPlantedOptimaInAnyUnits(t *testing.T) {
	eachSeed(t, 3000, func(r *rand.Rand) {
		p, want := planted(r)
		p.rescale(r, []float64{0, 1, 8}[r.IntN(3)])
		shrunk, err := simplex.Minimize(t.Context(), p.problem(), p.cost)
		if got := p.value(shrunk); err != nil || math.Abs(got-want) > 1e-6 {
			t.Errorf("shrunk first: got %v and %v, want %v", got, err, want)
		}
		plain := simplex.New(p.problem())
		plain.SetCost(p.cost)
		if err := plain.Solve(t.Context()); err != nil || math.Abs(p.value(plain)-want) > 1e-6 {
			t.Errorf("got %v and %v, want %v", p.value(plain), err, want)
		}
	})
}

// Whatever the outcome, it comes with a proof, which is checked here from the data alone.
func TestWarmSolvesProveTheirOutcomes(t *testing.T) {
	outcomes := map[error]int{}
	eachSeed(t, 500, func(r *rand.Rand) {
		p, _ := planted(r)
		s := simplex.New(p.problem())
		for range 8 {
			if j := r.IntN(len(p.lower)); r.IntN(2) == 0 {
				p.cost[j%len(p.cost)] = float64(r.IntN(19) - 9)
			} else {
				p.lower[j] = []float64{-inf, -2, 0, 1}[r.IntN(4)]
				p.upper[j] = []float64{1, 5, inf, inf}[r.IntN(4)]
				s.SetLimits(j, p.lower[j], p.upper[j])
			}
			s.SetCost(p.cost)
			err := s.Solve(t.Context())
			if outcomes[err]++; !p.proves(s, err) {
				t.Errorf("no proof of the outcome %v", err)
			}
		}
	})
	if min(outcomes[nil], outcomes[simplex.ErrInfeasible], outcomes[simplex.ErrUnbounded]) < 100 {
		t.Errorf("some outcome is hardly tested: %v", outcomes)
	}
}

func (p program) proves(s *simplex.Solver, outcome error) bool {
	each := func(get func(int) float64) (v []float64) {
		for j := range p.lower {
			v = append(v, get(j))
		}
		return v
	}
	switch {
	case outcome == nil:
		reduced := each(s.Reduced)
		return p.meetsRows(each(s.Value)) && p.sumsTo(reduced, p.cost) && math.Abs(p.least(reduced)-p.value(s)) < 1e-6
	case errors.Is(outcome, simplex.ErrInfeasible):
		return p.sumsTo(s.Farkas(), make([]float64, len(p.cost))) && p.least(s.Farkas()) > 1e-9
	case errors.Is(outcome, simplex.ErrUnbounded):
		ray, slope := s.Ray(), 0.0
		for j, rate := range ray {
			if rate > 0 && p.upper[j] < inf || rate < 0 && p.lower[j] > -inf {
				return false
			}
			if j < len(p.cost) {
				slope += rate * p.cost[j]
			}
		}
		return p.meetsRows(ray) && slope < -1e-12
	}
	return false
}

func (p program) meetsRows(x []float64) bool {
	for i, row := range p.a {
		sum, size := -x[len(row)+i], 0.0
		for j, a := range row {
			sum, size = sum+a*x[j], size+math.Abs(a*x[j])
		}
		if math.Abs(sum) > 1e-12*size {
			return false
		}
	}
	return true
}

// sumsTo reports whether a weighted sum of the variables is the function cost·x.
func (p program) sumsTo(weights, cost []float64) bool {
	for j, c := range cost {
		sum, size := weights[j]-c, math.Abs(c)
		for i, row := range p.a {
			sum, size = sum+row[j]*weights[len(row)+i], size+math.Abs(row[j]*weights[len(row)+i])
		}
		if math.Abs(sum) > 1e-12*size {
			return false
		}
	}
	return true
}

// least returns the least of a weighted sum of the variables within their limits alone.
func (p program) least(weights []float64) (least float64) {
	for j, w := range weights {
		if w != 0 {
			least += min(w*p.lower[j], w*p.upper[j])
		}
	}
	return least
}

func TestTinyNumbersCountAndRoundOffDoesNot(t *testing.T) {
	for name, c := range map[string]struct {
		program
		want float64
	}{
		"a tiny gain over a long way": {program{
			[][]float64{{1, -1, 0}, {1, 1, 1}}, []float64{0, 0, 0, -inf, -inf}, []float64{1, inf, inf, 0, 1e15}, []float64{-1, -1e-13, 0},
		}, -101 + 1e-13},
		"rows that are nearly parallel": {program{
			[][]float64{{1, -1}, {1, -1 - 0x1p-36}}, []float64{0, 0, 0, -0x1p-30}, []float64{inf, inf, 0, inf}, []float64{-1, 0},
		}, -64},
		"a row that repeats others, but for round-off": {program{
			[][]float64{{0.1, -1, 0}, {0.2, 0, -1}, {0.3, -1, -1}}, make([]float64, 6), []float64{1000, inf, inf, 0, 0, 0}, []float64{-1, 0, 0},
		}, -1000},
		"the same after a difference of large numbers": {program{
			[][]float64{{1, -1, 0, 0}, {53.951, -53.95, -1, -1}, {0.001, 0, -1, -1}}, make([]float64, 7), []float64{7, inf, inf, inf, 0, 0, 0}, []float64{-1, 0, 0, 0},
		}, -7},
		"limits that meet, but for round-off": {program{
			[][]float64{{1, 1}}, []float64{0.1, 0.2, -inf}, []float64{1, 1, 0.3}, []float64{1, 0},
		}, 0.1},
	} {
		s, err := simplex.Minimize(t.Context(), c.problem(), c.cost)
		if got := c.value(s); err != nil || math.Abs(got/c.want-1) > 1e-12 {
			t.Errorf("%s: got %v and %v, want %v", name, got, err, c.want)
		}
	}
}

func TestResetForgetsThePast(t *testing.T) {
	eachSeed(t, 200, func(r *rand.Rand) {
		p, _ := planted(r)
		base := simplex.New(p.problem())
		fresh, used := base.Clone(), base.Clone()
		used.SetCost(slices.Repeat([]float64{1}, len(p.cost)))
		_ = used.Solve(t.Context())
		used.Reset(base)
		for _, s := range []*simplex.Solver{fresh, used} {
			if s.SetCost(p.cost); s.Solve(t.Context()) != nil {
				t.Error("not solved")
			}
		}
		for j := range p.lower {
			if fresh.Value(j) != used.Value(j) {
				t.Errorf("variable %d is %v, and %v after a reset", j, fresh.Value(j), used.Value(j))
			}
		}
	})
}

func TestSolveHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := program{[][]float64{{1, 2, 1}, {2, 1, 1}}, []float64{0, 0, 0, 1, 1}, []float64{inf, inf, inf, 4, 5}, []float64{-1, -1, 0}}
	if _, err := simplex.Minimize(ctx, p.problem(), p.cost); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestADenseProgramIsSolvedOrHandedBack(t *testing.T) {
	const rows, columns = 280, 560
	r, p := rand.New(rand.NewPCG(1, 2)), program{}
	// The first columns are 1 at the optimum, and only the others have a cost.
	for j := range columns {
		p.lower, p.upper, p.cost = append(p.lower, 0), append(p.upper, inf), append(p.cost, float64(j/rows))
	}
	for range rows {
		row, sum := make([]float64, columns), 0.0
		for j := range row {
			row[j] = float64(r.IntN(19) - 9)
			sum += row[j] * (1 - p.cost[j])
		}
		p.a, p.lower, p.upper = append(p.a, row), append(p.lower, sum), append(p.upper, sum)
	}
	problem := p.problem()
	if s, err := simplex.Minimize(t.Context(), problem, p.cost); err != nil || p.value(s) != 0 || math.Abs(s.Value(0)-1) > 1e-12 {
		t.Errorf("the optimum was missed, with the error %v", err)
	}
	problem.MostFill = simplex.DenseFill(rows)
	if _, err := simplex.Minimize(t.Context(), problem, p.cost); !errors.Is(err, simplex.ErrFill) {
		t.Errorf("with a limit on fill, got %v", err)
	}
}

func TestManyEndlessRanges(t *testing.T) {
	// Each block has a + b + c = 1 with a ≥ 0, b ≤ 0 and c from 0 to 2, and d + e = 3 with neither negative.
	const blocks = 60
	var p program
	var want [][2]float64
	for range blocks {
		p.lower, p.upper = append(p.lower, 0, -inf, 0, 0, 0), append(p.upper, inf, 0, 2, inf, inf)
		p.cost, want = append(p.cost, 0, 0, 0, 0, 0), append(want, [2]float64{0, inf}, [2]float64{-inf, 0}, [2]float64{0, 2}, [2]float64{0, 3}, [2]float64{0, 3})
	}
	for k := range blocks {
		first, second := make([]float64, len(p.cost)), make([]float64, len(p.cost))
		copy(first[5*k:], []float64{1, 1, 1})
		copy(second[5*k+3:], []float64{1, 1})
		p.a, p.lower, p.upper = append(p.a, first, second), append(p.lower, 1, 3), append(p.upper, 1, 3)
	}
	got, err := simplex.Ranges(t.Context(), p.problem(), sparse.All(len(want)), 1, func(float64) {})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
