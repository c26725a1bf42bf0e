package polytope_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

const unitCube = "x <= 1; y <= 1; z <= 1"

func TestDimensions(t *testing.T) {
	for _, c := range []struct {
		name, rows, bounds string
		dimension          int
	}{
		{"fixed inflow", "in - o1 - o2 = 0", "in = 10; o1 <= 1000; o2 <= 1000", 1},
		{"cycle of inequalities", "x - y <= 0; y - z <= 0; z - x <= 0", unitCube, 1},
		{"row that meets a corner", "x + y >= 2", unitCube, 1},
		{"skinny box", "", "x <= 1e-3; y <= 1e3", 2},
		{"weights", "x + y + z = 1", "", 2},
		{"interval", "", "2 <= x <= 5", 1},
		{"point by bounds", "", "x = 3", 0},
		{"point by equalities", "x + y = 1; x - y = 0", "x free; y free", 0},
		{"point by inequalities", "x + y <= 0; x - 2 y <= 0; y - 2 x <= 0", "x free; y free", 0},
		{"repeated row", "x + y + z = 1; 2 x + 2 y + 2 z = 2", "", 2},
		{"free variables", "x + y <= 1; x - y <= 1; y - x <= 1; -x - y <= 1", "x free; y free", 2},
		{"wide beside narrow", "x - y - z = 0", "-999999 <= x <= 999999; -999999 <= y <= 999999; z <= 1e-8", 2},
		{"narrow row beside a wide corner", "x + y >= 1999998; u + v <= 1e-10", "x <= 999999; y <= 999999; u <= 1; v <= 1", 2},
		{"narrow slab", "x - y <= 1e-8; x - y >= 0", "x <= 999999; y <= 999999", 2},
		{"tiny body", "x + y + z <= 1e-30", "", 3},
		{"huge body", "x + y + z <= 1e18; x - y >= 1e17", "", 3},
		{"distant body", "x + y <= 2000000001; x - y <= 5", "x >= 1e9; y >= 1e9", 2},
		{"miss by round-off", "x + y <= 0.3", "x >= 0.1; y >= 0.2; z <= 1", 1},
		{"room by round-off", "x + y <= 0.8", "x >= 0.1; y >= 0.7; z <= 1", 1},
		{"bounds that cross by round-off", "", "0.30000000000000004 <= x <= 0.3", 0},
		{"equalities that agree to round-off", "x + y = 0.1; y + z = 0.2; x + 2 y + z = 0.3", "", 1},
		{"twelve digits", "x + y + z >= 1", "x <= 0.333333333333; y <= 0.333333333333; z <= 0.333333333333", 0},
		{"round-off carried along", "a - x = 1000000; x - y - z = 0", "a = 1000000.1; x <= 1; y <= 0.05; z <= 0.05", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := mustRound(t, parse(t, c.rows, c.bounds), nil).Dimension(); got != c.dimension {
				t.Errorf("dimension %d, want %d", got, c.dimension)
			}
		})
	}
}

func TestPinnedVariablesAreExact(t *testing.T) {
	r := mustRound(t, parse(t, "x + y >= 2; u - v <= 0; 2 v - u <= 0", unitCube), nil)
	for j, want := range []float64{1, 1, 0, 0} {
		if got := r.Variables[j]; got.Wall >= 0 || got.Offset != want {
			t.Errorf("variable %d is %+v, want it fixed at %v", j, got, want)
		}
	}
	if r.Notes != nil {
		t.Errorf("notes: %q", r.Notes)
	}
}

func TestTooThinADirectionIsPinnedWithANote(t *testing.T) {
	r := mustRound(t, parse(t, "x + y >= 1.99999999999995", unitCube), nil)
	if r.Dimension() != 1 || !strings.Contains(strings.Join(r.Notes, ""), "numerically pinned") {
		t.Errorf("dimension %d with notes %q", r.Dimension(), r.Notes)
	}
}

