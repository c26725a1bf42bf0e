package polytope

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// WithObjective returns a copy of s with another objective.
func (s *System) WithObjective(objective Objective) (*System, error) {
	edited := s.editable()
	objective.Terms = slices.Clone(objective.Terms)
	edited.Objective = objective
	if err := edited.Validate(); err != nil {
		return nil, err
	}
	verb := "minimise"
	if objective.Maximize {
		verb = "maximise"
	}
	edited.noteEdit("objective set: %s %.200s", verb, s.describeSum(objective.Terms))
	return edited, nil
}

// describeSum writes terms as in "2 a − b".
func (s *System) describeSum(terms []Term) string {
	var text strings.Builder
	for k, term := range terms {
		if term.Coefficient < 0 {
			text.WriteString(" − ")
		} else if k > 0 {
			text.WriteString(" + ")
		}
		if size := math.Abs(term.Coefficient); size != 1 {
			fmt.Fprintf(&text, "%.7g ", size)
		}
		text.WriteString(s.variableName(term.Variable))
	}
	return strings.TrimSpace(text.String())
}
