package task

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
)

// Report makes a page of a stored run or result.
type Report struct {
	Common
	Stored
}

// Run makes the page of the file that inputs names.
func (t *Report) Run(ctx context.Context, inputs []string) (result.Result, error) {
	path := inputs[0]
	if t.Output == "" {
		t.Output = withoutExtension(path) + ".report.html"
	}
	if err := t.check(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err == nil {
		if err := checkPage(t.Output); err != nil {
			return nil, err
		}
	}
	input.Reserve(t.Output)
	build := t.ofRun
	if input.Extension(path) == ".json" {
		build = t.ofResult
	}
	page, summary, err := build(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := output.Write(t.Output, page.Write); err != nil {
		return nil, err
	}
	return &result.Report{Page: t.Output, Verdict: page.Verdict.Headline, Detail: page.Verdict.Detail, ReportedRun: summary}, nil
}

func (t *Report) ofResult(_ context.Context, path string) (*report.Page, *result.ReportedRun, error) {
	if t.Stored != (Stored{}) {
		return nil, nil, fault.Invalid("--model, --artificial-bound and --escher apply to draws, and %s holds none", path)
	}
	page, err := input.Read(path, func(r io.Reader) (*report.Page, error) { return report.OfResult(titleOf(path), r) })
	return page, nil, err
}

func (t *Report) ofRun(ctx context.Context, path string) (*report.Page, *result.ReportedRun, error) {
	runs, err := t.readRuns(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	run := runs[0]
	r, err := report.OfRun(ctx, titleOf(path), run, t.Threads)
	if err != nil {
		return nil, nil, err
	}
	means := make(map[string]result.Number)
	for j, name := range run.Names() {
		means[name] = result.Number(r.Survey.Variables[j].Mean)
	}
	verdict := r.Survey.Verdict
	return &r.Page, &result.ReportedRun{
		Draws: r.Survey.Draws(), Variables: len(run.Names()), Varying: r.Varying, Converged: verdict.Converged,
		MinESS: result.Number(verdict.MinESS), MaxRHat: result.Number(verdict.MaxRHat), Loops: append([]string{}, r.Loops...), LoopsExact: r.LoopsKnown, Escher: t.Escher,
	}, t.writeEscher(means)
}

func titleOf(path string) string { return withoutExtension(filepath.Base(path)) }

var pageExtensions = []string{".html", ".htm"}

func checkPage(path string) error {
	return cmp.Or(checkExtension(path, "a page goes in an .html file", pageExtensions...), output.Check(path))
}
