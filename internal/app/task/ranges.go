package task

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/polytope"
)

// Ranges finds the least and the greatest value of a model's variables.
type Ranges struct {
	Common
	Model
	// Only names the variables that are wanted, singly or in lists. If it is empty, all are.
	Only []string
}

// Run finds the ranges of the model that inputs names.
func (t *Ranges) Run(ctx context.Context, inputs []string) (result.Result, error) {
	if err := checkExtension(t.Output, "ranges are written as .csv", ".csv"); err != nil {
		return nil, err
	}
	start := time.Now()
	system, err := t.load(ctx, inputs[0])
	if err != nil {
		return nil, err
	}
	ranges, err := system.Ranges(ctx, polytope.RangeOptions{Variables: splitLists(system, t.Only), Threads: t.Threads, Progress: t.Progress})
	if err != nil {
		return nil, err
	}
	found := &result.Ranges{Model: system.Name, Ranges: ranges, Notes: system.NotesWithRoundOff(), Output: t.Output, Seconds: time.Since(start).Seconds()}
	if t.Output != "" {
		if err := output.Write(t.Output, found.WriteCSV); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// splitLists takes a text such as a,b for two ids, unless it is a variable's or a gene's.
func splitLists(system *polytope.System, texts []string) (ids []string) {
	for _, text := range texts {
		if slices.Contains(system.Names(), text) || slices.ContainsFunc(system.Genes, func(g polytope.Gene) bool { return g.ID == text }) {
			ids = append(ids, text)
			continue
		}
		for id := range strings.SplitSeq(text, ",") {
			ids = append(ids, strings.TrimSpace(id))
		}
	}
	return ids
}
