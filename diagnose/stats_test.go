package diagnose_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/run/random"
)

func apart(r *rand.Rand, chain []float64) {
	offset := r.NormFloat64()
	autoregressive(2).through(func(x float64) float64 { return x + offset })(r, chain)
}

// references holds what ArviZ 1.3 gives for each case: the mean, the standard
// deviation, mcse, ess by the methods "bulk" and "tail" with prob=(0.05, 0.95), and rhat.
var references = []struct {
	name           string
	process        process
	chains, length int
	want           [6]float64
}{
	{"independent", autoregressive(1), 4, 1000, [6]float64{-0.00637570933, 0.997400711, 0.0157709004, 3999.65779, 4014.39487, 1.00069853}},
	{"odd length", autoregressive(3), 5, 333, [6]float64{0.018057948, 1.00944861, 0.0473559553, 456.264547, 917.821601, 1.01659332}},
	{"antithetic", autoregressive(0.3), 8, 500, [6]float64{-0.00162565548, 0.98159312, 0.00817760331, 14408.24, 3664.74794, 1.00021874}},
	{"very antithetic", autoregressive(0.02), 4, 200, [6]float64{-0.00517474624, 0.789897857, 0.0163906318, 2322.47199, 103.883361, 1.04895717}},
	{"slow", autoregressive(400), 4, 3001, [6]float64{0.183926176, 0.896552899, 0.128238156, 50.0392814, 216.598944, 1.08652814}},
	{"repeats", lazy(4), 6, 401, [6]float64{0.0268843493, 1.02525009, 0.0410006648, 624.231071, 657.239663, 1.00507713}},
	{"integers", autoregressive(5).through(math.Round), 4, 600, [6]float64{0.0154166667, 1.0306737, 0.0426267338, 583.796069, 863.119363, 1.0045639}},
	{"rare event", lazy(2).through(above(2)), 8, 250, [6]float64{0.0225, 0.148339989, 0.00531079767, 780.183882, 780.183882, 1.01022066}},
	{"heavy tail", autoregressive(2).through(func(x float64) float64 { return math.Exp(9 * x) }), 4, 500, [6]float64{4.69722671e+10, 1.52927679e+12, 3.4064921e+10, 910.132784, 1449.90961, 1.00041818}},
	{"far from zero", autoregressive(2).through(func(x float64) float64 { return 1e6 + x/1024 }), 4, 100, [6]float64{1000000, 0.000932473738, 6.31764704e-05, 219.788816, 248.446742, 1.00393059}},
	{"apart", apart, 4, 800, [6]float64{-0.0477906751, 1.28558412, 0.408803493, 10.1762073, 42.221018, 1.3043034}},
	{"short", autoregressive(2), 32, 13, [6]float64{-0.0130201961, 0.991739908, 0.0585253578, 287.914433, 397.745115, 1.080202}},
	{"shortest", autoregressive(2), 2, 4, [6]float64{-0.69844557, 0.767791443, 0.285649035, 7.2247199, 7.2247199, 1.16126274}},
}

func TestStatsMatchArviZ(t *testing.T) {
	var analyzer diagnose.Analyzer
	for i, c := range references {
		s := analyzer.Of(c.process.run(random.New(1, i), c.chains, c.length))
		for k, got := range []float64{s.Mean, s.SD, s.MCSE, s.BulkESS, s.TailESS, s.RHat} {
			if !scalar.EqualWithinRel(got, c.want[k], 1e-7) {
				t.Errorf("%s: statistic %d is %.9g, want %.9g", c.name, k, got, c.want[k])
			}
		}
	}
}

func TestConstant(t *testing.T) {
	constant := autoregressive(1).through(func(float64) float64 { return 0.1 })
	s := diagnose.Of(constant.run(random.New(1), 3, 100))
	if s.Mean != 0.1 || s.SD != 0 || s.MCSE != 0 || s.BulkESS != 300 || s.TailESS != 300 || !math.IsNaN(s.RHat) {
		t.Errorf("got %+v", s)
	}
}

func TestUnusableDraws(t *testing.T) {
	for _, chains := range [][][]float64{
		nil, {{}}, {{1}}, {{1, 2, 3}, {2, 3, 4}},
		{{1, 2, math.NaN(), 4, 5}}, {{1, 2, 3, math.Inf(1)}}, {{1e300, -1e300, 0, 1}},
	} {
		s := diagnose.Of(chains)
		if !math.IsNaN(s.ESS()) || diagnose.Judge([]diagnose.Stats{s}, len(chains), 4).Converged {
			t.Errorf("%v gave %+v", chains, s)
		}
	}
}

func TestErrorBarsCover(t *testing.T) {
	const runs = 1000
	var analyzer diagnose.Analyzer
	for _, tau := range []float64{0.5, 1, 8} {
		r := random.New(2)
		var honest, naive float64
		for range runs {
			e := analyzer.MeanOf(autoregressive(tau).run(r, 4, 400))
			honest += above(math.Abs(e.Mean))(1.96*e.MCSE) / runs
			naive += above(math.Abs(e.Mean))(1.96*e.SD/40) / runs
		}
		if math.Abs(honest-0.95) > 0.025 {
			t.Errorf("tau %v: 95%% intervals cover %.3f", tau, honest)
		}
		if tau > 1 && naive > 0.7 {
			t.Errorf("tau %v: intervals that ignore correlation cover %.3f", tau, naive)
		}
	}
}

func BenchmarkAnalyzer(b *testing.B) {
	for _, c := range []struct {
		chains, length int
		tau            float64
	}{{16, 876, 1.5}, {64, 1000, 1.5}, {32, 40, 1.5}, {8, 2000, 20}, {4, 250_000, 2}, {4, 20_000, 1000}} {
		// Several variables, or the processor would learn the branches of one.
		variables := make([][][]float64, 1+200_000/(c.chains*c.length))
		for i := range variables {
			variables[i] = autoregressive(c.tau).through(math.Exp).run(random.New(3, i), c.chains, c.length)
		}
		var analyzer diagnose.Analyzer
		for name, analyze := range map[string]func([][]float64){
			"Of":     func(chains [][]float64) { analyzer.Of(chains) },
			"MeanOf": func(chains [][]float64) { analyzer.MeanOf(chains) },
		} {
			b.Run(fmt.Sprintf("%s/%dx%d/tau=%v", name, c.chains, c.length, c.tau), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					analyze(variables[i%len(variables)])
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*c.chains*c.length), "ns/value")
			})
		}
	}
}
