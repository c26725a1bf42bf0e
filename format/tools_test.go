package format_test

import (
	"math"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/polytope"
)

const longDecimal = 1.2345678901234567e-4

// written saves a cube with one corner cut off, which has ten vertices, under
// names that the formats' own tools could take for commands.
func written(t *testing.T, extension string, rows int) string {
	system := &polytope.System{
		Name:      "cut\x01cube",
		Variables: []polytope.Variable{{Name: "to begin with", Lower: longDecimal, Upper: 1}, {Name: "a linearity 1 1", Upper: 1}, {Name: "end", Upper: 1}},
		Rows: []polytope.Row{{Name: "the hull", Lower: math.Inf(-1), Upper: 2.5, Terms: []polytope.Term{
			{Variable: 0, Coefficient: 1}, {Variable: 1, Coefficient: 1}, {Variable: 2, Coefficient: 0.5}, {Variable: 2, Coefficient: 0.5},
		}}}[:rows],
		Objective: polytope.Objective{Terms: []polytope.Term{{Variable: 0, Coefficient: 1}, {Variable: 1, Coefficient: 2}, {Variable: 2, Coefficient: 4}}, Constant: 7, Maximize: true},
	}
	path := filepath.Join(t.TempDir(), "cube"+extension)
	if err := format.WriteModel(path, system); err != nil {
		t.Fatal(err)
	}
	return path
}

// printed runs a tool on a file, which it also gets as its input.
func printed(t *testing.T, path, tool string, arguments ...string) string {
	if _, err := exec.LookPath(tool); err != nil {
		t.Skipf("%s is not installed", tool)
	}
	content, _ := os.ReadFile(path)
	command := exec.CommandContext(t.Context(), tool, arguments...)
	command.Stdin = strings.NewReader(string(content))
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, output)
	}
	return string(output)
}

func TestLRSAndCDDListTheVertices(t *testing.T) {
	vertex := regexp.MustCompile(`(?m)^ +1( +\S+){3} *$`)
	for _, tool := range [][]string{{"lrs"}, {"cddexec_gmp", "--rep"}, {"cddexec", "--rep"}} {
		t.Run(tool[0], func(t *testing.T) {
			output := printed(t, written(t, ".ine", 1), tool[0], tool[1:]...)
			vertices, least := vertex.FindAllString(output[max(strings.LastIndex(output, "begin"), 0):], -1), 1.0 // lrs may start again
			for _, line := range vertices {
				if first, ok := new(big.Rat).SetString(strings.Fields(line)[1]); ok {
					x, _ := first.Float64()
					least = min(least, x)
				}
			}
			if len(vertices) != 10 || math.Abs(least/longDecimal-1) > 1e-8 {
				t.Errorf("want 10 vertices, from %v up, in\n%s", longDecimal, output)
			}
		})
	}
}

// GLPK takes no constant in an objective, so its optima lack the 7.
func TestGLPKFindsTheOptimum(t *testing.T) {
	for rows, want := range []float64{7, 6.5} {
		path := written(t, ".lp", rows)
		output := printed(t, path, "glpsol", "--lp", path, "-o", "/dev/stdout")
		if !strings.Contains(output, "_objective = "+strconv.FormatFloat(want, 'g', -1, 64)+" (MAX") {
			t.Errorf("want the optimum %v in\n%s", want, output)
		}
	}
}
