package walk_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/walk"
)

type makeKernel func(walk.Oracle) (*walk.OracleKernel, error)

// interiorWalks have their steps between draws, for each dimension of the body.
var interiorWalks = []struct {
	make         makeKernel
	spacing      float64
	needsNormals bool
}{
	{func(o walk.Oracle) (*walk.OracleKernel, error) { return walk.NewBall(o, 0) }, 2, false},
	{func(o walk.Oracle) (*walk.OracleKernel, error) { return walk.NewMetropolis(o, 0) }, 1, false},
	{walk.NewHitAndRun, 0.3, false},
	{walk.NewAxisHitAndRun, 0.3, false},
	{walk.NewOracleBilliard, 0, true},
	{walk.NewLiftedShakeAndBake, 0.3, true},
}

func atOrigin(b body.Body) walk.Oracle {
	return walk.Oracle{Body: b, Starts: [][]float64{make([]float64, b.Dimension())}}
}

// drawChains tunes four chains, and then records them.
func drawChains(t *testing.T, kernel *walk.OracleKernel, length, spacing int) (draws [][][]float64, tally walk.Tally) {
	t.Helper()
	for number := range 4 {
		chain := kernel.NewChain(1, number)
		var own [][]float64
		for i := -length / 5; i < length*testkit.Length(); i++ {
			if i == 0 {
				chain.EndTuning()
			}
			for range spacing {
				if err := chain.Step(); err != nil {
					t.Fatal(err)
				}
			}
			own = append(own, make([]float64, kernel.Coordinates()))
			chain.Positions(own[len(own)-1])
		}
		draws, tally = append(draws, own[length/5:]), tally.Add(chain.Tally())
	}
	return draws, tally
}

func requireLaw(t *testing.T, draws [][][]float64, statistics ...lawtest.Statistic) {
	t.Helper()
	if score := lawtest.Score(draws, statistics...); score > lawtest.Limit {
		t.Errorf("the law is off by %.1f standard errors", score)
	}
}

func requireMean(t *testing.T, what string, draws [][][]float64, f func([]float64) float64, want float64) {
	t.Helper()
	if got, ok := lawtest.Near(draws, f, want); !ok {
		t.Errorf("%s is %.5f, want %.5f", what, got, want)
	}
}

func oracleCases(n int) []lawtest.Case {
	// A hull's chords are linear programs, so it runs in fewer dimensions.
	return []lawtest.Case{
		lawtest.Ball(n), lawtest.Ellipsoid(n, 2), lawtest.Cube(n), lawtest.Simplex(n), lawtest.CrossPolytope(min(n, 2+n/4)),
		lawtest.Cylinder(n), lawtest.Quartic(n), lawtest.Separation(lawtest.Ball(n)), lawtest.Membership(lawtest.Ball(n)),
	}
}

// testDimensions are a low and a high dimension, and a higher one for the long tests.
func testDimensions() []int {
	if testkit.Length() > 1 {
		return []int{2, 10, 30}
	}
	return []int{2, 10}
}

func TestOracleWalksAreUniform(t *testing.T) {
	for _, n := range testDimensions() {
		for _, c := range oracleCases(n) {
			for _, w := range interiorWalks {
				kernel, err := w.make(atOrigin(c.Body))
				if w.needsNormals && c.Name == "membership" {
					if !errors.Is(err, carom.ErrInvalid) {
						t.Errorf("a walk that needs normals took a membership oracle: %v", err)
					}
					continue
				}
				t.Run(fmt.Sprint(kernel.Name(), "/", c.Name, "/", n), func(t *testing.T) {
					draws, _ := drawChains(t, kernel, 200+1200/n, 1+int(w.spacing*float64(c.Body.Dimension())))
					requireLaw(t, draws, c.Interior()...)
				})
			}
		}
	}
}

func TestExactDrawsAreUniform(t *testing.T) {
	for _, n := range []int{1, 3, 100} {
		for _, c := range []lawtest.Case{lawtest.Ball(n), lawtest.Ellipsoid(n, 1000), lawtest.Simplex(n)} {
			draws, _ := drawChains(t, walk.NewExact(c.Body.(body.Solid)), 1000, 1)
			requireLaw(t, draws, c.Interior()...)
		}
	}
	draws, _ := drawChains(t, walk.NewExact(unitBall(10)), 2000, 1)
	requireMean(t, "E|X|²", draws, func(x []float64) float64 { return floats.Dot(x, x) }, 10.0/12)
}

