package expr

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

var (
	names = []string{"x", "y", "z", "in", "or", "12DGR120tipp", "EX_glc(e)", "net flux", "x-y", "7", "exp", "EX_glc__D_e"}
	point = []float64{0.3, 0.7, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12}
)

func mustParse(t *testing.T, text string) *Expr {
	t.Helper()
	e, err := files.Parse(text, names)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEval(t *testing.T) {
	for text, want := range map[string]float64{
		"-z^2": -4, "2^3^2": 512, "z**-1": 0.5, "z^3": 8, "z^in": 16, "1/2": 0.5, "12/z/3*in": 8,
		"in - z - 1": 1, "in - (z - 1)": 3, "1e-3*z + .5 + 2.": 2.502, "100000000000000000000/1e20": 1,
		"or or 0": 1, "x > 1 or y > 1": 0, "x < 1 AND not(y > 1)": 1, "0 < x < y < 1": 1, "z = 2 = z": 1,
		"abs(x) < 1 ? 3 : 4": 3, "z != 2": 0, "x > y ? 1 : z": 2, "(x < y)*in": 4, "z ≥ 2 − 1": 1,
		"2*12DGR120tipp": 12, "EX_glc(e)/7": 1, "net flux + `net flux`": 16, "`x-y`": 9, "x - y": -0.4,
		"7 + `7`": 17, "exp + exp(0)": 12, "max(x, z, y) + min(in, or)": 6, "norm(3, in)": 5, "cos(pi)*log(e)": -1,
		strings.Repeat("z+", 50_000) + "z": 100_002,
	} {
		if got := mustParse(t, text).Eval(point); math.Abs(got-want) > 1e-12 {
			t.Errorf("%s = %v, want %v", shorten(text), got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "a number or a name is missing",
		"x +":                         "column 4: a number or a name is missing",
		"x * * y":                     `column 5: a number or a name is missing before "*"`,
		"2 x":                         `missing before "x"`,
		"2x":                          "write 2*x",
		"(x":                          "bracket left open",
		"x)":                          `column 2: ")" is out of place`,
		"x, y":                        `"," is out of place`,
		"EX_glc_D_e":                  `did you mean "EX_glc__D_e"`,
		"sqr(x)":                      `did you mean "sqrt"`,
		"sqrt(x, y)":                  "sqrt takes 1 argument(s), not 2",
		"not x":                       "needs brackets",
		"x-y":                         "both a name and a formula",
		"`x":                          "backquote",
		"x/0":                         "no value",
		"log(-1)":                     "no value",
		"1e999":                       "too large",
		"x; y":                        `missing before ";"`,
		nested("abs(", ")", 300):      "nested too deeply",
		nested("(", ")", 20_000):      "nested too deeply",
		nested("(0 < ", " < 1)", 60):  "nested too deeply",
		strings.Repeat("x+", 1<<25+1): "longer than the limit",
	} {
		_, err := files.Parse(text, names)
		if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", shorten(text), err, want)
		}
	}
}

func nested(open, shut string, depth int) string {
	return strings.Repeat(open, depth) + "x" + strings.Repeat(shut, depth)
}

func TestAnyTextIsCompiledOrRefused(t *testing.T) {
	pieces := strings.Fields("x y 2 0 .5 ( ) ( ) , + - * / ^ < >= = != ? : and or not max( pow( ` [ é inf sum( v v.a for in variables() rows() #")
	testkit.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 9).Draw(t, "pieces"), " ")
		if e, err := files.Parse(text, names); err == nil {
			e.Gradient(make([]float64, len(point)), point)
		} else if !errors.Is(err, carom.ErrInvalid) {
			t.Fatal(err)
		}
		if _, err := ParseConstraints(text, names); err != nil && !errors.Is(err, carom.ErrInvalid) {
			t.Fatal(err)
		}
	})
}

