package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
)

const (
	summaryFile, statisticsFile = "summary.csv", "statistics.csv"
	converged, unfinished       = "converged", "unfinished"
	// shownConditions is the most conditions that the text summary lists.
	shownConditions = 30
)

// statusNames name the exit statuses of a condition.
var statusNames = []string{converged, "failed", "invalid", "no answer", "not converged"}

type batchSummary struct {
	Converged  bool               `json:"converged"`
	Folder     string             `json:"folder"`
	Conditions []conditionSummary `json:"conditions"`
}

type conditionSummary struct {
	Name      string `json:"name"`
	Status    string `json:"status"`
	Message   string `json:"message,omitempty"`
	Output    string `json:"output,omitempty"`
	Dimension int    `json:"dimension"`
	Draws     int    `json:"draws"`
	MinESS    number `json:"min_ess"`
	MaxRHat   number `json:"max_rhat"`
	Seed      uint64 `json:"seed"`
}

// summariseBatch writes a batch's tables from the outcomes of its tasks.
func summariseBatch(b *batch.Batch, folder string) (result, error) {
	s := &batchSummary{Folder: folder}
	err := writeTable(b.Path(statisticsFile), func(table *csv.Writer) error {
		_ = table.Write([]string{"condition", "converged", "variable", "mean", "mcse", "sd", "ess"})
		for _, condition := range b.Conditions {
			summary, statistics, err := summariseCondition(b, condition)
			if err != nil {
				return err
			}
			s.Conditions = append(s.Conditions, summary)
			for _, v := range statistics {
				_ = table.Write([]string{
					summary.Name, strconv.FormatBool(summary.Status == converged), spreadsheet.Guard(v.Name),
					v.Mean.cell(), v.MCSE.cell(), v.SD.cell(), min(v.BulkESS, v.TailESS).cell(),
				})
			}
		}
		return nil
	})
	if err == nil {
		err = writeTable(b.Path(summaryFile), s.writeRows)
	}
	if err != nil {
		return nil, err
	}
	err = s.verdict()
	s.Converged = err == nil
	return s, err
}

func summariseCondition(b *batch.Batch, c batch.Condition) (conditionSummary, []variableSummary, error) {
	s := conditionSummary{Name: c.Name, Status: unfinished, MinESS: undefined, MaxRHat: undefined, Seed: c.Seed}
	outcome, err := b.Outcome(b.Last(c))
	if outcome == nil {
		return s, nil, err
	}
	s.Status, s.Message = statusNames[outcome.Status], outcome.Message
	if outcome.Summary == nil {
		return s, nil, nil
	}
	var run sampleSummary
	err = json.Unmarshal(outcome.Summary, &run)
	s.Output, s.Dimension, s.Draws, s.MinESS, s.MaxRHat, s.Seed = b.Output(c), run.Dimension, run.Draws, run.MinESS, run.MaxRHat, run.Seed
	return s, run.Statistics, err
}

// writeTable writes a CSV file, whose writer keeps its first error until the end.
func writeTable(path string, write func(*csv.Writer) error) error {
	return output.Write(path, func(w io.Writer) error {
		table := csv.NewWriter(w)
		if err := write(table); err != nil {
			return err
		}
		table.Flush()
		return table.Error()
	})
}

func (s *batchSummary) writeRows(table *csv.Writer) error {
	_ = table.Write([]string{"condition", "status", "dimension", "draws", "min_ess", "max_rhat", "seed", "file", "message"})
	for _, c := range s.Conditions {
		dimension := ""
		if c.Output != "" {
			dimension = strconv.Itoa(c.Dimension)
		}
		_ = table.Write([]string{
			c.Name, c.Status, dimension, strconv.Itoa(c.Draws), c.MinESS.cell(), c.MaxRHat.cell(),
			fmt.Sprint(c.Seed), filepath.ToSlash(c.Output), spreadsheet.Guard(oneLine(c.Message)),
		})
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s *batchSummary) count(status string) (count int) {
	for _, c := range s.Conditions {
		if c.Status == status {
			count++
		}
	}
	return count
}

// verdict is the gravest status of any condition. Having no answer is the least
// grave: a study of knock-outs expects it, and it must not hide the others.
func (s *batchSummary) verdict() error {
	for _, kind := range []struct {
		status string
		errorf func(string, ...any) error
	}{
		{statusNames[1], fmt.Errorf}, {statusNames[2], fault.Invalid},
		{unfinished, fault.NotConverged}, {statusNames[4], fault.NotConverged}, {statusNames[3], fault.NoAnswer},
	} {
		if i := slices.IndexFunc(s.Conditions, func(c conditionSummary) bool { return c.Status == kind.status }); i >= 0 {
			first := strings.TrimSuffix(s.Conditions[i].Name+": "+s.Conditions[i].Message, ": ")
			return kind.errorf("%d of %d conditions have the status %q, the first being %s", s.count(kind.status), len(s.Conditions), kind.status, first)
		}
	}
	return nil
}

func (s *batchSummary) writeText(w io.Writer) {
	fmt.Fprintf(w, "%d of %d conditions converged.\n", s.count(converged), len(s.Conditions))
	shown := s.Conditions
	if len(shown) > shownConditions {
		shown = slices.DeleteFunc(slices.Clone(shown), func(c conditionSummary) bool { return c.Status == converged })
		shown = shown[:min(len(shown), shownConditions)]
	}
	rows := [][]string{{"condition", "status", "dimension", "least ESS", "draws"}}
	for _, c := range shown {
		row := []string{c.Name, c.Status, "", "", ""}
		if c.Output != "" {
			row = append(row[:2], strconv.Itoa(c.Dimension), fmt.Sprintf("%.0f", c.MinESS), filepath.Join(s.Folder, c.Output))
		}
		rows = append(rows, row)
	}
	if len(shown) > 0 {
		writeColumns(w, rows)
	}
	fmt.Fprintf(w, "%s lists every condition, and %s every variable's mean and its error.\n",
		printable(filepath.Join(s.Folder, summaryFile)), statisticsFile)
}
