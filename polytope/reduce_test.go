package polytope_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

func mustReduce(t tester, s *polytope.System) *polytope.Reduction {
	t.Helper()
	r, err := s.Reduce(t.Context(), polytope.RoundOptions{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	if r.Notes != nil {
		t.Fatalf("notes: %q", r.Notes)
	}
	return r
}

// rowNumbers lists the dropped rows, counted from 1.
func rowNumbers(r *polytope.Reduction) string {
	var numbers []string
	for _, i := range r.Rows {
		numbers = append(numbers, fmt.Sprint(i+1))
	}
	return strings.Join(numbers, " ")
}

func TestReduceSmallBodies(t *testing.T) {
	const free, square = "x free; y free", "x <= 1; y <= 1"
	for _, c := range []struct{ name, rows, bounds, dropped, limits string }{
		{"rows and bounds that touch a corner", "x + y <= 1; x + 2 y >= 0", square, "2", "[x <= 1 y <= 1]"},
		{"a facet too small to hit", "x + y <= 1.9999999", square, "", "[]"},
		{"a row that just misses", "x + y <= 2.0000001", square, "1", "[]"},
		{"repeated rows", "x + y <= 1.5; 2 x + 2 y <= 3; -x - y >= -1.5", square, "2 3", "[]"},
		{"rows that nearly coincide", "x + y <= 1.5; 1.000000000001 x + 0.999999999999 y <= 1.5", square, "2", "[]"},
		{"a row that repeats a bound", "2 x <= 2", square, "1", "[]"},
		{"a range with one idle side", "r: -5 <= x + y <= 1.5", square, "", "[r >= -5]"},
		{"a row with no terms", "0 x >= -1; 0 x = 0", square, "1 2", "[]"},
		{"dependent equalities", "x + y = 1; y + z = 1; x - z = 0; 2 x + 2 y = 2", "", "3 4", "[z >= 0]"},
		{"a hidden equality", "x - y <= 0; y - x <= 0; 2 y - 2 x <= 0; x <= 1; y <= 1", free, "3 5", "[]"},
		{"a hidden equality that an open one says", "x - y <= 0; y - x <= 0; x - y = 0", free, "1 2", "[]"},
		{"a point", "x >= 0; y >= 0; x + y <= 0; x + 2 y <= 0; x <= 1", free, "4 5", "[]"},
		{"a fixed variable", "x = 3; x + y <= 5", "x = 3; y <= 9", "1", "[y <= 9]"},
		{"a cone", "x + y >= 0; x - y >= 0; x >= 0", free, "3", "[]"},
		{"a distant facet of an open body", "y - 1e-6 x <= 1; y <= 1000; y - 2e-6 x <= 1", "", "3", "[]"},
		{"a strip with a line", "x - y <= 1; x - y >= 0; x - y <= 2", free, "3", "[]"},
		{"wide beside narrow", "x - y - z = 0", "-999999 <= x <= 999999; -999998 <= y <= 999998; z <= 1e-8", "", "[x >= -999999 x <= 999999]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := mustReduce(t, parse(t, c.rows, c.bounds))
			if limits := fmt.Sprint(slices.Concat(r.Bounds, r.Sides)); rowNumbers(r) != c.dropped || limits != c.limits {
				t.Errorf("dropped rows %q and %s, want %q and %s", rowNumbers(r), limits, c.dropped, c.limits)
			}
		})
	}
}

func TestReduceExplainsAnEmptyBody(t *testing.T) {
	_, err := parse(t, "x + y = 0; x + y = 1", "x free; y free").Reduce(t.Context(), polytope.RoundOptions{})
	if clash, ok := errors.AsType[*polytope.EmptyError](err); !ok || len(clash.Rows) != 2 {
		t.Errorf("got %v", err)
	}
}

// overshoot returns how far a system lets terms pass an upper limit, as a share
// of the sizes involved. Linear programming shares no code with the search for facets.
func overshoot(t tester, s *polytope.System, terms []polytope.Term, limit float64, units []float64) float64 {
	t.Helper()
	pushed := *s
	pushed.Objective = polytope.Objective{Terms: terms, Maximize: true}
	best, _, err := pushed.Optimize(t.Context())
	if _, open := errors.AsType[*polytope.UnboundedError](err); open {
		return unlimited
	} else if err != nil {
		t.Fatalf("%v", err)
	}
	size := math.Abs(limit)
	for _, term := range terms {
		size += math.Abs(term.Coefficient) * units[term.Variable]
	}
	return (best - limit) / size
}

// halfSpaces returns a system with one row, of the form terms ≤ limit, for each
// finite limit. The inequalities come first, and are counted.
func halfSpaces(s *polytope.System) (plain *polytope.System, inequalities int) {
	rows := slices.Clone(s.Rows)
	plain = &polytope.System{}
	for j, v := range s.Variables {
		plain.Variables = append(plain.Variables, polytope.Variable{Lower: -unlimited, Upper: unlimited})
		rows = append(rows, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: 1}}, Lower: v.Lower, Upper: v.Upper})
	}
	var equalities []polytope.Row
	for _, row := range rows {
		opposite := slices.Clone(row.Terms)
		for k := range opposite {
			opposite[k].Coefficient *= -1
		}
		for _, half := range []polytope.Row{{Terms: row.Terms, Upper: row.Upper}, {Terms: opposite, Upper: -row.Lower}} {
			if half.Lower = -unlimited; row.Lower == row.Upper {
				equalities = append(equalities, half)
			} else if half.Upper < unlimited {
				plain.Rows = append(plain.Rows, half)
			}
		}
	}
	inequalities, plain.Rows = len(plain.Rows), append(plain.Rows, equalities...)
	return plain, inequalities
}

