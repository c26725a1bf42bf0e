package polytope_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

// plantedProgram chooses a point and multipliers, and then a program whose
// optimality conditions they meet. It returns the greatest log-density.
func plantedProgram(rng *rand.Rand) (*polytope.System, *polytope.Density, float64) {
	n, inf := 1+rng.IntN(25), math.Inf(1)
	system, density, greatest := new(polytope.System), new(polytope.Density), 0.0
	x, unit, slope := make([]float64, n), make([]float64, n), make([]float64, n)
	weight := math.Pow(10, float64(rng.IntN(9)-4))
	// limits surrounds a value, or presses on it from above with the force returned.
	limits := func(value, size float64) (lower, upper, force float64) {
		reach := func() float64 { return size * []float64{0.1, 10, 1000, inf}[rng.IntN(4)] }
		if rng.IntN(2) == 0 {
			return value - reach(), value, weight * weight * float64(rng.IntN(3)) / size
		}
		return value - reach(), value + reach(), 0
	}
	form := func() (terms []polytope.Term, value float64) {
		for j := range n {
			if coefficient := float64(rng.IntN(7)-3) / unit[j]; rng.IntN(n) < 4 {
				terms, value = append(terms, polytope.Term{Variable: j, Coefficient: coefficient}), value+coefficient*x[j]
			}
		}
		return terms, value
	}
	press := func(terms []polytope.Term, force float64) {
		for _, term := range terms {
			slope[term.Variable] += force * term.Coefficient
		}
	}
	for j := range n {
		unit[j] = math.Exp2(float64(rng.IntN(17) - 8))
		x[j] = unit[j] * float64(rng.IntN(9)-4)
		v := polytope.Variable{Name: "x" + strconv.Itoa(j)}
		v.Lower, v.Upper, slope[j] = limits(x[j], unit[j])
		system.Variables = append(system.Variables, v)
	}
	for range rng.IntN(n + 1) {
		terms, value := form()
		lower, upper, force := limits(value, 1)
		if rng.IntN(3) == 0 {
			lower, upper = value, value
		}
		press(terms, force)
		system.Rows = append(system.Rows, polytope.Row{Terms: terms, Lower: lower, Upper: upper})
	}
	for range rng.IntN(2 * n) {
		terms, value := form()
		miss := weight * float64(rng.IntN(3)-1)
		for i := range terms {
			terms[i].Coefficient *= weight
		}
		press(terms, miss)
		density.Residuals, greatest = append(density.Residuals, polytope.Residual{Terms: terms, Constant: miss - weight*value}), greatest-miss*miss/2
	}
	for j, s := range slope {
		density.Slope, greatest = append(density.Slope, polytope.Term{Variable: j, Coefficient: s}), greatest+s*x[j]
	}
	// Rounded slopes could leave a direction that is all but level, and endless.
	clipped, _ := system.WithClip(1e5)
	return clipped, density, greatest
}

func TestModeOfPlantedPrograms(t *testing.T) {
	for seed := range uint64(300 * testkit.Length()) {
		system, density, greatest := plantedProgram(rand.New(rand.NewPCG(seed, 0)))
		size := math.Abs(greatest)
		for _, term := range density.Slope {
			size += 1e-3 * math.Abs(term.Coefficient)
		}
		for _, r := range density.Residuals {
			size += r.Constant * r.Constant
		}
		mode, err := system.Mode(t.Context(), polytope.RoundOptions{Density: density})
		if miss := math.Abs(mode.LogDensity - greatest); err != nil || max(miss, mode.Gap) > 1e-8*size+1e-14 {
			t.Errorf("seed %d: got %v with a gap of %.2g, want %v; error %v", seed, mode.LogDensity, mode.Gap, greatest, err)
		}
	}
}

func TestModeOnAnUnboundedBody(t *testing.T) {
	plane := shapes.Box(2, math.Inf(-1), math.Inf(1))
	density := &polytope.Density{Residuals: []polytope.Residual{{Terms: []polytope.Term{{Variable: 0, Coefficient: 1}, {Variable: 1, Coefficient: -1}}, Constant: -1e9}}}
	if mode, err := plane.Mode(t.Context(), polytope.RoundOptions{Density: density}); err != nil || mode.LogDensity < -1e-12 {
		t.Errorf("got %+v, %v", mode, err)
	}
	density.Slope = []polytope.Term{{Variable: 0, Coefficient: 1e-3}}
	if _, err := plane.Mode(t.Context(), polytope.RoundOptions{Density: density}); !errors.As(err, new(*polytope.UnboundedError)) {
		t.Errorf("got %v for a density that rises for ever", err)
	}
}