func unitBall(n int) body.Solid { return lawtest.Must(body.Ball(make([]float64, n), 1)) }

func centredBox(halves ...float64) body.Solid {
	return lawtest.Must(body.Box(floats.ScaleTo(slices.Clone(halves), -1, halves), halves))
}

func requireShare(t *testing.T, what string, count, total int64, want, tolerance float64) {
	t.Helper()
	if got := float64(count) / float64(total); math.Abs(got/want-1) > tolerance {
		t.Errorf("%s is %.6f, want %.6f", what, got, want)
	}
}

func TestRejection(t *testing.T) {
	for n, want := range map[int]float64{2: 0.785398, 3: 0.523599, 5: 0.164493, 10: 0.00249039} {
		kernel := lawtest.Must(walk.NewRejection(unitBall(n), centredBox(slices.Repeat([]float64{1}, n)...)))
		draws, tally := drawChains(t, kernel, 500, 1)
		requireShare(t, "the acceptance rate", tally.Accepted, tally.Proposals, want, 0.1)
		requireLaw(t, draws, func(x []float64) float64 { return lawtest.BallMarginal(n, x[0]) })
	}
	for _, c := range oracleCases(2) {
		draws, _ := drawChains(t, lawtest.Must(walk.NewRejection(c.Body, centredBox(4, 4))), 500, 1)
		requireLaw(t, draws, c.Interior()...)
	}
}

// A ball walk that draws again until it is inside is the classic mistake, and
// shows that the test of a law can fail.
func TestBallWalkCountsRefusals(t *testing.T) {
	uniform := func(x []float64) float64 { return (x[0] + 1) / 2 }
	outer := lawtest.Share(func(x []float64) bool { return math.Abs(x[0]) > 0.5 })
	draws, tally := drawChains(t, lawtest.Must(walk.NewMetropolis(atOrigin(centredBox(1)), 0.5)), 10_000, 1)
	requireLaw(t, draws, uniform)
	requireMean(t, "P(|X| > ½)", draws, outer, 0.5)
	requireShare(t, "the local conductance", tally.Inside, tally.Proposals, 7.0/8, 0.02)

	for i := range draws {
		draws[i] = slices.CompactFunc(draws[i], slices.Equal)[:8000]
	}
	requireMean(t, "P(|X| > ½) without the refusals", draws, outer, 3.0/7)
	if score := lawtest.Score(draws, uniform); score < 2*lawtest.Limit || math.IsInf(score, 1) {
		t.Errorf("the biased walk scored %v", score)
	}
}

func TestLocalConductanceAtACorner(t *testing.T) {
	corner := []float64{1, 1, 1}
	cube, rng, inside := centredBox(corner...), random.New(1), int64(0)
	for y := range slices.Chunk(make([]float64, 3*40_000), 3) {
		convex.InBall(y, 0.5, rng)
		if cube.Contains(floats.AddTo(y, y, corner)) {
			inside++
		}
	}
	requireShare(t, "the local conductance", inside, 40_000, 1.0/8, 0.05)
}

type annulus struct{}

func (annulus) Dimension() int            { return 2 }
func (annulus) Contains(x []float64) bool { return math.Abs(floats.Dot(x, x)-2.5) <= 1.5 }

func TestWalksOnASetThatIsNotConvex(t *testing.T) {
	for _, w := range interiorWalks[:4] {
		draws, _ := drawChains(t, lawtest.Must(w.make(walk.Oracle{Body: annulus{}, Starts: [][]float64{{1.5, 0}}})), 1000, 5)
		requireLaw(t, draws,
			func(x []float64) float64 { return (floats.Dot(x, x) - 1) / 3 },
			func(x []float64) float64 { return 0.5 + math.Atan2(x[1], x[0])/(2*math.Pi) })
	}
}

