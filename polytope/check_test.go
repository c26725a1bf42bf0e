package polytope_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/polytope"
)

var unlimited = math.Inf(1)

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// parse builds a system from rows and bounds in LP format, split by semicolons.
// Variables are not negative unless a bound says otherwise.
func parse(t tester, rows, bounds string) *polytope.System {
	t.Helper()
	text := fmt.Sprintf("Minimize\nSubject To\n%s\nBounds\n%s\nEnd\n", rows, bounds)
	folder, err := os.MkdirTemp("", "carom")
	if err != nil {
		t.Fatalf("%v", err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "body.lp")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, ";", "\n")), 0o600); err != nil {
		t.Fatalf("%v", err)
	}
	system, err := format.ReadModel(path)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return system
}

// mustRound rounds a system and holds the result to the contract of Rounded.
func mustRound(t tester, s *polytope.System, density *polytope.Density) *polytope.Rounded {
	t.Helper()
	r, err := s.Round(t.Context(), polytope.RoundOptions{Density: density})
	if err != nil {
		t.Fatalf("%v", err)
	}
	for k, wall := range r.Free {
		at := slices.Index(r.Basis[k].Walls, wall)
		if at < 0 || r.Basis[k].Rates[at] != 1 {
			t.Fatalf("direction %d does not move its free wall at rate 1", k)
		}
	}
	for seed := range uint64(4) {
		x := chordEnd(r, seed)
		checkPoint(t, s, x)
	}
	return r
}

// chordEnd returns the variables where a random ray from the origin leaves the
// body, or after a few standard deviations.
func chordEnd(r *polytope.Rounded, seed uint64) []float64 {
	stream, y := random.New(seed), make([]float64, len(r.Walls))
	for _, d := range r.Basis {
		z := stream.NormFloat64()
		for k, wall := range d.Walls {
			y[wall] += z * d.Rates[k]
		}
	}
	length := 3.0
	for i, w := range r.Walls {
		length = min(length, 1/max(y[i]/w.Lower, y[i]/w.Upper, 0))
	}
	x := make([]float64, len(r.Variables))
	for j, v := range r.Variables {
		if x[j] = v.Offset; v.Wall >= 0 {
			x[j] += v.Scale * (1 - 1e-6) * length * y[v.Wall]
		}
	}
	return x
}

func checkPoint(t tester, s *polytope.System, x []float64) {
	t.Helper()
	for j, v := range s.Variables {
		if slack := 1e-15 * math.Abs(x[j]); !(v.Lower-slack <= x[j] && x[j] <= v.Upper+slack) {
			t.Fatalf("%s = %v is outside [%v, %v]", v.Name, x[j], v.Lower, v.Upper)
		}
	}
	for i, row := range s.Rows {
		sum, largest := 0.0, 1.0
		for _, term := range row.Terms {
			value := term.Coefficient * x[term.Variable]
			sum, largest = sum+value, max(largest, math.Abs(value))
		}
		if !(max(row.Lower-sum, sum-row.Upper) <= 1e-9*largest) {
			t.Fatalf("row %d = %v is outside [%v, %v]", i, sum, row.Lower, row.Upper)
		}
	}
}

// mustClash checks that a system is reported empty, that the constraints named
// are empty by themselves, and that without any one of them they are not.
func mustClash(t tester, s *polytope.System) *polytope.EmptyError {
	t.Helper()
	_, err := s.Round(t.Context(), polytope.RoundOptions{})
	clash, ok := errors.AsType[*polytope.EmptyError](err)
	if !ok || !errors.Is(err, carom.ErrNoAnswer) {
		t.Fatalf("got %v, want an empty body", err)
	}
	for without := -1; without < len(clash.Bounds)+len(clash.Rows); without++ {
		_, err := only(s, clash, without).Inspect(t.Context(), polytope.RoundOptions{})
		if _, empty := errors.AsType[*polytope.EmptyError](err); empty != (without < 0) {
			t.Fatalf("%v\nwithout constraint %d of those: %v", clash, without, err)
		}
	}
	return clash
}

// only returns the system with just the constraints of a clash, but for one.
func only(s *polytope.System, clash *polytope.EmptyError, without int) *polytope.System {
	part := &polytope.System{}
	for _, v := range s.Variables {
		part.Variables = append(part.Variables, polytope.Variable{Name: v.Name, Lower: -unlimited, Upper: unlimited})
	}
	for k, limit := range slices.Concat(clash.Bounds, clash.Rows) {
		if k == without {
			continue
		}
		row := polytope.Row{Terms: []polytope.Term{{Variable: limit.Index, Coefficient: 1}}, Lower: limit.Value, Upper: limit.Value}
		if k >= len(clash.Bounds) {
			row.Terms = s.Rows[limit.Index].Terms
		}
		switch limit.Relation {
		case ">=":
			row.Upper = unlimited
		case "<=":
			row.Lower = -unlimited
		}
		part.Rows = append(part.Rows, row)
	}
	return part
}

// mustEscape checks that a system is reported unbounded along a direction that
// no constraint stops, and returns the names of the variables that move.
func mustEscape(t tester, s *polytope.System, density *polytope.Density) string {
	t.Helper()
	_, err := s.Round(t.Context(), polytope.RoundOptions{Density: density})
	open, ok := errors.AsType[*polytope.UnboundedError](err)
	if !ok || !errors.Is(err, carom.ErrNoAnswer) || len(open.Direction) == 0 {
		t.Fatalf("got %v, want an unbounded body", err)
	}
	stopped := func(rate, noise, lower, upper float64) bool {
		return rate > noise && upper < unlimited || rate < -noise && lower > -unlimited
	}
	rates, names := make([]float64, len(s.Variables)), []string{}
	for _, m := range open.Direction {
		rates[m.Index], names = m.Rate, append(names, m.Name)
		if v := s.Variables[m.Index]; stopped(m.Rate, 0, v.Lower, v.Upper) {
			t.Fatalf("%v\nbut %s is bounded", err, v.Name)
		}
	}
	for i, row := range s.Rows {
		sum, size := 0.0, 0.0
		for _, term := range row.Terms {
			sum, size = sum+term.Coefficient*rates[term.Variable], size+math.Abs(term.Coefficient*rates[term.Variable])
		}
		if stopped(sum, 1e-8*size, row.Lower, row.Upper) {
			t.Fatalf("%v\nbut row %d changes by %g of %g", err, i, sum, size)
		}
	}
	return strings.Join(names, " ")
}
