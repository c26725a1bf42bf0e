package expr

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/internal/geometry/interval"
)

var files = Files{Text: input.ReadText, Table: func(path string) (Table, error) { return table.ReadFile(path) }}

func writeFiles(t *testing.T, contents map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range contents {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

var tables = map[string]string{
	"d.csv":    "id,dose,Body Mass,sick\nx,1,10,TRUE\nz,2.5,20,false\n",
	"semi.csv": "\ufeffDoses\r\n\r\ndose;w\r\n1,5;1\r\n2,5;1\r\n",
	"gap.csv":  "a,b\n1,2\n3,\n0,NA\n",
	"f.txt":    "# a comment\r\nx +  # another\r\n  2*z\r\n",
	"bad.txt":  "x +\n  2*zz",
	"rows.txt": "x + y <= 1\n-x <= 2 # so x >= -2\n\n0 <= (y\n + z)\n <= 3\nand z >= 0\n",
}

func TestLoopsAndFiles(t *testing.T) {
	writeFiles(t, tables)
	for text, want := range map[string]float64{
		`sum(v for v in variables("x", "y", "x"))`:                          1,
		`sum(1 for v in variables())`:                                       float64(len(names)),
		`max(v^2 for v in variables('EX_*'))`:                               144,
		`x + sum(x for x in variables("z", "EX_glc(e)"))`:                   9.3,
		`sum(r.dose*r.id for r in rows("d.csv"))`:                           5.3,
		"sum(r.`Body Mass`*r.sick + r.body_mass for r in rows(\"d.csv\"))":  40,
		`sum(r.dose for r in rows("semi.csv"))`:                             4,
		`sum(sum(r.dose*v for v in variables("z")) for r in rows("d.csv"))`: 7,
		`sum(r.sick*log(x - 2*(1 - r.sick)) for r in rows("d.csv"))`:        math.Log(0.3),
		`logsumexp(log(v) for v in variables("x", "y")) + sum(x, y) + 0*pi`: 1,
		"@f.txt": 4.3,
	} {
		if got := mustParse(t, text).Eval(point); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
	constraints, err := files.ParseConstraints("@rows.txt", names)
	if err != nil || len(constraints) != 4 || constraints[1].Upper != 2 || constraints[2].Upper != 3 {
		t.Errorf("got %v, %v", constraints, err)
	}
	before := mustParse(t, "@f.txt").String()
	writeFiles(t, map[string]string{"f.txt": "x +  # another\n  2*z\n#"})
	if mustParse(t, "@f.txt").String() == before {
		t.Error("another file has the same name")
	}
}

func TestErrorsOfLoopsAndFiles(t *testing.T) {
	writeFiles(t, tables)
	for text, want := range map[string]string{
		`sum(v for v in variables("ex_*"))`:         `no variable matches "ex_*"`,
		`sum(v for v in x, y)`:                      `write for v in variables(`,
		`v + sum(v for v in variables())`:           "outside the brackets",
		`(v for v in variables())`:                  "out of place",
		`exp(v for v in variables())`:               "only argument of sum",
		`sum(v for v in variables() + 1)`:           "outside the brackets",
		`sum(v.a for v in variables())`:             "has no columns",
		`sum(r for r in rows("d.csv"))`:             "as in r.id",
		`sum(r.doze for r in rows("d.csv"))`:        `did you mean "dose"`,
		`sum(r.b*x for r in rows("gap.csv"))`:       "line 3",
		`sum(x/r.a for r in rows("gap.csv"))`:       "no value for line 4 of gap.csv",
		`sum(r.a for r in rows("none.csv"))`:        "none.csv",
		"@bad.txt":                                  `bad.txt: line 2, column 5: there is no variable "zz"`,
		"@none.txt":                                 "none.txt",
		nested("sum(", " for v in variables())", 9): "too large",
	} {
		if _, err := files.Parse(text, names); !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", shorten(text), err, want)
		}
	}
}

func TestProofsAndSquaresSeeThroughLoops(t *testing.T) {
	rng, data := rand.New(rand.NewPCG(1, 1)), "a,b,hit\n"
	for range 300 {
		data += fmt.Sprintf("%v,%v,%d\n", 1000+rng.NormFloat64(), rng.NormFloat64(), rng.IntN(2))
	}
	writeFiles(t, map[string]string{"d.csv": data})
	for _, term := range []string{
		"r.hit*(x + y*r.a) - log(1 + exp(x + y*r.a))", "normlogcdf((2*r.hit - 1)*(x + y*r.b))", "r.hit*(x + y*r.b) - exp(x + y*r.b)",
		"r.hit*log(1/(1 + exp(-x - y*r.b))) + (1 - r.hit)*log(1 - 1/(1 + exp(-x - y*r.b)))", "-abs(r.a - x - y*r.b)",
	} {
		e := parseXYZ(t, "sum("+term+` for r in rows("d.csv"))`)
		if !e.Curvature(interval.Space(3)).Concave {
			t.Errorf("the sum of %s is not proved concave", term)
		}
		// Bounds and slopes go term by term, where values and gradients go by columns.
		x, gradient := []float64{0.3, -0.002, 0}, make([]float64, 3)
		e.Gradient(gradient, x)
		if !nearlyHolds(e.Bounds(interval.At(x)), e.Eval(x)) || !nearlyHolds(e.Slope(interval.At(x), 1), gradient[1]) {
			t.Errorf("the sum of %s is %v with slope %v", term, e.Eval(x), gradient[1])
		}
	}
	checkSquares(t, parseXYZ(t, `sum((r.b - x - y*r.a)^2 for r in rows("d.csv"))`), point, 3)
}

func checkSquares(t *testing.T, e *Expr, x []float64, count int) {
	t.Helper()
	quadratic, _ := e.Quadratic()
	sum, convex := quadratic.Convex(1)
	got := sum.At(x)
	for _, form := range sum.Squares {
		got += form.At(x) * form.At(x)
	}
	if !convex || len(sum.Squares) != count || math.Abs(got/e.Eval(x)-1) > 1e-11 {
		t.Errorf("%d squares give %v, want %d that give %v", len(sum.Squares), got, count, e.Eval(x))
	}
}

func TestLargeQuadratics(t *testing.T) {
	const n = 250
	var many []string
	for i := range n {
		many = append(many, fmt.Sprint("x", i))
	}
	chain := func(link string) *Expr {
		text := `sum(v^2 for v in variables())`
		for i := 1; i < n; i++ {
			text += " + " + link + "*" + many[i-1] + "*" + many[i]
		}
		e, err := files.Parse(text, many)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	checkSquares(t, chain("0.9"), slices.Repeat([]float64{1, -2}, n/2), n)
	if chain("1.01").Curvature(interval.Space(n)).Convex {
		t.Error("a quadratic with a negative eigenvalue is called convex")
	}
}
