package volume_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/volume"
)

// scores returns the problem's errors, in the standard errors that are stated.
func (h hostile) scores(t *testing.T, seed uint64) (scores []float64) {
	t.Helper()
	opts := volume.Options{Seed: seed, Threads: 1}
	add := func(what string, got, standardError, want float64, start time.Time) {
		score := (got - want) / (standardError + 1e-12*math.Abs(want))
		t.Logf("seed %d: %s %.6g ± %.2g, want %.6g (%+.1f) in %.2f s", seed, what, got, standardError, want, score, time.Since(start).Seconds())
		if scores = append(scores, score); !(math.Abs(score) <= 5) {
			t.Errorf("seed %d: the %s is %v ± %v, want %v", seed, what, got, standardError, want)
		}
	}
	if start := time.Now(); !math.IsNaN(h.logMass) {
		r, err := volume.Body(t.Context(), h.region, opts)
		if err != nil {
			t.Fatalf("seed %d: the mass: %v", seed, err)
		}
		add("log mass", r.LogVolume, r.StandardError, h.logMass, start)
	}
	if start := time.Now(); h.of != "" {
		opts.ESS = 2000
		a, err := volume.BodyMean(t.Context(), h.region, problems.Function(len(h.region.System.Variables), h.of), opts)
		if err != nil {
			t.Fatalf("seed %d: the mean: %v", seed, err)
		}
		add("mean", a.Mean, a.StandardError, h.mean, start)
		if a.StandardError > 0.25*math.Abs(h.mean) {
			t.Errorf("seed %d: an error of %v says little of the mean %v", seed, a.StandardError, h.mean)
		}
	}
	return scores
}

func TestHostileProblems(t *testing.T) {
	seeds, battery := uint64(1), slices.Concat(separatedModes(), oddShapes(), poles(), awkwardPoles(), rareContributions())
	if testkit.Length() > 1 {
		seeds, battery = 20, append(battery, thinPieces()...)
	}
	var all []float64
	t.Run("each", func(t *testing.T) {
		for _, h := range battery {
			t.Run(h.name, func(t *testing.T) {
				for seed := range seeds {
					all = append(all, h.scores(t, seed+1)...)
				}
			})
		}
	})
	count := float64(len(all))
	covered := float64(len(slices.DeleteFunc(all, func(score float64) bool { return !(math.Abs(score) <= 1.96) }))) / count
	t.Logf("%.1f%% of %.0f intervals cover", 100*covered, count)
	// A short run is allowed its own scatter.
	if allowed := max(0.03, 3*math.Sqrt(0.95*0.05/count)); math.Abs(covered-0.95) > allowed {
		t.Errorf("%.1f%% of the 95%% intervals cover", 100*covered)
	}
}

func TestEstimatesThatDrawsAloneGetWrong(t *testing.T) {
	line, spots := space(1), shapes.Box(2, -10, 10)
	for _, h := range []hostile{
		{"a pole", weighed(shapes.Cube(1), "-0.95*log(x1)"), math.Log(20), "x1", 1.0 / 21},
		{"the greater of two", weighed(line, "max(-x1^2/2, -(x1 - 100)^2/2)"), math.Ln2 + logRoot2Pi, "x1", 50},
		mixture("two normal laws", line, bump{1, 0, 1}, bump{1, 30, 1}),
		mixture("two spots", spots, bump{1, 3, 0.02}, bump{1, -3, 0.02}).averaging("x1 > 0", 0.5),
		mixture("a spike on a hill", space(5), bump{1, 0, 1}, bump{1, 0, 0.05}),
		{"a payout", normal(1), unmeasured, "x1 + 1e5*(x1 > 4)", 1e5 * upperTail(4)},
		{"an option", normal(1), unmeasured, "1e6*max(x1 - 5, 0)", 1e6 * (math.Exp(-12.5-logRoot2Pi) - 5*upperTail(5))},
		student(1, 3, "x1^2", 3),
	} {
		t.Run(h.name, func(t *testing.T) { h.scores(t, 1) })
	}
}

func TestInfiniteMassIsNoAnswer(t *testing.T) {
	for _, region := range []body.Region{
		weighed(shapes.Cube(1), "-2*log(x1)"), weighed(shapes.Cube(1), "-log(1 - x1)"), opaque(weighed(shapes.Cube(1), "-log(x1)")),
		weighed(shapes.Box(1, 0, 0.5), "-log(-x1*log(x1))"), weighed(weights(9), "-log(x4) - 0.5*log(x1)"),
		weighed(shapes.Cube(2), "-2*log(x1 + x2)"), weighed(shapes.Cube(2), "-1.5*log(x1 + x2) - 0.6*log(x1)"),
		weighed(shapes.Cube(1), "log(1 + 1e-13/(1 - x1))"), weighed(pyramid(), "-0.8*log("+pyramidSides+")"),
		weighed(space(1), "-log(abs(x1 - 1)) - x1^2"), weighed(space(1), "-log(abs(x1^2 - 2)) - x1^2"),
		weighed(space(5), "-2.5*log("+squares(5, 1)+") - "+squares(5, 0)),
		within(weighed(space(2), "-log(1 - x1^2 - x2^2)"), "x1^2 + x2^2 <= 1"),
		weighed(space(1), "-log(1 + abs(x1))"), weighed(space(1), "sin(x1)"), weighed(space(1), "log(exp(-x1^2) + 1e-6/(1 + abs(x1)))"),
		weighed(space(2), "-(x2 - x1^2)^2"), weighed(space(2), "-(x1*x2)^2"), weighed(space(2), "-log(1 + (x1 - 3*x2)^2)"),
		weighed(space(5), "-2.5*log(1 + "+squares(5, 0)+")"),
		weighed(space(5), "-(x2^2 + x3^2 + x4^2 + x5^2)*exp(-x1) - 2*x1 - max(x1, 0)"), weighed(space(2), "-x2^2*exp(-x1) - x1/2 - max(x1, 0)"),
	} {
		if r, err := volume.Body(t.Context(), region, volume.Options{Seed: 1}); !errors.Is(err, carom.ErrNoAnswer) {
			t.Errorf("%s: got %+v, %v", region.LogDensity.Name, r, err)
		}
	}
}

