package result

import (
	"fmt"
	"io"

	"github.com/carom-mc/carom/optimize"
)

// LinearProgram is the method for a linear objective on linear constraints.
const LinearProgram optimize.Method = "linear program"

// Minimum is the least value that was found of an objective.
type Minimum struct {
	Value     Number             `json:"value"`
	Gap       Number             `json:"gap"`
	Guarantee optimize.Guarantee `json:"guarantee"`
	Converged bool               `json:"converged"`
	Reason    string             `json:"reason,omitempty"`
	Method    optimize.Method    `json:"method"`
	// OracleCalls is the sum of the two counts after it.
	OracleCalls    int64              `json:"oracle_calls"`
	BodyCalls      int64              `json:"body_calls"`
	ObjectiveCalls int64              `json:"objective_calls"`
	Rounds         int                `json:"rounds"`
	Seed           uint64             `json:"seed"`
	Seconds        float64            `json:"seconds"`
	Notes          []string           `json:"notes,omitempty"`
	Output         string             `json:"output,omitempty"`
	Point          map[string]float64 `json:"point"`

	// shown lists the variables that the text gives.
	shown []string
}

// NewMinimum describes a search. Of many variables, the text shows those that the objective uses.
func NewMinimum(names []string, used []int, found optimize.Result, verdict error) *Minimum {
	s := &Minimum{
		Value: Number(found.Value), Gap: Number(found.Gap), Guarantee: found.Guarantee, Converged: verdict == nil, Method: found.Method,
		OracleCalls: found.BodyCalls + found.ObjectiveCalls, BodyCalls: found.BodyCalls, ObjectiveCalls: found.ObjectiveCalls,
		Rounds: found.Rounds, Notes: found.Notes,
		Point: make(map[string]float64, len(names)), shown: names,
	}
	if verdict != nil {
		s.Reason = verdict.Error()
	}
	for i, name := range names {
		s.Point[name] = found.Point[i]
	}
	if len(names) > shownVariables {
		s.shown = nil
		for _, i := range used[:min(len(used), shownVariables)] {
			s.shown = append(s.shown, names[i])
		}
	}
	return s
}

// WriteText implements [Result].
func (s *Minimum) WriteText(w io.Writer) {
	switch {
	case !s.Converged:
		fmt.Fprintf(w, "NOT CONVERGED: %s.\nBest so far: %.10g\n", Printable(s.Reason), s.Value)
	case s.Guarantee == optimize.None:
		fmt.Fprintf(w, "Least value found: %.10g, in %.2f s.\n", s.Value, s.Seconds)
	default:
		fmt.Fprintf(w, "Minimum: %.10g, in %.2f s.\n", s.Value, s.Seconds)
	}
	facts := [][]string{{"guarantee", s.promise()}, {"method", s.method()}}
	if s.Method != LinearProgram {
		facts = append(facts,
			[]string{"oracle calls", fmt.Sprintf("%d about the objective and %d about curved constraints", s.ObjectiveCalls, s.BodyCalls)},
			[]string{"seed", fmt.Sprint(s.Seed)})
	}
	for _, note := range s.Notes {
		facts = append(facts, []string{"note", note})
	}
	writeColumns(w, facts)
	fmt.Fprintln(w)

	rows := [][]string{{"variable", "value"}}
	for _, name := range s.shown {
		rows = append(rows, []string{name, fmt.Sprintf("%.8g", s.Point[name])})
	}
	writeColumns(w, rows)
	if hidden := len(s.Point) - len(s.shown); hidden > 0 {
		fmt.Fprintf(w, "  and %d more, which --json and -o show\n", hidden)
	}
}

func (s *Minimum) promise() string {
	const aboutPoint = "; other points may be as good"
	switch {
	case s.Method == LinearProgram:
		return "the value is exact" + aboutPoint
	case s.Guarantee == optimize.Certain:
		return fmt.Sprintf("no value is more than %.2g lower, if the problem is convex, as it tested", s.Gap) + aboutPoint
	case s.Guarantee == optimize.Probable:
		return fmt.Sprintf("no value is more than %.2g lower, if the problem is convex and the walks have mixed", s.Gap) + aboutPoint
	default:
		return "none: the point meets the constraints, but a better one may exist"
	}
}

func (s *Minimum) method() string {
	switch s.Method {
	case optimize.Cutting:
		return fmt.Sprintf("%d cuts through the mean of samples", s.Rounds)
	case optimize.Annealing:
		return fmt.Sprintf("annealing, through %d temperatures; other seeds and more --points test it", s.Rounds)
	default:
		return string(s.Method)
	}
}
