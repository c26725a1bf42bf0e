package result

import (
	"encoding/csv"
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
	return orderedObject(len(l), func(k int) (string, any) { return l[k].Name, []Number{Number(l[k].Least), Number(l[k].Greatest)} })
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
	facts = withNotes(facts, found.Notes)
	if found.Output != "" {
		facts = append(facts, []string{"output", found.Output})
	}
	writeColumns(w, facts)
	fmt.Fprintln(w)
	writeSome(w, rows, len(found.Ranges)+1-len(rows), "--json and -o ranges.csv give")
}
