package result

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
)

// The tables in a batch's folder.
const (
	SummaryFile    = "summary.csv"
	StatisticsFile = "statistics.csv"
)

// The page of a screen, and its result once it is done.
const (
	ScreenPage = "screen.html"
	ScreenFile = "screen.json"
)

// Two statuses of a condition. One that was stopped is unfinished.
const (
	Converged  = "converged"
	Unfinished = "unfinished"
)

// Statuses name the exit statuses of a condition.
var Statuses = []string{Converged, "failed", "invalid", "no answer", "not converged"}

// shownConditions is the most conditions that the text summary lists.
const shownConditions = 30

// Batch says how the conditions of a study ended.
type Batch struct {
	Converged bool     `json:"converged"`
	Folder    string   `json:"folder"`
	Seed      uint64   `json:"seed"`
	Notes     []string `json:"notes,omitempty"`
	// Page and Request, a digest of what was asked for, are set in a screen.
	Page       string      `json:"page,omitempty"`
	Request    string      `json:"request,omitempty"`
	Conditions []Condition `json:"conditions"`
}

// Condition is one line of a batch.
type Condition struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// Latest is the status of a later run that has not replaced the converged draws.
	Latest    string `json:"latest_status,omitempty"`
	Message   string `json:"message,omitempty"`
	Output    string `json:"output,omitempty"`
	Dimension int    `json:"dimension"`
	Draws     int    `json:"draws"`
	MinESS    Number `json:"min_ess"`
	MaxRHat   Number `json:"max_rhat"`
	Seed      uint64 `json:"seed"`
	Optimum   Number `json:"optimum"`

	// The rest are set in a screen.
	Effect         string   `json:"effect,omitempty"`
	LargestChanges []Moved  `json:"largest_changes,omitempty"`
	Gene           string   `json:"gene,omitempty"`
	GeneName       string   `json:"gene_name,omitempty"`
	Stops          []string `json:"stops,omitempty"`
	SameAs         string   `json:"same_as,omitempty"`
	Reference      string   `json:"reference,omitempty"`
}

// Moved is a variable's mean in a condition and in its reference.
type Moved struct {
	Name      string  `json:"name"`
	Reference float64 `json:"reference"`
	Mean      float64 `json:"mean"`
}

// Changes lists the largest changes in a line.
func (c Condition) Changes() string {
	var changes []string
	for _, m := range c.LargestChanges {
		changes = append(changes, fmt.Sprintf("%s %.3g to %.3g", m.Name, m.Reference, m.Mean))
	}
	return strings.Join(changes, "; ")
}

