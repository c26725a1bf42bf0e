package sample_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

var polytopeWalks = []string{"billiard", "coordinate"}

// exactLaw is a body and a map from its points to numbers that are each uniform
// on (0, 1) if the points have the right law.
type exactLaw struct {
	name     string
	system   *polytope.System
	uniforms func(x []float64) []float64
}

func cubeLaw(n int) exactLaw {
	return exactLaw{"cube", shapes.Cube(n), func(x []float64) []float64 {
		return append(slices.Clone(x), math.Pow(slices.Max(x), float64(n)))
	}}
}

func simplexLaw(n int) exactLaw {
	return exactLaw{"simplex", shapes.Simplex(n), func(x []float64) []float64 {
		total := floats.Sum(x)
		u := []float64{math.Pow(total, float64(n)), math.Pow(1-float64(n)*slices.Min(x)/total, float64(n-1))}
		for _, weight := range x {
			u = append(u, math.Pow(1-weight, float64(n)))
		}
		return u
	}}
}

func skewed(law exactLaw) exactLaw {
	image, back := shapes.Skew(law.system, 1e6, 1)
	return exactLaw{"skewed " + law.name, image, func(x []float64) []float64 {
		var original mat.VecDense
		original.MulVec(back, mat.NewVecDense(len(x), x))
		return law.uniforms(original.RawVector().Data)
	}}
}

// birkhoffLaw uses the law of a 2 × 2 minor given everything else: it is uniform
// along the one direction that keeps its row and column sums.
func birkhoffLaw(n int) exactLaw {
	return exactLaw{"birkhoff", shapes.Birkhoff(n), func(x []float64) (u []float64) {
		for i := range n {
			for j := range n {
				down, right := (i+1)%n, (j+1+i%(n-1))%n
				give, take := min(x[i*n+j], x[down*n+right]), min(x[i*n+right], x[down*n+j])
				u = append(u, give/(give+take))
			}
		}
		return u
	}}
}

// centred lists functions of a uniform number whose means are zero.
var centred = []func(u float64) float64{
	func(u float64) float64 { return u - 0.5 },
	func(u float64) float64 { return (u-0.5)*(u-0.5) - 1.0/12 },
	func(u float64) float64 { return math.Cos(6 * math.Pi * u) },
	func(u float64) float64 { return max(0.02-u, 0) - 0.0002 },
	func(u float64) float64 { return max(u-0.98, 0) - 0.0002 },
}

// allowedDeviation is passed by one honest mean in two million.
const allowedDeviation = 5

// deviation returns the most standard errors by which a run departs from a law,
// over each of its uniform numbers and over their average.
func deviation(t *testing.T, run *sample.Run, uniforms func([]float64) []float64) (worst float64) {
	t.Helper()
	draws := drawsOf(t, run)
	chains, length := run.Shape()
	u := make([][]float64, chains*length)
	for row := range u {
		u[row] = uniforms(draws.RawRowView(row))
	}
	check := func(values []float64) {
		estimate := diagnose.MeanOf(slices.Collect(slices.Chunk(values, length)))
		worst = max(worst, math.Abs(estimate.Mean/estimate.MCSE))
	}
	for _, f := range centred {
		one, all := make([]float64, len(u)), make([]float64, len(u))
		for i := range u[0] {
			for row := range u {
				one[row] = f(u[row][i])
			}
			check(one)
			floats.Add(all, one)
		}
		check(all)
	}
	return worst
}

func drawsOf(t *testing.T, run *sample.Run) *mat.Dense {
	t.Helper()
	draws, err := run.Draws()
	if err != nil {
		t.Fatal(err)
	}
	return draws
}

func mustSample(t *testing.T, system *polytope.System, opts sample.Options) *sample.Run {
	t.Helper()
	run, err := sample.Polytope(t.Context(), system, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { run.Close() })
	return run
}

func TestARunKeepsWhatIsKnownOfItsVariables(t *testing.T) {
	system := shapes.Simplex(2)
	system.Annotations = []polytope.Annotation{{GeneRule: "pgi"}}
	run := mustSample(t, system, sample.Options{Seed: 1})
	if got := run.Description.Of(run.Names())[0].GeneRule; got != "pgi" {
		t.Errorf("the gene rule is %q", got)
	}
}

func lawOptions(walk string) sample.Options {
	return sample.Options{ESS: 12_000 * testkit.Length(), Walk: walk, Seed: 1}
}

