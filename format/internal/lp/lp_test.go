package lp_test

import (
	"math"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/lp"
	"github.com/carom-mc/carom/format/internal/modeltest"
	"github.com/carom-mc/carom/polytope"
)

const plain = `\ a comment
Maximize
 gain: 2 x + y + 5
Subject To
 cap: x + 2.5 y
   - z <= 10
 x - y >= -1
Bounds
 -1 <= x <= 4
 z free
End
`

func TestSpellings(t *testing.T) {
	const want = "x[-1,4] y[0,+Inf] z[-Inf,+Inf] | cap: 1x 2.5y -1z [-Inf,10] | : 1x -1y [-1,+Inf] | max 2x 1y +5"
	for _, content := range []string{
		plain,
		"\ufeff" + strings.ReplaceAll(plain, "\n", " \r\n\r\n"),
		strings.ReplaceAll(plain, "\n", "\r"),
		"MAX 2x+y+5\nS.T. cap :x+25e-1y-z=<10\n-1<x-y\nBOUND\n4>=x>=-1\nz>=-INFINITY\nz<=1e30\nEND",
		"maximise\nx + x + y + 5\nsuch  that\ncap: x + 2.5 y + - z + 1 <= 11\nLazy Constraints\nx - y => -1\nbounds\nx >= -1 x <= 4 -inf <= z\nsemi\nend",
	} {
		modeltest.Reads(t, lp.Read, content, want)
	}
}

func TestRangesAndNames(t *testing.T) {
	modeltest.Reads(t, lp.Read, "min\nst\nr: -2 <= x[1,2] + 1 + 3e <= 2\nEnd", "x[1,2][0,+Inf] e[0,+Inf] | r: 1x[1,2] 3e [-3,1]")
	modeltest.Reads(t, lp.Read, "min\nst\nend: bin +\nmax = 1\nbounds\nbin <= 3\nmax free\nEnd", "bin[0,3] max[-Inf,+Inf] | end: 1bin 1max [1,1]")
}

func TestRowsWithNoVariable(t *testing.T) {
	modeltest.Reads(t, lp.Read, "min\nst\na: <= 3\nb: 1 <= 3\nx <= 9\n0 >= -2e1\n- x <= 1\nc: = 0\n1 <= 2 x\nend",
		"x[0,+Inf] | a: [-Inf,3] | b: [-Inf,2] | : 1x [-Inf,9] | : [-20,+Inf] | : -1x [-Inf,1] | c: [0,0] | : 2x [1,+Inf]")
}

func TestHyphens(t *testing.T) {
	const content = "max\n a-b + c\nst\n r: 2 a-b - c <= 1\nbounds\n a <= 4\nend"
	notes := modeltest.Reads(t, lp.Read, content, "a[0,4] b[0,+Inf] c[0,+Inf] | r: 2a -1b -1c [-Inf,1] | max 1a -1b 1c")
	modeltest.Mentions(t, notes, `"a-b" is read as a difference`)
	fromGurobi := "\\ LP format - for model browsing.\n" + strings.NewReplacer(" a <", " a-b <", "r:", "Na+:").Replace(content)
	modeltest.Reads(t, lp.Read, fromGurobi, "a-b[0,4] c[0,+Inf] | Na+: 2a-b -1c [-Inf,1] | max 1a-b 1c")
}

func TestNotes(t *testing.T) {
	notes := modeltest.Reads(t, lp.Read, "min\nx + [ 2 x^2 + y*z]/2\nbounds\nx <= -1\nbinary\ny\nEnd", "x[0,-1] y[0,1] z[0,+Inf]")
	modeltest.Mentions(t, notes, "quadratic objective")
	modeltest.Mentions(t, notes, "default lower bound of 0")
	notes = modeltest.Reads(t, lp.Read, "min\nx/2 + 2(y + z(1))\nEnd", "x/2[0,+Inf] (y[0,+Inf] z(1))[0,+Inf] | min 1x/2 2(y 1z(1))")
	modeltest.Mentions(t, notes, `"x/2", "(y"`)
}

func TestRefusals(t *testing.T) {
	const head = "min\nst\n"
	modeltest.Refuses(t, lp.Read, map[string]string{
		"":                                   "expected a section",
		"max: 3x + 2y;":                      "lp_solve",
		head + "x + y <= 1\n":                "without its last line",
		head + "x + y <= 1\nend\nx <= 2":     "line 5: expected nothing after End",
		head + "x <= 2 y\nend":               "line 3: expected the end of the constraint",
		head + "x y <= 2\nend":               `found "y"`,
		head + "1,5 x <= 2\nend":             "decimal point",
		head + "1 <= x >= 2\nend":            "both be <=",
		head + "x + [ x^2 ] <= 2\nend":       "quadratic constraints",
		head + "b = 1 -> x <= 2\nend":        "indicator",
		head + "x <= 2\ngeneral\nx\nend":     "integer variables (x)",
		head + "x <= 2\nsemis\nx\nend":       "Semi-Continuous section",
		head + "x <= 2\nsos\ns: S1::\nend":   "SOS section",
		head + "x <= 2\nbounds\nx>=inf\nend": `"x" has the bounds`,
		head + "caf\xe9 <= 2\nend":           "UTF-8",
	})
}

func TestWriteRefusesLimitsThatWouldReadAsInfinite(t *testing.T) {
	system := &polytope.System{Variables: []polytope.Variable{{Name: "x", Lower: math.Inf(-1), Upper: 1e25}}}
	if err := lp.Write(new(strings.Builder), system); err == nil {
		t.Error("1e25 was written")
	}
}

func FuzzRead(f *testing.F) {
	modeltest.Fuzz(f, lp.Read, plain, "\\ variable x is \"y\"\n\\ half b is \"a\"\nmin\n[x^2]/2\nst\na: 1 <= x <= 2\nb: x <= 3\nbin\nend")
}
