package sheet

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/polytope"
)

// boundColumns says where a sheet of bounds has what; -1 is nowhere.
type boundColumns struct {
	id, lower, upper, value, margin, uptake int
}

// ReadBounds reads a sheet with a variable of system on each line. Beside the
// column of ids, its header names one or more of
//
//   - lower and upper: new bounds, where an empty cell keeps the model's own;
//   - value, perhaps with error: a measurement, which gives value ± error;
//   - uptake: the most that an exchange reaction may take in, as in a medium.
//
// Other columns are ignored. Without a header, the columns are id, lower, upper.
func ReadBounds(r io.Reader, system *polytope.System) (Bounds, error) {
	sheet, err := readBounds(r, system, findBoundColumns)
	if err == nil && len(sheet.List) == 0 {
		err = errors.New("the sheet has a header but no bounds")
	}
	return sheet, err
}

// ReadMedium is [ReadBounds] for a medium, in which a value is an uptake. So is
// the second of two columns, under any other heading or none.
func ReadMedium(r io.Reader, system *polytope.System) (Bounds, error) {
	return readBounds(r, system, func(t *table.Table) (boundColumns, int, error) {
		c, first, err := findBoundColumns(t)
		switch {
		case err != nil && t.Width() == 2:
			c, first, err = boundColumns{0, -1, -1, -1, -1, 1}, 0, nil
			if t.IsText(0, 1) && !meansNoLimit(t.Cell(0, 1)) || t.Cell(0, 0) == "" {
				first = 1
			}
		case c.uptake < 0 && c.margin < 0:
			c.value, c.uptake = -1, c.value
		}
		return c, first, err
	})
}

// Bounds is what a sheet of bounds says.
type Bounds struct {
	List  []polytope.Bound
	Notes []string
}

func readBounds(r io.Reader, system *polytope.System, findColumns func(*table.Table) (boundColumns, int, error)) (Bounds, error) {
	t, err := table.Read(r)
	if err != nil {
		return Bounds{}, err
	}
	columns, first, err := findColumns(t)
	if err != nil {
		return Bounds{}, err
	}
	sheet, lineOf, imports := Bounds{Notes: t.Notes()}, map[string]int{}, importers(system)
	for i := first; i < len(t.Rows); i++ {
		id := t.Cell(i, columns.id)
		if _, known := imports[id]; !known {
			id = strings.TrimPrefix(id, "R_")
		}
		if line, repeated := lineOf[id]; repeated {
			return Bounds{}, t.Errorf(i, columns.id, "%.80q is on line %d too", id, line)
		} else if id == "" {
			return Bounds{}, t.Errorf(i, columns.id, "an id is missing")
		}
		lineOf[id] = t.Rows[i].Line
		bound, err := columns.read(t, i, imports[id])
		if err != nil {
			return Bounds{}, err
		}
		sheet.List = append(sheet.List, bound)
	}
	return sheet, nil
}

func findBoundColumns(t *table.Table) (c boundColumns, firstRow int, err error) {
	c = boundColumns{-1, -1, -1, -1, -1, -1}
	for j, heading := range t.Rows[0].Cells {
		column, err := c.columnFor(heading)
		switch {
		case err != nil:
			return c, 0, t.Errorf(0, j, "%w", err)
		case column == nil, column == &c.id && c.id >= 0:
		case *column >= 0:
			return c, 0, t.Errorf(0, j, "%q says the same as %q; keep one of them", heading, t.Cell(0, *column))
		default:
			*column = j
		}
	}
	c.id = max(c.id, 0)
	switch {
	case max(c.lower, c.upper, c.value, c.uptake) > 0 && (c.margin < 0 || c.value >= 0):
		return c, 1, nil
	case t.Width() == 3 && !t.IsText(0, 1) && !t.IsText(0, 2):
		return boundColumns{0, 1, 2, -1, -1, -1}, 0, nil
	}
	return c, 0, t.Errorf(0, 0, `a sheet of bounds needs a header such as "id,lower,upper", "id,value,error" or "id,uptake"`)
}

