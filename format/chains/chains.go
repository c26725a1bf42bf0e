// Package chains reads the files that describe a finite Markov chain.
package chains

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/bif"
	"github.com/carom-mc/carom/format/graphs"
	"github.com/carom-mc/carom/format/internal/matrixmarket"
	"github.com/carom-mc/carom/format/internal/npy"
	"github.com/carom-mc/carom/format/internal/transitions"
	"github.com/carom-mc/carom/format/uai"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/markov"
)

// Errors for a file that is likely to be something other than it was read as.
var (
	ErrNotSquare = transitions.ErrNotSquare
	ErrSequences = errors.New("this looks like a sequence of states, not a matrix or a graph")
)

// Options say how a file is read. By default its extension and content decide.
type Options struct {
	// Kind is what a matrix holds, and Transpose says that its columns are the states
	// moved from. Either makes a text file a matrix.
	Kind      markov.Kind
	Transpose bool
	// Graph makes a text file a graph, even a .csv or .tsv file.
	Graph bool
}

// Source is what a file holds. One of its fields is set.
type Source struct {
	// Matrix is the chain of a matrix, or of a list of moves.
	Matrix *markov.Chain
	// Graph has a chain such as [markov.RandomWalk], and Model one from [markov.OfModel].
	Graph *graph.Graph
	Model *discrete.Model
}

// ReadFile reads a matrix (.csv, .tsv, .mtx, .npy), a graph, or a network (.uai, .bif).
func ReadFile(path string, o Options) (Source, error) {
	s, err := readFile(path, o)
	if (err != nil || s.Graph != nil && len(s.Graph.Edges) == 0) && !o.Graph && input.Extension(path) != ".npy" && holdsSequences(path) {
		return Source{}, fault.Invalid("%s: %w", path, ErrSequences)
	}
	return s, err
}

func readFile(path string, o Options) (s Source, err error) {
	var matrix markov.Matrix
	switch extension := input.Extension(path); {
	case extension == ".uai":
		s.Model, err = uai.ReadFile(path)
		return s, err
	case extension == ".bif":
		s.Model, err = bif.ReadFile(path)
		return s, err
	case extension == ".mtx" || extension == ".mm":
		matrix, err = input.Read(path, matrixmarket.Read)
	case extension == ".npy":
		matrix, err = input.Read(path, readArray)
	case o.Kind != "" || o.Transpose || !o.Graph && slices.Contains([]string{".csv", ".tsv", ".xlsx"}, extension):
		matrix, err = input.Read(path, transitions.Read)
	default:
		s.Graph, err = graphs.ReadFile(path)
		isMatrix := false
		if !o.Graph && (extension == ".txt" || extension == ".dat") {
			matrix, isMatrix = asMatrix(path, s.Graph)
		}
		if !isMatrix {
			return s, err
		}
		err = nil
	}
	if err != nil {
		return Source{}, err
	}
	if o.Transpose {
		matrix = matrix.T()
	}
	chain, err := markov.New(matrix, o.Kind)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", path, err)
	}
	return Source{Matrix: chain}, nil
}

func readArray(r io.Reader) (markov.Matrix, error) {
	array, err := npy.ReadMatrix(r)
	m := markov.Matrix{Order: array.Rows, Values: array.Values}
	switch {
	case err != nil:
		return m, err
	case array.Rows != array.Columns:
		return m, fmt.Errorf("the array has %d rows and %d columns, but the matrix of a chain is square", array.Rows, array.Columns)
	case array.ColumnMajor:
		return m.T(), nil
	}
	return m, nil
}

// asMatrix reads a text file as the square of numbers that NumPy or MATLAB saves,
// given the graph that it was read as, or nil. Up to three rows could be either,
// and count as a matrix only if they would give a vertex a fraction for a name.
func asMatrix(path string, g *graph.Graph) (markov.Matrix, bool) {
	isFraction := func(name string) bool {
		_, notNumber := strconv.ParseFloat(name, 64)
		return notNumber == nil && strings.Contains(name, ".")
	}
	if g != nil && !slices.ContainsFunc(g.Names, isFraction) {
		return markov.Matrix{}, false
	}
	m, err := input.Read(path, transitions.Read)
	return m, err == nil && m.Rows == nil && (m.Order > 3 || slices.ContainsFunc(m.Values, func(x float64) bool { return x != math.Trunc(x) }))
}
