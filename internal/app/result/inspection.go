package result

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/polytope"
)

// Inspection describes a body, and leaves null what an empty body does not have.
type Inspection struct {
	Status      string             `json:"status"`
	Model       string             `json:"model,omitempty"`
	Variables   *int               `json:"variables"`
	Rows        *int               `json:"rows"`
	Varying     *int               `json:"varying"`
	Dimension   *int               `json:"dimension"`
	Optimum     *float64           `json:"optimum"`
	Sense       string             `json:"sense,omitempty"`
	Notes       []string           `json:"notes,omitempty"`
	Dropped     []polytope.Entry   `json:"dropped,omitempty"`
	Explanation string             `json:"explanation,omitempty"`
	Clash       *Clash             `json:"clash,omitempty"`
	Direction   []polytope.Motion  `json:"direction,omitempty"`
	Fixed       map[string]float64 `json:"fixed,omitempty"`
}

// Clash holds constraints that cannot be met together.
type Clash struct {
	// Edits repeats those that the user's edits made.
	Edits  []polytope.Limit `json:"edits,omitempty"`
	Bounds []polytope.Limit `json:"bounds,omitempty"`
	Rows   []polytope.Limit `json:"rows,omitempty"`
}

// NewInspection describes a system, with its shape if that was found.
func NewInspection(system *polytope.System, shape *polytope.Shape) *Inspection {
	found := &Inspection{Model: system.Name, Variables: new(len(system.Variables)), Rows: new(len(system.Rows)), Notes: system.Notes}
	if shape == nil {
		return found
	}
	found.Dimension, found.Notes = &shape.Dimension, slices.Concat(system.Notes, shape.Notes)
	found.Dropped, found.Fixed = shape.Dropped, map[string]float64{}
	for j, v := range system.Variables {
		if !shape.Varies[j] {
			found.Fixed[v.Name] = shape.Point[j]
		}
	}
	found.Varying = new(len(system.Variables) - len(found.Fixed))
	return found
}

// SetOptimum records the objective's best value, or notes why there is none.
func (found *Inspection) SetOptimum(objective polytope.Objective, optimum float64, failure error) {
	if found.Sense = "minimum"; objective.Maximize {
		found.Sense = "maximum"
	}
	if _, open := errors.AsType[*polytope.UnboundedError](failure); open {
		found.Notes = append(found.Notes, fmt.Sprintf("the objective has no %s: it improves for ever", found.Sense))
	} else if failure != nil {
		found.Notes = append(found.Notes, fmt.Sprintf("the objective's %s was not found: %v", found.Sense, failure))
	} else {
		found.Optimum = &optimum
	}
}

// Explain sets the status. Errors that say nothing of the body leave no result.
func (found *Inspection) Explain(err error) (Result, error) {
	empty, isEmpty := errors.AsType[*polytope.EmptyError](err)
	open, isOpen := errors.AsType[*polytope.UnboundedError](err)
	switch {
	case err == nil:
		found.Status = "ok"
		return found, nil
	case isEmpty:
		found.Status, found.Clash = "empty", &Clash{empty.Edits, empty.Bounds, empty.Rows}
	case isOpen:
		found.Status, found.Direction = "unbounded", open.Direction
	case errors.Is(err, rounding.ErrNoInterior):
		found.Status = "empty"
	case errors.Is(err, convex.ErrUnbounded):
		found.Status = "unbounded"
	default:
		return nil, err
	}
	found.Explanation = Message(err)
	return found, err
}

// WriteText implements [Result].
func (found *Inspection) WriteText(w io.Writer) {
	verdicts := map[string]string{"ok": "bounded and not empty", "empty": "empty", "unbounded": "unbounded"}
	fmt.Fprintf(w, "The feasible region is %s.\n", verdicts[found.Status])
	var rows [][]string
	if found.Model != "" {
		rows = append(rows, []string{"model", found.Model})
	}
	add := func(name string, count *int, meaning string) {
		if count != nil {
			rows = append(rows, []string{name, strconv.Itoa(*count) + meaning})
		}
	}
	add("variables", found.Variables, "")
	add("rows", found.Rows, "")
	add("varying", found.Varying, found.describeFixed())
	add("dimension", found.Dimension, "")
	if found.Optimum != nil {
		rows = append(rows, []string{"optimum", fmt.Sprintf("%.10g (the objective's %s)", *found.Optimum, found.Sense)})
	}
	writeColumns(w, withNotes(rows, found.Notes))
}

func (found *Inspection) describeFixed() string {
	if len(found.Fixed) == 0 {
		return ""
	}
	zeros := 0
	for _, value := range found.Fixed {
		if value == 0 {
			zeros++
		}
	}
	return fmt.Sprintf(" (the constraints fix %d at zero and %d at other values)", zeros, len(found.Fixed)-zeros)
}
