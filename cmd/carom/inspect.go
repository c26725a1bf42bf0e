package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/polytope"
)

func init() { commands = append(commands, newInspectCommand) }

func newInspectCommand() *command {
	c := newCommand(cobra.Command{
		Use:   "inspect MODEL",
		Short: "Describe a model's feasible region, or say why it is empty or unbounded",
		Long: `Find which variables of a model can vary, and the dimension of its feasible region.

An empty region is explained by a few constraints that clash, and an unbounded one
by a direction in which it goes on for ever. Both exit with status 3.
With --json, the explanation is complete and every fixed variable is listed.`,
		Example: `  carom inspect model.xml
  carom inspect model.xml --fraction 1 --json
  carom inspect plan.lp --where 'steel >= 400'`,
		Args: cobra.ExactArgs(1),
	})
	flags := &regionFlags{model: c.addModelFlags()}
	return c.does(func(ctx context.Context, args []string) (result, error) {
		r, err := flags.load(ctx, args[0])
		if err != nil {
			// An edit such as --fraction may be the first to find that there is no answer.
			return (&inspection{}).explain(err)
		}
		shape, err := r.inspect(ctx, polytope.RoundOptions{Threads: c.threads, Progress: c.progress})
		return describeBody(r.System, shape).explain(err)
	})
}

// inspection leaves null what an empty body does not have.
type inspection struct {
	Status      string             `json:"status"`
	Model       string             `json:"model,omitempty"`
	Variables   *int               `json:"variables"`
	Rows        *int               `json:"rows"`
	Varying     *int               `json:"varying"`
	Dimension   *int               `json:"dimension"`
	Notes       []string           `json:"notes,omitempty"`
	Explanation string             `json:"explanation,omitempty"`
	Clash       *clash             `json:"clash,omitempty"`
	Direction   []polytope.Motion  `json:"direction,omitempty"`
	Fixed       map[string]float64 `json:"fixed,omitempty"`
}

type clash struct {
	Bounds []polytope.Limit `json:"bounds,omitempty"`
	Rows   []polytope.Limit `json:"rows,omitempty"`
}

func describeBody(system *polytope.System, shape *polytope.Shape) *inspection {
	found := &inspection{Model: system.Name, Variables: new(len(system.Variables)), Rows: new(len(system.Rows)), Notes: system.Notes}
	if shape == nil {
		return found
	}
	found.Dimension, found.Notes = &shape.Dimension, slices.Concat(system.Notes, shape.Notes)
	found.Fixed = map[string]float64{}
	for j, v := range system.Variables {
		if !shape.Varies[j] {
			found.Fixed[v.Name] = shape.Point[j]
		}
	}
	found.Varying = new(len(system.Variables) - len(found.Fixed))
	return found
}

// explain sets the status. Errors that say nothing of the body leave no result.
func (found *inspection) explain(err error) (result, error) {
	empty, isEmpty := errors.AsType[*polytope.EmptyError](err)
	open, isOpen := errors.AsType[*polytope.UnboundedError](err)
	switch {
	case err == nil:
		found.Status = "ok"
		return found, nil
	case isEmpty:
		found.Status, found.Clash = "empty", &clash{empty.Bounds, empty.Rows}
	case isOpen:
		found.Status, found.Direction = "unbounded", open.Direction
	case errors.Is(err, rounding.ErrNoInterior):
		found.Status = "empty"
	case errors.Is(err, convex.ErrUnbounded):
		found.Status = "unbounded"
	default:
		return nil, err
	}
	found.Explanation = err.Error()
	return found, err
}

func (found *inspection) writeText(w io.Writer) {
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
	for _, note := range found.Notes {
		rows = append(rows, []string{"note", note})
	}
	writeColumns(w, rows)
}

func (found *inspection) describeFixed() string {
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
