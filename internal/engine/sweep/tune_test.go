package sweep

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

func frameOf(t *testing.T, system *polytope.System) *frame.Frame {
	t.Helper()
	body, err := system.Round(t.Context(), polytope.RoundOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return frame.New(body)
}

func tuned(t *testing.T, f *frame.Frame, draws float64, threads int) Tuning {
	t.Helper()
	tuning, err := Tune(t.Context(), f, draws, threads)
	if err != nil {
		t.Fatal(err)
	}
	return tuning
}

func hubBody(t *testing.T) *frame.Frame {
	return frameOf(t, shapes.WithHubs(shapes.Simplex(600), 60, 5))
}

func TestShortLinesAreShortAndLieInTheHull(t *testing.T) {
	f := hubBody(t)
	lines, err := shortLines(t.Context(), f, 0)
	if err != nil || len(lines) < f.Dimension() {
		t.Fatalf("%d lines, and the error %v", len(lines), err)
	}
	entries, walls := 0, make([]simd.Lanes, len(f.Walls))
	for k, inFree := range inFreeCoordinates(f, lines) {
		free := make([]simd.Lanes, f.Dimension())
		for e, place := range inFree.Walls {
			free[place][0] = inFree.Rates[e]
		}
		f.Basis.Multiply(walls, free)
		for e, wall := range lines[k].Walls {
			walls[wall][0] -= lines[k].Rates[e]
		}
		if i := slices.IndexFunc(walls, func(y simd.Lanes) bool { return !(math.Abs(y[0]) < 1e-13) }); i >= 0 {
			t.Fatalf("line %d is off by %v on wall %d", k, walls[i][0], i)
		}
		entries += len(lines[k].Walls)
	}
	if entries > 20*len(lines) {
		t.Errorf("%d lines have %d entries, where a direction has over 60", len(lines), entries)
	}
}

func TestTuningPaysAndIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	f := hubBody(t)
	tuning := tuned(t, f, 1e5, 1)
	if before := tuning.BasisTime * BasisMix(f).Work(); !(tuning.effort() < before/2) {
		t.Errorf("an effective draw takes %.0f crossings, and took %.0f", tuning.effort(), before)
	}
	if !reflect.DeepEqual(tuned(t, f, 1e5, 3), tuning) {
		t.Error("three threads give another tuning")
	}
	if short := tuned(t, f, 10, 1); !reflect.DeepEqual(short.Mix, BasisMix(f)) {
		t.Error("a run of ten draws was tuned")
	}
}

func TestSinglePrecisionIsRefusedWhereItWouldBlur(t *testing.T) {
	f := hubBody(t)
	if !tuned(t, f, 10, 0).Single {
		t.Fatal("single precision is refused on a well-fitted body")
	}
	// A fit that is far off leaves a wall's range narrow beside its distance from the centre.
	p := newPilot(f, 0)
	if p.read(tally{sum: 768e4, squares: 768e8 + 768, blockSquares: 768e8 * blockSweeps}); p.blur < mostBlur {
		t.Errorf("a wall at 10,000 ± 1 has the blur %v", p.blur)
	}
}

func TestAScheduleMeetsItsRatesAndSpansTheBody(t *testing.T) {
	rates, lines := []float64{1e-9, 0.04, 1, 2.5, 300, 0, 0.5}, make([]simd.Visit, 7)
	for k := range lines {
		lines[k] = simd.Visit{First: int32(k), Count: int32(7 - k), Tilt: int32(k%2 - 1)}
	}
	sweeps, counts := schedule(lines, rates, 3, 1), make([]float64, len(lines))
	for _, b := range slices.Concat(sweeps...) {
		for _, visit := range b.visits {
			counts[visit.First]++
			b.tilted -= count(visit.Tilt >= 0)
		}
		if b.tilted != 0 {
			t.Fatalf("a batch miscounts its tilts by %d", b.tilted)
		}
	}
	for k, rate := range rates {
		if want := rate * float64(len(sweeps)); math.Abs(counts[k]-want) > 1 || k < 3 && counts[k] == 0 {
			t.Errorf("line %d has %v visits, want %v", k, counts[k], want)
		}
	}
}

func TestSinglesGiveExactPointsWithinTheLimits(t *testing.T) {
	f := frameOf(t, shapes.Birkhoff(5))
	chains := NewSinglePlan(f, BasisMix(f), 1).NewSingles()
	chains.Sweep(random.NewSource(1))
	// Round-off puts one chain just past a limit.
	edge := f.Walls[f.Free[0]].Lower
	for i := range f.Walls {
		chains.Y[i*SingleLanes+9] = 0
	}
	chains.Y[int(f.Free[0])*SingleLanes+9] = float32(edge * (1 + 1e-6))

	y := make([]float64, len(chains.Y))
	chains.Positions(y)
	for at, value := range y {
		wall, lane, want := at/SingleLanes, at%SingleLanes, 0.0
		columns, rates := f.Row(wall)
		for e, k := range columns {
			want += rates[e] * y[int(f.Free[k])*SingleLanes+lane]
		}
		if limits := f.Walls[wall]; !(math.Abs(value-want) < 1e-14 && value > limits.Lower-1e-14 && value < limits.Upper+1e-14) {
			t.Errorf("chain %d has %v on wall %d, want %v within %v", lane, value, wall, want, limits)
		}
	}
}