// checkReduction tries limits that pick chooses: those of the original must hold
// on the reduced body, and the inequalities left must each be needed.
func checkReduction(t tester, s *polytope.System, units []float64, pick func(n int) []int) {
	t.Helper()
	r := mustReduce(t, s)
	original, _ := halfSpaces(s)
	for _, i := range pick(len(original.Rows)) {
		if share := overshoot(t, r.System, original.Rows[i].Terms, original.Rows[i].Upper, units); share > 1e-8 {
			t.Fatalf("%+v no longer holds, by %g", original.Rows[i], share)
		}
	}
	left, inequalities := halfSpaces(r.System)
	for _, i := range pick(inequalities) {
		others := *left
		others.Rows = slices.Delete(slices.Clone(left.Rows), i, i+1)
		if share := overshoot(t, &others, left.Rows[i].Terms, left.Rows[i].Upper, units); share < 1e-13 {
			t.Fatalf("%+v is not needed: %g", left.Rows[i], share)
		}
	}
}

func TestPlantedReductionIsMinimal(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		p := plant(t, 0)
		for range p.stream.IntN(4) { // sums of rows are redundant, and often only just
			a, b := p.Rows[p.stream.IntN(len(p.Rows))], p.Rows[p.stream.IntN(len(p.Rows))]
			if p.units[0] == 1 {
				p.Rows = append(p.Rows, polytope.Row{Terms: slices.Concat(a.Terms, b.Terms), Lower: a.Lower + b.Lower, Upper: a.Upper + b.Upper})
			}
		}
		if rapid.Bool().Draw(t, "open") {
			for j := range p.Variables {
				p.Variables[j].Upper = unlimited
			}
		}
		checkReduction(t, &p.System, p.units, func(n int) []int { return p.stream.Perm(n)[:min(n, 3)] })
	})
}

func TestReduceDoesNotDependOnThreads(t *testing.T) {
	s := shapes.Tangent(6, 300, 1)
	for i := range s.Rows {
		s.Rows[i].Upper += float64(i%7) / 10
	}
	one, err1 := s.Reduce(t.Context(), polytope.RoundOptions{Threads: 1})
	three, err3 := s.Reduce(t.Context(), polytope.RoundOptions{Threads: 3})
	if err := errors.Join(err1, err3); err != nil || len(one.Rows) == 0 || !reflect.DeepEqual(one, three) {
		t.Errorf("one thread and three disagree, or failed: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Reduce(ctx, polytope.RoundOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The lists are those of lrs, in exact arithmetic. Other files have no redundant row.
func TestKnownRedundantRows(t *testing.T) {
	lists := map[string]string{
		"cdd_sampleh5": "5 6 7 8", "cdd_sampleh7": "3 4 5 9 10", "cdd_allzero": "1 2 3 4 5 6", "cdd_nonfull": "4",
		"cdd_sampleh8": "10 11 12 14 21 23 26 32 39 40 41 44 46 50 51 54 56 57 59 62 63 64 69 76 77 78 79 83 84 85 87 88 91 94 97",
		"lrs_ep":       "6 7 8 9 11 12 13 14 15 16 17",
		"lrs_mp5a":     "40",
	}
	noList := []string{"cdd_infeas", "lrs_inf", "volesti_prod_simplex_10_10", "volesti_e_coli", "lrs_metric80_16"}
	paths, _ := filepath.Glob(testkit.RealFile(t, "polytopes/*.ine"))
	for _, path := range paths {
		if name := strings.TrimSuffix(filepath.Base(path), ".ine"); !slices.Contains(noList, name) {
			if got := rowNumbers(mustReduce(t, mustRead(t, "polytopes/"+name+".ine"))); got != lists[name] {
				t.Errorf("%s: dropped %q, want %q", name, got, lists[name])
			}
		}
	}
}

// Where rows coincide on the affine hull, lrs keeps other copies, but as many.
func TestKnownCountOfRedundantRows(t *testing.T) {
	if r := mustReduce(t, mustRead(t, "polytopes/lrs_metric80_16.ine")); len(r.Rows) != 49 {
		t.Errorf("dropped %d rows, want 49", len(r.Rows))
	}
}

func TestRealReductionsAreMinimal(t *testing.T) {
	for _, name := range []string{"models/e_coli_core.xml.gz", "lp/afiro.mps", "polytopes/lrs_metric80_16.ine"} {
		t.Run(name, func(t *testing.T) {
			s := mustRead(t, name)
			checkReduction(t, s, slices.Repeat([]float64{1}, len(s.Variables)), func(n int) (some []int) {
				for i := 0; i < n; i += 1 + n/(40*testkit.Length()) {
					some = append(some, i)
				}
				return some
			})
		})
	}
}

func TestReducedProgramsKeepTheirOptima(t *testing.T) {
	for name, want := range programs {
		t.Run(name, func(t *testing.T) {
			s := mustRead(t, "lp/"+name)
			if len(s.Variables) > 500 {
				t.Skip("too slow")
			}
			if got, _, err := mustReduce(t, s).System.Optimize(t.Context()); err != nil || math.Abs(got/want-1) > 1e-8 {
				t.Errorf("got %v and %v, want %v", got, err, want)
			}
		})
	}
}
