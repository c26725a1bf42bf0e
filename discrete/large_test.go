package discrete_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

var critical = math.Asinh(1) / 2

// torusLogZ is Kaufman's exact log Z of the Ising model on a side × side torus.
func torusLogZ(side int, beta float64) float64 {
	n := float64(side)
	// Each of the four products over the angles is kept as a logarithm and a sign.
	var logs [4]float64
	signs := [4]float64{1, 1, 1, 1}
	for k := range 2 * side {
		gamma := math.Acosh(math.Cosh(2*beta)/math.Tanh(2*beta) - math.Cos(math.Pi*float64(k)/n))
		if k == 0 {
			gamma = 2*beta + math.Log(math.Tanh(beta))
		}
		for i, term := range []float64{2 * math.Cosh(n*gamma/2), 2 * math.Sinh(n*gamma/2)} {
			logs[2*(k%2)+i] += math.Log(math.Abs(term))
			signs[2*(k%2)+i] *= math.Copysign(1, term)
		}
	}
	sum := 0.0
	for i := range logs {
		sum += signs[i] * math.Exp(logs[i]-logs[2])
	}
	return logs[2] + math.Log(sum/2) + n*n/2*math.Log(2*math.Sinh(2*beta))
}

func TestKaufmansFormulaAgreesWithElimination(t *testing.T) {
	for _, beta := range []float64{0.3, critical, 0.6} {
		p, err := discrete.Infer(t.Context(), discrete.Ising(graph.Torus(6, 6), beta, 0), nil, discrete.Options{})
		if want := torusLogZ(6, beta); err != nil || !(math.Abs(p.LogZ-want) < 1e-9) {
			t.Errorf("beta %v: log Z = %v, want %v; %v", beta, p.LogZ, want, err)
		}
	}
}

// The 64 × 64 torus is far too wide to eliminate. The short test takes looser
// marginals, and the long one the default settings.
func TestCriticalTorus(t *testing.T) {
	const side, step = 64, 1e-5
	g := graph.Torus(side, side)
	opts, tolerance := discrete.Options{Draws: 1000, Seed: 1}, 0.01
	if testkit.Length() == 1 {
		opts.Error, tolerance = 0.01, 0.04
	}
	p, err := discrete.Infer(t.Context(), discrete.Ising(g, critical, 0), nil, opts)
	if err != nil {
		t.Fatal(err)
	}
	want := torusLogZ(side, critical)
	t.Logf("log Z = %.3f ± %.3f, exactly %.3f", p.LogZ, p.StandardError, want)
	if !(math.Abs(p.LogZ-want) < 3*p.StandardError && p.StandardError < 1) {
		t.Error("log Z is off")
	}
	for v, law := range p.Marginals {
		if math.Abs(law[0]-0.5) > tolerance {
			t.Fatalf("spin %d has the law %v", v, law)
		}
	}

	// The first two derivatives of log Z are the mean and variance of the bond sum.
	below, above := torusLogZ(side, critical-step), torusLogZ(side, critical+step)
	mean, variance := (above-below)/(2*step), (above-2*want+below)/(step*step)
	bonds := 0.0
	for _, state := range p.Draws {
		for _, e := range g.Edges {
			bonds += float64(1-2*(state[e.U]^state[e.V])) / float64(len(p.Draws))
		}
	}
	if standardError := math.Sqrt(2 * variance / float64(len(p.Draws))); math.Abs(bonds-mean) > 4*standardError {
		t.Errorf("the draws' mean bond sum is %.1f ± %.1f, want %.1f", bonds, standardError, mean)
	}
}

func TestGlauberMemoryIsProportionalToEdges(t *testing.T) {
	side := 300
	if testkit.Length() > 1 {
		side = 1000
	}
	g := graph.Torus(side, side)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	chain, err := discrete.NewGlauber(discrete.Ising(g, 0.2, 0.1), nil)
	if err != nil {
		t.Fatal(err)
	}
	chain.From(func(*rand.Rand) []int { return make([]int, g.Vertices) })(random.New(1))()
	runtime.ReadMemStats(&after)
	perEdge := (after.TotalAlloc - before.TotalAlloc) / uint64(len(g.Edges))
	t.Logf("%d bytes allocated for each edge", perEdge)
	if perEdge > 1200 {
		t.Error("that is too many")
	}
}
