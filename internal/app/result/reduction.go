package result

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/polytope"
)

// Reduction lists the constraints that a body does not need.
type Reduction struct {
	Status string `json:"status"`
	// Redundant holds the name of each dropped row, or its number if it has none.
	Redundant []any  `json:"redundant"`
	Clash     *Clash `json:"clash,omitempty"`
	*ReducedBody
}

// ReducedBody is what an empty body does not have.
type ReducedBody struct {
	Sides     []polytope.Limit `json:"redundant_sides"`
	Bounds    []polytope.Limit `json:"redundant_bounds"`
	Model     string           `json:"model,omitempty"`
	Rows      int              `json:"rows"`
	Dimension int              `json:"dimension"`
	Facets    int              `json:"facets"`
	Notes     []string         `json:"notes,omitempty"`
	Output    string           `json:"output,omitempty"`
}

// NewReduction describes a system's reduced form.
func NewReduction(system *polytope.System, reduced *polytope.Reduction) *Reduction {
	found := &Reduction{
		Status: "ok", Redundant: []any{},
		ReducedBody: &ReducedBody{
			Model: system.Name, Rows: len(system.Rows), Dimension: reduced.Dimension, Facets: reduced.Facets,
			Sides: append([]polytope.Limit{}, reduced.Sides...), Bounds: append([]polytope.Limit{}, reduced.Bounds...),
			Notes: slices.Concat(system.Notes, reduced.Notes),
		},
	}
	for _, i := range reduced.Rows {
		if name := system.Rows[i].Name; name != "" {
			found.Redundant = append(found.Redundant, name)
		} else {
			found.Redundant = append(found.Redundant, i+1)
		}
	}
	return found
}

// WriteText implements [Result].
func (found *Reduction) WriteText(w io.Writer) {
	if found.ReducedBody == nil {
		fmt.Fprintln(w, "The feasible region is empty, so nothing was dropped.")
		return
	}
	fmt.Fprintf(w, "%d of %d rows can be dropped.\n", len(found.Redundant), found.Rows)
	rows := [][]string{
		{"model", found.Model},
		{"dimension", strconv.Itoa(found.Dimension)},
		{"facets", strconv.Itoa(found.Facets)},
		{"redundant rows", listSome(found.Redundant)},
		{"redundant sides of ranges", listSome(found.Sides)},
		{"redundant bounds", listSome(found.Bounds)},
		{"written to", found.Output},
	}
	writeColumns(w, slices.DeleteFunc(withNotes(rows, found.Notes), func(row []string) bool { return row[1] == "" }))
}

// listSome joins as many items as suit a summary, and counts the rest.
func listSome[T any](items []T) string {
	const width = 200
	var text strings.Builder
	for k, item := range items {
		if text.Len() > width {
			fmt.Fprintf(&text, "and %d more (--json lists all)", len(items)-k)
			break
		}
		fmt.Fprint(&text, item, ", ")
	}
	return strings.TrimSuffix(text.String(), ", ")
}
