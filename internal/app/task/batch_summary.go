package task

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
)

// summariseBatch writes a batch's tables from the outcomes of its tasks.
func summariseBatch(b *batch.Batch, folder string) (result.Result, error) {
	s := &result.Batch{Folder: folder}
	err := writeTable(b.Path(result.StatisticsFile), func(table *csv.Writer) error {
		_ = table.Write([]string{"condition", "converged", "variable", "mean", "mcse", "sd", "ess"})
		for i, condition := range b.Listed() {
			summary, statistics, err := summariseCondition(b, condition, i >= len(b.Conditions))
			if err != nil {
				return err
			}
			s.Conditions = append(s.Conditions, summary)
			for _, v := range statistics {
				_ = table.Write([]string{
					summary.Name, strconv.FormatBool(summary.Status == result.Converged), spreadsheet.Guard(v.Name),
					v.Mean.Cell(), v.MCSE.Cell(), v.SD.Cell(), min(v.BulkESS, v.TailESS).Cell(),
				})
			}
		}
		return nil
	})
	if err == nil {
		err = writeTable(b.Path(result.SummaryFile), s.WriteRows)
	}
	if err != nil {
		return nil, err
	}
	err = s.Verdict()
	s.Converged = err == nil
	return s, err
}

// summariseCondition describes the draws that a condition's file holds. Those of an
// earlier, converged run stand until another run has converged.
func summariseCondition(b *batch.Batch, c batch.Condition, retired bool) (result.Condition, []result.Variable, error) {
	undefined := result.Number(math.NaN())
	s := result.Condition{Name: c.Name, Status: result.Unfinished, MinESS: undefined, MaxRHat: undefined, Seed: c.Seed}
	outcome, err := b.Outcome(b.Last(c))
	finished, failure := b.Finished(c)
	if err = cmp.Or(err, failure); err != nil {
		return s, nil, err
	}
	var summary []byte
	if outcome != nil {
		s.Status, s.Message, summary = result.Statuses[outcome.Status], outcome.Message, outcome.Summary
	}
	switch {
	case finished != nil:
		if !retired && s.Status != result.Converged {
			s.Latest, s.Message = s.Status, strings.TrimSuffix("the draws are those of an earlier run; the latest is "+s.Status+": "+s.Message, ": ")
		}
		s.Status, s.Output, summary = result.Converged, finished.Output, finished.Summary
	case summary == nil:
		return s, nil, nil
	default:
		s.Output = b.Output(c)
	}
	var run result.Sample
	err = json.Unmarshal(summary, &run)
	s.Dimension, s.Draws, s.MinESS, s.MaxRHat, s.Seed = run.Dimension, run.Draws, run.MinESS, run.MaxRHat, run.Seed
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