func TestEmptyBodies(t *testing.T) {
	for _, c := range []struct{ name, rows, bounds, want string }{
		{"no way out", "A: in - o1 - o2 = 0", "5 <= in <= 10; o1 = 0; o2 = 0", "bounds: in >= 5, o1 <= 0, o2 <= 0\n  rows: A (= 0)"},
		{"two equalities", "a: x + y = 0; b: x + y = 1", "x free; y free", "rows: b (= 1), a (= 0)"},
		{"crossed bounds", "a: x + y <= 9", "3 <= x <= 2", "bounds: x >= 3, x <= 2"},
		{"near miss", "a: x + y >= 2.000000001", unitCube, "bounds: x <= 1, y <= 1\n  rows: a (>= 2.000000001)"},
		{"empty row", "a: 0 x >= 1", unitCube, "rows: a (>= 1)"},
		{"empty equality", "a: 0 x = 1", unitCube, "rows: a (= 1)"},
		{"empty and open", "a: x - y >= 1; b: y - x >= 0", "", "rows: a (>= 1), b (>= 0)"},
		{"beside a hidden equality", "x - y <= 0; y - x <= 0; a: x + z >= 3", unitCube, "rows: a (>= 3)"},
		{"beside huge values", "x + u + v >= 1e9; a: x - y >= 1e-3; b: y - x >= 0", "u <= 1e10; v <= 1e10", "rows: a (>= 0.001), b (>= 0)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := mustClash(t, parse(t, c.rows, c.bounds)).Error(); !strings.HasSuffix(got, c.want) {
				t.Errorf("got %q, want it to end with %q", got, c.want)
			}
		})
	}
}

func TestUnboundedBodies(t *testing.T) {
	for _, c := range []struct{ name, rows, bounds, want string }{
		{"half strip", "", "x <= 1; y >= 0", "y"},
		{"loop", "in - ab + ba = 0; ab - ba - out = 0", "in <= 10", "ab ba"},
		{"line", "x - y + z = 0", "x free; y free; z <= 1", "x y"},
		{"narrow cone", "y - x >= 0; y - 1.000001 x <= 0", "", "y x"},
		{"nearly closed", "x - 1e-9 y <= 1; z <= 1", "", "x y"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := mustEscape(t, parse(t, c.rows, c.bounds), nil); got != c.want {
				t.Errorf("escapes along %q, want %q", got, c.want)
			}
		})
	}
}

func TestLengthOfASegment(t *testing.T) {
	r := mustRound(t, parse(t, "x - y <= 0; y - z <= 0; z - x <= 0", unitCube), nil)
	w := r.Walls[r.Free[0]]
	if length := (w.Upper - w.Lower) * math.Exp(r.LogScale()); math.Abs(length-math.Sqrt(3)) > 1e-12 {
		t.Errorf("length %v, want √3", length)
	}
}

// denseBody has many facets, an equality, a hidden one and parallel rows.
func denseBody() *polytope.System {
	s := shapes.Tangent(12, 400, 1)
	terms := s.Rows[0].Terms
	s.Rows = append(s.Rows, polytope.Row{Terms: terms[:5], Lower: 0.1, Upper: 0.1},
		polytope.Row{Terms: terms[3:], Lower: 0, Upper: unlimited}, polytope.Row{Terms: terms[3:], Lower: -1, Upper: 0}, s.Rows[1])
	return s
}

// gram returns the products of the basis's directions, with weights on the walls.
func gram(r *polytope.Rounded, weights []float64) *mat.SymDense {
	basis := mat.NewDense(r.Dimension(), len(r.Walls), nil)
	for k, d := range r.Basis {
		for e, wall := range d.Walls {
			basis.Set(k, int(wall), d.Rates[e]*math.Sqrt(weights[wall]))
		}
	}
	var product mat.SymDense
	product.SymOuterK(1, basis)
	return &product
}

func bodies(t *testing.T) map[string]*polytope.System {
	skewed, _ := shapes.Skew(shapes.Simplex(8), 100, 1)
	return map[string]*polytope.System{
		"birkhoff": shapes.Birkhoff(5), "skewed": skewed, "dense": denseBody(),
		"mixed": parse(t, "3 x + 500 y - z = 2; x + u <= 4; u - 2 v <= 0; 2 v - u <= 0", "y <= 0.01; z <= 40"),
	}
}

