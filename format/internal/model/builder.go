// Package model assembles the system that a reader finds in a file, and holds
// the limits and checks that all formats share.
package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/polytope"
)

// The limits of a model's size.
const (
	MaxVariables = 1_000_000
	MaxRows      = 1_000_000
	MaxTerms     = 15_000_000
	// maxText limits the bytes of all names and annotations together.
	maxText = 128 << 20
	// MaxNesting is the deepest that a file may nest the parts of a gene rule.
	MaxNesting = 1000
)

// Builder grows a system. It keeps its first failure for [Builder.Err], which
// a reader asks after each line or element, so that the place can be named.
type Builder struct {
	polytope.System

	index       map[string]int
	integers    map[int]bool
	terms, text int
	err         error

	repeatedReactions   []int
	repeatedMetabolites []string
}

// New returns an empty builder.
func New() *Builder {
	return &Builder{index: map[string]int{}, integers: map[int]bool{}}
}

// Err returns the first failure.
func (b *Builder) Err() error { return b.err }

// Failf records a failure, unless there is one already.
func (b *Builder) Failf(format string, args ...any) {
	if b.err == nil {
		b.err = fmt.Errorf(format, args...)
	}
}

// Notef tells the user how the file was understood.
func (b *Builder) Notef(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

// Find returns the index of the variable of that name.
func (b *Builder) Find(name string) (int, bool) {
	j, ok := b.index[name]
	return j, ok
}

// Declare adds a variable, whose name must be new, and returns its index.
func (b *Builder) Declare(v polytope.Variable) int {
	switch _, taken := b.index[v.Name]; {
	case taken:
		b.Failf("two variables are named %.80q", v.Name)
	case v.Name == "":
		b.Failf("variable %d has no name", len(b.Variables)+1)
	}
	b.Limit(len(b.Variables)+1, MaxVariables, "variables")
	v.Name = b.Keep(v.Name)
	b.index[v.Name] = len(b.Variables)
	b.Variables = append(b.Variables, v)
	return len(b.Variables) - 1
}

// Keep copies a text out of the line that holds it, and counts it against the limit.
func (b *Builder) Keep(text string) string {
	b.text += len(text)
	b.Limit(b.text, maxText, "bytes of names")
	return strings.Clone(text)
}

// Mention returns the index of a variable of a linear program, which is
// declared as non-negative the first time that it is named.
func (b *Builder) Mention(name string) int {
	if j, ok := b.index[name]; ok {
		return j
	}
	return b.Declare(polytope.Variable{Name: name, Upper: math.Inf(1)})
}

// MarkInteger records that a variable takes only whole values.
func (b *Builder) MarkInteger(variable int) { b.integers[variable] = true }

// AddRow adds a row with no terms and returns its index.
func (b *Builder) AddRow(name string, lower, upper float64) int {
	b.Limit(len(b.Rows)+1, MaxRows, "rows")
	b.Rows = append(b.Rows, polytope.Row{Name: b.Keep(name), Lower: lower, Upper: upper})
	return len(b.Rows) - 1
}

// Objective stands for the objective's row in [Builder.AddTerm].
const Objective = -1

// AddTerm adds a multiple of a variable to a row, or to the [Objective].
func (b *Builder) AddTerm(row, variable int, coefficient float64) {
	if coefficient == 0 || b.err != nil {
		return
	}
	if math.IsNaN(coefficient) || math.IsInf(coefficient, 0) {
		b.Failf("a coefficient of %.80q is %v", b.Variables[variable].Name, coefficient)
	}
	b.terms++
	b.Limit(b.terms, MaxTerms, "non-zero coefficients")
	terms := &b.Objective.Terms
	if row != Objective {
		terms = &b.Rows[row].Terms
	}
	*terms = append(*terms, polytope.Term{Variable: variable, Coefficient: coefficient})
}

// DropQuadraticObjective leaves the model with no objective, and says so.
func (b *Builder) DropQuadraticObjective() {
	b.Objective = polytope.Objective{}
	b.Notef("the quadratic objective is left out; it has no effect on the body")
}

// Limit records a failure if a count of things is past its limit.
func (b *Builder) Limit(count, limit int, things string) {
	if count > limit {
		b.Failf("the model has more than the limit of %d %s", limit, things)
	}
}

// Finish checks the system and returns it, with each row's terms summed and in
// the order of the variables. Integer variables give an [IntegerError].
func (b *Builder) Finish() (*polytope.System, error) {
	b.resolveRepeats()
	for _, v := range b.Variables {
		if !isInterval(v.Lower, v.Upper) {
			b.Failf("%.80q has the bounds %v and %v", v.Name, v.Lower, v.Upper)
		}
	}
	for i := range b.Rows {
		row := &b.Rows[i]
		if !isInterval(row.Lower, row.Upper) {
			b.Failf("row %d %.80q has the limits %v and %v", i+1, row.Name, row.Lower, row.Upper)
		}
		row.Terms = Summed(row.Terms)
	}
	b.Objective.Terms = Summed(b.Objective.Terms)
	if !isInterval(b.Objective.Constant, b.Objective.Constant) {
		b.Failf("the objective's constant is %v", b.Objective.Constant)
	}
	if err := cmp.Or(b.err, b.Validate()); err != nil {
		return nil, err
	}
	if b.Annotations != nil {
		b.padAnnotations()
	}
	system := b.System
	if len(b.integers) > 0 {
		return nil, newIntegerError(&system, b.integers)
	}
	return &system, nil
}

// isInterval allows limits that cross: that is an empty body, not a bad file.
func isInterval(lower, upper float64) bool {
	return lower < math.Inf(1) && upper > math.Inf(-1)
}

// Summed adds up, in place, the terms of each variable, and drops those that are zero.
func Summed(terms []polytope.Term) []polytope.Term {
	slices.SortStableFunc(terms, func(s, t polytope.Term) int { return s.Variable - t.Variable })
	sums := terms[:0]
	for _, term := range terms {
		last := len(sums) - 1
		if last < 0 || sums[last].Variable != term.Variable {
			sums = append(sums, term)
		} else {
			sums[last].Coefficient += term.Coefficient
		}
	}
	sums = slices.DeleteFunc(sums, func(t polytope.Term) bool { return t.Coefficient == 0 })
	if len(sums) == 0 {
		return nil
	}
	return slices.Clip(sums)
}
