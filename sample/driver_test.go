package sample_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/walk"
)

func TestDrawsDependOnTheSeedAndNotOnThreads(t *testing.T) {
	for _, walk := range polytopeWalks {
		draws := func(seed uint64, threads int) *mat.Dense {
			return drawsOf(t, mustSample(t, shapes.Birkhoff(5), sample.Options{Draws: 8000, Walk: walk, Seed: seed, Threads: threads}))
		}
		if one := draws(1, 1); !mat.Equal(one, draws(1, 3)) || mat.Equal(one, draws(2, 1)) {
			t.Errorf("%s walk: the draws do not follow the seed alone", walk)
		}
	}
}

func TestExactlyTheDrawsAskedForAreGiven(t *testing.T) {
	for _, n := range []int{1, 7, 40, 999, 1000, 1001, 5003, 10_000} {
		run := mustSample(t, shapes.Simplex(5), sample.Options{Draws: n, Seed: 3})
		chains, length := run.Shape()
		if chains*length != n || (chains == run.Chains) != (n%run.Chains == 0) {
			t.Errorf("%d draws of %d chains have the shape %d × %d", n, run.Chains, chains, length)
		}
		if total := run.Chains * run.Length; total < max(n, 1000) || run.MinESS < float64(total)/2 {
			t.Errorf("%d draws come from a run of %d with an ESS of %.0f", n, total, run.MinESS)
		}
		first := mat.Col(nil, 0, drawsOf(t, run))
		slices.Sort(first)
		if distinct := len(slices.Compact(first)); distinct != n {
			t.Errorf("only %d of %d draws are distinct", distinct, n)
		}
	}
}

func TestTheReportedESSIsThatOfTheDraws(t *testing.T) {
	for _, opts := range []sample.Options{{ESS: 3000}, {Draws: 2000}} {
		run := mustSample(t, shapes.Birkhoff(4), opts)
		draws, least := drawsOf(t, run), math.Inf(1)
		for j := range run.Stats {
			least = min(least, diagnose.Of(slices.Collect(slices.Chunk(mat.Col(nil, j, draws), run.Length))).ESS())
		}
		if least < float64(opts.ESS) || math.Abs(least/run.MinESS-1) > 1e-3 {
			t.Errorf("%+v: the draws have an ESS of %v, and %v is reported", opts, least, run.MinESS)
		}
	}
}

func TestALongRunsPartsAddUpToTheWhole(t *testing.T) {
	run := mustSample(t, shapes.Simplex(3), sample.Options{Draws: 640_000, Seed: 1})
	draws := drawsOf(t, run)
	for j, got := range run.Stats {
		want := diagnose.Of(slices.Collect(slices.Chunk(mat.Col(nil, j, draws), run.Length)))
		near := func(a, b, tolerance float64) bool { return math.Abs(a/b-1) < tolerance }
		if !near(got.Mean, want.Mean, 1e-10) || !near(got.SD, want.SD, 1e-10) || !near(got.RHat, want.RHat, 1e-3) ||
			!near(got.MCSE, want.MCSE, 0.01) || !near(got.BulkESS, want.BulkESS, 0.02) || !near(got.TailESS, want.TailESS, 0.02) {
			t.Errorf("variable %d has %+v in parts, and %+v as a whole", j, got, want)
		}
	}
}

// hookedKernel lets a test change or watch the positions of another kernel.
type hookedKernel struct {
	walk.Kernel
	hook func(group int, positions []float64)
}

type hookedGroup struct {
	walk.Group
	hook func(positions []float64)
}

func (k hookedKernel) NewGroup(seed uint64, number int) walk.Group {
	return hookedGroup{k.Kernel.NewGroup(seed, number), func(positions []float64) { k.hook(number, positions) }}
}

func (g hookedGroup) Positions(dst []float64) {
	g.Group.Positions(dst)
	g.hook(dst)
}

func hookedTarget(t *testing.T, law exactLaw, hook func(group int, positions []float64)) sample.Target {
	t.Helper()
	target, err := sample.PolytopeTarget(t.Context(), law.system, sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	target.Kernel = hookedKernel{target.Kernel, hook}
	return target
}

func TestAStuckChainFailsTheRun(t *testing.T) {
	target := hookedTarget(t, cubeLaw(3), func(group int, positions []float64) {
		if group == 0 {
			positions[0] *= 0.01
		}
	})
	run, err := sample.Walk(t.Context(), target, sample.Options{})
	if !errors.Is(err, carom.ErrNotConverged) || run.Converged || !strings.Contains(run.Reason, "chain 1 is stuck") {
		t.Fatalf("got %v", err)
	}
}

func TestAStoppedRunKeepsItsDraws(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := 0
	target := hookedTarget(t, cubeLaw(3), func(group int, _ []float64) {
		if group == 0 {
			if seen++; seen == 300 {
				cancel()
			}
		}
	})
	run, err := sample.Walk(ctx, target, sample.Options{Draws: 1_000_000})
	if !errors.Is(err, carom.ErrNotConverged) || run.Converged {
		t.Fatalf("got %v", err)
	}
	if rows, _ := drawsOf(t, run).Dims(); rows < 1000 || rows >= 1_000_000 {
		t.Errorf("%d draws were kept", rows)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, opts := range []sample.Options{{Draws: -1}, {ESS: -1}, {Draws: 5, ESS: 5}, {Draws: 2e9}, {Chains: -1}, {Walk: "stroll"}} {
		if _, err := sample.Polytope(t.Context(), shapes.Cube(2), opts); !errors.Is(err, carom.ErrInvalid) {
			t.Errorf("%+v: got %v", opts, err)
		}
	}
}

func TestRestoredGroupsGoOnAlike(t *testing.T) {
	for _, name := range polytopeWalks {
		target, err := sample.PolytopeTarget(t.Context(), shapes.Birkhoff(4), sample.Options{Walk: name})
		if err != nil {
			t.Fatal(err)
		}
		k := target.Kernel
		after := func(g walk.Group, steps int) []float64 {
			for range steps {
				err = errors.Join(err, g.Step())
			}
			positions := make([]float64, k.Coordinates()*k.Width())
			g.Positions(positions)
			return positions
		}
		original, restored := k.NewGroup(1, 2), k.NewGroup(1, 2)
		after(original, 13)
		saved, saveErr := original.MarshalBinary()
		err = errors.Join(err, saveErr, restored.UnmarshalBinary(saved))
		if !slices.Equal(after(original, 50), after(restored, 50)) || err != nil {
			t.Errorf("%s walk: the restored group went another way (%v)", name, err)
		}
		if restored.UnmarshalBinary(saved[8:]) == nil {
			t.Errorf("%s walk: a truncated state was accepted", name)
		}
	}
}