func TestLogScaleIsTheVolumeOfTheBasis(t *testing.T) {
	for name, s := range bodies(t) {
		r := mustRound(t, s, nil)
		lengths := make([]float64, len(r.Walls))
		for _, v := range r.Variables {
			if v.Wall >= 0 {
				lengths[v.Wall] += v.Scale * v.Scale
			}
		}
		if want, _ := mat.LogDet(gram(r, lengths)); math.Abs(r.LogScale()-want/2) > 1e-8 {
			t.Errorf("%s: LogScale is %v, want %v", name, r.LogScale(), want/2)
		}
	}
}

func TestWallsHaveUnitVarianceUnderTheFit(t *testing.T) {
	for name, s := range bodies(t) {
		r := mustRound(t, s, nil)
		precisions := make([]float64, len(r.Walls))
		for i, w := range r.Walls {
			precisions[i] = w.Precision
		}
		var covariance mat.Dense
		if err := covariance.Inverse(gram(r, precisions)); err != nil {
			t.Fatal(err)
		}
		for i := range r.Walls {
			var product mat.Dense
			one := make([]float64, len(r.Walls))
			one[i] = 1
			if product.Mul(&covariance, gram(r, one)); math.Abs(product.Trace()-1) > 0.01 {
				t.Errorf("%s: wall %d has variance %v", name, i, product.Trace())
			}
		}
		if dense := name == "dense"; dense != (r.Free == nil) || dense && math.Abs(covariance.Trace()-10) > 1e-9 {
			t.Errorf("%s: free walls %v, and z has total variance %v", name, r.Free, covariance.Trace())
		}
	}
}

func TestFitOfASimplex(t *testing.T) {
	const n = 50
	v := mustRound(t, shapes.Simplex(n), nil).Variables[0]
	mean := 1.0 / (n + 1)
	if sd := mean * math.Sqrt(n/(n+2.0)); math.Abs(v.Offset-mean) > 0.05*sd || math.Abs(v.Scale/sd-1) > 0.15 {
		t.Errorf("fitted %v ± %v, want %v ± %v", v.Offset, v.Scale, mean, sd)
	}
}

func TestTableauOfATransportPolytopeIsSparse(t *testing.T) {
	r := mustRound(t, shapes.Transport(40, 60), nil)
	for _, d := range r.Basis {
		if len(d.Walls) != 4 {
			t.Fatalf("a direction moves %d entries, want 4", len(d.Walls))
		}
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	for _, s := range []*polytope.System{shapes.Tangent(70, 900, 1), shapes.Birkhoff(12)} {
		one, err1 := s.Round(t.Context(), polytope.RoundOptions{Threads: 1})
		three, err3 := s.Round(t.Context(), polytope.RoundOptions{Threads: 3})
		if err := errors.Join(err1, err3); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(one.Basis, three.Basis) || !reflect.DeepEqual(one.Walls, three.Walls) {
			t.Error("one thread and three disagree")
		}
	}
}

func TestRoundStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := shapes.Birkhoff(4).Round(ctx, polytope.RoundOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMalformedSystems(t *testing.T) {
	for want, spoil := range map[string]func(*polytope.System){
		"no variables":                func(s *polytope.System) { s.Variables = nil },
		`two variables are named "x"`: func(s *polytope.System) { s.Variables[1].Name = "x" },
		"variable y: a limit is not":  func(s *polytope.System) { s.Variables[1].Upper = math.NaN() },
		"row a: the limit 1e+300":     func(s *polytope.System) { s.Rows[0].Upper = 1e300 },
		"refers to variable 7":        func(s *polytope.System) { s.Rows[0].Terms[0].Variable = 7 },
		"coefficient of x is +Inf":    func(s *polytope.System) { s.Rows[0].Terms[0].Coefficient = unlimited },
		"the objective":               func(s *polytope.System) { s.Objective.Terms = []polytope.Term{{Variable: -1}} },
	} {
		s := parse(t, "a: x + y <= 1", "")
		spoil(s)
		if _, err := s.Round(t.Context(), polytope.RoundOptions{}); !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
