package polytope_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/polytope"
)

func mustInspect(t *testing.T, s *polytope.System) *polytope.Shape {
	t.Helper()
	shape, err := s.Inspect(t.Context(), polytope.RoundOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

// The loop x, y loses mass and is truly pinned. Its proof must not take v along.
func TestAnEnzymeLeavesItsReactionFree(t *testing.T) {
	for _, rate := range []float64{1e-3, 1e-11, 1e-13, 1e-17, 1e-30} {
		for _, idle := range []float64{100, 1000, 1e6, 1e12} {
			s := parse(t, fmt.Sprintf("e - %g v - 0.001 x = 0; x - 2 y >= 0; y - x >= 0", rate),
				fmt.Sprintf("v <= 0.01; e <= %g; x <= %[1]g; y <= %[1]g", idle))
			r := mustRound(t, s, nil)
			v := r.Variables[1]
			if r.Dimension() != 1 || v.Wall < 0 || r.Variables[0].Wall < 0 || r.Notes != nil {
				t.Fatalf("rate %g, idle bound %g: dimension %d, notes %q", rate, idle, r.Dimension(), r.Notes)
			}
			if width := math.Abs(v.Scale) * (r.Walls[v.Wall].Upper - r.Walls[v.Wall].Lower); math.Abs(width/0.01-1) > 1e-9 {
				t.Errorf("rate %g, idle bound %g: v has the range %g", rate, idle, width)
			}
		}
	}
}

// In the units that suit the rows, x and a move alike to 17 digits. But a is so narrow
// that b does most of the moving.
func TestVariablesShareAWallOnlyIfTheyMoveAlikeInTheBody(t *testing.T) {
	s := parse(t, "x - a - 1e-17 b = 0; x + b + c <= 1e6; a + b - c <= 1e6; a + x + c <= 1e6", "a <= 1e-14")
	s.KeepRoundOff = true
	r := mustRound(t, s, nil)
	if x, a := r.Variables[0], r.Variables[1]; r.Dimension() != 3 || x.Wall == a.Wall || math.Abs(x.Scale) < 10*math.Abs(a.Scale) {
		t.Errorf("dimension %d, with x as %+v and a as %+v", r.Dimension(), x, a)
	}
}

// Growth needs traces of two cofactors, each of which can be made in two ways. Near
// the optimum the dearer ways are squeezed to a tiny share of a trace.
func TestThinBodiesKeepTheirDimension(t *testing.T) {
	const rows = "food - 10 g - a - 2 b - c - 3 d - waste = 0; a + b - 2e-6 g = 0; c + d - 1e-6 g = 0; " +
		"waste - 1e7 e = 0; p - q - a = 0; q - r + d = 0; x - 2 y - 0.5 z = 0; y - x + z = 0; 3 z - y <= 0"
	s := parse(t, rows, "food <= 10; p <= 1e6; x <= 1000")
	s.Objective = polytope.Objective{Terms: []polytope.Term{{Variable: 1, Coefficient: 1}}, Maximize: true}
	want := mustRound(t, s, nil).Dimension()
	for _, short := range []float64{1e-3, 1e-7, 1e-10} {
		thin, err := s.WithFraction(t.Context(), 1-short)
		if err != nil {
			t.Fatal(err)
		}
		if r := mustRound(t, thin, nil); r.Dimension() != want || r.Notes != nil {
			t.Errorf("%g short of the optimum: dimension %d with notes %q, want %d", short, r.Dimension(), r.Notes, want)
		}
	}
}

func TestAReactionCannotRunWithoutItsEnzyme(t *testing.T) {
	for _, rate := range []float64{1e-3, 1e-10, 1e-13} {
		s := parse(t, fmt.Sprintf("usage: e - %g v - 0.001 w = 0; v + w - in = 0", rate), "e = 0; v >= 1; in <= 1000")
		if got := mustClash(t, s).Bounds[0].String(); got != "v >= 1" {
			t.Errorf("at the rate %g the first bound is %s", rate, got)
		}
	}
}

// pool is a model whose carrier is conserved: the rows held and spent sum to zero,
// until a stray entry has the product leak it.
func pool(t *testing.T, stray float64) *polytope.System {
	t.Helper()
	s := parse(t, fmt.Sprintf("in - a - b = 0; a + b - out - side = 0; held: a - back %+g out = 0; spent: back - a = 0", stray), "in <= 10")
	s.Objective = polytope.Objective{Terms: []polytope.Term{{Variable: 3, Coefficient: 1}}, Maximize: true}
	return s
}

func TestRoundOffIsDroppedAndNamed(t *testing.T) {
	s := pool(t, -1e-17)
	shape := mustInspect(t, s)
	want := polytope.Entry{Row: "held", Variable: "out", Value: -1e-17}
	if shape.Dimension != 3 || !slices.Equal(shape.Dropped, []polytope.Entry{want}) ||
		!slices.Equal(mustRound(t, s, nil).Notes, []string{"dropped as round-off: -1e-17 of out in row held"}) {
		t.Errorf("got %+v", shape)
	}
	if best, _, err := s.Optimize(t.Context()); best != 10 || err != nil {
		t.Errorf("the optimum is %v, with %v", best, err)
	}
	s.KeepRoundOff = true
	if shape := mustInspect(t, s); shape.Dimension != 2 || shape.Varies[3] || shape.Dropped != nil {
		t.Errorf("with the entry kept: %+v", shape)
	}
}

func TestAStrayEntryThatDecidesIsNamed(t *testing.T) {
	for _, stray := range []float64{1e-13, -1e-12, 1e-10, 1e-7} {
		s := pool(t, stray)
		named := fmt.Sprintf("dimension 3 without these entries, which are far below their neighbours: %g of out in row held", stray)
		if shape := mustInspect(t, s); shape.Dimension != 2 || shape.Point[3] != 0 || !strings.HasSuffix(strings.Join(shape.Notes, ""), named) {
			t.Errorf("%g: got %+v", stray, shape)
		}
		s.Variables[3].Lower = 1
		if _, err := s.Inspect(t.Context(), polytope.RoundOptions{}); !errors.Is(err, carom.ErrNoAnswer) || !strings.HasSuffix(err.Error(), named) {
			t.Errorf("%g, where it leaves no point: %v", stray, err)
		}
	}
	if shape := mustInspect(t, parse(t, "r: x + 1e-17 y <= 0", "x <= 1; y <= 1")); !strings.HasSuffix(strings.Join(shape.Notes, ""), "1e-17 of y in row r") {
		t.Errorf("an entry that units could explain: %+v", shape)
	}
}

// The stray entries tie p to q, and fix neither.
func TestNearlyDependentRowsKeepTheirVolume(t *testing.T) {
	s := parse(t, "x + y = 1; x + y + 1e-13 p - 1e-13 q = 1; p + q + x <= 9", "p <= 2; q <= 2")
	plain := parse(t, "x + y = 1; p - q = 0; p + q + x <= 9", "p <= 2; q <= 2")
	got, want := mustRound(t, s, nil), mustRound(t, plain, nil)
	if got.Dimension() != 2 || math.Abs(got.LogScale()-want.LogScale()) > 0.05 {
		t.Errorf("dimension %d and scale %v, want 2 and %v", got.Dimension(), got.LogScale(), want.LogScale())
	}
}

func readInequalities(t *testing.T, rows ...string) *polytope.System {
	t.Helper()
	path := filepath.Join(t.TempDir(), "body.ine")
	text := fmt.Sprintf("begin\n%d %d rational\n%s\nend\n", len(rows), len(strings.Fields(rows[0])), strings.Join(rows, "\n"))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := format.ReadModel(path)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestExactNumbersAreNeverFlattened(t *testing.T) {
	for digits := 4; digits <= 40; digits++ {
		n, less := "1"+strings.Repeat("0", digits), strings.Repeat("9", digits)
		for name, rows := range map[string][]string{
			"slab":      {n + " -" + n + " -" + n, "-" + less + " " + n + " " + n},
			"fractions": {"1 -1 -1", "-" + less + "/" + n + " 1 1"},
			"wedge":     {"0 " + n + " -" + n, "0 -" + less + " " + n},
			"corner":    {"1 0 -1", "-1" + less + " " + n + " " + n},
		} {
			s := readInequalities(t, append(rows, "0 1 0", "1 -1 0")...)
			r, err := s.Round(t.Context(), polytope.RoundOptions{RefuseThin: true})
			if err == nil && r.Dimension() != 2 || err != nil && (!errors.Is(err, carom.ErrInvalid) || digits < 11) {
				t.Errorf("%s of %d digits: %+v and %v", name, digits, r, err)
			}
		}
		flat := readInequalities(t, "1/3 -"+less+"/"+n+" -1/7", "-1/3 "+less+"/"+n+" 1/7", "0 1 0", "0 0 1")
		if got := mustRound(t, flat, nil).Dimension(); got != 1 {
			t.Errorf("an exact equality of %d digits leaves dimension %d", digits, got)
		}
	}
}

func TestShortDecimalsAreNeverFlattenedUnseen(t *testing.T) {
	for _, rows := range []string{"x + y <= 1; x + y >= 0.99999999999999", "x + y >= 1.9999999999999", "x - y >= 0; y - 0.99999999999999 x >= 0"} {
		r, err := parse(t, rows, "x <= 1; y <= 1").Round(t.Context(), polytope.RoundOptions{RefuseThin: true})
		if err == nil && r.Dimension() != 2 || err != nil && !errors.Is(err, carom.ErrInvalid) {
			t.Errorf("%s: %+v and %v", rows, r, err)
		}
	}
}

func TestAClashNamesTheEditsFirst(t *testing.T) {
	rows := []string{"sugar + other - m0 = 0", "m20 - upkeep = 0"}
	for k := range 20 {
		rows = append(rows, fmt.Sprintf("m%d - m%d = 0", k, k+1))
	}
	model := parse(t, strings.Join(rows, ";"), "sugar <= 10; other <= 1; upkeep >= 2")
	const others = "\n  rows: 22 at zero"
	for want, edit := range map[string]func(*polytope.System) (*polytope.System, error){
		"your edits: sugar <= 0\n  bounds: other <= 1, upkeep >= 2": func(s *polytope.System) (*polytope.System, error) { return s.WithKnockout("sugar") },
		"your edits: upkeep >= 20\n  bounds: sugar <= 10, other <= 1": func(s *polytope.System) (*polytope.System, error) {
			return s.WithBounds(polytope.Bound{Variable: "upkeep", Lower: 20, Upper: math.NaN()})
		},
		"your edits: diet (<= 0.5)\n  bounds: other <= 1, upkeep >= 2": func(s *polytope.System) (*polytope.System, error) {
			return s.WithRow(polytope.Row{Name: "diet", Terms: []polytope.Term{{Coefficient: 1}}, Lower: -unlimited, Upper: 0.5})
		},
	} {
		s, err := edit(model)
		if err == nil {
			s, err = s.WithClip(1000)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := mustClash(t, s).Error(); !strings.HasSuffix(got, "hold\n  "+want+others) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHardModelsKeepTheirDimensions(t *testing.T) {
	for name, want := range map[string]int{"ecYeastGEM.mat": 3425, "ecYeastGEM_batch.mat": 3425, "eciML1515_batch.mat": 1893} {
		model := mustRead(t, "hard/"+name)
		for _, clip := range []float64{100, 1000, 1e6} {
			s, err := model.WithClip(clip)
			if err == nil && clip == 1000 {
				s, err = s.WithFraction(t.Context(), 0.9)
			}
			if err != nil {
				t.Fatal(err)
			}
			if shape := mustInspect(t, s); shape.Dimension != want || shape.Notes != nil {
				t.Errorf("%s, closed at %g: dimension %d with notes %q", name, clip, shape.Dimension, shape.Notes)
			}
		}
	}
}