func TestWalksHaveTheExactLaw(t *testing.T) {
	laws := []exactLaw{
		cubeLaw(2), cubeLaw(12), simplexLaw(3), simplexLaw(40),
		skewed(cubeLaw(10)), skewed(simplexLaw(10)), birkhoffLaw(6),
	}
	testkit.EachKernel(t, func(t *testing.T) {
		for _, law := range laws {
			for _, walk := range polytopeWalks {
				run := mustSample(t, law.system, lawOptions(walk))
				if z := deviation(t, run, law.uniforms); !(z < allowedDeviation) {
					t.Errorf("%s walk, %s in %d dimensions: %.1f standard errors off", walk, law.name, run.Dimension, z)
				}
			}
		}
	})
}

// TestCompactRowsKeepTheLaw uses a body with so many sides that the billiard walk
// stores its table in 16 bits. The extra sides only touch the cube's corners.
func TestCompactRowsKeepTheLaw(t *testing.T) {
	const n = 30
	law := cubeLaw(n)
	for _, row := range shapes.Tangent(n, 900, 1).Rows {
		row.Upper = 0
		for _, term := range row.Terms {
			row.Upper += max(term.Coefficient, 0)
		}
		law.system.Rows = append(law.system.Rows, row)
	}
	testkit.EachKernel(t, func(t *testing.T) {
		if z := deviation(t, mustSample(t, law.system, lawOptions("billiard")), law.uniforms); !(z < allowedDeviation) {
			t.Errorf("%.1f standard errors off", z)
		}
	})
}

func TestLawCheckCatchesASlightBias(t *testing.T) {
	for _, law := range []exactLaw{cubeLaw(12), simplexLaw(40), birkhoffLaw(6)} {
		target := hookedTarget(t, law, func(_ int, positions []float64) { floats.Scale(0.997, positions) })
		run, err := sample.Walk(t.Context(), target, lawOptions(""))
		if err != nil {
			t.Fatal(err)
		}
		if z := deviation(t, run, law.uniforms); z < allowedDeviation {
			t.Errorf("%s: draws that are 0.3%% too near the centre pass, at %.1f standard errors", law.name, z)
		}
	}
}

// TestBirkhoffMatchesRejectionSampling checks the joint law, where the minors of
// birkhoffLaw check only conditional ones.
func TestBirkhoffMatchesRejectionSampling(t *testing.T) {
	const n = 4
	rng := random.New(1)
	largest := make([]float64, 400_000*testkit.Length())
	for i := range largest {
		largest[i] = slices.Max(exactBirkhoff(rng, n))
	}
	slices.Sort(largest)
	rank := func(x []float64) []float64 {
		below, _ := slices.BinarySearch(largest, slices.Max(x))
		return []float64{float64(below) / float64(len(largest))}
	}
	for _, walk := range polytopeWalks {
		if z := deviation(t, mustSample(t, shapes.Birkhoff(n), lawOptions(walk)), rank); !(z < allowedDeviation) {
			t.Errorf("%s walk: the largest entry is %.1f standard errors off", walk, z)
		}
	}
}

// exactBirkhoff draws all rows but the last uniformly, until that one fits.
func exactBirkhoff(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n*n)
	for last := x[(n-1)*n:]; ; {
		for j := range last {
			last[j] = 1
		}
		for row := range slices.Chunk(x[:(n-1)*n], n) {
			for j := range row {
				row[j] = rng.ExpFloat64()
			}
			floats.Scale(1/floats.Sum(row), row)
			floats.Sub(last, row)
		}
		if slices.Min(last) >= 0 {
			return x
		}
	}
}

func TestErrorBarsCoverTheMean(t *testing.T) {
	const n, seeds = 4, 200
	z := distuv.UnitNormal.Quantile(0.975)
	for _, walk := range polytopeWalks {
		target, err := sample.PolytopeTarget(t.Context(), shapes.Birkhoff(n), sample.Options{Walk: walk})
		if err != nil {
			t.Fatal(err)
		}
		covered := 0
		for seed := range uint64(seeds) {
			run, err := sample.Walk(t.Context(), target, sample.Options{Seed: seed, Threads: 1})
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range run.Stats {
				if math.Abs(s.Mean-1.0/n) < z*s.MCSE {
					covered++
				}
			}
		}
		if share := float64(covered) / (n * n * seeds); share < 0.93 || share > 0.97 {
			t.Errorf("%s walk: 95%% intervals cover the mean in %.1f%% of runs", walk, 100*share)
		}
	}
}
