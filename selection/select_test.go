package selection_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/testing/testbed"
	"github.com/carom-mc/carom/selection"
)

var procedures = []selection.Procedure{selection.Betting, selection.KN, selection.BIZ, selection.Ellipsoid}

func mustSelect(t *testing.T, p selection.Problem, o selection.Options) selection.Result {
	t.Helper()
	result, err := selection.Select(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// record enters replications in a problem.
func record(p *selection.Problem, made []selection.Replication) {
	if p.Recorded == nil {
		p.Recorded = make([][]float64, p.Systems)
	}
	for _, r := range made {
		for len(p.Recorded[r.System]) <= r.Number {
			p.Recorded[r.System] = append(p.Recorded[r.System], math.NaN())
		}
		p.Recorded[r.System][r.Number] = r.Value
	}
}

func keepIn(made *[]selection.Replication) func([]selection.Replication) error {
	return func(round []selection.Replication) error {
		*made = append(*made, round...)
		return nil
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	problem := testbed.Case{Systems: 8, Sigma: 4, Tilt: 3}.Problem()
	for _, procedure := range procedures {
		var alone, shared []selection.Replication
		want := mustSelect(t, problem, selection.Options{Alpha: alpha, Procedure: procedure, Batch: 2, Threads: 1, Keep: keepIn(&alone)})
		got := mustSelect(t, problem, selection.Options{Alpha: alpha, Procedure: procedure, Batch: 2, Threads: 7, Keep: keepIn(&shared)})
		if !reflect.DeepEqual(got, want) || !slices.Equal(alone, shared) || len(alone) != want.Replications {
			t.Errorf("%s: got %+v, want %+v", procedure, got, want)
		}
	}
}

func TestResumedRunEqualsUnbroken(t *testing.T) {
	crash := errors.New("crash")
	for _, procedure := range procedures {
		problem := testbed.Case{Systems: 8, Sigma: 5, Tilt: 3}.Problem()
		options := selection.Options{Alpha: alpha, Procedure: procedure, Threads: 3}
		want, simulate := mustSelect(t, problem, options), problem.Simulate

		var calls, made atomic.Int64
		problem.Simulate = func(ctx context.Context, worker int, replications []selection.Replication) error {
			if calls.Add(1)%101 == 0 {
				return crash
			}
			made.Add(int64(len(replications)))
			return simulate(ctx, worker, replications)
		}
		got, err, attempts := selection.Result{}, crash, 0
		for ; errors.Is(err, crash); attempts++ {
			var kept []selection.Replication
			options.Keep = keepIn(&kept)
			got, err = selection.Select(t.Context(), problem, options)
			record(&problem, kept)
		}
		if err != nil || attempts < 3 || !reflect.DeepEqual(got, want) || int(made.Load()) != want.Replications {
			t.Errorf("%s after %d attempts and %d replications: got %+v, %v, want %+v", procedure, attempts, made.Load(), got, err, want)
		}
	}
}

func TestAdviceLeadsToTheSameResult(t *testing.T) {
	for _, procedure := range procedures {
		simulated := testbed.Case{Systems: 8, Sigma: 5, Tilt: 3}.Problem()
		options := selection.Options{Alpha: alpha, Procedure: procedure, Seed: 3}
		want, seeds := mustSelect(t, simulated, options), selection.NewSeeds(3, 8, false)

		byHand := selection.Problem{Systems: 8, Delta: 1}
		got, err := selection.Select(t.Context(), byHand, options)
		for trips := 0; errors.Is(err, carom.ErrNotConverged) && trips < 25; trips++ {
			var next []selection.Replication
			for i, s := range got.Systems {
				for n := s.Replications; n < s.Wanted; n++ {
					next = append(next, selection.Replication{System: i, Number: n, Seed: seeds.Of(i, n)})
				}
			}
			_ = simulated.Simulate(t.Context(), 0, next)
			record(&byHand, next)
			got, err = selection.Select(t.Context(), byHand, options)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v, want %+v", procedure, got, err, want)
		}
	}
}

func TestUnitsAndDirectionChangeNothing(t *testing.T) {
	for _, procedure := range procedures {
		plain := testbed.Case{Systems: 8, Sigma: 4}.Problem()
		turned := selection.Problem{Systems: 8, Delta: 1e-3, Minimize: true}
		turned.Simulate = func(ctx context.Context, worker int, replications []selection.Replication) error {
			err := plain.Simulate(ctx, worker, replications)
			for i := range replications {
				replications[i].Value = 500 - 1e-3*replications[i].Value
			}
			return err
		}
		options := selection.Options{Alpha: alpha, Procedure: procedure}
		want, got := mustSelect(t, plain, options), mustSelect(t, turned, options)
		if got.Best != want.Best || got.Replications != want.Replications || math.Abs(got.Systems[1].Mean-500+1e-3*want.Systems[1].Mean) > 1e-9 {
			t.Errorf("%s: got %+v, want %+v", procedure, got, want)
		}
	}
}

func TestNoiselessSystems(t *testing.T) {
	for _, values := range [][]float64{
		{5, 5, 5, 5, 5, 5, 5, 5},
		{1, 7, 7, 0, 0, 0, 0, 0},
		{-1e30, 1e30, 0, 1, 2, 3, 4, 5},
		{-1e12, 0.25, 0, 1.25, -1e6, 0, 0, 0},
	} {
		for _, procedure := range procedures {
			for _, sigma := range []float64{0, 1} {
				problem := selection.Problem{Systems: len(values), Delta: 1, Sigma: sigma}
				problem.Simulate = selection.Func(func(system int, _ uint64) (float64, error) { return values[system], nil })
				got := mustSelect(t, problem, selection.Options{Alpha: alpha, Procedure: procedure})
				if values[got.Best] != slices.Max(values) || got.Rounds > 240 {
					t.Errorf("%s chose %d of %v after %d rounds", procedure, got.Best, values, got.Rounds)
				}
			}
		}
	}
}

func TestEndOfContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reports := 0
	options := selection.Options{Progress: func(carom.Progress) {
		if reports++; reports == 5 {
			cancel()
		}
	}}
	got, err := selection.Select(ctx, testbed.Case{Systems: 4, Sigma: 100}.Problem(), options)
	if !errors.Is(err, carom.ErrNotConverged) || got.Best != -1 || got.Replications != 20 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadSettings(t *testing.T) {
	for name, spoil := range map[string]func(*selection.Problem, *selection.Options){
		"one system":      func(p *selection.Problem, _ *selection.Options) { p.Systems = 1 },
		"NaN delta":       func(p *selection.Problem, _ *selection.Options) { p.Delta = math.NaN() },
		"negative sigma":  func(p *selection.Problem, _ *selection.Options) { p.Sigma = -1 },
		"infinite record": func(p *selection.Problem, _ *selection.Options) { p.Recorded = [][]float64{{math.Inf(1)}} },
		"confidence":      func(_ *selection.Problem, o *selection.Options) { o.Alpha = 0.95 },
		"procedure":       func(_ *selection.Problem, o *selection.Options) { o.Procedure = "guess" },
		"common sigma":    func(p *selection.Problem, o *selection.Options) { p.Sigma, o.CommonSeeds = 1, true },
		"too many pairs":  func(p *selection.Problem, o *selection.Options) { p.Systems, o.Procedure = 100_000, selection.KN },
		"empty range":     func(p *selection.Problem, _ *selection.Options) { p.Range = &selection.Range{Low: 1, High: 1} },
		"open range":      func(p *selection.Problem, _ *selection.Options) { p.Range = &selection.Range{High: math.Inf(1)} },
		"symmetric KN":    func(p *selection.Problem, o *selection.Options) { p.Symmetric, o.Procedure = true, selection.KN },
		"NaN value": func(p *selection.Problem, _ *selection.Options) {
			p.Simulate = selection.Func(func(int, uint64) (float64, error) { return math.NaN(), nil })
		},
	} {
		problem, options := testbed.Case{Systems: 3, Sigma: 1}.Problem(), selection.Options{}
		spoil(&problem, &options)
		if _, err := selection.Select(t.Context(), problem, options); !errors.Is(err, carom.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSeeds(t *testing.T) {
	own, common := selection.NewSeeds(1, 500, false), selection.NewSeeds(1, 500, true)
	var all []uint64
	for n := range 500 {
		for system := range 500 {
			all = append(all, own.Of(system, n))
		}
	}
	slices.Sort(all)
	if all[0] == 0 || all[len(all)-1] > math.MaxInt32 || len(slices.Compact(all)) != 500*500 {
		t.Error("seeds repeat, or do not fit a positive 32-bit integer")
	}
	if common.Of(0, 3) != common.Of(499, 3) || common.Of(0, 3) == common.Of(0, 4) {
		t.Error("common seeds must depend on the replication's number alone")
	}
}

func TestMemoryIsLinearInSystems(t *testing.T) {
	const systems, bytesEach = 100_000, 1000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := mustSelect(t, testbed.Case{Systems: systems, Sigma: 1, Symmetric: true}.Problem(), selection.Options{Alpha: 0.01, Threads: 1})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; got.Best != 0 || allocated > systems*bytesEach {
		t.Errorf("chose %d, and allocated %d bytes per system", got.Best, allocated/systems)
	}
}

func TestProofIsClaimedOnlyForWhatIsStatedAndNotContradicted(t *testing.T) {
	normal, skewed := testbed.Case{Systems: 3, Sigma: 4}, testbed.Case{Systems: 3, Sigma: 20, Noise: testbed.Skewed}
	state := func(p selection.Problem, symmetric bool, within *selection.Range, sigma float64) selection.Problem {
		p.Symmetric, p.Range, p.Sigma = symmetric, within, sigma
		return p
	}
	for name, c := range map[string]struct {
		problem   selection.Problem
		procedure selection.Procedure
		want      selection.Guarantee
		stops     bool
	}{
		"nothing":        {normal.Problem(), "", selection.Calibrated, false},
		"0 and 1":        {coins(2, 0.7, 0.4).Problem(), "", selection.Calibrated, false},
		"symmetry":       {state(normal.Problem(), true, nil, 0), "", selection.Proved, false},
		"false symmetry": {state(skewed.Problem(), true, nil, 0), "", selection.Void, true},
		"range":          {state(normal.Problem(), false, &selection.Range{Low: -30, High: 30}, 0), "", selection.Proved, false},
		"false range":    {state(normal.Problem(), false, &selection.Range{Low: -5, High: 30}, 0), "", selection.Void, true},
		"sigma":          {state(normal.Problem(), false, nil, 4), "", selection.Proved, false},
		"false sigma":    {state(normal.Problem(), false, nil, 2), "", selection.Void, false},
		"skewed KN":      {skewed.Problem(), selection.KN, selection.Void, false},
	} {
		got, err := selection.Select(t.Context(), c.problem, selection.Options{Procedure: c.procedure, Alpha: 0.01})
		if got.Guarantee != c.want || errors.Is(err, carom.ErrNotConverged) != c.stops || (got.Contradiction != "") != (c.want == selection.Void) {
			t.Errorf("%s: got %s, %q, %v", name, got.Guarantee, got.Contradiction, err)
		}
	}
}
