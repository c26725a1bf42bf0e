package polytope

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/suggest"
)

// Bound gives a variable new limits. A limit that is NaN stays as it was.
type Bound struct {
	// Variable is its name, with or without SBML's prefix R_. Where no variable
	// has that name it may be a row's, unless the row is a balance, equal to zero.
	Variable     string
	Lower, Upper float64
}

// WithBounds returns a copy of s in which the bounds replace the variables' own.
// Like every edit, it leaves s as it is, and adds a note to the copy.
func (s *System) WithBounds(bounds ...Bound) (*System, error) {
	edited := s.editable()
	names, limits := edited.limits()
	index := indexOfNames(names)
	var changes []string
	for _, bound := range bounds {
		k, ok := findWithPrefix(index, bound.Variable, "R_")
		switch {
		case !ok:
			return nil, fault.Invalid("the model has no variable %q%s", bound.Variable, suggest.Hint(bound.Variable, names))
		case math.IsInf(bound.Lower, 1) || math.IsInf(bound.Upper, -1):
			return nil, fault.Invalid("%s cannot be infinite", names[k])
		}
		lower, upper := limits[k][0], limits[k][1]
		if !math.IsNaN(bound.Lower) {
			*lower = bound.Lower
		}
		if !math.IsNaN(bound.Upper) {
			*upper = bound.Upper
		}
		changes = append(changes, describeLimits(names[k], *lower, *upper))
	}
	if len(changes) > 0 {
		edited.noteEdit("bounds set: %s", firstFew(changes))
	}
	return edited, nil
}

// limits lists what a [Bound] can change, with the variables last so that they
// win a shared name. Balances are left out: a metabolite's id in a medium is a
// slip for its exchange's, and must not open a leak.
func (s *System) limits() (names []string, limits [][2]*float64) {
	for i := range s.Rows {
		if row := &s.Rows[i]; row.Name != "" && (row.Lower != 0 || row.Upper != 0) {
			names, limits = append(names, row.Name), append(limits, [2]*float64{&row.Lower, &row.Upper})
		}
	}
	for j := range s.Variables {
		v := &s.Variables[j]
		names, limits = append(names, v.Name), append(limits, [2]*float64{&v.Lower, &v.Upper})
	}
	return names, limits
}

// WithRow returns a copy of s with one more constraint.
func (s *System) WithRow(row Row) (*System, error) {
	edited := s.editable()
	row.Terms = slices.Clone(row.Terms)
	edited.Rows = append(edited.Rows, row)
	if err := edited.Validate(); err != nil {
		return nil, err
	}
	edited.noteEdit("constraint added: %s", edited.rowName(len(s.Rows)))
	return edited, nil
}

// WithClip returns a copy of s whose variables' infinite bounds are closed at
// ±limit. Finite bounds stay as they are, however large.
func (s *System) WithClip(limit float64) (*System, error) {
	if !(limit > 0) || math.IsInf(limit, 1) {
		return nil, fault.Invalid("the limit must be positive and finite, not %v", limit)
	}
	edited, closed := s.editable(), 0
	for j, was := range s.Variables {
		if s.Annotation(j).Net {
			continue // its parts limit it
		}
		v := &edited.Variables[j]
		if math.IsInf(v.Lower, -1) {
			v.Lower, closed = -limit, closed+1
		}
		if math.IsInf(v.Upper, 1) {
			v.Upper, closed = limit, closed+1
		}
		if v.Lower >= v.Upper && was.Lower < was.Upper {
			return nil, fault.Invalid("±%g leaves no room for %s; choose a larger limit", limit, describeLimits(was.Name, was.Lower, was.Upper))
		}
	}
	edited.clip = limit
	edited.noteEdit("infinite bounds closed at ±%g: %d", limit, closed)
	return edited, nil
}

// editable returns a copy of s that can be changed freely, and that remembers
// the limits from before the first edit.
func (s *System) editable() *System {
	c := *s
	c.faceAsRow = nil
	if c.unedited == nil {
		c.unedited = &System{Variables: slices.Clone(s.Variables), Rows: slices.Clone(s.Rows)}
	}
	c.Variables, c.Rows, c.Notes = slices.Clone(s.Variables), slices.Clone(s.Rows), slices.Clone(s.Notes)
	c.Objective.Terms = slices.Clone(s.Objective.Terms)
	for i := range c.Rows {
		c.Rows[i].Terms = slices.Clone(c.Rows[i].Terms)
	}
	return &c
}

// noteEdit makes one note of the rows of a chained comparison, which share a name.
func (s *System) noteEdit(format string, args ...any) {
	s.Notes = slices.Compact(append(s.Notes, fmt.Sprintf(format, args...)))
}

// Names returns those of the variables.
func (s *System) Names() []string {
	names := make([]string, len(s.Variables))
	for j, v := range s.Variables {
		names[j] = v.Name
	}
	return names
}

func indexOfNames(names []string) map[string]int {
	index := make(map[string]int, len(names))
	for j, name := range names {
		index[name] = j
	}
	return index
}

// findWithPrefix also finds an id that is typed as it stands in an SBML file.
func findWithPrefix(index map[string]int, id, prefix string) (int, bool) {
	j, ok := index[id]
	if !ok {
		j, ok = index[strings.TrimPrefix(id, prefix)]
	}
	return j, ok
}

func describeLimits(name string, lower, upper float64) string {
	switch {
	case lower == upper:
		return fmt.Sprintf("%s = %.7g", name, lower)
	case math.IsInf(lower, -1) && math.IsInf(upper, 1):
		return name + " free"
	case math.IsInf(lower, -1):
		return fmt.Sprintf("%s ≤ %.7g", name, upper)
	case math.IsInf(upper, 1):
		return fmt.Sprintf("%s ≥ %.7g", name, lower)
	}
	return fmt.Sprintf("%.7g ≤ %s ≤ %.7g", lower, name, upper)
}

func firstFew(items []string) string { return suggest.Some(items, 6) }
