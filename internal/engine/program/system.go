package program

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/polytope"
)

// Enclose returns a box that holds a system's body, narrowed by its rows, and those rows.
func Enclose(system *polytope.System) (interval.Box, []interval.Row) {
	box, rows := make(interval.Box, len(system.Variables)), make([]interval.Row, len(system.Rows))
	for i, v := range system.Variables {
		box[i] = interval.Of(v.Lower, max(v.Lower, v.Upper))
	}
	for i, row := range system.Rows {
		rows[i].Limits = interval.Of(row.Lower, row.Upper)
		for _, term := range row.Terms {
			rows[i].Coordinates, rows[i].Coefficients = append(rows[i].Coordinates, term.Variable), append(rows[i].Coefficients, term.Coefficient)
		}
	}
	box.Narrow(rows) // any box holds an empty body
	return box, rows
}

// Within returns a copy of a system in which none of the forms may be positive. A
// form of one variable tightens its bounds, which points meet exactly.
func Within(system *polytope.System, forms []expr.Linear) *polytope.System {
	narrower := *system
	narrower.Variables, narrower.Rows = slices.Clone(system.Variables), slices.Clone(system.Rows)
	for _, form := range forms {
		if len(form.Terms) != 1 {
			narrower.Rows = append(narrower.Rows, polytope.Row{Terms: Terms(1, form.Terms), Lower: math.Inf(-1), Upper: -form.Constant})
			continue
		}
		v, limit := &narrower.Variables[form.Terms[0].Variable], 0-form.Constant/form.Terms[0].Coefficient
		if form.Terms[0].Coefficient > 0 {
			v.Upper = min(v.Upper, limit)
		} else {
			v.Lower = max(v.Lower, limit)
		}
	}
	return &narrower
}

// Terms returns an expression's terms, times a factor, as a system's.
func Terms(factor float64, terms []expr.Term) []polytope.Term {
	scaled := make([]polytope.Term, len(terms))
	for i, term := range terms {
		scaled[i] = polytope.Term{Variable: term.Variable, Coefficient: factor * term.Coefficient}
	}
	return scaled
}
