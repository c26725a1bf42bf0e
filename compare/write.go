package compare

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
)

// WriteTable writes the ranked changes as CSV with the given separator. A figure
// that is undefined is left empty.
func (r *Result) WriteTable(w io.Writer, separator rune) error {
	rows := [][]string{{
		"name", "discovery", "mean_a", "mean_b", "sd_a", "sd_b", "ess_a", "ess_b",
		"shift", "shift_se", "effect", "effect_se", "overlap", "overlap_se", "p", "q", "loop",
		"fold", "size", "follows_growth", "group", "long_name", "subsystem", "gene_rule", "equation",
	}}
	leaders := r.Leaders()
	for i, c := range r.Changes {
		row := []string{spreadsheet.Guard(c.Name), strconv.FormatBool(c.Discovery)}
		for _, x := range []float64{
			c.A.Mean, c.B.Mean, c.A.SD, c.B.SD, c.A.ESS, c.B.ESS,
			c.Shift.Value, c.Shift.StandardError, c.Effect.Value, c.Effect.StandardError, c.Overlap.Value, c.Overlap.StandardError, c.P, c.Q,
		} {
			row = append(row, formatCell(x))
		}
		row = append(row, strconv.FormatBool(c.Loop), formatCell(c.Fold()), formatCell(c.Size), strconv.FormatBool(c.FollowsGrowth))
		for _, text := range []string{r.Changes[leaders[i]].Name, c.LongName, strings.Join(c.Subsystems, "; "), c.GeneRule, c.Equation} {
			row = append(row, spreadsheet.Guard(text))
		}
		rows = append(rows, row)
	}
	table := csv.NewWriter(w)
	table.Comma = separator
	return table.WriteAll(rows)
}

// Leaders returns, for each of the changes, the place among them of the first member
// of its group. One that is in no group leads itself.
func (r *Result) Leaders() []int {
	leaders := make([]int, 0, len(r.Changes))
	for _, g := range r.Groups {
		leaders = append(leaders, slices.Repeat([]int{len(leaders)}, len(g.Members))...)
	}
	for len(leaders) < len(r.Changes) {
		leaders = append(leaders, len(leaders))
	}
	return leaders
}

// formatCell leaves out infinity too, whose sign a spreadsheet would take for a formula.
func formatCell(x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
