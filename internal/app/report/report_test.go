package report_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/testing/testdraws"
	"github.com/carom-mc/carom/polytope"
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

func ofRun(t *testing.T, run *draws.Run, options report.RunOptions) *report.RunReport {
	t.Helper()
	r, err := report.OfRun(t.Context(), markup, run, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// pathway has a variable named with markup, one that mirrors it and one that follows it loosely.
func pathway(seed uint64, shift float64, others int) *testdraws.Run {
	run := testdraws.New(seed, 4, 50, 1).Add(markup, normal(shift, 1)).Add("noise", normal(0, 1))
	run.Derive("mirror", func(row int) float64 { return -run.At(row, 0) })
	run.Derive("follower", func(row int) float64 { return run.At(row, 0) + run.At(row, 1)/3 })
	run.Add("blocked", normal(shift, 0))
	for j := range others {
		run.Add(fmt.Sprint("v", j), normal(float64(j), 0.01))
	}
	return run
}

func TestPagesInChromium(t *testing.T) {
	const others = 9995
	large := ofRun(t, load(t, pathway(1, 0, others), &draws.Info{Reason: markup, Walk: markup, Notes: []string{markup}}), report.RunOptions{})
	a, b := load(t, pathway(2, 0, 3), nil), load(t, pathway(3, 2, 1), nil)
	changes, err := compare.Runs(t.Context(), a, b, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pages := []*report.Page{&large.Page, report.OfComparison(changes, report.Compared{Title: markup, Run: a}, report.Compared{Title: "b", Run: b})}
	saved, _ := filepath.Glob("testdata/*.json")
	for _, path := range saved {
		pages = append(pages, ofResult(t, path))
	}
	found := browse(t, `
		const [run, changes] = pages;
		found.title = texts(run, "h1");
		found.fewRows = names(run).length < 100;
		click(run, ".head button", "Mean");
		click(run, ".head button", "Mean");
		found.greatest = names(run)[0];
		const scroller = run.querySelector(".scroller");
		scroller.scrollTop = 32 * 5000;
		fire(scroller, "scroll");
		found.scrolled = names(run).includes("v4994");
		search(run, "MIRR");
		found.remarks = texts(run, ".panel p").map((remark) => remark.slice(0, 31));
		search(run, "<img");
		found.searched = names(run);
		search(run, "");
		click(run, ".tools button", "fixed");
		found.fixed = names(run);
		click(run, ".tools button", "varying");
		found.fixedAndVarying = names(run).length;
		found.firstChange = texts(changes, ".rows .row:first-child > div").join("|");
		found.images = pages.flatMap((page) => all(page, "img")).length;
		found.blankCharts = pages.filter((page) => !all(page, ".charts path").length || all(page, ".charts path").some((path) => /NaN|Infinity/.test(path.getAttribute("d")))).length;
	`, pages...)
	for key, want := range map[string]any{
		"title": []string{markup}, "fewRows": true, "greatest": fmt.Sprint("v", others-1), "scrolled": true,
		"remarks":  []string{("Moves with: " + markup)[:31], "Correlated with: follower (−0.9"},
		"searched": []string{markup}, "fixed": []string{"blocked"}, "fixedAndVarying": 0,
		"firstChange": "blockedupfixed||0|2|2|∞|0|< 1e−6", "images": 0, "blankCharts": 0,
	} {
		if fmt.Sprint(found[key]) != fmt.Sprint(want) {
			t.Errorf("%s is %v, want %v", key, found[key], want)
		}
	}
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
		r := ofRun(t, load(t, c.source, c.info), report.RunOptions{})
		if got := r.Verdict.Headline + ": " + r.Verdict.Detail; !strings.HasPrefix(got, c.want) || strings.Contains(render(t, &r.Page), "json: ") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestLoops(t *testing.T) {
	// An uptake of at most 10 feeds a cycle, to which a slight flux is tied.
	term := func(j int, c float64) polytope.Term { return polytope.Term{Variable: j, Coefficient: c} }
	model := &polytope.System{
		Variables: []polytope.Variable{
			{Name: "in", Upper: 10}, {Name: "forth", Upper: 1000}, {Name: "back", Upper: 1000}, {Name: "out", Upper: 1000}, {Name: "tied", Upper: 1000},
		},
		Rows: []polytope.Row{
			{Terms: []polytope.Term{term(0, 1), term(1, -1), term(2, 1)}},
			{Terms: []polytope.Term{term(1, 1), term(2, -1), term(3, -1)}},
			{Terms: []polytope.Term{term(2, 0.001), term(4, -1)}},
		},
	}
	source, info := testdraws.New(1, 4, 50, 1), &draws.Info{Converged: true}
	for j, scale := range []float64{10, 1000, 1000, 10, 1} {
		source.Add(model.Variables[j].Name, func(z float64) float64 { return scale * math.Erfc(z) / 2 })
		info.Lower, info.Upper = append(info.Lower, 0), append(info.Upper, model.Variables[j].Upper)
	}
	for _, c := range []struct {
		info    *draws.Info
		options report.RunOptions
		want    []string
	}{
		{nil, report.RunOptions{}, []string{"forth", "back"}},
		{info, report.RunOptions{}, []string{"forth", "back"}},
		{nil, report.RunOptions{Model: model}, []string{"forth", "back", "tied"}},
		{info, report.RunOptions{Model: model, Artificial: 2000}, nil},
	} {
		if got := ofRun(t, load(t, source, c.info), c.options).Loops; !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
	if _, err := report.OfRun(t.Context(), "", load(t, pathway(1, 0, 0), nil), report.RunOptions{Model: model}); !errors.Is(err, carom.ErrInvalid) {
		t.Errorf("the wrong model gave %v", err)
	}
}
