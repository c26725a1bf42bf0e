package ine

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/polytope"
)

// maxEntries limits the matrix, which the format stores with all its zeros.
const maxEntries = 25_000_000

// row is a line of the matrix: its first number, and the others that are not zero.
type row struct {
	first float64
	terms []polytope.Term
	// exact is for [polytope.Row.Exact].
	exact map[int]*big.Rat
}

// matrix takes numbers one at a time, and deals them into rows.
type matrix struct {
	columns int
	rows    []row
	// missing is how many numbers the last row still lacks.
	missing  int
	nonzeros int
	// fractions counts the numbers that are kept exactly.
	fractions int
}

func (m *matrix) entries() int { return len(m.rows)*m.columns - m.missing }

func (m *matrix) add(word string) error {
	if m.missing == 0 {
		if len(m.rows) == model.MaxRows || m.entries()+m.columns > maxEntries {
			return errTooLarge
		}
		m.rows, m.missing = append(m.rows, row{}), m.columns
	}
	m.missing--
	if word == "0" {
		return nil
	}
	last, column := &m.rows[len(m.rows)-1], m.columns-1-m.missing
	m.keepExact(last, column, word)
	switch x := parseNumber(word); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return fmt.Errorf("%.40q is not a finite number", word)
	case column == 0:
		last.first = x
	case x != 0:
		last.terms = append(last.terms, polytope.Term{Variable: column - 1, Coefficient: x})
		if m.nonzeros++; m.nonzeros > model.MaxTerms {
			return fmt.Errorf("the matrix has more than the limit of %d non-zero coefficients", model.MaxTerms)
		}
	}
	return nil
}

// keepExact keeps a fraction, or a whole number too long for a float, so that its last
// digits are not taken for round-off.
func (m *matrix) keepExact(r *row, column int, word string) {
	const safeDigits, maxFractions = 15, 200_000 // more would take far more memory than the floats
	if m.fractions == maxFractions || !strings.Contains(word, "/") && (len(word) <= safeDigits || strings.Contains(word, ".")) {
		return
	}
	numerator, denominator, ok := parseFraction(word)
	if !ok {
		return
	}
	fraction := new(big.Rat).SetFrac(numerator, denominator)
	if m.fractions++; r.exact == nil {
		r.exact = map[int]*big.Rat{}
	}
	if column == 0 {
		r.exact[polytope.RowLimit] = fraction.Neg(fraction)
	} else {
		r.exact[column-1] = fraction
	}
}

// readMatrix reads from "m n type" to "end". Rows may be broken across lines.
func (f *file) readMatrix(words []string) error {
	words = f.atLeast(3, words)
	claimed, err := f.header(words)
	if err != nil {
		return err
	}
	lineCount, widths := 0, map[int]int{}
	for line, ok := strings.Join(words[3:], " "), true; ok; line, ok = f.nextLine() {
		before, ended := f.entries(), false
		for word := range strings.FieldsSeq(line) {
			if ended = len(word) == 3 && strings.EqualFold(word, "end"); ended {
				break
			}
			if err := f.add(word); err != nil {
				return err
			}
		}
		if width := f.entries() - before; width > 0 {
			lineCount++
			widths[width] = f.lines.Number
		}
		if ended {
			return f.checkShape(claimed, lineCount, widths)
		}
	}
	return errors.New(`the file stops before "end"`)
}

var errTooLarge = fmt.Errorf("the matrix is larger than the limit of %d rows, %d variables or %d entries",
	model.MaxRows, model.MaxVariables, maxEntries)

// header returns the number of rows that the file claims, or -1 if it does not say.
func (f *file) header(words []string) (int, error) {
	wrong := errors.New(`"begin" must be followed by the numbers of rows and columns and a type, as in "6 4 real"`)
	if len(words) < 3 || !isNotNumber(words[2]) {
		return 0, wrong
	}
	rows, rowsErr := strconv.ParseFloat(words[0], 64)
	columns, columnsErr := strconv.Atoi(words[1])
	switch {
	case strings.Trim(words[0], "*") == "":
		rows = -1
	case rowsErr != nil || rows < 0 || rows != math.Trunc(rows):
		return 0, wrong
	}
	if columnsErr != nil || columns < 2 {
		return 0, wrong
	}
	if rows > model.MaxRows || columns-1 > model.MaxVariables || rows*float64(columns) > maxEntries {
		return 0, fmt.Errorf("the header claims %.20s × %d: %w", words[0], columns, errTooLarge)
	}
	f.columns = columns
	return int(rows), nil
}

// checkShape compares the matrix with its header. widths maps each count of
// numbers that a line had to the last such line.
func (f *file) checkShape(claimed, lineCount int, widths map[int]int) error {
	fits := f.missing == 0
	_, hasWholeRows := widths[f.columns]
	switch {
	case len(widths) == 2 && hasWholeRows && (lineCount == claimed || !fits):
		delete(widths, f.columns)
		for width, line := range widths {
			return fmt.Errorf("the header says %d columns, but line %d has %d numbers", f.columns, line, width)
		}
	case fits && (claimed < 0 || claimed == len(f.rows)):
	case len(widths) == 1 && !hasWholeRows && lineCount == claimed:
		return fmt.Errorf("the header says %d columns, but the rows have %d", f.columns, f.entries()/lineCount)
	case fits:
		return fmt.Errorf("the header says %d rows, but the matrix has %d", claimed, len(f.rows))
	default:
		return fmt.Errorf("the matrix has %d numbers, which do not fill rows of %d", f.entries(), f.columns)
	}
	return nil
}

func isNotNumber(word string) bool { return math.IsNaN(parseNumber(word)) }

// maxDigits bounds the time spent on one fraction.
const maxDigits = 2000

// parseNumber returns the float nearest to a decimal or a fraction, or NaN.
func parseNumber(word string) float64 {
	if !strings.Contains(word, "/") {
		if x, err := strconv.ParseFloat(word, 64); err == nil {
			return x
		}
		return math.NaN()
	}
	numerator, denominator, ok := parseFraction(word)
	if !ok {
		return math.NaN()
	}
	if numerator.BitLen() <= 53 && denominator.BitLen() <= 53 {
		return float64(numerator.Int64()) / float64(denominator.Int64())
	}
	x, _ := new(big.Rat).SetFrac(numerator, denominator).Float64()
	return x
}

// parseFraction also takes a whole number.
func parseFraction(word string) (numerator, denominator *big.Int, ok bool) {
	if len(word) > maxDigits {
		return nil, nil, false
	}
	above, below, isFraction := strings.Cut(word, "/")
	if !isFraction {
		below = "1"
	}
	numerator, ok1 := new(big.Int).SetString(above, 10)
	denominator, ok2 := new(big.Int).SetString(below, 10)
	return numerator, denominator, ok1 && ok2 && denominator.Sign() != 0
}
