package polytope

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/linprog"
)

// listed is the most items of one kind that a message spells out.
const listed = 12

// Limit is one constraint of a system: a bound of a variable, or a row.
type Limit struct {
	// Index is the place in System.Variables or System.Rows.
	Index int `json:"-"`
	// Name is the variable's or row's, or the row's number from 1 if it has none.
	Name string `json:"name"`
	// Relation is ">=", "<=" or "=".
	Relation string  `json:"relation"`
	Value    float64 `json:"value"`
}

// String gives the limit as in "x >= 2".
func (l Limit) String() string { return fmt.Sprintf("%s %s %.12g", l.Name, l.Relation, l.Value) }

// rowString gives the limit as in "capacity (>= 2)".
func (l Limit) rowString() string { return fmt.Sprintf("%s (%s %.12g)", l.Name, l.Relation, l.Value) }

// tightens says that the limit is stricter than those that were there.
func (l Limit) tightens(lower, upper float64) bool {
	return l.Relation != "<=" && l.Value > lower || l.Relation != ">=" && l.Value < upper
}

// limit returns the constraint that a column's lower or upper bound stands for.
func (p *standard) limit(j int, upper bool) Limit {
	l := Limit{Index: j, Relation: ">=", Value: plain(p.Lower[j] * p.units[j])}
	if upper {
		l.Relation, l.Value = "<=", plain(p.Upper[j]*p.units[j])
	}
	if slack := j - len(p.system.Variables); slack >= 0 {
		l.Index, l.Name = p.slackRows[slack], p.system.rowName(p.slackRows[slack])
	} else {
		l.Name = p.system.variableName(j)
	}
	return l
}

// EmptyError says that no point meets a system, and matches [carom.ErrNoAnswer].
// It holds constraints that cannot be met together, as a certificate has
// confirmed. As a rule, the rest of them can once any one is removed. Limits
// of zero come last.
type EmptyError struct {
	Bounds, Rows []Limit
	// Edits repeats those of them that edits such as [System.WithBounds] have added or tightened.
	Edits []Limit
	// Notes tell the user of anything that was decided numerically.
	Notes []string
}

func (e *EmptyError) Error() string {
	lines := []string{"the body is empty: these constraints cannot all hold"}
	add := func(heading string, limits []Limit, text func(Limit) string) {
		if limits = slices.DeleteFunc(slices.Clone(limits), func(l Limit) bool { return slices.Contains(e.Edits, l) }); len(limits) > 0 {
			lines = append(lines, heading+": "+listLimits(limits, text))
		}
	}
	if len(e.Edits) > 0 {
		lines = append(lines, "your edits: "+list(e.Edits, func(l Limit) string {
			if slices.Contains(e.Rows, l) {
				return l.rowString()
			}
			return l.String()
		}))
	}
	add("bounds", e.Bounds, Limit.String)
	add("rows", e.Rows, Limit.rowString)
	return strings.Join(append(lines, e.Notes...), "\n  ")
}

// listLimits only counts the limits of zero if there are many. They are what
// says which way a reaction runs or that mass is balanced, and seldom at fault.
func listLimits(limits []Limit, text func(Limit) string) string {
	others := slices.IndexFunc(limits, func(l Limit) bool { return l.Value == 0 })
	switch {
	case others < 0 || len(limits) <= listed:
		return list(limits, text)
	case others == 0:
		return fmt.Sprintf("%d at zero", len(limits))
	}
	return fmt.Sprintf("%s, and %d at zero", list(limits[:others], text), len(limits)-others)
}

// Unwrap returns [carom.ErrNoAnswer].
func (e *EmptyError) Unwrap() error { return carom.ErrNoAnswer }

// explainEmpty returns an [*EmptyError] for a body that is known to be empty.
func (p *standard) explainEmpty(ctx context.Context) error {
	clash, err := p.Clash(ctx)
	if err == nil {
		p.strays, err = p.blameStrays(ctx, nil)
	}
	if err != nil {
		return err
	}
	e := p.emptyError(clash)
	e.Edits, e.Notes = p.system.editsAmong(e), p.notes(nil)
	return e
}

