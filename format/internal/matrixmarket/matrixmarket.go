// Package matrixmarket reads square matrices in the Matrix Market exchange format.
package matrixmarket

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/markov"
)

// Read reads a real, integer or pattern matrix that is general or symmetric.
// The coordinate form lists entries by row and column, counted from one; the
// array form lists every entry, column after column. A symmetric file holds one triangle.
func Read(r io.Reader) (markov.Matrix, error) {
	text, err := words.Read(r)
	if err != nil {
		return markov.Matrix{}, err
	}
	p := parser{room: strings.Count(string(text), "\n") + 1}
	if err := p.banner(string(text)); err != nil {
		return markov.Matrix{}, err
	}
	for row := range text.Rows() {
		if p.matrix.Order == 0 {
			err = p.size(row.Words)
		} else {
			err = p.entry(row.Words)
		}
		if err != nil {
			return markov.Matrix{}, row.Errorf("%w", err)
		}
	}
	switch {
	case p.matrix.Order == 0:
		return markov.Matrix{}, errors.New("the line that gives the matrix's size is missing")
	case p.read < p.promised:
		return markov.Matrix{}, fmt.Errorf("the file ends after %d of its %d entries", p.read, p.promised)
	}
	if p.pattern {
		p.matrix.Kind = markov.Weights
	}
	return p.matrix, nil
}

type parser struct {
	array, pattern, symmetric bool

	matrix         markov.Matrix
	room           int // a bound on the entries that does not trust the size line
	read, promised int
	row, column    int // of an array's next entry
	above, below   bool
}

func (p *parser) banner(text string) error {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	fields := strings.Fields(strings.ToLower(line[:min(len(line), 200)]))
	if len(fields) < 5 || strings.TrimLeft(fields[0], "%") != "matrixmarket" || fields[1] != "matrix" {
		return errors.New(`the first line should be like "%%MatrixMarket matrix coordinate real general"`)
	}
	for k, known := range [][]string{{"coordinate", "array"}, {"real", "integer", "pattern", "double", "unsigned-integer"}, {"general", "symmetric"}} {
		if !slices.Contains(known, fields[2+k]) {
			return fmt.Errorf("the first line says %q, where it can be one of: %s", fields[2+k], strings.Join(known, ", "))
		}
	}
	p.array, p.pattern, p.symmetric = fields[2] == "array", fields[3] == "pattern", fields[4] == "symmetric"
	if p.array && p.pattern {
		return errors.New("a pattern matrix must be in coordinate form")
	}
	return nil
}

func (p *parser) size(fields []string) error {
	if p.array && len(fields) != 2 || !p.array && len(fields) != 3 {
		return errors.New("the size line gives the numbers of rows and columns and, in coordinate form, of entries")
	}
	n, err := words.Integer(fields[0], "the number of rows", 1, markov.MaxStates)
	if err != nil {
		return err
	}
	if columns, err := words.Integer(fields[1], "the number of columns", 1, markov.MaxStates); err != nil {
		return err
	} else if columns != n {
		return fmt.Errorf("the matrix has %d rows and %d columns, but must be square", n, columns)
	}
	switch {
	case !p.array:
		p.promised, err = words.Integer(fields[2], "the number of entries", 0, input.MaxBytes)
	case p.symmetric:
		p.promised = n * (n + 1) / 2
	default:
		p.promised = n * n
	}
	room := min(p.room, p.promised)
	p.matrix = markov.Matrix{Order: n, Rows: make([]int, 0, room), Columns: make([]int, 0, room), Values: make([]float64, 0, room)}
	return err
}

func (p *parser) entry(fields []string) error {
	if p.read++; p.read > p.promised {
		return fmt.Errorf("there are more than the %d entries that the size line gives", p.promised)
	}
	i, j, rest, err := p.place(fields)
	value := 1.0
	if err == nil && !p.pattern {
		value, err = words.Number(rest[0], "an entry")
	}
	if err != nil || value == 0 {
		return err
	}
	p.add(i, j, value)
	if p.symmetric && i != j {
		p.add(j, i, value)
		if p.above, p.below = p.above || i < j, p.below || i > j; p.above && p.below {
			return errors.New("a symmetric file lists one triangle, but this one has entries on both sides of the diagonal")
		}
	}
	return nil
}

// place returns the row and column of an entry, and the words that hold its value.
func (p *parser) place(fields []string) (i, j int, rest []string, err error) {
	want, shape := 3, "a row, a column and a number"
	if p.array {
		want, shape = 1, "one number"
	} else if p.pattern {
		want, shape = 2, "a row and a column"
	}
	if len(fields) != want {
		return 0, 0, nil, fmt.Errorf("an entry of this file is %s, with a decimal point rather than a comma", shape)
	}
	if p.array {
		i, j = p.row, p.column
		if p.row++; p.row == p.matrix.Order {
			if p.row, p.column = 0, p.column+1; p.symmetric {
				p.row = p.column
			}
		}
		return i, j, fields, nil
	}
	if i, err = words.Integer(fields[0], "a row", 1, p.matrix.Order); err == nil {
		j, err = words.Integer(fields[1], "a column", 1, p.matrix.Order)
	}
	return i - 1, j - 1, fields[2:], err
}

func (p *parser) add(i, j int, value float64) {
	m := &p.matrix
	m.Rows, m.Columns, m.Values = append(m.Rows, i), append(m.Columns, j), append(m.Values, value)
}