func TestDensities(t *testing.T) {
	gaussian := body.Function{
		Value:    func(x []float64) float64 { return -floats.Dot(x, x) / 2 },
		Gradient: func(dst, x []float64) { floats.ScaleTo(dst, -1, x) },
	}
	sextic := body.Function{Value: func(x []float64) float64 {
		v := x[0]
		return v * v * (-1 + v*(1+v*(-1+v*(1-v))))
	}}
	for _, w := range interiorWalks[:5] {
		draws, _ := drawChains(t, lawtest.Must(w.make(walk.Oracle{LogDensity: sextic, Starts: [][]float64{{0}}})), 3000, 2)
		requireMean(t, "the mean", draws, func(x []float64) float64 { return x[0] }, 0.16503443)
		requireMean(t, "the mean square", draws, func(x []float64) float64 { return x[0] * x[0] }, 0.22737522+0.16503443*0.16503443)
		requireMean(t, "P(X < 0)", draws, lawtest.Share(func(x []float64) bool { return x[0] < 0 }), 0.39577756)

		for _, n := range testDimensions() {
			spacing, squares, normal := 1+int(w.spacing*float64(n)), distuv.ChiSquared{K: float64(n)}, distuv.UnitNormal
			target := atOrigin(lawtest.Ball(n).Body)
			target.LogDensity = gaussian
			draws, _ = drawChains(t, lawtest.Must(w.make(target)), 600, spacing)
			requireLaw(t, draws, func(x []float64) float64 { return squares.CDF(floats.Dot(x, x)) / squares.CDF(float64(n+2)) })

			target.Body = lawtest.Cube(n).Body
			draws, _ = drawChains(t, lawtest.Must(w.make(target)), 600, spacing)
			requireLaw(t, draws, func(x []float64) float64 { return (normal.CDF(x[0]) - normal.CDF(-2)) / (1 - 2*normal.CDF(-2)) })
		}
	}
}

var surfaceWalks = []func(walk.Oracle, walk.Stretch) (*walk.OracleKernel, error){walk.NewShakeAndBake, walk.NewSurfaceBilliard}

func TestSurfaceWalksAreUniform(t *testing.T) {
	for _, surface := range surfaceWalks {
		for _, n := range testDimensions() {
			n++
			r, root := math.Sqrt(float64(n+2)), math.Sqrt(float64(n))
			cross := min(n, 5)
			for _, c := range []struct {
				lawtest.Case
				holds func(x []float64) bool
				share float64
			}{
				{lawtest.Ball(n), func(x []float64) bool { return x[0] < 0.3*r }, lawtest.BallMarginal(n-2, 0.3)},
				{lawtest.Separation(lawtest.Ball(n)), func(x []float64) bool { return x[0] < 0.3*r }, lawtest.BallMarginal(n-2, 0.3)},
				{lawtest.Cube(n), func(x []float64) bool { return math.Abs(x[0]) < 1 }, float64(n-1) / float64(2*n)},
				{lawtest.Simplex(n), func(x []float64) bool { return floats.Sum(x) > 1-1e-9 }, 1 / (1 + root)},
				{lawtest.CrossPolytope(cross), func(x []float64) bool { return math.Abs(x[0]) > 1 }, math.Pow(1-1/float64(cross), float64(cross-1))},
				{lawtest.Cylinder(n), func(x []float64) bool { return math.Abs(x[0]) > 2-1e-9 }, 1 / (1 + 2*float64(n-1)/root)},
				{lawtest.Quartic(n), func(x []float64) bool { return x[0] > math.Abs(x[1]) }, 0.25},
			} {
				draws, _ := drawChains(t, lawtest.Must(surface(atOrigin(c.Body), nil)), 800, 1)
				requireMean(t, fmt.Sprint("the share on ", c.Name, " ", n), draws, lawtest.Share(c.holds), c.share)
				for _, x := range draws[0] {
					if math.Abs(c.Gauge(x)-1) > 1e-9 {
						t.Fatalf("%s %d: a draw has gauge %v", c.Name, n, c.Gauge(x))
					}
				}
			}
		}
	}
}

