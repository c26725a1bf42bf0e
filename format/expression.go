package format

import (
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
)

// Expressions reads the files that an expression names, with @FILE or rows("FILE").
var Expressions = expr.Files{Text: input.ReadText, Table: func(path string) (expr.Table, error) { return table.ReadFile(path) }}

// ParseFunction is [body.Parse] for an expression that may name files.
func ParseFunction(text string, names []string) (body.Function, error) {
	e, err := Expressions.Parse(text, names)
	if err != nil {
		return body.Function{}, err
	}
	return body.Function(convex.Define(e)), nil
}
