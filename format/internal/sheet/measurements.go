package sheet

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
)

// Measurements is what a sheet of measurements says.
type Measurements struct {
	List  []polytope.Measurement
	Notes []string
}

type measurementColumns struct{ id, value, sd int }

// ReadMeasurements reads a sheet of id,value,sd. An id is a variable of system, or a
// linear expression in them. Other columns are ignored, and a line with neither a
// value nor a standard deviation is skipped. Without a header, the columns are in that order.
func ReadMeasurements(r io.Reader, system *polytope.System) (Measurements, error) {
	t, err := table.Read(r)
	if err != nil {
		return Measurements{}, err
	}
	columns, first, err := findMeasurementColumns(t)
	if err != nil {
		return Measurements{}, err
	}
	sheet, terms := Measurements{Notes: t.Notes()}, linearForms(system)
	for i := first; i < len(t.Rows); i++ {
		m := polytope.Measurement{Name: t.Cell(i, columns.id)}
		if isMissing(t.Cell(i, columns.value)) && isMissing(t.Cell(i, columns.sd)) {
			sheet.Notes = append(sheet.Notes, t.Errorf(i, columns.value, "skipped, as %.80q has no value", m.Name).Error())
			continue
		}
		if m.Terms, m.Constant, err = terms(m.Name); err != nil {
			return Measurements{}, t.Errorf(i, columns.id, "%w", err)
		}
		if m.Value, m.SD, err = columns.read(t, i); err != nil {
			return Measurements{}, err
		}
		sheet.List = append(sheet.List, m)
	}
	if len(sheet.List) == 0 {
		return sheet, errors.New("the sheet has no measurements")
	}
	return sheet, nil
}

func isMissing(cell string) bool {
	return slices.Contains([]string{"", "na", "n/a", "nan", "nd", "n.d.", "-"}, strings.ToLower(cell))
}

func findMeasurementColumns(t *table.Table) (c measurementColumns, firstRow int, err error) {
	c = measurementColumns{-1, -1, -1}
	for j, heading := range t.Rows[0].Cells {
		var column *int
		switch kind := kindOf(heading); {
		case kind == valueHeading:
			column = &c.value
		case kind == deviationHeading, kind == marginHeading:
			column = &c.sd
		case kind == idHeading && c.id < 0:
			column = &c.id
		default:
			continue
		}
		if *column >= 0 {
			return c, 0, t.Errorf(0, j, "%q says the same as %q; keep one of them", heading, t.Cell(0, *column))
		}
		*column = j
	}
	switch c.id = max(c.id, 0); {
	case c.value >= 0 && c.sd >= 0 && c.id != c.value && c.id != c.sd:
		return c, 1, nil
	case t.Width() == 3 && !t.IsText(0, 1) && !t.IsText(0, 2):
		return measurementColumns{0, 1, 2}, 0, nil
	}
	return c, 0, t.Errorf(0, 0, `a sheet of measurements needs the header "id,value,sd", where sd is the standard deviation of the value`)
}

func (c measurementColumns) read(t *table.Table, i int) (value, sd float64, err error) {
	if value, err = t.Number(i, c.value); err != nil {
		return 0, 0, err
	}
	if math.IsInf(value, 0) {
		return 0, 0, t.Errorf(i, c.value, "a measured value must be finite")
	}
	if sd, err = t.Number(i, c.sd); err != nil {
		return 0, 0, err
	}
	if strings.HasSuffix(t.Cell(i, c.sd), "%") && !strings.HasSuffix(t.Cell(i, c.value), "%") {
		sd *= math.Abs(value)
	}
	if sd <= 0 || math.IsInf(sd, 0) {
		return 0, 0, t.Errorf(i, c.sd, "a standard deviation must be positive and finite; a value that is known exactly is a bound")
	}
	return value, sd, nil
}

// linearForms returns a reader of ids. A variable's own name wins over any reading as an expression.
func linearForms(system *polytope.System) func(id string) ([]polytope.Term, float64, error) {
	names, index := make([]string, len(system.Variables)), map[string]int{}
	for j, v := range system.Variables {
		names[j], index[v.Name] = v.Name, j
	}
	return func(id string) (terms []polytope.Term, constant float64, err error) {
		for _, name := range []string{id, strings.TrimPrefix(id, "R_")} {
			if j, known := index[name]; known {
				return []polytope.Term{{Variable: j, Coefficient: 1}}, 0, nil
			}
		}
		if id == "" {
			return nil, 0, errors.New("an id is missing")
		}
		parsed, err := expr.Parse(id, names)
		if err != nil {
			return nil, 0, err
		}
		form, isLinear := parsed.Linear()
		if !isLinear || len(form.Terms) == 0 {
			return nil, 0, errors.New("only a variable, or a linear function of variables, can be measured")
		}
		for _, term := range form.Terms {
			terms = append(terms, polytope.Term(term))
		}
		return terms, form.Constant, nil
	}
}
