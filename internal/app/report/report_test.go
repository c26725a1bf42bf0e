package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/testing/testdraws"
)

var normal = testdraws.Normal

const markup = `</script><img src=x onerror="console.log('run')"><!--`

func load(t *testing.T, source draws.Source, info *draws.Info) *draws.Run {
	t.Helper()
	run, err := draws.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	run.Info = info
	return run
}

func ofRun(t *testing.T, run *draws.Run) *report.RunReport {
	t.Helper()
	r, err := report.OfRun(t.Context(), markup, run, 0)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func ofResult(t *testing.T, path string) *report.Page {
	t.Helper()
	page, err := input.Read(path, func(r io.Reader) (*report.Page, error) { return report.OfResult(path, r) })
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestVerdicts(t *testing.T) {
	good := testdraws.New(1, 1, 403, 1).Add("x", normal(0, 1))
	stuck := testdraws.New(1, 1, 400, 1).Derive("x", func(row int) float64 { return good.At(min(row, 300), 0) })
	for _, c := range []struct {
		source draws.Source
		info   *draws.Info
		want   string
	}{
		{good, &draws.Info{Converged: true}, "Converged"},
		{good, &draws.Info{Reason: "out of time"}, "Not converged: Reason: out of time."},
		{good, nil, "No sign of trouble"},
		{stuck, nil, "Not converged: Reason: x is distributed differently"},
		{testdraws.New(1, 8, 100, 30).Add("x", normal(0, 1)), nil, "Not converged"},
		{testdraws.New(1, 1, 2, 1).Add("x", normal(0, 1)), nil, "Not converged: Reason: 2 draws are too few"},
		{testdraws.New(1, 2, 50, 1).Add("x", normal(1, 0)), &draws.Info{Converged: true}, "Converged"},
		{testdraws.New(1, 2, 50, 1).Add("x", normal(0, 1e300)), nil, "Not converged"},
	} {
		r := ofRun(t, load(t, c.source, c.info))
		if got := r.Verdict.Headline + ": " + r.Verdict.Detail; !strings.HasPrefix(got, c.want) || strings.Contains(render(t, &r.Page), "json: ") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
