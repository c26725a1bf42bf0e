package task

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/app/screen"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
)

// summariseBatch writes a batch's tables from the outcomes of its tasks.
func summariseBatch(b *batch.Batch, folder string) (result.Result, error) {
	s := &result.Batch{Folder: folder, Notes: b.Notes, Request: b.Screen, Seed: b.Seed}
	tables := &tables{batch: b, listed: make(map[string]int), references: make(map[string]*ending)}
	for i, c := range b.Listed() {
		tables.listed[c.Name] = i
	}
	err := output.Write(b.Path(result.StatisticsFile), func(w io.Writer) (err error) {
		s.Conditions, err = tables.writeStatistics(w)
		return err
	})
	if err == nil {
		err = output.Write(b.Path(result.SummaryFile), s.WriteRows)
	}
	if err != nil {
		return nil, err
	}
	verdict := s.Verdict()
	if s.Converged = verdict == nil; b.Screen != "" {
		verdict = cmp.Or(concludeScreen(b, s), verdict)
	}
	return s, verdict
}

// tables reads outcomes one at a time, and holds only those of references.
type tables struct {
	batch      *batch.Batch
	listed     map[string]int
	references map[string]*ending
}

// ending is how a condition has ended.
type ending struct {
	result.Condition
	figures *batch.Figures
	// rows holds the end of each of its lines in the table of statistics.
	rows [][]byte
}

func (t *tables) writeStatistics(w io.Writer) (conditions []result.Condition, err error) {
	_, err = io.WriteString(w, "condition,converged,variable,mean,mcse,sd,ess\n")
	listed := t.batch.Listed()
	for i := 0; i < len(listed) && err == nil; i++ {
		var own *ending
		if own, err = t.describe(listed, listed[i]); err != nil {
			break
		}
		conditions = append(conditions, own.Condition)
		start := fmt.Appendf(nil, "%s,%t,", own.Name, own.Status == result.Converged)
		for _, row := range own.rows {
			_, _ = w.Write(start)
			_, err = w.Write(row)
		}
	}
	return conditions, err
}

func (t *tables) describe(listed []batch.Condition, c batch.Condition) (_ *ending, err error) {
	reference := t.references[c.Reference]
	if at, ok := t.listed[c.Reference]; ok && reference == nil {
		if reference, err = t.ending(listed, listed[at]); err != nil {
			return nil, err
		}
		t.references[c.Reference] = reference
	}
	own, err := t.ending(listed, c)
	if err != nil {
		return nil, err
	}
	own.Name, own.Reference, own.SameAs, own.Stops = c.Name, c.Reference, c.SameAs, c.Stops
	own.Gene, own.GeneName = c.Gene.ID, cmp.Or(c.Gene.Name, c.Gene.Label)
	switch {
	case reference == nil || c.Name == c.Reference || reference.Status != result.Converged:
	case cmp.Or(c.SameAs, c.Name) == cmp.Or(listed[t.listed[c.Reference]].SameAs, c.Reference):
		own.Effect = screen.NoChange
	case own.Status == result.Converged || own.figures.Empty:
		own.Effect, own.LargestChanges = screen.Effect(reference.figures, own.figures), screen.LargestChanges(reference.figures, own.figures)
	}
	return own, nil
}

// ending describes the draws that stand for a condition. Those of an earlier, converged
// run stand until another run has converged.
func (t *tables) ending(listed []batch.Condition, c batch.Condition) (*ending, error) {
	if known := t.references[cmp.Or(c.SameAs, c.Name)]; known != nil {
		return new(*known), nil
	}
	if c.SameAs != "" {
		c = listed[t.listed[c.SameAs]]
	}
	b, e := t.batch, &ending{Condition: result.Condition{Status: result.Unfinished, Seed: c.Seed}, figures: batch.NoFigures()}
	outcome, err := b.Outcome(b.Last(c))
	if outcome != nil {
		e.Status, e.Message, e.figures = result.Statuses[outcome.Status], outcome.Message, outcome.Figures
	}
	if e.figures.Draws > 0 {
		e.Output = b.Output(c)
	}
	if e.Status != result.Converged && err == nil {
		var finished *batch.Finished
		if finished, err = b.Finished(c); finished != nil {
			if t.listed[c.Name] < len(b.Conditions) {
				e.Latest, e.Message = e.Status, strings.TrimSuffix("the draws are those of an earlier run; the latest is "+e.Status+": "+e.Message, ": ")
			}
			e.Status, e.Output, e.figures = result.Converged, finished.Output, finished.Figures
		}
	}
	f := e.figures
	e.Dimension, e.Draws, e.MinESS, e.MaxRHat, e.Optimum = f.Dimension, f.Draws, result.Number(f.MinESS), result.Number(f.MaxRHat), result.Number(f.Optimum)
	e.Seed, e.rows = cmp.Or(f.Seed, e.Seed), statisticsRows(f.Variables)
	return e, err
}

func statisticsRows(variables []batch.Statistics) (rows [][]byte) {
	var text bytes.Buffer
	table := csv.NewWriter(&text)
	// An error, a spread and an ESS are themselves good to two or three digits.
	rough := func(x float64) string { return strings.TrimSuffix(strconv.FormatFloat(x, 'g', 6, 64), "NaN") }
	for _, v := range variables {
		start := text.Len()
		_ = table.Write([]string{spreadsheet.Guard(v.Name), result.Number(v.Mean).Cell(), rough(v.Error), rough(v.SD), rough(v.ESS)}) // a buffer cannot fail
		table.Flush()
		rows = append(rows, text.Bytes()[start:text.Len():text.Len()])
	}
	return rows
}
