package result

import (
	"fmt"
	"io"

	"github.com/carom-mc/carom/optimize"
)

// Minimum is the least value that was found of an objective.
type Minimum struct {
	Value     Number             `json:"value"`
	Gap       Number             `json:"gap"`
	Guarantee optimize.Guarantee `json:"guarantee"`
	// Approached says that the value is a limit, which no point attains.
	Approached bool            `json:"approached"`
	Converged  bool            `json:"converged"`
	Reason     string          `json:"reason,omitempty"`
	Method     optimize.Method `json:"method"`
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
		Value: Number(found.Value), Gap: Number(found.Gap), Guarantee: found.Guarantee, Approached: found.Approached,
		Converged: verdict == nil, Method: found.Method,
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
	case s.Approached:
		fmt.Fprintf(w, "No minimum: the objective only approaches its limit. Least value found: %.10g, in %.2f s.\n", s.Value, s.Seconds)
	case s.Guarantee == optimize.None:
		fmt.Fprintf(w, "Least value found: %.10g, in %.2f s.\n", s.Value, s.Seconds)
	default:
		fmt.Fprintf(w, "Minimum: %.10g, in %.2f s.\n", s.Value, s.Seconds)
	}
	facts := [][]string{{"guarantee", s.promise()}, {"method", s.method()}}
	if s.Method != optimize.LinearProgram && s.Method != optimize.QuadraticProgram {
		facts = append(facts,
			[]string{"oracle calls", fmt.Sprintf("%d about the objective and %d about curved constraints", s.ObjectiveCalls, s.BodyCalls)},
			[]string{"seed", fmt.Sprint(s.Seed)})
	}
	writeColumns(w, withNotes(facts, s.Notes))
	fmt.Fprintln(w)

	rows := [][]string{{"variable", "value"}}
	for _, name := range s.shown {
		rows = append(rows, []string{name, fmt.Sprintf("%.8g", s.Point[name])})
	}
	writeSome(w, rows, len(s.Point)-len(s.shown), "--json and -o show")
}

func (s *Minimum) promise() string {
	gap := fmt.Sprintf("no value is more than %.2g lower", s.Gap)
	const aboutPoint = "; other points may be as good"
	switch {
	case s.Method == optimize.LinearProgram:
		return "the value is exact" + aboutPoint
	case s.Guarantee == optimize.Certain:
		return gap + ", since the problem is convex" + aboutPoint
	case s.Guarantee == optimize.Exhaustive:
		return gap + ", by bounds that cover the whole region" + aboutPoint
	case s.Guarantee == optimize.Probable:
		return "probably " + gap + ": that was tested, and not proved" + aboutPoint
	case !s.Converged:
		return "none"
	default:
		return "none: no point nearby is better, but one elsewhere may be"
	}
}

func (s *Minimum) method() string {
	switch s.Method {
	case optimize.Cutting:
		return fmt.Sprintf("%d cuts through the mean of samples", s.Rounds)
	case optimize.Annealing:
		return fmt.Sprintf("annealing through %d temperatures, descent, and a search by bounds", s.Rounds)
	case optimize.Descent:
		return fmt.Sprintf("descent from %d starts, and a search by bounds", s.Rounds)
	case optimize.Tangents:
		return fmt.Sprintf("%d programs over the tangents of its terms", s.Rounds)
	case optimize.Cases:
		return fmt.Sprintf("%d cases of the objective's jumps", s.Rounds)
	default:
		return string(s.Method)
	}
}
