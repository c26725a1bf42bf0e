package result

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/carom-mc/carom/selection"
)

const (
	// mostStandings is the number of systems that the JSON describes.
	mostStandings = 2000
	// mostSurvivorCounts bounds the points of the survivors' curve.
	mostSurvivorCounts = 500
	// mostSystemRows is the number of systems in each table of the summary.
	mostSystemRows = 10
)

// Selection is the outcome of "carom select".
type Selection struct {
	Best         *SystemName         `json:"best"` // nil until one system is left
	Replications int                 `json:"replications"`
	Converged    bool                `json:"converged"`
	Procedure    selection.Procedure `json:"procedure"`
	Guarantee    selection.Guarantee `json:"guarantee"`
	Assumes      string              `json:"assumes"`
	// Contradiction says how the replications belie what is assumed, if they do.
	Contradiction string       `json:"contradiction,omitempty"`
	Delta         float64      `json:"delta"`
	Alpha         float64      `json:"alpha"`
	Minimize      bool         `json:"minimize"`
	CommonSeeds   bool         `json:"common_seeds"`
	Seed          uint64       `json:"seed"`
	Rounds        int          `json:"rounds"`
	Systems       int          `json:"systems"`
	Survivors     []SystemName `json:"survivors"`
	// Standings lists the survivors, and then the others from the last one out.
	Standings        []Standing      `json:"standings"`
	SurvivorsByRound []SurvivorCount `json:"survivors_by_round"`
	Next             []NextRun       `json:"next,omitempty"`
	File             string          `json:"file,omitempty"`
	Notes            []string        `json:"notes,omitempty"`
}

// SystemName shows in JSON as a number if it is a whole one.
type SystemName string

// MarshalJSON implements [json.Marshaler].
func (n SystemName) MarshalJSON() ([]byte, error) {
	if whole, err := strconv.ParseInt(string(n), 10, 32); err == nil && strconv.FormatInt(whole, 10) == string(n) {
		return []byte(n), nil
	}
	return json.Marshal(string(n))
}

// UnmarshalJSON takes a string or a number.
func (n *SystemName) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(n)) != nil {
		*n = SystemName(text)
	}
	return nil
}

// Standing is one system's mean and fate.
type Standing struct {
	System        SystemName `json:"system"`
	Mean          Number     `json:"mean"`
	StandardError Number     `json:"standard_error"`
	Replications  int        `json:"replications"`
	OutInRound    int        `json:"out_in_round,omitempty"`
}

// SurvivorCount is the number of systems left after a round.
type SurvivorCount struct {
	Round     int `json:"round"`
	Survivors int `json:"survivors"`
}

// NextRun is the work that one system still needs.
type NextRun struct {
	System       SystemName `json:"system"`
	Replications int        `json:"replications"`
	// From is the number of the first, counted from 1. It may fill a gap.
	From int `json:"from"`
}

// NewSelection describes where a selection stands.
func NewSelection(problem selection.Problem, options selection.Options, found selection.Result) *Selection {
	r := &Selection{
		Replications: found.Replications, Converged: found.Best >= 0, Rounds: found.Rounds,
		Procedure: found.Procedure, Guarantee: found.Guarantee, Assumes: found.Assumes, Contradiction: found.Contradiction,
		Delta: problem.Delta, Alpha: found.Alpha, Minimize: problem.Minimize,
		CommonSeeds: options.CommonSeeds, Seed: options.Seed, Systems: len(found.Systems),
	}
	for i, system := range found.Systems {
		name := SystemName(problem.Names[i])
		r.Standings = append(r.Standings, Standing{name, Number(system.Mean), Number(system.StandardError), system.Replications, system.Out})
		if system.Out == 0 {
			r.Survivors = append(r.Survivors, name)
		}
	}
	if r.Converged {
		r.Best = &r.Survivors[0]
	}
	slices.SortStableFunc(r.Standings, r.compare)
	r.SurvivorsByRound = survivorCurve(r.Standings, r.Rounds)
	r.Standings = r.Standings[:min(len(r.Standings), mostStandings)]
	return r
}

