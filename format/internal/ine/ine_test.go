package ine_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/ine"
	"github.com/carom-mc/carom/format/internal/modeltest"
)

const plain = `segment
H-representation
linearity 1 2
begin
2 3 rational
1/2 -1 0
-1 1 1
end
`

func TestSpellings(t *testing.T) {
	const want = "x1[-Inf,+Inf] x2[-Inf,+Inf] | : -1x1 [-0.5,+Inf] | : 1x1 1x2 [1,1]"
	for _, content := range []string{
		plain,
		"\ufeff" + strings.ToUpper(strings.ReplaceAll(plain, "\n", "\r\n\r\n")),
		"* no heading\nbegin\n***** 3 real\n0.5 -1\n0 -1\t1 1 end\nequality 1\n2\nincidence\nVolume: 1",
		strings.Replace(plain, "1/2", "100000000000000000000001/200000000000000000000002", 1),
	} {
		modeltest.Reads(t, ine.Read, content, want)
	}
}

func TestOptions(t *testing.T) {
	late := modeltest.Reads(t, ine.Read, "begin\n1 2 integer\n1 1\nend\nnonnegative", "x1[-Inf,+Inf] | : 1x1 [-1,+Inf]")
	modeltest.Mentions(t, late, `"nonnegative" is ignored`)
	modeltest.Reads(t, ine.Read, "nonnegative\nbegin\n1 2 integer\n010/3 -1\nend\nmaximize\n1 2",
		"x1[0,+Inf] | : -1x1 [-3.3333333333333335,+Inf] | max 2x1 +1")
}

func TestRefusals(t *testing.T) {
	modeltest.Refuses(t, ine.Read, map[string]string{
		"hello":                                    `no line says "begin"`,
		"begin\n1 2 real\n1 1\n1 -1\nend":          "says 1 rows, but the matrix has 2",
		"begin\n3 2 real\n1 1\n1 -1\nend":          "says 3 rows, but the matrix has 2",
		"begin\n2 2 real\n1 1 0\n1 -1 0\nend":      "says 2 columns, but the rows have 3",
		"begin\n2 3 real\n1 1\n1 -1 0\nend":        "line 3 has 2 numbers",
		"begin\n1e12 3 real\n":                     "claims 1e12 × 3",
		"begin\n1 2 real\n1 1\n":                   `stops before "end"`,
		"begin\n1 2 real\n1 0,5\nend":              `line 3: "0,5" is not a finite number`,
		"begin\n1 2 real\n1 1/0\nend":              "not a finite number",
		"linearity 1 2\nbegin\n1 2 real\n1 1\nend": "past the last",
		"linearity 2 1\nbegin\n1 2 real\n1 1\nend": "linearity needs a count",
		plain + "1 0 -1":                           `after "end"`,
		plain + plain:                              "second matrix",
		plain + "project 1 1":                      "projection",
		strings.Replace(plain, "H-", "V-", 1):      ".ext",
	})
}

func TestGenerators(t *testing.T) {
	g, err := ine.ReadGenerators(strings.NewReader("V-representation\nlinearity 1 4\nbegin\n4 3 rational\n1 1 2\n2 1 3\n0 1 0\n0 1 1\nend"))
	if got, want := fmt.Sprint(g, err), "&{[[1 2] [0.5 1.5]] [[1 0] [1 1] [-1 -1]]} <nil>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := ine.ReadGenerators(strings.NewReader(plain)); err == nil {
		t.Error("inequalities were read as points")
	}
	if _, err := ine.ReadGenerators(strings.NewReader("V-representation\nbegin\n1 2 real\n1e-300 1e300\nend")); err == nil {
		t.Error("a point at infinity was read")
	}
}

func FuzzRead(f *testing.F) {
	modeltest.Fuzz(f, ine.Read, plain, "* variable 1 is \"a\"\n"+plain+"minimize 0 1 1")
}

func FuzzReadGenerators(f *testing.F) {
	f.Add("V-representation\nlinearity 1 3\nbegin\n3 3 rational\n1 1 2\n2 1/3 3\n0 1 0\nend")
	f.Fuzz(func(t *testing.T, content string) {
		g, err := ine.ReadGenerators(strings.NewReader(content))
		if err != nil {
			return
		}
		all := slices.Concat(g.Points, g.Rays)
		for _, x := range all {
			if len(x) != len(all[0]) || slices.ContainsFunc(x, func(x float64) bool { return math.IsInf(x, 0) }) {
				t.Errorf("got %v beside %v", x, all[0])
			}
		}
	})
}
