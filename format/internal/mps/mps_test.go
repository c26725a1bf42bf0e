package mps_test

import (
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/modeltest"
	"github.com/carom-mc/carom/format/internal/mps"
)

const fixed = `* a comment
NAME          DEMO
ROWS
 N  COST      $ what it costs
 N  SPARE
 L  ROW 1
 G  ROW 2
COLUMNS
    COL A     COST               1.0   ROW 1              2.0
              ROW 2              3.0   SPARE              9.0
    COL B     ROW 1             -1.0
RHS
              ROW 1            1.5D1   COST               4.0
BOUNDS
 UP BND       COL A              7.0
 MI           COL B
ENDATA
`

const free = `NAME demo
OBJSENSE
 MAX
ROWS
 N gain
 E up
 E down
 L below
 G above
COLUMNS
 x gain 1 up 1
 x down 1 below 1
 x above 1
RHS
 rhs up 10 down 10
 below 10 above 10
RANGES
 rng up 2 down -2
 rng below -2 above -2
ENDATA
`

func TestFixedFormat(t *testing.T) {
	const want = "COL A[0,7] COL B[-Inf,+Inf] | ROW 1: 2COL A -1COL B [-Inf,15] | ROW 2: 3COL A [0,+Inf] | min 1COL A -4"
	modeltest.Reads(t, mps.Read, fixed, want)
	modeltest.Reads(t, mps.Read, "\ufeff"+strings.ReplaceAll(fixed, "\n", "  \r\n\r\n"), want)
}

func TestFreeFormatAndRanges(t *testing.T) {
	const want = "x[0,+Inf] | up: 1x [10,12] | down: 1x [8,10] | below: 1x [8,10] | above: 1x [10,12] | max 1x"
	for _, content := range []string{
		free, strings.ToLower(free), strings.ReplaceAll(free, " ", "\t"), strings.ReplaceAll(free, "\n ", "\n"),
		strings.Replace(free, "OBJSENSE\n", "OBJSENSE", 1),
	} {
		modeltest.Reads(t, mps.Read, content, want)
	}
}

const oneColumn = "ROWS\n N c\n L r\nCOLUMNS\n x r 1\n"

func TestBounds(t *testing.T) {
	for lines, want := range map[string]string{
		"UP b x 2": "[0,2]", "LO x 2": "[2,+Inf]", "FX b x 2": "[2,2]", "FR x": "[-Inf,+Inf]", "BV b x": "[0,1]", "BV x 1": "[0,1]",
		"UP b x -2": "[-Inf,-2]", "LO b x 0\n UP b x -2": "[0,-2]", "UI b x 1e30": "[0,+Inf]", "UP b x 2\n PL b x": "[0,+Inf]",
	} {
		modeltest.Reads(t, mps.Read, oneColumn+"BOUNDS\n "+lines+"\nENDATA", "x"+want+" | r: 1x [-Inf,0]")
	}
}

func TestMarkedIntegers(t *testing.T) {
	notes := modeltest.Reads(t, mps.Read, oneColumn+" m 'MARKER' 'INTORG'\n y r 1\n m 'MARKER' 'INTEND'\n z r 1\nENDATA",
		"x[0,+Inf] y[0,1] z[0,+Inf] | r: 1x 1y 1z [-Inf,0]")
	modeltest.Mentions(t, notes, "taken as continuous: y")
}

func TestRefusals(t *testing.T) {
	modeltest.Refuses(t, mps.Read, map[string]string{
		"hello":                                   "expected a section",
		oneColumn:                                 "without its last line",
		"ROWS\n Q r":                              "not N, E, L or G",
		"ROWS\n L r\n G r":                        "two rows",
		oneColumn + " y s 1":                      `line 6: COLUMNS: there is no row "s"`,
		oneColumn + " y r 1,5":                    `"1,5" is not a number`,
		oneColumn + " x r 2":                      "two entries",
		oneColumn + " y r 2\n x c 1":              "two variables",
		oneColumn + "RHS\n a r 1\n b r 2":         "second vector",
		oneColumn + "BOUNDS\n UP b y 1":           `no column "y"`,
		oneColumn + "BOUNDS\n SC b x 1":           "semi-continuous",
		oneColumn + "BOUNDS\n LI b x 1\nENDATA":   "relax them",
		oneColumn + "QCMATRIX r\n x x 1\nENDATA":  "QCMATRIX section",
		oneColumn + " s 'MARKER' 'SOSORG'\nENDAT": "special ordered sets",
	})
}

func FuzzRead(f *testing.F) { modeltest.Fuzz(f, mps.Read, fixed, free) }
