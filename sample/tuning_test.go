package sample_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/walk"
)

// withHubs hides a law behind rows that make short lines worth finding.
func withHubs(law densityLaw) densityLaw {
	law.system = shapes.WithHubs(law.system, len(law.system.Variables)*3/4, 3)
	return law
}

// halfNormals has one variable with no density, so that only some lines feel one.
func halfNormals(n int) densityLaw {
	law := densityLaw{exactLaw: exactLaw{"half normals", shapes.Box(n, 0, math.Inf(1)), func(x []float64) []float64 {
		u := []float64{x[0]}
		for _, value := range x[1:] {
			u = append(u, 2*distuv.UnitNormal.Survival(value))
		}
		return u
	}}}
	law.system.Variables[0].Upper = 1
	for i := 1; i < n; i++ {
		law.density.Residuals = append(law.density.Residuals, measurement(i, 0, 1))
	}
	return law
}

func TestTunedWalksHaveTheExactLawInBothPrecisions(t *testing.T) {
	for _, law := range []densityLaw{withHubs(densityLaw{exactLaw: simplexLaw(32)}), withHubs(exponentialOrthant(32)), withHubs(halfNormals(72))} {
		body, err := law.system.Round(t.Context(), polytope.RoundOptions{Density: &law.density})
		if err != nil {
			t.Fatal(err)
		}
		tuning, err := walk.TuneCoordinate(t.Context(), body, 1e7, 0)
		if err != nil || len(tuning.Lines) == 0 {
			t.Fatalf("%s: %d short lines, and the error %v", law.name, len(tuning.Lines), err)
		}
		testkit.EachKernel(t, func(t *testing.T) {
			for _, tuning.Single = range []bool{false, true} {
				target := sample.Target{Kernel: walk.NewTunedCoordinate(body, tuning, 0), Variables: law.system.Variables, Readouts: body.Variables}
				run, err := sample.Walk(t.Context(), target, lawOptions(""))
				if err != nil {
					t.Fatal(err)
				}
				if z := deviation(t, run, law.uniforms); !(z < allowedDeviation) {
					t.Errorf("%s, single precision %v: %.1f standard errors off", law.name, tuning.Single, z)
				}
				checkInside(t, law.system, drawsOf(t, run))
				run.Close()
			}
		})
	}
}

func TestATunedRunResumesOnAnyNumberOfThreads(t *testing.T) {
	prepare, opts := onPolytope(shapes.WithHubs(shapes.Birkhoff(9), 30, 3), "coordinate"), sample.Options{ESS: 6000, Seed: 2, Threads: 1}
	want := prepare.draws(t, opts)
	opts.Threads, opts.Checkpoint = 3, t.TempDir()
	target, stopped := prepare.must(t, opts), opts
	ctx, progress := stopAfter(t, 6)
	stopped.Progress = progress
	run, err := sample.Walk(ctx, target, stopped)
	if run != nil {
		run.Close()
	}
	if width := target.Kernel.Width(); err == nil || width != 16 {
		t.Fatalf("groups of %d chains stopped with %v", width, err)
	}
	if !mat.Equal(prepare.draws(t, opts), want) {
		t.Error("the draws differ")
	}
}

func TestChainsSavedWithoutATuningKeepTheirDrawsAndGoOn(t *testing.T) {
	system := shapes.WithHubs(shapes.Birkhoff(9), 30, 3)
	opts := sample.Options{ESS: 2000, Seed: 2, Walk: "coordinate", Checkpoint: t.TempDir()}
	body, err := system.Round(t.Context(), polytope.RoundOptions{Checkpoint: opts.Checkpoint})
	if err != nil {
		t.Fatal(err)
	}
	plain := sample.Target{Kernel: walk.NewCoordinate(body), Variables: system.Variables, Readouts: body.Variables}
	first, err := sample.Walk(t.Context(), plain, opts)
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()

	opts.ESS = 10_000
	longer := mustSample(t, system, opts)
	_, columns := drawsOf(t, first).Dims()
	start := func(run *sample.Run) mat.Matrix { return drawsOf(t, run).Slice(0, first.Length, 0, columns) }
	if longer.MinESS < 10_000 || !mat.Equal(start(first), start(longer)) {
		t.Errorf("the ESS is %v, or the first chain's draws have changed", longer.MinESS)
	}
}

func TestARunThatWasStoppedEarlyMayAskForLess(t *testing.T) {
	prepare := onPolytope(shapes.Simplex(3), "")
	// The fewer draws are more than the stopped run has, and then fewer.
	for _, fewer := range []int{100_000, 2048} {
		opts := sample.Options{Draws: 200_000_000, Seed: 1, Checkpoint: t.TempDir()}
		ctx, progress := stopAfter(t, 10)
		opts.Progress = progress
		stopped, err := sample.Walk(ctx, prepare.must(t, sample.Options{Checkpoint: opts.Checkpoint}), opts)
		if err == nil || stopped == nil {
			t.Fatalf("the run ended with %v", err)
		}
		stopped.Close()
		opts.Draws, opts.Progress = fewer, nil
		if rows, _ := prepare.draws(t, opts).Dims(); rows != fewer {
			t.Errorf("got %d draws after %d, want %d", rows, stopped.Chains*stopped.Length, fewer)
		}
	}
}

func TestTheDefaultWalkSuitsTheShape(t *testing.T) {
	for want, system := range map[string]*polytope.System{"coordinate": shapes.Tangent(10, 10_000, 1), "billiard": shapes.Tangent(100, 300, 1)} {
		if got := onPolytope(system, "").must(t, sample.Options{}).Kernel.Name(); got != want {
			t.Errorf("%d facets in %d dimensions get the %s walk", len(system.Rows), len(system.Variables), got)
		}
	}
}

func TestFlightsCrossABodyOfVeryManyFacets(t *testing.T) {
	for _, system := range []*polytope.System{shapes.Tangent(3, 2000, 1), shapes.Tangent(20, 3000, 1)} {
		if run := mustSample(t, system, sample.Options{Walk: "billiard", Seed: 1}); run.Spacing > 3 {
			t.Errorf("%d facets in %d dimensions take %d flights a draw", len(system.Rows), len(system.Variables), run.Spacing)
		}
	}
}
