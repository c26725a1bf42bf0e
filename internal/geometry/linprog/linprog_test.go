package linprog

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
)

func matrixOf(rows [][]float64) *sparse.Matrix {
	a := sparse.New(len(rows[0]), 0)
	for _, row := range rows {
		for j, v := range row {
			if v != 0 {
				a.Put(j, v)
			}
		}
		a.EndRow()
	}
	return a
}

// balances returns the problem rows·x = 0, 0 ≤ x ≤ upper.
func balances(upper []float64, rows ...[]float64) *Problem {
	return &Problem{A: matrixOf(rows), B: make([]dd.Float, len(rows)), Lower: make([]float64, len(upper)), Upper: upper}
}

// No units are chosen here, so the search has to resolve the enzyme as it is written.
func TestOnlyWhatIsProvedIsFixed(t *testing.T) {
	for _, rate := range []float64{1, 1e-11, 1e-13, 1e-20} {
		p := balances([]float64{1000, 0.01, 1000, 1000, 1000, 1000},
			[]float64{1, -rate, -1e-3, 0, 0, 0}, []float64{0, 0, 1, -2, -1, 0}, []float64{0, 0, -1, 1, 0, -1})
		r, err := p.Reduce(t.Context())
		if err != nil || !slices.Equal(r.Variables, []int{0, 1}) || r.Dimension() != 1 || r.Thin != nil {
			t.Fatalf("rate %g: got %+v and %v", rate, r, err)
		}
		if e, v := r.Point[0].Hi, r.Point[1].Hi; !(0 < v && v < 0.01) || math.Abs(e/(rate*v)-1) > 1e-9 {
			t.Errorf("rate %g: the point is %v, %v", rate, e, v)
		}
	}
}

