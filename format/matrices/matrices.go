// Package matrices reads vectors and symmetric matrices over a model's variables, such as
// the mean and covariance of a normal law.
//
// A file is a table (.csv, .tsv, .txt, .xlsx) or a NumPy array (.npy), and a matrix may
// be in Matrix Market's format (.mtx). Bare numbers are in the variables' order, and
// labelled ones go by name. Labels that only count, as pandas and R write them for data
// with no names, are no labels.
package matrices

import (
	"errors"
	"fmt"
	"io"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/format/internal/matrixmarket"
	"github.com/carom-mc/carom/format/internal/npy"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/normal"
)

// grid is a file's numbers, one row after another, with NaN for an empty cell.
type grid struct {
	rows, columns         int
	values                []float64
	rowNames, columnNames []string
	// errorf names the place of an empty cell.
	errorf func(i, j int, format string, args ...any) error
}

func readGrid(r io.Reader, extension string) (*grid, error) {
	if extension == ".npy" {
		// Fortran's order gives the transpose, which is as good for a vector or a symmetric matrix.
		m, err := npy.ReadMatrix(r)
		return &grid{rows: m.Rows, columns: m.Columns, values: m.Values}, err
	}
	t, err := table.Read(r)
	if err != nil {
		return nil, err
	}
	m, err := t.Matrix()
	if err != nil {
		return nil, err
	}
	return &grid{m.Rows, m.Columns, m.Values, m.RowNames, m.ColumnNames, m.Errorf}, nil
}

func isMatrixMarket(extension string) bool { return extension == ".mtx" || extension == ".mm" }

// ReadVector reads one number for each of the named variables, from a row or a column.
func ReadVector(path string, names []string) ([]float64, error) {
	return input.Read(path, func(r io.Reader) ([]float64, error) { return readVector(r, input.Extension(path), names) })
}

func readVector(r io.Reader, extension string, names []string) ([]float64, error) {
	if isMatrixMarket(extension) {
		return nil, errors.New("a vector goes in a table or a .npy file")
	}
	g, err := readGrid(r, extension)
	if err != nil {
		return nil, err
	}
	labels := g.rowNames
	switch {
	case g.rows == 1 && g.columns > 1:
		labels = g.columnNames
	case g.columns > 1:
		return nil, fmt.Errorf("there are %d rows of %d numbers, where one row or one column is needed", g.rows, g.columns)
	}
	places, err := placesOf(labels, len(g.values), "numbers", names)
	if err != nil {
		return nil, err
	}
	vector := make([]float64, len(names))
	for e, value := range g.values {
		if vector[places[e]] = value; math.IsNaN(value) {
			return nil, g.errorf(e/g.columns, e%g.columns, "the number for %s is missing", names[places[e]])
		}
	}
	return vector, nil
}

// ReadSymmetric reads a matrix with a row and a column for each of the named variables.
// A table may have labels above, beside or both, and may leave one triangle empty.
// Whether the two triangles agree is for [normal.New] to say.
func ReadSymmetric(path string, names []string) (mat.Matrix, error) {
	return input.Read(path, func(r io.Reader) (mat.Matrix, error) { return readSymmetric(r, input.Extension(path), names) })
}

func readSymmetric(r io.Reader, extension string, names []string) (mat.Matrix, error) {
	if isMatrixMarket(extension) {
		return readSparse(r, names)
	}
	g, err := readGrid(r, extension)
	if err != nil {
		return nil, err
	}
	if g.dropCounting(); g.rows != g.columns {
		return nil, fmt.Errorf("the matrix has %d rows and %d columns, but the model's %d variables need a square one", g.rows, g.columns, len(names))
	}
	if !areNames(g.rowNames, names) {
		g.rowNames = g.columnNames
	}
	if !areNames(g.columnNames, names) {
		g.columnNames = g.rowNames
	}
	rows, err := placesOf(g.rowNames, g.rows, "rows", names)
	if err != nil {
		return nil, err
	}
	columns, err := placesOf(g.columnNames, g.columns, "columns", names)
	if err != nil {
		return nil, err
	}
	return g.arranged(rows, columns, names)
}

// arranged moves the entries to their variables' places, and mirrors them into empty cells.
func (g *grid) arranged(rows, columns []int, names []string) (mat.Matrix, error) {
	m := mat.NewDense(g.rows, g.rows, nil)
	for e, value := range g.values {
		m.Set(rows[e/g.rows], columns[e%g.rows], value)
	}
	for e, value := range g.values {
		if !math.IsNaN(value) {
			continue
		}
		i, j := rows[e/g.rows], columns[e%g.rows]
		if m.Set(i, j, m.At(j, i)); math.IsNaN(m.At(i, j)) {
			return nil, g.errorf(e/g.rows, e%g.rows, "the number for %s and %s is missing", names[i], names[j])
		}
	}
	return m, nil
}

func readSparse(r io.Reader, names []string) (mat.Matrix, error) {
	m, err := matrixmarket.Read(r)
	switch {
	case err != nil:
		return nil, err
	case m.Kind != "":
		return nil, errors.New("a pattern matrix has no values")
	case m.Order != len(names):
		return nil, fmt.Errorf("there are %d rows, but the model has %d variables", m.Order, len(names))
	}
	return normal.Sparse{Order: m.Order, Rows: m.Rows, Columns: m.Columns, Values: m.Values}, nil
}