func (r *Selection) compare(a, b Standing) int {
	byMean := cmp.Compare(b.Mean, a.Mean)
	if r.Minimize {
		byMean = -byMean
	}
	return cmp.Or(cmp.Compare(cmp.Or(b.OutInRound, math.MaxInt), cmp.Or(a.OutInRound, math.MaxInt)), byMean)
}

// survivorCurve counts the survivors after rounds in which some went out. It keeps
// the first and the last, and evenly spaced ones between.
func survivorCurve(sorted []Standing, rounds int) []SurvivorCount {
	steps := []SurvivorCount{{0, len(sorted)}}
	for left := len(sorted) - 1; sorted[left].OutInRound > 0; left-- {
		if round := sorted[left].OutInRound; sorted[left-1].OutInRound != round {
			steps = append(steps, SurvivorCount{round, left})
		}
	}
	if last := steps[len(steps)-1]; last.Round < rounds {
		steps = append(steps, SurvivorCount{rounds, last.Survivors})
	}
	if len(steps) <= mostSurvivorCounts {
		return steps
	}
	for i := range mostSurvivorCounts {
		steps[i] = steps[i*(len(steps)-1)/(mostSurvivorCounts-1)]
	}
	return steps[:mostSurvivorCounts]
}

// WriteText implements [Result].
func (r *Selection) WriteText(w io.Writer) {
	if r.Converged {
		fmt.Fprintf(w, "The best of %d systems is %s, after %d replications.\n", r.Systems, Printable(string(*r.Best)), r.Replications)
	} else {
		fmt.Fprintf(w, "No choice yet: %d of %d systems are still in the running, after %d replications.\n", len(r.Survivors), r.Systems, r.Replications)
	}
	r.writeGuarantee(w)
	r.writeStandings(w)
	r.writeNext(w)
	if r.File != "" {
		fmt.Fprintf(w, "\nReplications: %s", Printable(r.File))
	}
	fmt.Fprintf(w, "\nSeed: %d\n", r.Seed)
}

func (r *Selection) writeGuarantee(w io.Writer) {
	if r.Guarantee == selection.Void {
		fmt.Fprintf(w, "There is no guarantee: %s assumes %s, but %s.\n", r.Procedure, r.Assumes, Printable(r.Contradiction))
	} else {
		if r.Converged {
			fmt.Fprintf(w, "If one system leads the rest by %v or more, it is chosen with probability at least %.6g.\n", r.Delta, 1-r.Alpha)
		}
		fmt.Fprintf(w, "Procedure: %s. Its guarantee is %s for %s.\n", r.Procedure, r.Guarantee, r.Assumes)
	}
	writeNotes(w, r.Notes)
	fmt.Fprintln(w)
}

func (r *Selection) writeStandings(w io.Writer) {
	rows := [][]string{{"system", "mean", "standard error", "replications", "status"}}
	for _, s := range r.Standings[:min(len(r.Standings), mostSystemRows)] {
		status := fmt.Sprintf("out in round %d", s.OutInRound)
		if s.OutInRound == 0 {
			status = map[bool]string{true: "best", false: "in the running"}[r.Converged]
		}
		rows = append(rows, []string{string(s.System), orDash(s.Mean, "%.6g"), orDash(s.StandardError, "%.2g"), strconv.Itoa(s.Replications), status})
	}
	writeColumns(w, rows)
	writeMoreSystems(w, r.Systems)
}

func (r *Selection) writeNext(w io.Writer) {
	if len(r.Next) == 0 {
		return
	}
	fmt.Fprintln(w, "\nRun next:")
	var rows [][]string
	for _, run := range r.Next[:min(len(r.Next), mostSystemRows)] {
		rows = append(rows, []string{string(run.System), fmt.Sprintf("%d more, from replication %d", run.Replications, run.From)})
	}
	writeColumns(w, rows)
	writeMoreSystems(w, len(r.Next))
	if r.File == "" {
		fmt.Fprintln(w, "Add -o FILE.csv for a sheet with a row and a seed for each of them.")
	}
}

func writeMoreSystems(w io.Writer, systems int) {
	if systems > mostSystemRows {
		fmt.Fprintf(w, "  and %d more systems (see --json)\n", systems-mostSystemRows)
	}
}

func orDash(n Number, format string) string {
	if math.IsNaN(float64(n)) {
		return "-"
	}
	return fmt.Sprintf(format, float64(n))
}
