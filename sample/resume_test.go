package sample_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

type targetMaker func(context.Context, sample.Options) (sample.Target, error)

func onPolytope(system *polytope.System, walk string) targetMaker {
	return func(ctx context.Context, opts sample.Options) (sample.Target, error) {
		opts.Walk = walk
		return sample.PolytopeTarget(ctx, system, opts)
	}
}

// resumableTargets have one walk of each kind of state.
func resumableTargets() map[string]targetMaker {
	return map[string]targetMaker{
		"coordinate": onPolytope(shapes.Birkhoff(4), ""),
		"projected":  onPolytope(shapes.Community(communityFluxes, 3), ""),
		"billiard":   onPolytope(shapes.Birkhoff(4), "billiard"),
		"ball": func(ctx context.Context, opts sample.Options) (sample.Target, error) {
			opts.Walk = "ball"
			return sample.BodyTarget(ctx, body.Region{System: shapes.Simplex(2)}, opts)
		},
		"boundary": func(ctx context.Context, opts sample.Options) (sample.Target, error) {
			return sample.BoundaryTarget(ctx, body.Region{System: shapes.Simplex(3)}, opts)
		},
	}
}

func (prepare targetMaker) must(t *testing.T, opts sample.Options) sample.Target {
	t.Helper()
	target, err := prepare(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func (prepare targetMaker) draws(t *testing.T, opts sample.Options) *mat.Dense {
	t.Helper()
	run, err := sample.Walk(t.Context(), prepare.must(t, opts), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	return drawsOf(t, run)
}

// stopAfter returns a context that ends at the given report of progress.
func stopAfter(t *testing.T, reports int) (context.Context, carom.ProgressFunc) {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	var seen atomic.Int64
	return ctx, func(carom.Progress) {
		if int(seen.Add(1)) == reports {
			cancel()
		}
	}
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestAResumedRunGivesTheDrawsOfAnUnbrokenOne(t *testing.T) {
	rng := random.New(1)
	for name, prepare := range resumableTargets() {
		opts := sample.Options{ESS: 2000, Seed: 5}
		want := prepare.draws(t, opts)
		opts.Checkpoint = t.TempDir()
		stops := 0
		for done := false; !done; stops++ {
			stopped := opts
			ctx, progress := stopAfter(t, 2+rng.IntN(2))
			stopped.Progress, stopped.Threads = progress, 1+rng.IntN(3)
			run, err := sample.Walk(ctx, prepare.must(t, opts), stopped)
			if done = err == nil; run != nil {
				run.Close()
			} else if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s: %v", name, err)
			}
		}
		if stops < 5 || !mat.Equal(prepare.draws(t, opts), want) {
			t.Errorf("%s: the draws differ after %d stops", name, stops)
		}
	}
}

func TestAFinishedRunCanBeExtended(t *testing.T) {
	prepare := onPolytope(shapes.Simplex(4), "")
	opts := sample.Options{ESS: 1000, Seed: 1, Checkpoint: t.TempDir()}
	short := prepare.draws(t, opts)
	opts.ESS = 5000
	long := prepare.draws(t, opts)
	rows, columns := short.Dims()
	if longer, _ := long.Dims(); longer < 5000 || !mat.Equal(short.Slice(0, rows/8, 0, columns), long.Slice(0, rows/8, 0, columns)) {
		t.Errorf("the longer run has %d draws, or its first chain starts otherwise", longer)
	}
	opts.ESS = 1000
	_, err := sample.Polytope(t.Context(), shapes.Simplex(4), opts)
	wantRefusal(t, err, "aims for an effective sample size of 5000")
}

func TestACheckpointNamesWhatHasChanged(t *testing.T) {
	system, base := shapes.Simplex(4), sample.Options{Seed: 1, Checkpoint: t.TempDir()}
	mustSample(t, system, base)
	tilt := &polytope.Density{Slope: []polytope.Term{{Coefficient: 1}}}
	for words, change := range map[string]func(*polytope.System, *sample.Options){
		"the seed was":           func(_ *polytope.System, o *sample.Options) { o.Seed++ },
		"the walk was":           func(_ *polytope.System, o *sample.Options) { o.Walk = "billiard" },
		"chains was":             func(_ *polytope.System, o *sample.Options) { o.Chains = 32 },
		"density has changed":    func(_ *polytope.System, o *sample.Options) { o.Density = tilt },
		"variables has changed":  func(s *polytope.System, _ *sample.Options) { s.Variables[1].Name = "other" },
		"bounds has changed":     func(s *polytope.System, _ *sample.Options) { s.Variables[1].Upper = 0.5 },
		"constraints has change": func(s *polytope.System, _ *sample.Options) { s.Rows[0].Terms[0].Coefficient = 2 },
	} {
		system, opts := shapes.Simplex(4), base
		change(system, &opts)
		_, err := sample.Polytope(t.Context(), system, opts)
		wantRefusal(t, err, words)
	}

	disc := func(radius float64) error {
		ball, _ := body.Ball([]float64{0, 0}, radius)
		run, err := sample.Body(t.Context(), body.Region{Body: ball}, sample.Options{Walk: "hit-and-run", Checkpoint: filepath.Join(base.Checkpoint, "disc")})
		if err == nil {
			run.Close()
		}
		return err
	}
	if err := disc(1); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, disc(1.001), "the model has changed")
}

func planAndRunShards(t *testing.T, prepare targetMaker, shards int, opts sample.Options) {
	t.Helper()
	if _, err := sample.NewPlan(t.Context(), prepare.must(t, opts), shards, opts); err != nil {
		t.Fatal(err)
	}
	for number := shards; number > 0; number-- {
		target, stopped := prepare.must(t, opts), opts
		var ctx context.Context
		ctx, stopped.Progress = stopAfter(t, 2)
		_, _ = sample.Shard(ctx, target, number, stopped)
		if _, err := sample.Shard(t.Context(), target, number, opts); err != nil {
			t.Fatal(err)
		}
	}
}

func mergedDraws(t *testing.T, opts sample.Options) *mat.Dense {
	t.Helper()
	run, err := sample.Merge(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	return drawsOf(t, run)
}

func TestMergedShardsEqualALocalRunOfTheirPlan(t *testing.T) {
	for name, prepare := range resumableTargets() {
		opts := sample.Options{Draws: 3000, Seed: 2, Checkpoint: t.TempDir()}
		planAndRunShards(t, prepare, 3, opts)
		opts.Draws = 6000
		planAndRunShards(t, prepare, 3, opts)
		if merged := mergedDraws(t, opts); !mat.Equal(merged, prepare.draws(t, opts)) {
			t.Errorf("%s: the merged draws differ", name)
		}
	}
}

func TestASinglePointCanBeSharded(t *testing.T) {
	point := &polytope.System{Variables: []polytope.Variable{{Name: "x", Lower: 2, Upper: 2}}}
	opts := sample.Options{Draws: 3, Checkpoint: t.TempDir()}
	planAndRunShards(t, onPolytope(point, ""), 2, opts)
	if got := mergedDraws(t, opts); !mat.Equal(got, mat.NewDense(3, 1, []float64{2, 2, 2})) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyEachShardOfThePlanOnceIsMerged(t *testing.T) {
	prepare := onPolytope(shapes.Simplex(3), "")
	opts, other := sample.Options{Seed: 1, Checkpoint: t.TempDir()}, sample.Options{Seed: 2, Checkpoint: t.TempDir()}
	planAndRunShards(t, prepare, 2, opts)
	planAndRunShards(t, prepare, 2, other)
	second := filepath.Join(opts.Checkpoint, "shard-2")
	for words, source := range map[string]string{
		"shard 2 is missing":                 t.TempDir(),
		"shard 1 is repeated":                filepath.Join(opts.Checkpoint, "shard-1"),
		"shard-2 is a shard of another plan": filepath.Join(other.Checkpoint, "shard-2"),
	} {
		if err := errors.Join(os.RemoveAll(second), os.CopyFS(second, os.DirFS(source))); err != nil {
			t.Fatal(err)
		}
		_, err := sample.Merge(t.Context(), opts)
		wantRefusal(t, err, words)
	}

	other.Draws = 4000
	if _, err := sample.NewPlan(t.Context(), prepare.must(t, other), 2, other); err != nil {
		t.Fatal(err)
	}
	_, err := sample.Merge(t.Context(), other)
	wantRefusal(t, err, "of the 250 draws of each chain")
}

func TestShardsThatDisagreeHaveNotConverged(t *testing.T) {
	opts := sample.Options{Seed: 1, Checkpoint: t.TempDir()}
	sound := hookedTarget(t, cubeLaw(3), func(int, []float64) {})
	shifted := hookedTarget(t, cubeLaw(3), func(_ int, positions []float64) {
		for i := range positions {
			positions[i] /= 2
		}
	})
	_, planned := sample.NewPlan(t.Context(), sound, 2, opts)
	_, first := sample.Shard(t.Context(), sound, 1, opts)
	_, second := sample.Shard(t.Context(), shifted, 2, opts)
	if err := errors.Join(planned, first, second); err != nil {
		t.Fatal(err)
	}
	if run, err := sample.Merge(t.Context(), opts); !errors.Is(err, carom.ErrNotConverged) || run.Converged {
		t.Errorf("got %v", err)
	}
}
