package matrices

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/normal"
)

var names = []string{"a", "b", "c"}

func npyOf(kind, shape string, data any) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", kind, shape)
	file, _ := binary.Append(append(binary.LittleEndian.AppendUint16([]byte(drawfile.NPYMagic), uint16(len(header))), header...), binary.LittleEndian, data)
	return string(file)
}

func extensionOf(text string) string {
	switch {
	case strings.HasPrefix(text, "%%"):
		return ".mtx"
	case strings.HasPrefix(text, drawfile.NPYMagic):
		return ".npy"
	}
	return ".csv"
}

var matrices = []string{
	"4,1,0\n1,5,2\n0,2,6\n",
	"4 1 0\n1 5 2\n0 2 6\n",
	"4\n1,5\n0,2,6\n",
	"4,1,0\n,5,2\n,,6\n",
	"c,a,b\n6,0,2\n0,4,1\n2,1,5\n",
	"C;6;0;2\nA;0;4;1\nB;2;1;5,0\n",
	"Covariances\n\n,b,a,c\nc,2,0,6\na,1,4,0\nb,5,1,2\n",
	",a,b,c\na,4\nb,1,5\nc,0,2,6\n",
	",c,a,b\n0,6,0,2\n1,0,4,1\n2,2,1,5\n",
	",0,1,2\n0,4,1,0\n1,1,5,2\n2,0,2,6\n",
	"0,1,2\n4,1,0\n1,5,2\n0,2,6\n",
	`"","V1","V2","V3"` + "\n\"1\",4,1,0\n\"2\",1,5,2\n\"3\",0,2,6\n",
	"%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n1 1 4\n2 1 1\n2 2 5\n3 2 2\n3 3 6\n",
	npyOf("<i8", "3, 3", []int64{4, 1, 0, 1, 5, 2, 0, 2, 6}),
}

func TestWaysOfSavingAMatrix(t *testing.T) {
	want := mat.NewDense(3, 3, []float64{4, 1, 0, 1, 5, 2, 0, 2, 6})
	for _, text := range matrices {
		if got, err := readSymmetric(strings.NewReader(text), extensionOf(text), names); err != nil || !mat.Equal(got, want) {
			t.Errorf("%q: got %v and %v", text, got, err)
		}
	}
}

var vectors = []string{
	"1.5\n2\n-3\n", "1.5,2,-3\n", "1.5 2 -3", "mean\n1.5\n2\n-3\n", "mean,1.5,2,-3\n", "c,a,b\n-3,1.5,2\n", "b,2\nc,-3\na,1.5\n",
	"name;mean\nb;2\nc;-3\na;1,5\n", ",0\nb,2\nc,-3\na,1.5\n", ",0\n0,1.5\n1,2\n2,-3\n", "\"\",\"x\"\n\"1\",1.5\n\"2\",2\n\"3\",-3\n",
	npyOf("<f4", "3,", []float32{1.5, 2, -3}), npyOf("<f8", "1, 3", []float64{1.5, 2, -3}),
}

func TestWaysOfSavingAVector(t *testing.T) {
	for _, text := range vectors {
		if got, err := readVector(strings.NewReader(text), extensionOf(text), names); err != nil || !slices.Equal(got, []float64{1.5, 2, -3}) {
			t.Errorf("%q: got %v and %v", text, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"1,0\n0,1\n":                    "there are 2 rows, but the model has 3 variables",
		"1,0,0\n0,1,0\n":                "2 rows and 3 columns",
		"a,b,cc\n1,0,0\n0,1,0\n0,0,1\n": `no variable "cc"`,
		"a,b,a\n1,0,0\n0,1,0\n0,0,1\n":  `"a" stands twice`,
		"a,c\n1,0\n0,1\n":               `none is labelled "b"`,
		"1,0,\n0,1,0\n,0,1\n":           "the number for a and c is missing",
		"1,0,0\n0,NaN,0\n0,0,1\n":       "line 2",
		"%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 1\n": "no values",
		npyOf("<f8", "3, 3", []float64{1}):                               "cut short",
		npyOf("<c16", "1,", []float64{1, 0}):                             "save it as float64",
	} {
		if _, err := readSymmetric(strings.NewReader(text), extensionOf(text), names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range slices.Concat(matrices, vectors) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if vector, err := readVector(strings.NewReader(text), extensionOf(text), names); err == nil {
			if _, err := normal.New(t.Context(), normal.Parameters{Mean: vector, Covariance: mat.NewDiagDense(3, nil)}); err != nil {
				t.Fatal(err)
			}
		}
		m, err := readSymmetric(strings.NewReader(text), extensionOf(text), names)
		if err != nil {
			return
		}
		if rows, columns := m.Dims(); rows != 3 || columns != 3 {
			t.Fatalf("the matrix is %d by %d", rows, columns)
		}
		if law, err := normal.New(t.Context(), normal.Parameters{Covariance: m}); err == nil && law.Rank() > 3 {
			t.Fatalf("the rank is %d", law.Rank())
		}
	})
}