func TestGradientMatchesDifferences(t *testing.T) {
	texts := []string{"x*y*z/(1 + x)", "x^y + z^3 + y^2.5 - (x - 2*y)^2", "x < y ? x*z : y"}
	for name, f := range functions {
		texts = append(texts, name+map[bool]string{true: "(x*y)", false: "(x*z, y)"}[f.arity == 1])
	}
	for _, text := range texts {
		e, gradient := mustParse(t, text), make([]float64, len(point))
		e.Gradient(gradient, point)
		for i := range 3 {
			const h = 1e-6
			up, down := slices.Clone(point), slices.Clone(point)
			up[i] += h
			down[i] -= h
			if want := (e.Eval(up) - e.Eval(down)) / (2 * h); !(math.Abs(gradient[i]-want) < 1e-6) {
				t.Errorf("∂(%s)/∂%s = %v, want %v", text, names[i], gradient[i], want)
			}
		}
	}
}

func TestLinear(t *testing.T) {
	e := mustParse(t, "2*(z - x/4) + 3 - y + y")
	form, ok := e.Linear()
	if want := (Linear{[]Term{{0, -0.5}, {2, 2}}, 3}); !ok || !reflect.DeepEqual(form, want) {
		t.Errorf("got %v, %v; want %v", form, ok, want)
	}
	if got := e.Variables(); !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("variables %v", got)
	}
	for _, text := range []string{"x*y", "1/x", "abs(x)", "x > 0"} {
		if _, ok := mustParse(t, text).Linear(); ok {
			t.Errorf("%s was taken for linear", text)
		}
	}
}

func TestSumsOfSquares(t *testing.T) {
	const notConvex = -1
	for text, squares := range map[string]int{
		"-((x - 1)/0.1)^2/2 - (y + z)^2 + 3*x": 2,
		"-x*x - y^2 + x*y":                     2,
		"-(x - 1)*(x + 2) - 2*x*y - y^2":       1,
		"-1e12*x^2 - 1e-12*y^2 + x*y":          2,
		"x + 1":                                0,
		"x*y":                                  notConvex,
		"1e-12*y^2 - 1e12*x^2":                 notConvex,
	} {
		e := mustParse(t, text)
		q, quadratic := e.Quadratic()
		sum, convex := q.Convex(-2)
		if !quadratic || convex != (squares != notConvex) || convex && len(sum.Squares) != squares {
			t.Fatalf("%s: quadratic %v, convex %v, %d squares", text, quadratic, convex, len(sum.Squares))
		}
		got := sum.At(point)
		for _, form := range sum.Squares {
			got += math.Pow(form.At(point), 2)
		}
		if want := -2 * e.Eval(point); convex && math.Abs(got/want-1) > 1e-12 {
			t.Errorf("%s: the squares give %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"x*y*z", "x^3", "(x^2)^2", "exp(x)"} {
		if _, ok := mustParse(t, text).Quadratic(); ok {
			t.Errorf("%s was taken for quadratic", text)
		}
	}
}

func TestConstraints(t *testing.T) {
	type row struct {
		Terms        []Term
		Lower, Upper float64
	}
	inf := math.Inf(1)
	for text, want := range map[string][]row{
		"x - 2*y >= 0":           {{[]Term{{0, 1}, {1, -2}}, 0, inf}},
		"0 <= x - y + 1 < 3":     {{[]Term{{0, 1}, {1, -1}}, -1, 2}},
		"5 >= in >= 1":           {{[]Term{{3, 1}}, 1, 5}},
		"x + 1 = 2*y":            {{[]Term{{0, 1}, {1, -2}}, -1, -1}},
		"x <= y <= z":            {{[]Term{{0, 1}, {1, -1}}, -inf, 0}, {[]Term{{1, 1}, {2, -1}}, -inf, 0}},
		"x == 1 and 0 <= y <= 1": {{[]Term{{0, 1}}, 1, 1}, {[]Term{{1, 1}}, 0, 1}},
	} {
		constraints, err := ParseConstraints(text, names)
		var got []row
		for _, c := range constraints {
			form, _ := c.Linear()
			got = append(got, row{form.Terms, c.Lower - form.Constant, c.Upper - form.Constant})
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"x + y", "x != 1", "x < 1 or y < 1", "7 <= 8"} {
		if _, err := ParseConstraints(text, names); !errors.Is(err, carom.ErrInvalid) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