// WriteRows writes the table of conditions as CSV.
func (s *Batch) WriteRows(w io.Writer) error {
	rows := [][]string{{"condition", "status", "dimension", "draws", "min_ess", "max_rhat", "seed", "file", "message", "optimum"}}
	if s.isScreen() {
		rows[0] = append(rows[0], "effect", "largest_changes", "gene", "gene_name", "stops", "same_as", "reference")
	}
	for _, c := range s.Conditions {
		row := []string{
			c.Name, c.Status, "", strconv.Itoa(c.Draws), c.MinESS.Cell(), c.MaxRHat.Cell(),
			fmt.Sprint(c.Seed), filepath.ToSlash(c.Output), spreadsheet.Guard(oneLine(c.Message)), c.Optimum.Cell(),
		}
		if c.Draws > 0 {
			row[2] = strconv.Itoa(c.Dimension)
		}
		for _, text := range []string{c.Effect, c.Changes(), c.Gene, c.GeneName, strings.Join(c.Stops, "; "), c.SameAs, c.Reference} {
			row = append(row, spreadsheet.Guard(text))
		}
		rows = append(rows, row[:len(rows[0])])
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (s *Batch) isScreen() bool { return s.Request != "" }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (c Condition) latest() string { return cmp.Or(c.Latest, c.Status) }

// Settled reports whether the condition has converged or, in a screen, been found lethal.
func (c Condition) Settled() bool {
	return c.latest() == Converged || c.Latest == "" && c.Effect != ""
}

func (s *Batch) count(status string) (count int) {
	for _, c := range s.Conditions {
		if c.latest() == status {
			count++
		}
	}
	return count
}

// Verdict is the gravest status of any condition. Having no answer is the least
// grave: a study of knock-outs expects it, and it must not hide the others.
func (s *Batch) Verdict() error {
	for _, kind := range []struct {
		status string
		errorf func(string, ...any) error
	}{
		{Statuses[1], fmt.Errorf}, {Statuses[2], fault.Invalid},
		{Unfinished, fault.NotConverged}, {Statuses[4], fault.NotConverged}, {Statuses[3], fault.NoAnswer},
	} {
		if i := slices.IndexFunc(s.Conditions, func(c Condition) bool { return c.latest() == kind.status && !c.Settled() }); i >= 0 {
			first := strings.TrimSuffix(s.Conditions[i].Name+": "+s.Conditions[i].Message, ": ")
			return kind.errorf("%d of %d conditions have the status %q, the first being %s", s.count(kind.status), len(s.Conditions), kind.status, first)
		}
	}
	return nil
}

// WriteText implements [Result].
func (s *Batch) WriteText(w io.Writer) {
	if s.isScreen() {
		fmt.Fprintf(w, "Screened %d conditions, with %d different bodies.\n", len(s.Conditions), s.Bodies())
		var rows [][]string
		for _, effect := range s.Effects() {
			rows = append(rows, []string{effect.Name, strconv.Itoa(effect.Count)})
		}
		writeColumns(w, rows)
	} else {
		fmt.Fprintf(w, "%d of %d conditions converged.\n", s.count(Converged), len(s.Conditions))
	}
	s.writeConditions(w)
	writeNotes(w, s.Notes)
	fmt.Fprintf(w, "%s lists every condition, and %s every variable's mean and its error.\n",
		Printable(filepath.Join(s.Folder, SummaryFile)), StatisticsFile)
	if s.Page != "" {
		fmt.Fprintf(w, "%s shows the whole screen.\n", Printable(s.Page))
	}
}

// Bodies returns the number of conditions that are sampled for themselves.
func (s *Batch) Bodies() int {
	return len(slices.DeleteFunc(slices.Clone(s.Conditions), func(c Condition) bool { return c.SameAs != "" }))
}

// Tally is the number of conditions that have an effect.
type Tally struct {
	Name  string
	Count int
}

// Effects counts the conditions by their effect, the commonest first.
func (s *Batch) Effects() (effects []Tally) {
	counts := make(map[string]int)
	for _, c := range s.Conditions {
		counts[c.Effect]++
	}
	delete(counts, "")
	for name, count := range counts {
		effects = append(effects, Tally{name, count})
	}
	slices.SortFunc(effects, func(a, b Tally) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return effects
}

func (s *Batch) writeConditions(w io.Writer) {
	shown := s.Conditions
	if len(shown) > shownConditions {
		shown = slices.DeleteFunc(slices.Clone(shown), Condition.Settled)
		shown = shown[:min(len(shown), shownConditions)]
	}
	rows := [][]string{{"condition", "status", "optimum", "dimension", "least ESS", "draws"}}
	for _, c := range shown {
		row := []string{c.Name, cmp.Or(c.Effect, c.latest()), orDash(c.Optimum, "%.6g"), "", "", ""}
		if c.Draws > 0 {
			row[3], row[4] = strconv.Itoa(c.Dimension), fmt.Sprintf("%.0f", c.MinESS)
		}
		if c.Output != "" {
			row[5] = filepath.Join(s.Folder, c.Output)
		}
		rows = append(rows, row)
	}
	if len(shown) > 0 {
		writeColumns(w, rows)
	}
}
