package result

import (
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
	"unicode"
)

// writeColumns writes rows of cells, indented and aligned.
func writeColumns(w io.Writer, rows [][]string) {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Printable(cell)
		}
		fmt.Fprintln(aligned, "  "+strings.Join(cells, "\t"))
	}
	_ = aligned.Flush() // the command's own writer keeps the error
}

// writeSome writes a table that leaves out so many rows, and says where those are.
func writeSome(w io.Writer, rows [][]string, hidden int, where string) {
	writeColumns(w, rows)
	if hidden > 0 {
		fmt.Fprintf(w, "  and %d more, which %s\n", hidden, where)
	}
}

func withNotes(facts [][]string, notes []string) [][]string {
	for _, note := range notes {
		facts = append(facts, []string{"note", note})
	}
	return facts
}

func writeNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(w, "Note: %s.\n", Printable(note))
	}
}

// Printable stops a name from a file from sending control codes to a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// scaledText writes x·exp(logScale), however large or small.
func scaledText(x, logScale float64, digits int) string {
	switch {
	case x == 0:
		return "0"
	case x < 0:
		return "-" + scaledText(-x, logScale, digits)
	default:
		return exponential(math.Log(x)+logScale, digits)
	}
}

// digitsFor returns how many digits of a figure its relative error is worth.
func digitsFor(relativeError float64) int {
	if !(relativeError < 1) {
		return 2
	}
	return int(min(2-math.Floor(math.Log10(relativeError)), 12))
}

// exponential formats e^x to the given digits, even beyond the range of a float64.
func exponential(x float64, digits int) string {
	if math.Abs(x) < 700 {
		return fmt.Sprintf("%.*g", digits, math.Exp(x))
	}
	power := math.Floor(x / math.Ln10)
	return fmt.Sprintf("%.*ge%+.0f", digits, math.Exp(x-power*math.Ln10), power)
}
