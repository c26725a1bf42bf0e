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
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// futile has in = out = there − back, with in up to 1, and the others of the loop up to 2.
func futile(leastBack float64) *polytope.System {
	balance := func(a, b, c int) polytope.Row {
		return polytope.Row{Terms: []polytope.Term{{Variable: a, Coefficient: 1}, {Variable: b, Coefficient: -1}, {Variable: c, Coefficient: 1}}}
	}
	return &polytope.System{
		Variables: []polytope.Variable{{Name: "in", Upper: 1}, {Name: "there", Upper: 2}, {Name: "back", Lower: leastBack, Upper: 2}, {Name: "out", Upper: 9}},
		Rows:      []polytope.Row{balance(0, 1, 2), balance(3, 1, 2)},
	}
}

// The uptake keeps its law, whose density is (2 − x)/1.5, and the loop's flux comes down to it.
func TestLooplessDrawsHaveTheLawOfTheirExchanges(t *testing.T) {
	const mean, sd = 4.0 / 9, 0.2832789
	for _, loopless := range []bool{true, false} {
		run, err := sample.Polytope(t.Context(), futile(0), sample.Options{Draws: 8000, Seed: 1, Loopless: loopless})
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		there := run.Stats[1]
		if fits := math.Abs(there.Mean-mean) < 4*there.MCSE && math.Abs(there.SD/sd-1) < 0.03; fits != loopless {
			t.Errorf("with loops removed: %v; the flux has %+v", loopless, there)
		}
		if !loopless {
			continue
		}
		draws, _ := run.Draws()
		for i := range 8000 {
			if x := draws.RawRowView(i); x[2] != 0 || math.Abs(x[1]-x[0]) > 1e-12 {
				t.Fatalf("draw %d is %v", i, x)
			}
		}
		if run.Stats[2].SD != 0 || run.Law != "uniform, with loops removed" || run.Notes != nil {
			t.Errorf("got %+v and %+v", run.Stats[2], run.Subject)
		}
	}
}

func TestLooplessDrawsOfABodyThatIsAllLoop(t *testing.T) {
	for _, c := range []struct{ lower, upper float64 }{{0, 2}, {0.5, 2}, {0.5, 0.5}} {
		s := futile(c.lower)
		s.Variables[0].Upper, s.Variables[2].Upper = 0, c.upper
		run, err := sample.Polytope(t.Context(), s, sample.Options{Seed: 1, Loopless: true})
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		if got := run.Stats[1].Mean; math.Abs(got-c.lower) > 1e-12 || (run.Notes != nil) != (c.lower > 0) {
			t.Errorf("%+v: the mean is %v, and the notes are %q", c, got, run.Notes)
		}
	}
}

func TestAForcedLoopIsNamedHoweverTheRunIsSplit(t *testing.T) {
	const want = "a loop is forced by back ≥ 0.5, and stays in some draws or all; it runs through there, back"
	opts := sample.Options{Seed: 1, Loopless: true, Checkpoint: t.TempDir()}
	target := onPolytope(futile(0.5), "").must(t, opts)
	_, err := sample.NewPlan(t.Context(), target, 2, opts)
	for shard := 1; shard <= 2 && err == nil; shard++ {
		_, err = sample.Shard(t.Context(), target, shard, opts)
	}
	if err != nil {
		t.Fatal(err)
	}
	var all []*mat.Dense
	whole := func(ctx context.Context, opts sample.Options) (*sample.Run, error) {
		return sample.Walk(ctx, target, opts)
	}
	for _, finish := range []func(context.Context, sample.Options) (*sample.Run, error){sample.Merge, whole, whole} {
		run, err := finish(t.Context(), opts)
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		draws, _ := run.Draws()
		if all = append(all, draws); !slices.Equal(run.Notes, []string{want}) || !mat.Equal(draws, all[0]) || math.Abs(run.Stats[2].Mean-0.5) > 1e-12 {
			t.Errorf("run %d: the notes are %q, and the forced flux has %+v", len(all), run.Notes, run.Stats[2])
		}
	}
	opts.Loopless = false
	if _, err := sample.Polytope(t.Context(), futile(0.5), opts); !errors.Is(err, carom.ErrInvalid) {
		t.Errorf("the checkpoint went on with its loops: %v", err)
	}
}

func TestLoopsAreNotRemovedFromASurface(t *testing.T) {
	_, err := sample.Boundary(t.Context(), body.Region{System: futile(0)}, sample.Options{Loopless: true})
	if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), "loops") {
		t.Errorf("got %v", err)
	}
}

func TestLooplessDrawsUnderParsimonyAndMeasurements(t *testing.T) {
	s := futile(0)
	s.Variables[0].Lower = 0.5
	thrifty, err := sample.Polytope(t.Context(), s, sample.Options{Seed: 1, Loopless: true, Parsimony: 1.5})
	if err != nil {
		t.Fatal(err)
	}
	defer thrifty.Close()
	if a := thrifty.Agreement; thrifty.Stats[2].Mean != 0 || math.Abs(a.MeanTotal-3*thrifty.Stats[0].Mean) > 1e-9 {
		t.Errorf("got %+v", a)
	}
	there := polytope.Measurement{Name: "there", Terms: []polytope.Term{{Variable: 1, Coefficient: 1}}, Value: 1.5, SD: 0.1}
	fitted, err := sample.Polytope(t.Context(), s, sample.Options{Seed: 1, Loopless: true, Measurements: []polytope.Measurement{there}})
	if err != nil {
		t.Fatal(err)
	}
	defer fitted.Close()
	if fitted.Agreement.ChiSquare > 0.1 || !strings.Contains(strings.Join(fitted.Notes, ""), "forced by the measurement of there") {
		t.Errorf("χ² is %v, and the notes are %q", fitted.Agreement.ChiSquare, fitted.Notes)
	}
}