func TestPruningKeepsOnlyAProof(t *testing.T) {
	p := balances(slices.Repeat([]float64{1}, 5),
		[]float64{1, 0.1, 0, 0, 0}, []float64{0, -0.3, 1, 0, 0}, []float64{0, 0, 0, 1, -1e-20})
	r := p.start()
	g, err := r.region(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	allowed := func(j int, z float64) bool { return z > 0 && j != 1 && j != 4 }
	y, err := r.newSearch(g).proofWithin(t.Context(), []dd.Float{dd.Of(3.000001), dd.Of(1), dd.Of(1)}, allowed)
	if err != nil || !slices.Equal(support(y), []int{0, 1}) || math.Abs(y[0].Hi/y[1].Hi-3) > 1e-14 {
		t.Errorf("got %v and %v", y, err)
	}
}

func TestRankIsJudgedEntryByEntry(t *testing.T) {
	for _, c := range []struct {
		name string
		last []float64
		rank int
	}{
		{"a sum with round-off", []float64{0.1, 0.3, 0.7, 0}, 2},
		{"a sum to twelve digits", []float64{0.1, 0.3000000000001, 0.7, 0}, 2},
		{"a sum with a tiny entry of its own", []float64{0.1, 0.3, 0.7, 1e-20}, 3},
	} {
		p := Problem{A: matrixOf([][]float64{{0.1, 0.1, 0, 0}, {0, 0.2, 0.7, 0}, c.last})}
		if rank, err := p.Rank(t.Context()); rank != c.rank || err != nil {
			t.Errorf("%s: got %d and %v", c.name, rank, err)
		}
	}
}

// The rows' difference holds only the narrow variables, whose weights are lost in 32 digits.
func TestGradingRecoversLostDigits(t *testing.T) {
	p := balances(make([]float64, 4), []float64{1, -1, 1, 0}, []float64{1, -1, 0, -1})
	core, precision := gaussian.NewSparse(p.A), []float64{1, 1, 1e40, 1e40}
	if health := core.Factor(precision); health > exhausted {
		t.Fatalf("the plain core has health %g", health)
	}
	graded, err := p.regrade(t.Context(), core, precision)
	if err != nil || graded.Factor(precision) < 0.01 {
		t.Fatalf("grading does not help: %v", err)
	}
	x, y := graded.Mean(nil, []dd.Float{dd.Of(2).Add(dd.Of(1e-20)), dd.Of(2).Sub(dd.Of(1e-20))})
	for j, want := range []float64{1, -1, 1e-20, 1e-20} {
		if pull := p.A.Combine(y)[j].Hi; math.Abs(x[j].Hi/want-1) > 1e-9 || math.Abs(pull/(precision[j]*want)-1) > 1e-9 {
			t.Errorf("variable %d is %v under the pull %v, want %v", j, x[j].Hi, pull, want)
		}
	}
}

func TestRoundOffIsFoundInAnyUnits(t *testing.T) {
	const n = 30
	for seed := range uint64(20) {
		stream, rows := random.New(seed), make([][]float64, n)
		for i := range rows {
			rows[i] = make([]float64, n+1)
			for _, step := range []int{0, 1, 3, 7} {
				rows[i][(i+step)%n] = 0.5 + stream.Float64()
			}
		}
		// Only the first is round-off. The last is alone in its column.
		rows[2][20], rows[10][25], rows[15][n] = 1e-16, 1e-13, 1e-25
		for _, powers := range []float64{0, 8} {
			for j := range n {
				row, column := math.Pow(10, powers*(2*stream.Float64()-1)), math.Pow(10, powers*(2*stream.Float64()-1))
				for k := range rows[j] {
					rows[j][k] *= row
				}
				for i := range rows {
					rows[i][j] *= column
				}
			}
			p := Problem{A: matrixOf(rows)}
			if got, strays := p.RoundOff(n+1), p.Strays(n+1); !slices.Equal(got, []Entry{{2, 20}}) || !slices.Equal(strays, []Entry{{2, 20}, {10, 25}}) {
				t.Errorf("seed %d, rescaled by 1e±%v: round-off %v and strays %v", seed, powers, got, strays)
			}
		}
	}
}

// Every entry along a pathway is on the same cycles, so only the bounds show which is small.
func TestRoundOffOnAPathwayIsFoundInAnyUnits(t *testing.T) {
	const ring, steps = 10, 3
	const n = ring * (steps + 2)
	for seed := range uint64(20) {
		stream, rows := random.New(seed), make([][]float64, ring*(steps+1)+1)
		for i := range rows {
			rows[i] = make([]float64, n)
		}
		for k := range ring {
			rows[k][k], rows[(k+1)%ring][k] = -1, 1
			for step := range steps + 1 { // a pathway into the ring, from an exchange
				rows[k+step*ring][k+(step+1)*ring] = 1
				if step > 0 {
					rows[k+step*ring][k+step*ring] = -1
				}
			}
		}
		deadEnd := len(rows) - 1
		rows[32][47], rows[deadEnd][4], rows[deadEnd][29] = 3e-16, 1, -5e-16
		p := Problem{Lower: make([]float64, n), Upper: make([]float64, n)}
		for j := range n {
			unit := math.Pow(10, 8*(2*stream.Float64()-1))
			p.Upper[j] = 1000 * unit
			for i := range rows {
				rows[i][j] /= unit
			}
		}
		for _, row := range rows {
			floats.Scale(math.Pow(10, 8*(2*stream.Float64()-1)), row)
		}
		if p.A = matrixOf(rows); !slices.Equal(p.RoundOff(n), []Entry{{32, 47}, {deadEnd, 29}}) {
			t.Errorf("seed %d: round-off %v", seed, p.RoundOff(n))
		}
	}
}

func TestAClashHoldsOnlyWhatItNeeds(t *testing.T) {
	p := balances([]float64{1, 9, 9, 9}, []float64{1, -1, 0, 0}, []float64{0, 0, 1, -1})
	p.Lower[1] = 2
	if _, err := p.Reduce(t.Context()); !errors.Is(err, ErrEmpty) {
		t.Errorf("got %v", err)
	}
	clash, err := p.Clash(t.Context())
	if err != nil || !slices.Equal(slices.Concat(clash.Rows, clash.Lower, clash.Upper), []int{0, 1, 0}) {
		t.Errorf("got %+v and %v", clash, err)
	}
}

func TestEscapeFollowsOneLoop(t *testing.T) {
	open := math.Inf(1)
	r, err := balances([]float64{10, open, open, open}, []float64{1, -1, 1, 0}, []float64{0, 1, -1, -1}).Reduce(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	direction, err := r.Escape(t.Context(), make([]Potential, 4), false)
	if err != nil || !slices.Equal(direction, []float64{0, 1, 1, 0}) {
		t.Errorf("got %v and %v", direction, err)
	}
}
