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
const SummaryFile, StatisticsFile = "summary.csv", "statistics.csv"

// Two statuses of a condition. One that was stopped is unfinished.
const Converged, Unfinished = "converged", "unfinished"

// Statuses name the exit statuses of a condition.
var Statuses = []string{Converged, "failed", "invalid", "no answer", "not converged"}

// shownConditions is the most conditions that the text summary lists.
const shownConditions = 30

// Batch says how the conditions of a study ended.
type Batch struct {
	Converged  bool        `json:"converged"`
	Folder     string      `json:"folder"`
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
}

// WriteRows writes the table of conditions.
func (s *Batch) WriteRows(table *csv.Writer) error {
	_ = table.Write([]string{"condition", "status", "dimension", "draws", "min_ess", "max_rhat", "seed", "file", "message"})
	for _, c := range s.Conditions {
		dimension := ""
		if c.Output != "" {
			dimension = strconv.Itoa(c.Dimension)
		}
		_ = table.Write([]string{
			c.Name, c.Status, dimension, strconv.Itoa(c.Draws), c.MinESS.Cell(), c.MaxRHat.Cell(),
			fmt.Sprint(c.Seed), filepath.ToSlash(c.Output), spreadsheet.Guard(oneLine(c.Message)),
		})
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (c Condition) latest() string { return cmp.Or(c.Latest, c.Status) }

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
		if i := slices.IndexFunc(s.Conditions, func(c Condition) bool { return c.latest() == kind.status }); i >= 0 {
			first := strings.TrimSuffix(s.Conditions[i].Name+": "+s.Conditions[i].Message, ": ")
			return kind.errorf("%d of %d conditions have the status %q, the first being %s", s.count(kind.status), len(s.Conditions), kind.status, first)
		}
	}
	return nil
}

// WriteText implements [Result].
func (s *Batch) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%d of %d conditions converged.\n", s.count(Converged), len(s.Conditions))
	shown := s.Conditions
	if len(shown) > shownConditions {
		shown = slices.DeleteFunc(slices.Clone(shown), func(c Condition) bool { return c.latest() == Converged })
		shown = shown[:min(len(shown), shownConditions)]
	}
	rows := [][]string{{"condition", "status", "dimension", "least ESS", "draws"}}
	for _, c := range shown {
		row := []string{c.Name, c.latest(), "", "", ""}
		if c.Output != "" {
			row = append(row[:2], strconv.Itoa(c.Dimension), fmt.Sprintf("%.0f", c.MinESS), filepath.Join(s.Folder, c.Output))
		}
		rows = append(rows, row)
	}
	if len(shown) > 0 {
		writeColumns(w, rows)
	}
	fmt.Fprintf(w, "%s lists every condition, and %s every variable's mean and its error.\n",
		Printable(filepath.Join(s.Folder, SummaryFile)), StatisticsFile)
}
