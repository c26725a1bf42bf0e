// Package words splits the plain-text formats of graphs and discrete models
// into rows of words, and parses the numbers in them.
package words

import (
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/lazy"
)

// Text is the content of a file, with every line ended by a line feed.
type Text string

// Read decodes all of r.
func Read(r io.Reader) (Text, error) {
	var content strings.Builder
	if _, err := io.Copy(&content, input.Text(input.Limit(r))); err != nil {
		return "", err
	}
	text := strings.ReplaceAll(content.String(), "\r\n", "\n")
	return Text(strings.ReplaceAll(text, "\r", "\n")), nil
}

var matrixMarketBanner = lazy.Regexp(`^\s*%+(?i:MatrixMarket)\s`)

// IsMatrixMarket knows the one format whose mark is a comment to the others, and
// whose line of sizes they would take for an entry.
func (t Text) IsMatrixMarket() bool { return matrixMarketBanner().MatchString(string(t)) }

// Row is one line that holds words.
type Row struct {
	Line  int
	Text  string
	Words []string
}

// Rows yields the lines that hold words, which blanks, commas or semicolons
// separate and double quotes may group. A word that starts with # or % begins
// a comment. A row's words last only until the next row is yielded.
func (t Text) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		var row Row
		for line := range strings.Lines(string(t)) {
			row.Line++
			row.Text, row.Words = line, row.Words[:0]
			for word, rest := Cut(line); word != ""; word, rest = Cut(rest) {
				row.Words = append(row.Words, word)
			}
			if len(row.Words) > 0 && !yield(row) {
				return
			}
		}
	}
}

// Cut returns the first word of a line, or "" if there is none, and what follows.
func Cut(line string) (word, rest string) {
	for {
		line = strings.TrimLeftFunc(line, separates)
		if line == "" || line[0] == '#' || line[0] == '%' {
			return "", ""
		}
		if line[0] != '"' {
			break
		}
		word, line, _ = strings.Cut(line[1:], `"`)
		if word = strings.TrimSpace(word); word != "" {
			return word, line
		}
	}
	if end := strings.IndexFunc(line, separates); end >= 0 {
		return line[:end], line[end:]
	}
	return line, ""
}

func separates(r rune) bool {
	return r <= ' ' || r == ',' || r == ';' || r >= utf8.RuneSelf && unicode.IsSpace(r)
}

// Errorf formats an error that names the row's line.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", r.Line, fmt.Errorf(format, args...))
}

// Starts reports whether the row's first word is the keyword, in either case.
func (r Row) Starts(keyword string) bool { return strings.EqualFold(r.Words[0], keyword) }

// Integer parses a whole number from low to high, which the error calls what.
func Integer(word, what string, low, high int) (int, error) {
	n, err := strconv.Atoi(word)
	if err != nil {
		// NumPy and spreadsheets write whole numbers as 3.0 or 3e+00.
		x, err := Number(word, what)
		if err != nil || x != math.Trunc(x) {
			return 0, fmt.Errorf("%s should be a whole number, not %.40q", what, word)
		}
		n = int(max(-1e18, min(x, 1e18)))
	}
	if n < low || n > high {
		return 0, fmt.Errorf("%s should be from %d to %d, not %.40s", what, low, high, word)
	}
	return n, nil
}

// Number parses a finite number, which the error calls what.
func Number(word, what string) (float64, error) {
	x, err := strconv.ParseFloat(strings.Replace(word, "−", "-", 1), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s should be a finite number, not %.40q", what, word)
	}
	return x, nil
}

// RowTolerance admits probabilities that were rounded to two digits, such as three of 0.33.
const RowTolerance = 0.025

// Weight parses a table's entry, which cannot be negative. A positive entry too
// small for a float64 is refused, since a zero in its place would forbid states.
func Weight(word string) (float64, error) {
	x, err := Number(word, "a table's entry")
	if x < 0 {
		return 0, fmt.Errorf("a table's entry cannot be negative, but is %.40s", word)
	}
	if err == nil && x == 0 {
		if digits, _, _ := strings.Cut(strings.ToLower(word), "e"); strings.ContainsAny(digits, "123456789") {
			return 0, fmt.Errorf("the entry %.40s is too small for double precision; rescale its table", word)
		}
	}
	return x, err
}

// IsNumber reports whether a word is a finite number.
func IsNumber(word string) bool {
	_, err := Number(word, "")
	return err == nil
}
