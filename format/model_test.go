package format_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/format/internal/modeltest"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

func Example() {
	cell, err := format.ReadModel("../examples/toy_cell.xml")
	if err != nil {
		fmt.Println(err)
		return
	}
	mutant, _ := cell.WithKnockout("resA")
	growing, _ := mutant.WithFraction(context.Background(), 0.9)
	fmt.Println(len(growing.Variables), "reactions")
	fmt.Println(growing.Notes[0])
	// Output:
	// 22 reactions
	// genes knocked out: resA, which stops RESP
}

func TestBadPaths(t *testing.T) {
	_, unknown := format.ReadModel("model.docx")
	_, missing := format.ReadModel("missing.mat:liver")
	_, points := format.ReadModel("hull.ext")
	for words, err := range map[string]error{
		"lists points":  points,
		".mps":          unknown,
		"missing.mat: ": missing,
		".ine, .lp":     format.WriteModel("model.xml", new(polytope.System)),
	} {
		if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

var awkwardNames = rapid.OneOf(rapid.StringMatching(`[\x00-\x{3000}]{1,8}`), rapid.SampledFrom([]string{
	"end", "st", "free", "inf", "e1", "10FTHF", "a b", "a_b", "a-b", "_objective", "r1", "x2", `"\`, "a\nb", strings.Repeat("long", 80),
}))

func drawLimits(t *rapid.T) (lower, upper float64) {
	x := rapid.Float64Range(-1e15, 1e15).Draw(t, "limit")
	both := rapid.SampledFrom([][2]float64{
		{x, x}, {x, x + 1}, {x, math.Inf(1)}, {math.Inf(-1), x}, {math.Inf(-1), math.Inf(1)}, {0, math.Inf(1)},
	}).Draw(t, "limits")
	return both[0], both[1]
}

func drawSystem(t *rapid.T) *polytope.System {
	system := new(polytope.System)
	for _, name := range rapid.SliceOfNDistinct(awkwardNames, 1, 6, rapid.ID).Draw(t, "names") {
		v := polytope.Variable{Name: name}
		rule := rapid.SampledFrom([]string{"", "a or b"}).Draw(t, "rule")
		system.Annotations = append(system.Annotations, polytope.Annotation{GeneRule: rule})
		v.Lower, v.Upper = drawLimits(t)
		system.Variables = append(system.Variables, v)
	}
	drawTerms := func() (terms []polytope.Term) {
		for j := range system.Variables {
			if x := rapid.Float64Range(-1e50, 1e50).Draw(t, "coefficient"); math.Abs(x) > 1e-50 && rapid.Bool().Draw(t, "used") {
				terms = append(terms, polytope.Term{Variable: j, Coefficient: x})
			}
		}
		return terms
	}
	for range rapid.IntRange(0, 5).Draw(t, "rows") {
		row := polytope.Row{Name: rapid.OneOf(awkwardNames, rapid.Just("")).Draw(t, "row"), Terms: drawTerms()}
		row.Lower, row.Upper = drawLimits(t)
		system.Rows = append(system.Rows, row)
	}
	system.Objective = polytope.Objective{Terms: drawTerms(), Constant: rapid.Float64().Draw(t, "constant"), Maximize: rapid.Bool().Draw(t, "max")}
	return system
}

func throughFile(t rapid.TB, path string, system *polytope.System) *polytope.System {
	if err := format.WriteModel(path, system); err != nil {
		t.Fatal(err)
	}
	return read(t, path)
}

func read(t rapid.TB, path string) *polytope.System {
	t.Helper()
	system, err := format.ReadRelaxation(path)
	if err != nil {
		t.Fatal(err)
	}
	return system
}

func TestLPRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.lp")
	testkit.Property(t, func(t *rapid.T) {
		system := drawSystem(t)
		if got, want := modeltest.Describe(throughFile(t, path, system)), modeltest.Describe(system); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// An .ine file has only rows of the forms ≥ and =, which come back exactly.
func TestINERoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.ine")
	testkit.Property(t, func(t *rapid.T) {
		system := drawSystem(t)
		want := polytope.System{Objective: system.Objective}
		limited := system.Rows
		for j, v := range system.Variables {
			want.Variables = append(want.Variables, polytope.Variable{Name: v.Name, Lower: math.Inf(-1), Upper: math.Inf(1)})
			limited = append(limited, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: 1}}, Lower: v.Lower, Upper: v.Upper})
		}
		for _, row := range limited {
			want.Rows = append(want.Rows, asLowerLimits(row)...)
		}
		if want.Rows == nil {
			want.Rows = []polytope.Row{{Lower: -1, Upper: math.Inf(1)}}
		}
		if got, want := modeltest.Describe(throughFile(t, path, system)), modeltest.Describe(&want); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func asLowerLimits(row polytope.Row) (rows []polytope.Row) {
	if row.Lower == row.Upper {
		return []polytope.Row{row}
	}
	if !math.IsInf(row.Lower, 0) {
		rows = append(rows, polytope.Row{Name: row.Name, Terms: row.Terms, Lower: row.Lower, Upper: math.Inf(1)})
	}
	if !math.IsInf(row.Upper, 0) {
		negated := polytope.Row{Name: row.Name, Lower: -row.Upper, Upper: math.Inf(1)}
		for _, term := range row.Terms {
			negated.Terms = append(negated.Terms, polytope.Term{Variable: term.Variable, Coefficient: -term.Coefficient})
		}
		rows = append(rows, negated)
	}
	return rows
}
