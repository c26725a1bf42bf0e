package result

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
	"github.com/carom-mc/carom/polytope"
)

// Ranges holds the least and the greatest value of some variables.
type Ranges struct {
	Model   string    `json:"model,omitempty"`
	Notes   []string  `json:"notes,omitempty"`
	Output  string    `json:"output,omitempty"`
	Seconds float64   `json:"seconds"`
	Ranges  RangeList `json:"ranges"`
}

// RangeList is in JSON an object from names to pairs, in the variables' order.
type RangeList []polytope.Range

// MarshalJSON implements [json.Marshaler].
func (l RangeList) MarshalJSON() ([]byte, error) {
	object := []byte{'{'}
	for k, r := range l {
		if k > 0 {
			object = append(object, ',')
		}
		name, _ := json.Marshal(r.Name) // text and Numbers always can be
		pair, _ := json.Marshal([]Number{Number(r.Least), Number(r.Greatest)})
		object = fmt.Appendf(object, "%s:%s", name, pair)
	}
	return append(object, '}'), nil
}

// WriteCSV writes a row for each variable. An infinite end is left empty, since a
// spreadsheet would take its sign for a formula.
func (found *Ranges) WriteCSV(w io.Writer) error {
	cell := func(end float64) string { return Number(Number(end).Or(math.NaN())).Cell() }
	rows := [][]string{{"id", "lower", "upper"}}
	for _, r := range found.Ranges {
		rows = append(rows, []string{spreadsheet.Guard(r.Name), cell(r.Least), cell(r.Greatest)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// WriteText implements [Result].
func (found *Ranges) WriteText(w io.Writer) {
	const mostShown, tooMany = 10, 100
	zero, endless := 0, 0
	rows := [][]string{{"variable", "least", "greatest"}}
	for k, r := range found.Ranges {
		if r.Least == 0 && r.Greatest == 0 {
			zero++
		} else if math.IsInf(r.Greatest-r.Least, 0) {
			endless++
		}
		if k < mostShown || len(found.Ranges) <= tooMany {
			rows = append(rows, []string{r.Name, fmt.Sprintf("%.7g", r.Least), fmt.Sprintf("%.7g", r.Greatest)})
		}
	}
	fmt.Fprintf(w, "Ranges found in %.2f s.\n", found.Seconds)
	facts := [][]string{{"variables", fmt.Sprintf("%d, with %d always zero and %d unbounded", len(found.Ranges), zero, endless)}}
	for _, note := range found.Notes {
		facts = append(facts, []string{"note", note})
	}
	if found.Output != "" {
		facts = append(facts, []string{"output", found.Output})
	}
	writeColumns(w, facts)
	fmt.Fprintln(w)
	writeColumns(w, rows)
	if hidden := len(found.Ranges) + 1 - len(rows); hidden > 0 {
		fmt.Fprintf(w, "  and %d more, which --json and -o ranges.csv give\n", hidden)
	}
}