func TestBoundsBeyondAllPrecisionProveNothing(t *testing.T) {
	for seed := range uint64(4) {
		if r, err := volume.Body(t.Context(), weighed(space(1), "-x1^2 + 1e-6*x1^3"), volume.Options{Seed: seed}); !errors.Is(err, carom.ErrNoAnswer) {
			t.Errorf("seed %d: got %+v, %v", seed, r, err)
		}
	}
}

func TestAFunctionWithNoMeanHasNotConverged(t *testing.T) {
	for _, h := range []hostile{
		student(1, 1, "x1", 0), student(4, 2, "x3^2", 0),
		{region: weighed(shapes.Cube(5), ""), of: "1/x1"}, {region: normal(2), of: "x1/x2"}, {region: normal(1), of: "exp(x1^2/2)"},
	} {
		a, err := volume.BodyMean(t.Context(), h.region, problems.Function(len(h.region.System.Variables), h.of), volume.Options{ESS: 1000, Seed: 1})
		if !errors.Is(err, carom.ErrNotConverged) || a == nil || !strings.Contains(a.Reason, "no finite mean") {
			t.Errorf("%s: got %+v, %v", h.of, a, err)
		}
	}
}

func TestWhatTemperingCannotResolveHasNotConverged(t *testing.T) {
	for reason, region := range map[string]body.Region{
		"more strong poles": weighed(cut(shapes.Cube(12), row(-inf, 1.5, 1, 1)), "-0.99*log(x1*x2*(1 - x1)*(1 - x2)*(1.5 - x1 - x2))"),
		"too thin":          weighed(space(2), "log(exp(-x1^2 - x2^2) + 1e9*exp(-(x1^2 + x2^2 - 9)^2/2e-18))"),
	} {
		if _, err := volume.Body(t.Context(), region, volume.Options{Seed: 1}); !errors.Is(err, carom.ErrNotConverged) || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
}

// The battery has the costlier ones, in its long form.
func TestConditionsThatAreMetInThinPieces(t *testing.T) {
	for _, h := range thinPieces()[:2] {
		of := problems.Function(len(h.region.System.Variables), h.of)
		a := lawtest.Must(volume.BodyMean(t.Context(), h.region, of, volume.Options{Error: 0.15, ESS: 1000, Seed: 1}))
		if !(math.Abs(a.Mean-h.mean) < 4*a.StandardError && a.StandardError < 0.25*h.mean) {
			t.Errorf("%s: got %v ± %v, want %v", h.name, a.Mean, a.StandardError, h.mean)
		}
	}
}

func TestAnErrorBarScalesWithAFunctionThatIsNeverSeenToVary(t *testing.T) {
	var bars []float64
	for _, of := range []string{"x1*x2*x3*x4 > 0.01", "1e9*(x1*x2*x3*x4 > 0.01)"} {
		a := lawtest.Must(volume.BodyMean(t.Context(), weighed(shapes.Simplex(4), ""), problems.Function(4, of), volume.Options{Seed: 1}))
		if bars = append(bars, a.StandardError); a.Mean != 0 || a.StandardError == 0 || !a.Unproved {
			t.Errorf("%s: got %+v", of, a)
		}
	}
	if math.Abs(bars[1]/bars[0]/1e9-1) > 1e-9 {
		t.Errorf("the errors are %v", bars)
	}
}

func TestOnlyAResultWithoutProofSaysSo(t *testing.T) {
	twins := mixture("", space(1), bump{1, 0, 1}, bump{1, 9, 1}).region
	stated := opaque(weighed(space(4), "-"+squares(4, 0)))
	stated.LogDensity.Concave = true
	for _, c := range []struct {
		region   body.Region
		unproved bool
	}{
		{weighed(space(4), sumOver(4, "-abs(x#)")), false}, {stated, false}, {twins, false},
		{opaque(twins), true}, {student(4, 5, "", 0).region, true},
	} {
		r := lawtest.Must(volume.Body(t.Context(), c.region, volume.Options{Seed: 1}))
		if r.Unproved != c.unproved || (len(r.Notes) == 1) != c.unproved {
			t.Errorf("%s: got %+v", c.region.LogDensity.Name, r)
		}
	}
}

func TestResumedTemperingEqualsAnUnbrokenRunOnAnyThreads(t *testing.T) {
	region, opts := student(4, 3, "", 0).region, volume.Options{Error: 0.003, Seed: 1, Threads: 1}
	unbroken := lawtest.Must(volume.Body(t.Context(), region, opts))

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	opts.Checkpoint, opts.Threads = t.TempDir(), 3
	opts.Progress = func(p carom.Progress) {
		if strings.HasPrefix(p.Stage, "cutting") {
			stop()
		}
	}
	stopped, err := volume.Body(ctx, region, opts)
	if !errors.Is(err, carom.ErrNotConverged) || stopped == nil || stopped.Steps >= unbroken.Steps {
		t.Fatalf("a stopped run gave %+v, %v", stopped, err)
	}
	if resumed := lawtest.Must(volume.Body(t.Context(), region, opts)); resumed.LogVolume != unbroken.LogVolume {
		t.Errorf("resumed %v, unbroken %v", resumed.LogVolume, unbroken.LogVolume)
	}
}
