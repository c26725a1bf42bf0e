// Package modeltest holds what the tests of the model readers share.
package modeltest

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/polytope"
)

// Reader is the Read function of a format.
type Reader func(io.Reader) (*polytope.System, error)

// Describe writes a system on one line, as in
// "x[0,1] y[0,+Inf]{gene} | sum: 1x 2y [1,1] | max 1x".
func Describe(system *polytope.System) string {
	sum := func(terms []polytope.Term) (text string) {
		for _, term := range terms {
			text += fmt.Sprintf(" %v%s", term.Coefficient, system.Variables[term.Variable].Name)
		}
		return text
	}
	var variables []string
	for j, v := range system.Variables {
		variables = append(variables, strings.TrimSuffix(fmt.Sprintf("%s[%v,%v]{%s}", v.Name, v.Lower+0, v.Upper+0, system.Annotation(j).GeneRule), "{}"))
	}
	parts := []string{strings.Join(variables, " ")}
	for _, row := range system.Rows {
		parts = append(parts, fmt.Sprintf("%s:%s [%v,%v]", row.Name, sum(row.Terms), row.Lower+0, row.Upper+0))
	}
	if objective := system.Objective; len(objective.Terms) > 0 {
		text := map[bool]string{false: "min", true: "max"}[objective.Maximize] + sum(objective.Terms)
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s %+g", text, objective.Constant+0), " +0"))
	}
	return strings.Join(parts, " | ")
}

// Reads checks the system, or the relaxation, that content gives. It returns its notes.
func Reads(t *testing.T, read Reader, content, want string) (notes string) {
	t.Helper()
	system, err := read(strings.NewReader(content))
	if integer, ok := errors.AsType[*model.IntegerError](err); ok {
		system, err = integer.Relaxation, nil
	}
	if err != nil {
		t.Errorf("%.200q: %v", content, err)
		return ""
	}
	if got := Describe(system); got != want {
		t.Errorf("%.200q:\n got %s\nwant %s", content, got, want)
	}
	return strings.Join(system.Notes, "\n")
}

// Refuses checks that each content fails with a message that has the given words.
func Refuses(t *testing.T, read Reader, wordsByContent map[string]string) {
	t.Helper()
	for content, words := range wordsByContent {
		if _, err := read(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%.200q: got the error %v, want one with %q", content, err, words)
		}
	}
}

// Mentions checks that notes have the given words.
func Mentions(t *testing.T, notes, words string) {
	t.Helper()
	if !strings.Contains(notes, words) {
		t.Errorf("the notes %q do not say %q", notes, words)
	}
}

// Fuzz checks that whatever read accepts is a valid system.
func Fuzz(f *testing.F, read Reader, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		system, err := read(strings.NewReader(content))
		if err != nil {
			return
		}
		if err := system.Validate(); err != nil {
			t.Error(err)
		}
	})
}
