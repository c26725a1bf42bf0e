package task

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
)

// Compare finds what differs between two stored runs.
type Compare struct {
	Common
	Options compare.Options
	// Page is an HTML file to write, or empty.
	Page string
	// Top is the number of discoveries in the summary.
	Top          int
	AbsentAsZero bool
}

// Run compares the two files that paths names.
func (t *Compare) Run(ctx context.Context, paths []string) (result.Result, error) {
	if err := t.checkFlags(); err != nil {
		return nil, err
	}
	input.Reserve(t.Page)
	var sides [2]report.Compared
	for i, path := range paths {
		run, err := draws.Read(ctx, path)
		if err != nil {
			return nil, err
		}
		sides[i] = report.Compared{Title: titleOf(path), Run: run}
	}
	if sides[0].Title == sides[1].Title {
		sides[0].Title, sides[1].Title = paths[0], paths[1]
	}
	if a, b := sides[0].Run, sides[1].Run; t.AbsentAsZero {
		sides[0].Run, sides[1].Run = a.WithZeros(b.Names()), b.WithZeros(a.Names())
	}
	t.Options.Threads, t.Options.Progress = t.Threads, t.Progress
	found, trouble := compare.Runs(ctx, sides[0].Run, sides[1].Run, t.Options)
	if found == nil {
		return nil, trouble
	}
	if err := t.writeFiles(found, sides); err != nil {
		return nil, err
	}
	summary := result.NewComparison(found, paths, t.Top)
	summary.File, summary.Page = t.Output, t.Page
	return summary, trouble
}

var tableSeparators = map[string]rune{".csv": ',', ".tsv": '\t'}

func (t *Compare) separator() rune {
	return tableSeparators[strings.ToLower(filepath.Ext(t.Output))]
}

func (t *Compare) checkFlags() error {
	if isPage(t.Output) && t.Page == "" {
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

func (t *Compare) writeFiles(found *compare.Result, sides [2]report.Compared) error {
	if t.Output != "" {
		if err := output.Write(t.Output, func(w io.Writer) error { return found.WriteTable(w, t.separator()) }); err != nil {
			return err
		}
	}
	if t.Page == "" {
		return nil
	}
	return output.Write(t.Page, report.OfComparison(found, sides[0], sides[1]).Write)
}