// editsAmong returns the limits of a clash that edits have added or tightened.
func (s *System) editsAmong(clash *EmptyError) (edits []Limit) {
	was := s.unedited
	if was == nil {
		return nil
	}
	for _, l := range clash.Bounds {
		if l.Index < len(was.Variables) && l.tightens(was.Variables[l.Index].Lower, was.Variables[l.Index].Upper) {
			edits = append(edits, l)
		}
	}
	for _, l := range clash.Rows {
		if l.Index >= len(was.Rows) || l.tightens(was.Rows[l.Index].Lower, was.Rows[l.Index].Upper) {
			edits = append(edits, l)
		}
	}
	// Bounds that were only closed come last, as they are many and seldom at fault.
	var chosen, closed []Limit
	for _, l := range edits {
		if s.clip > 0 && math.Abs(l.Value) == s.clip {
			closed = append(closed, l)
		} else {
			chosen = append(chosen, l)
		}
	}
	return append(chosen, closed...)
}

func (p *standard) emptyError(clash linprog.Clash) *EmptyError {
	s, e := p.system, &EmptyError{}
	for k, j := range slices.Concat(clash.Lower, clash.Upper) {
		if limit := p.limit(j, k >= len(clash.Lower)); j < len(s.Variables) {
			e.Bounds = append(e.Bounds, limit)
		} else {
			e.Rows = append(e.Rows, limit)
		}
	}
	for _, i := range clash.Rows {
		if !p.hasSlack(i) {
			e.Rows = append(e.Rows, Limit{i, s.rowName(i), "=", plain(s.Rows[i].Lower)})
		}
	}
	zerosLast := func(a, b Limit) int {
		return cmp.Or(cmp.Compare(min(math.Ceil(math.Abs(b.Value)), 1), min(math.Ceil(math.Abs(a.Value)), 1)), a.Index-b.Index)
	}
	slices.SortStableFunc(e.Bounds, zerosLast)
	slices.SortStableFunc(e.Rows, zerosLast)
	return e
}

// Motion is the part of one variable in a direction.
type Motion struct {
	// Index is the place in System.Variables.
	Index int     `json:"-"`
	Name  string  `json:"name"`
	Rate  float64 `json:"rate"`
}

// UnboundedError says that a body goes on for ever, in a direction along which
// the density does not fall or the objective improves. It matches [carom.ErrNoAnswer].
type UnboundedError struct {
	// Direction can be followed from any point of the body without leaving it.
	// Its largest rate is ±1.
	Direction []Motion

	subject string
}

func (e *UnboundedError) Error() string {
	return fmt.Sprintf("%s in the direction\n  %s\nBound one of these variables, or "+fault.CloseBounds,
		e.subject, list(e.Direction, func(m Motion) string { return fmt.Sprintf("%s %+.4g", m.Name, m.Rate) }))
}

// Unwrap returns [carom.ErrNoAnswer].
func (e *UnboundedError) Unwrap() error { return carom.ErrNoAnswer }

func (p *standard) unboundedError(subject string, region *linprog.Region, direction []float64) *UnboundedError {
	e, largest := &UnboundedError{subject: subject}, 0.0
	for k, j := range region.Variables {
		if rate := direction[k] * p.units[j]; rate != 0 && j < len(p.system.Variables) {
			e.Direction = append(e.Direction, Motion{j, p.system.variableName(j), rate})
			largest = max(largest, math.Abs(rate))
		}
	}
	for k := range e.Direction {
		e.Direction[k].Rate /= largest
	}
	return e
}

// list joins the first few items with commas.
func list[T any](items []T, text func(T) string) string {
	var texts []string
	for _, item := range items[:min(len(items), listed)] {
		texts = append(texts, text(item))
	}
	if len(items) > listed {
		texts = append(texts, fmt.Sprintf("and %d more", len(items)-listed))
	}
	return strings.Join(texts, ", ")
}
