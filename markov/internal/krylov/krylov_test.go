package krylov_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/markov/internal/krylov"
)

// toeplitz is tridiagonal. Its eigenvalues are middle + 2·√(below·above)·cos(kπ/(n + 1)).
func toeplitz(n int, below, middle, above float64) krylov.Operator {
	return krylov.Operator{Order: n, Apply: func(dst, x []float64) {
		floats.ScaleTo(dst, middle, x)
		floats.AddScaled(dst[1:], below, x[:n-1])
		floats.AddScaled(dst[:n-1], above, x[1:])
	}}
}

func TestLanczosBracketsBothEnds(t *testing.T) {
	const n = 200
	op, edge := toeplitz(n, 1, 3, 1), 2*math.Cos(math.Pi/(n+1))
	l := krylov.NewLanczos(op)
	for l.Steps() < 2*n && l.Advance(t.Context()) {
		if r := l.Largest(1); r.Value > 3+edge+r.Noise || r.Ceiling < 3+edge {
			t.Fatalf("after %d steps the bounds are %v and %v", l.Steps(), r.Value, r.Ceiling)
		}
		if l.Largest(1).Residual < 1e-10 {
			break
		}
	}
	top, bottom := l.Largest(1), l.Largest(-1)
	if math.Abs(top.Value-3-edge) > 1e-12 || math.Abs(bottom.Value+3-edge) > 1e-12 {
		t.Errorf("the ends are %v and %v", -bottom.Value, top.Value)
	}
	x, image := l.Vector(t.Context(), top), make([]float64, n)
	op.Apply(image, x)
	if floats.AddScaled(image, -top.Value, x); floats.Norm(image, 2) > 1e-8*floats.Norm(x, 2) {
		t.Errorf("the vector's residual is %v", floats.Norm(image, 2))
	}
}

func TestArnoldiFindsAComplexPairAndItsCondition(t *testing.T) {
	const n = 60
	pairs := krylov.Dominant(t.Context(), 1, toeplitz(n, -1, 0.5, 1), 5000)
	if want := complex(0.5, 2*math.Cos(math.Pi/(n+1))); !pairs[0].Converged() || cmplx.Abs(pairs[0].Value-want) > 1e-8 {
		t.Errorf("got %v, want %v", pairs[0].Value, want)
	}
	if _, got := krylov.Partner(t.Context(), 1, toeplitz(n, 1, 0.5, -1), pairs[0], 5000); math.Abs(got-1) > 1e-3 {
		t.Errorf("a normal matrix has the condition %v", got)
	}
	drifting := krylov.Dominant(t.Context(), 1, toeplitz(n, 1, 3, 2), 5000)
	if _, got := krylov.Partner(t.Context(), 1, toeplitz(n, 2, 3, 1), drifting[0], 5000); got < 1e4 {
		t.Errorf("a matrix far from normal has the condition %v", got)
	}
}

func TestAKnownVectorIsLeftOut(t *testing.T) {
	const n = 50
	op := toeplitz(n, 1, 3, 1)
	for i := range n {
		op.Known = append(op.Known, math.Sin(math.Pi*float64(i+1)/(n+1))*math.Sqrt(2.0/(n+1)))
	}
	if got, want := krylov.Dominant(t.Context(), 1, op, 5000)[0].Value, 3+2*math.Cos(2*math.Pi/(n+1)); math.Abs(real(got)-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSolveReachesRounding(t *testing.T) {
	const n = 300
	op, want, b, x := toeplitz(n, -0.3, 1, -0.6), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range want {
		want[i] = math.Sin(float64(i * i))
	}
	op.Apply(b, want)
	if krylov.Solve(t.Context(), op, x, b, 5000); floats.Distance(x, want, math.Inf(1)) > 1e-12 {
		t.Errorf("the error is %v", floats.Distance(x, want, math.Inf(1)))
	}
}

func TestTwinSolverReusesWhatItHasLearnt(t *testing.T) {
	// On a ring, each state sends a share forwards and a share to all, so the null vector is constant.
	const n = 200
	calls := 0
	apply := func(dst, x [2][]float64) {
		calls++
		for k := range x {
			for i := range n {
				dst[k][i] = x[k][i] - 0.2*x[k][(i+1)%n] - 0.8*floats.Sum(x[k])/n
			}
		}
	}
	var x [2][]float64
	for i := range n {
		x[0], x[1] = append(x[0], 2+math.Sin(float64(i*i))), append(x[1], 2+math.Cos(float64(i*i*i)))
	}
	start, b := [2][]float64{slices.Clone(x[0]), slices.Clone(x[1])}, [2][]float64{make([]float64, n), make([]float64, n)}
	flat := func() bool { return floats.Max(x[0])-floats.Min(x[0])+floats.Max(x[1])-floats.Min(x[1]) < 1e-11 }
	if krylov.NewTwinSolver(3, apply).Annul(t.Context(), [2][]float64{slices.Clone(x[0]), slices.Clone(x[1])}, flat) || calls != 3 {
		t.Errorf("a hopeless search did not stop at its limit, but after %d products", calls)
	}
	solver := krylov.NewTwinSolver(30, apply)
	if !solver.Annul(t.Context(), x, flat) {
		t.Fatal("the null vector was not found")
	}
	apply(b, start)
	calls = 0
	floats.Sub(start[0], x[0])
	if got := solver.Solve(t.Context(), b[0], 1e-9); got == nil || !floats.EqualApprox(got, start[0], 1e-9) || calls > 0 {
		t.Errorf("after %d more products the solution is %v", calls, got)
	}
}

func TestTheCeilingCoversAnEigenvalueNotYetSeen(t *testing.T) {
	const n, outlier = 2000, 1.2
	for hidden := 0; hidden < n; hidden += 37 {
		values := floats.Span(make([]float64, n), 0.9, 1.1)
		values[hidden] = outlier
		l := krylov.NewLanczos(krylov.Operator{Order: n, Apply: func(dst, x []float64) { floats.MulTo(dst, values, x) }})
		for l.Steps() < 60 && l.Advance(t.Context()) {
			if ceiling := l.Largest(1).Ceiling; ceiling < outlier || l.Steps() >= 10 && ceiling > 2 {
				t.Fatalf("after %d steps the ceiling is %v", l.Steps(), ceiling)
			}
		}
	}
}
