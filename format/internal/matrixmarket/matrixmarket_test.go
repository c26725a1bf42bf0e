package matrixmarket_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/chaintest"
	"github.com/carom-mc/carom/format/internal/matrixmarket"
)

const banner = "%%MatrixMarket matrix "

func TestForms(t *testing.T) {
	for text, want := range map[string][]float64{
		"coordinate real general\n% remark\n\n2 2 2\n1 2 0.5\n2 2 1e0\n": {0, 0.5, 0, 1},
		"Coordinate Integer Symmetric\r\n2 2 2\r\n2 1 3\r\n2 2 4":        {0, 3, 3, 4},
		"coordinate pattern symmetric\n2 2 1\n1 2\n":                     {0, 1, 1, 0},
		"array real general\n2 2\n1\n2\n3\n4\n":                          {1, 3, 2, 4},
		"array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n":                  {1, 2, 3, 2, 4, 5, 3, 5, 6},
	} {
		m, err := matrixmarket.Read(strings.NewReader(banner + text))
		got := make([]float64, m.Order*m.Order)
		for k, value := range m.Values {
			got[m.Rows[k]*m.Order+m.Columns[k]] += value
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v and %v, want %v", text, got, err, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "the first line should be like",
		"coordinate complex general\n":     `says "complex"`,
		"coordinate real general\n":        "size is missing",
		"coordinate real general\n2 3 1\n": "line 2: the matrix has 2 rows and 3 columns",
		"coordinate real general\n2 2 500000000\n1 1 1\n":  "ends after 1 of its 500000000 entries",
		"coordinate real general\n2 2 1\n1 1 1\n2 2 1\n":   "line 4: there are more than the 1 entries",
		"coordinate real general\n2 2 1\n0 1 1\n":          "line 3: a row should be from 1 to 2",
		"coordinate real general\n2 2 1\n1 1 0,5\n":        "rather than a comma",
		"coordinate real general\n2 2 1\n1 1 nan\n":        "finite number",
		"coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n": "both sides of the diagonal",
		"array real general\n16000000 16000000\n1\n":       "ends after 1 of",
	} {
		if _, err := matrixmarket.Read(strings.NewReader(banner + text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(banner + "coordinate real general\n% remark\n2 2 3\n1 2 0.5\n1 1 0.5\n2 2 1e0\n")
	f.Add(banner + "coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n")
	f.Add(banner + "array integer symmetric\n2 2\n-1\n1\n-1\n")
	f.Fuzz(func(t *testing.T, text string) { chaintest.Check(t, matrixmarket.Read, text) })
}
