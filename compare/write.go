package compare

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
)

// WriteTable writes the ranked changes as CSV with the given separator. A figure
// that is undefined is left empty.
func (r *Result) WriteTable(w io.Writer, separator rune) error {
	rows := [][]string{{
		"name", "discovery", "mean_a", "mean_b", "sd_a", "sd_b", "ess_a", "ess_b",
		"shift", "shift_se", "effect", "effect_se", "overlap", "overlap_se", "p", "q", "loop",
	}}
	for _, c := range r.Changes {
		row := []string{spreadsheet.Guard(c.Name), strconv.FormatBool(c.Discovery)}
		for _, x := range []float64{
			c.A.Mean, c.B.Mean, c.A.SD, c.B.SD, c.A.ESS, c.B.ESS,
			c.Shift.Value, c.Shift.SE, c.Effect.Value, c.Effect.SE, c.Overlap.Value, c.Overlap.SE, c.P, c.Q,
		} {
			row = append(row, formatCell(x))
		}
		rows = append(rows, append(row, strconv.FormatBool(c.Loop)))
	}
	table := csv.NewWriter(w)
	table.Comma = separator
	return table.WriteAll(rows)
}

// formatCell leaves out infinity too, whose sign a spreadsheet would take for a formula.
func formatCell(x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
