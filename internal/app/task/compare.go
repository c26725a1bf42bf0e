package task

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
)

// Compare finds what differs between two stored runs.
type Compare struct {
	Common
	Stored
	Options compare.Options
	// Page is an HTML file to write, or empty.
	Page string
	// Top is the number of discoveries in the summary.
	Top          int
	AbsentAsZero bool
}

// Run compares the two files that paths names.
func (t *Compare) Run(ctx context.Context, paths []string) (result.Result, error) {
	if err := cmp.Or(t.checkFlags(), t.check()); err != nil {
		return nil, err
	}
	input.Reserve(t.Page)
	runs, err := t.readRuns(ctx, paths...)
	if err != nil {
		return nil, err
	}
	a, b := runs[0], runs[1]
	if t.AbsentAsZero {
		a, b = a.WithZeros(b.Names()), b.WithZeros(a.Names())
	}
	t.Options.Threads, t.Options.Progress = t.Threads, t.Progress
	found, trouble := compare.Runs(ctx, a, b, t.Options)
	if found == nil {
		return nil, trouble
	}
	summary := result.NewComparison(found, paths, t.Top)
	summary.File, summary.Page, summary.Escher = t.Output, t.Page, t.Escher
	if err := t.writeFiles(found, summary); err != nil {
		return nil, err
	}
	return summary, trouble
}

var tableSeparators = map[string]rune{".csv": ',', ".tsv": '\t'}

func (t *Compare) separator() rune {
	return tableSeparators[strings.ToLower(filepath.Ext(t.Output))]
}

func (t *Compare) checkFlags() error {
	if slices.Contains(pageExtensions, strings.ToLower(filepath.Ext(t.Output))) && t.Page == "" {
		t.Page, t.Output = t.Output, ""
	}
	switch {
	case t.Top < 0:
		return fault.Invalid("--top cannot be negative")
	case t.Output != "" && t.separator() == 0:
		return fault.Invalid("cannot write %s: the table goes in .csv or .tsv, and the page in .html", t.Output)
	case t.Page != "":
		return checkPage(t.Page)
	}
	return nil
}

func (t *Compare) writeFiles(found *compare.Result, summary *result.Comparison) error {
	means := [2]map[string]result.Number{{}, {}}
	for _, c := range summary.Changes {
		means[0][c.Name], means[1][c.Name] = c.MeanA, c.MeanB
	}
	if err := t.writeEscher(means); err != nil {
		return err
	}
	if t.Output != "" {
		if err := output.Write(t.Output, func(w io.Writer) error { return found.WriteTable(w, t.separator()) }); err != nil {
			return err
		}
	}
	if t.Page == "" {
		return nil
	}
	a, b := titleOf(summary.A.File), titleOf(summary.B.File)
	if a == b {
		a, b = summary.A.File, summary.B.File
	}
	return output.Write(t.Page, report.OfComparison(found, summary, a, b).Write)
}
