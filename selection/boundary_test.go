package selection_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/selection"
	"github.com/carom-mc/carom/walk"
)

// exitByBoundary walks the motion's ellipsoid by shake-and-bake, which is uniform by
// area, and weighs each point by exp(μᵀΣ⁻¹x) / |Σ⁻¹x|^power. The exit law has the power 1.
func exitByBoundary(t *testing.T, m selection.Motion, power float64) (probability, standardError float64) {
	t.Helper()
	const warmUp, draws = 100, 60_000
	n := len(m.Drift)
	var shape mat.SymDense
	shape.ScaleSym(m.Radius*m.Radius, m.Covariance)
	var precision mat.Dense
	if err := precision.Inverse(m.Covariance); err != nil {
		t.Fatal(err)
	}
	centre := make([]float64, n)
	oracle := walk.Oracle{Body: lawtest.Must(body.Ellipsoid(centre, &shape)), Starts: [][]float64{centre}}
	chain := lawtest.Must(walk.NewShakeAndBake(oracle, nil)).NewChain(1, 0)

	x, normal := make([]float64, n), mat.NewVecDense(n, nil)
	var weights, least []float64
	for step := range warmUp + draws {
		if err := chain.Step(); err != nil {
			t.Fatal(err)
		}
		if step == warmUp-1 {
			chain.EndTuning()
		}
		chain.Positions(x)
		normal.MulVec(&precision, mat.NewVecDense(n, x))
		weights = append(weights, math.Exp(floats.Dot(m.Drift, normal.RawVector().Data))/math.Pow(normal.Norm(2), power))
		least = append(least, float64(1-min(floats.MinIdx(x), 1)))
	}
	weights, least = weights[warmUp:], least[warmUp:]
	probability = stat.Mean(least, weights)
	floats.AddConst(-probability, least)
	floats.Mul(least, weights)
	return probability, diagnose.MeanOf([][]float64{least}).MCSE / stat.Mean(weights, nil)
}

func TestExitMatchesBoundarySampling(t *testing.T) {
	stretched := mat.NewDiagDense(3, []float64{1, 4, 9})
	for _, c := range []struct {
		motion selection.Motion
		// unweighted is what quadrature gives if the normal's length is left out.
		unweighted float64
	}{
		{selection.Motion{Drift: make([]float64, 3), Covariance: stretched, Radius: 1}, 0.2834},
		{selection.Motion{Drift: lead(3), Covariance: stretched, Radius: 1}, 0.1732},
		{motion: tilted},
	} {
		direct := mustExit(t, c.motion, selection.ExitOptions{Draws: 20_000})
		agrees := func(probability, standardError float64) bool {
			return math.Abs(probability-direct.Probability) < tolerance*math.Hypot(standardError, direct.StandardError)
		}
		if got, standardError := exitByBoundary(t, c.motion, 1); !agrees(got, standardError) {
			t.Errorf("the boundary gives %.4f ± %.4f, the direct method %+v", got, standardError, direct)
		}
		if c.unweighted == 0 {
			continue
		}
		if got, standardError := exitByBoundary(t, c.motion, 0); agrees(got, standardError) || math.Abs(got-c.unweighted) > tolerance*standardError {
			t.Errorf("the wrong weights give %.4f ± %.4f, want %v and not %.4f", got, standardError, c.unweighted, direct.Probability)
		}
	}
}
