package task

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"strconv"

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
		for _, condition := range b.Conditions {
			summary, statistics, err := summariseCondition(b, condition)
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

func summariseCondition(b *batch.Batch, c batch.Condition) (result.Condition, []result.Variable, error) {
	undefined := result.Number(math.NaN())
	s := result.Condition{Name: c.Name, Status: result.Unfinished, MinESS: undefined, MaxRHat: undefined, Seed: c.Seed}
	outcome, err := b.Outcome(b.Last(c))
	if outcome == nil {
		return s, nil, err
	}
	s.Status, s.Message = result.Statuses[outcome.Status], outcome.Message
	if outcome.Summary == nil {
		return s, nil, nil
	}
	var run result.Sample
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