// headingKind is what a heading says of its column, in a sheet with a variable on each line.
type headingKind int

const (
	otherHeading headingKind = iota
	idHeading
	lowerHeading
	upperHeading
	uptakeHeading
	valueHeading
	marginHeading
	deviationHeading
)

func kindOf(heading string) headingKind {
	words := strings.Join(table.Words(bracketed().ReplaceAllString(heading, "")), " ")
	isOneOf := func(text, list string) bool { return slices.Contains(strings.Split(list, ", "), text) }
	switch short := phrase(heading); {
	case roleOf(heading) == lowerLimit:
		return lowerHeading
	case roleOf(heading) == upperLimit:
		return upperHeading
	case isOneOf(short, "uptake, max uptake, maximum uptake, import"):
		return uptakeHeading
	case isOneOf(words, "value, flux, fluxes, rate") || isOneOf(short, "measured, measurement, mean, fixed"):
		return valueHeading
	case isOneOf(short, "error, margin, tolerance, plus minus") || isOneOf(heading, "±, +/-, +-"):
		return marginHeading
	case isOneOf(short, "sd, std, stdev, stddev, std dev, standard deviation, sigma, σ, se, sem, stderr, standard error"):
		return deviationHeading
	case words == "id" || isOneOf(short, "reaction, rxn, exchange, exchange reaction, variable") && !strings.HasSuffix(words, "name"):
		return idHeading
	}
	return otherHeading
}

func (c *boundColumns) columnFor(heading string) (*int, error) {
	kind := kindOf(heading)
	if kind == deviationHeading {
		return nil, errors.New(`a standard deviation is not a bound; give the sheet as measurements, or put the margin that you allow under "error"`)
	}
	return map[headingKind]*int{
		idHeading: &c.id, lowerHeading: &c.lower, upperHeading: &c.upper, uptakeHeading: &c.uptake, valueHeading: &c.value, marginHeading: &c.margin,
	}[kind], nil
}

// read gives the bound on line i. imports says that positive flux is uptake.
func (c boundColumns) read(t *table.Table, i int, imports bool) (polytope.Bound, error) {
	var err error
	cell := func(j int, none float64) float64 {
		if j < 0 || err != nil {
			return math.NaN()
		}
		var x float64
		x, err = limit(t, i, j, none, math.NaN())
		return x
	}
	bound := polytope.Bound{Variable: t.Cell(i, c.id), Lower: cell(c.lower, math.Inf(-1)), Upper: cell(c.upper, math.Inf(1))}
	value, margin, uptake := cell(c.value, math.NaN()), cell(c.margin, math.Inf(1)), cell(c.uptake, math.Inf(1))
	switch {
	case err != nil:
		return bound, err
	case margin < 0:
		return bound, t.Errorf(i, c.margin, "an error cannot be negative")
	case uptake < 0:
		return bound, t.Errorf(i, c.uptake, `an uptake is written as a positive number; head the column "lower" to give signed bounds`)
	case uptake >= 0 && imports:
		bound.Upper = uptake
	case uptake >= 0:
		bound.Lower = 0 - uptake
	}
	// Stated limits outrank a value, which is then only the measurement's middle.
	if math.IsNaN(bound.Lower) && math.IsNaN(bound.Upper) {
		if math.IsNaN(margin) {
			margin = 0
		}
		bound.Lower, bound.Upper = value-margin, value+margin
	}
	return bound, nil
}

// importers tells of each variable whether it is an exchange written as
// "→ metabolite", against the usual "metabolite →".
func importers(system *polytope.System) map[string]bool {
	imports := map[string]bool{}
	for j, sign := range system.UptakeSigns() {
		imports[system.Variables[j].Name] = sign > 0
	}
	return imports
}