func TestShakeAndBakeOnABox(t *testing.T) {
	halves, shares := []float64{0.5, 1, 1.5}, []float64{6.0 / 11, 3.0 / 11, 2.0 / 11}
	// A cube that stands for the box, through its stretch, has the same shares.
	stretch := func(normal []float64) float64 {
		return math.Abs(normal[0]) + math.Abs(normal[1])/2 + math.Abs(normal[2])/3
	}
	for _, surface := range surfaceWalks {
		direct, _ := drawChains(t, lawtest.Must(surface(atOrigin(centredBox(halves...)), nil)), 3000, 1)
		stretched, _ := drawChains(t, lawtest.Must(surface(atOrigin(centredBox(1, 1, 1)), stretch)), 3000, 1)
		for i, share := range shares {
			requireMean(t, "a pair of faces", direct, lawtest.Share(func(x []float64) bool { return math.Abs(x[i]) > halves[i]-1e-9 }), share)
			requireMean(t, "a stretched pair", stretched, lawtest.Share(func(x []float64) bool { return math.Abs(x[i]) > 1-1e-9 }), share)
		}
	}
}

func TestLiftingKeepsItsShare(t *testing.T) {
	_, tally := drawChains(t, lawtest.Must(walk.NewLiftedShakeAndBake(atOrigin(centredBox(1, 1, 1)))), 3000, 1)
	requireShare(t, "the kept share", tally.Kept, tally.Hits, 0.4, 0.02)
}

func TestARestoredChainGoesOnAlike(t *testing.T) {
	target := atOrigin(lawtest.Cylinder(4).Body)
	kernels := []*walk.OracleKernel{lawtest.Must(walk.NewSurfaceBilliard(target, nil))}
	for _, w := range interiorWalks {
		kernels = append(kernels, lawtest.Must(w.make(target)))
	}
	for _, kernel := range kernels {
		original, restored := kernel.NewChain(1, 0), kernel.NewChain(2, 1)
		err := errors.Join(original.Step(), restored.UnmarshalBinary(lawtest.Must(original.MarshalBinary())))
		for range 20 {
			err = errors.Join(err, original.Step(), restored.Step())
		}
		if err != nil || !slices.Equal(lawtest.Must(original.MarshalBinary()), lawtest.Must(restored.MarshalBinary())) {
			t.Errorf("%s: the chains differ (error %v)", kernel.Name(), err)
		}
	}
}

func TestTheory(t *testing.T) {
	for n, want := range map[int]float64{2: 0.22390, 10: 0.20261, 100: 0.19793} {
		if got := walk.BallSeparation(n, 3, 3/(2*math.Sqrt(float64(n)))); math.Abs(got-want) > 1e-5 {
			t.Errorf("the separation in %d dimensions is %v, want %v", n, got, want)
		}
	}
	conductance := walk.BallConductanceBound(4, 1, 2, 0.5)
	steps := walk.MixingBound(conductance, 100, 0.01)
	if distance := walk.DistanceBound(conductance, 100, steps); conductance != 1.0/256 || distance > 0.01 || distance < 0.0099 {
		t.Errorf("conductance %v gives distance %v after %v steps", conductance, distance, steps)
	}
	if walk.DistanceBound(0.1, math.Inf(1), 1000) != 1 {
		t.Error("a start at one point has a bound")
	}
}

// stoppingBall ends a context after a number of questions.
type stoppingBall struct {
	left *int
	stop context.CancelFunc
}

func (stoppingBall) Dimension() int { return 50 }

func (b stoppingBall) Contains(x []float64) bool {
	if *b.left--; *b.left == 0 {
		b.stop()
	}
	return floats.Norm(x, 2) <= 1
}

func TestAStoppedStepEndsSoonAndLeavesNoTrace(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	left := 20
	chain := lawtest.Must(walk.NewHitAndRun(walk.Oracle{Body: stoppingBall{&left, stop}, Starts: [][]float64{make([]float64, 50)}})).NewChain(1, 0)
	before := lawtest.Must(chain.MarshalBinary())
	chain.Watch(ctx)
	if err := chain.Step(); !errors.Is(err, context.Canceled) || left < -20 || !slices.Equal(before, lawtest.Must(chain.MarshalBinary())) {
		t.Errorf("got %v after %d more questions", err, -left)
	}
}
