package report_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/testing/testdraws"
	"github.com/carom-mc/carom/polytope"
)

const formula = `=HYPERLINK("x","y")`

// pathway has a variable named with markup, one that mirrors it, one that nearly does
// and one that follows it loosely.
func pathway(t *testing.T, seed uint64, shift float64, others int) *draws.Run {
	t.Helper()
	source := testdraws.New(seed, 4, 50, 1).Add(markup, normal(shift, 1)).Add("noise", normal(0, 1)).Add("PFK", normal(1234.5678, 1e-3))
	source.Derive("mirror", func(row int) float64 { return -source.At(row, 0) })
	source.Derive("near", func(row int) float64 { return source.At(row, 0) + source.At(row, 1)/9 })
	source.Derive("follower", func(row int) float64 { return source.At(row, 0) + source.At(row, 1) })
	source.Add(formula, normal(shift, 0))
	for j := range others {
		source.Add(fmt.Sprint("v", j), normal(float64(j), 0.01))
	}
	run := load(t, source, &draws.Info{Converged: true, Model: markup, Walk: markup, Notes: []string{fmt.Sprint(markup, shift)}})
	run.Description = polytope.Description{LoopsKnown: true, Genes: []polytope.Gene{{ID: "b1852", Name: "zwf"}}, Variables: []polytope.Described{
		{Name: "follower", Range: []float64{-50, 60}, Annotation: polytope.Annotation{LongName: "+" + markup, Subsystems: []string{"Pentose phosphate"}, GeneRule: "b1852"}},
		{Name: "noise", Loop: true},
	}}
	return run
}

func comparisonPage(t *testing.T) *report.Page {
	t.Helper()
	found, err := compare.Runs(t.Context(), pathway(t, 2, 1, 3), pathway(t, 3, 4, 1), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.OfComparison(found, result.NewComparison(found, []string{"a", "b"}, 1), "wild<b>", "mutant")
}

func TestATablesControls(t *testing.T) {
	const others = 9993
	large := ofRun(t, pathway(t, 1, 0, others))
	r := func(j, k int) string {
		return strings.Replace(fmt.Sprintf("%+.2f", stat.Correlation(large.Survey.Run.Column(j), large.Survey.Run.Column(k), nil)), "-", "−", 1)
	}
	browse(t, `
		const [run, changes] = pages;
		found.title = texts(run, "h1");
		found.fewRows = names(run).length < 100;
		const first = names(run).join();
		all(run, ".rows .row")[3].click();
		const picked = chosen(run);
		click(run, ".head button", "Mean");
		click(run, ".head button", "Mean");
		found.greatest = names(run)[0];
		const scroller = run.querySelector(".scroller");
		scroller.scrollTop = 44 * 5000;
		fire(scroller, "scroll");
		found.scrolled = names(run).includes("v4992");
		click(run, ".head button", "Mean");
		found.orderAndChoiceKept = [names(run).join() === first, chosen(run) === picked];

		found.searches = ["R_PFK", "pentose", "ZWF", "v1, v22;PFK", "mirror v7", "no such"].map((query) => (search(run, query), names(run).sort().join("+")));
		search(run, "mirror");
		found.ties = texts(run, ".panel .link").filter((link) => !/^v\d/.test(link)).sort();
		search(run, "near");
		found.ownFigure = texts(run, ".panel .link").filter((link) => link.startsWith("follower"));
		click(run, ".panel .link button", "follower");
		found.followed = chosen(run);
		click(run, ".panel button", "Exact range");
		found.range = texts(run, ".panel .key");
		click(run, ".chip", "fixed");
		found.fixed = names(run);
		click(run, ".chip", "varying");
		found.opposites = texts(run, '.chip[aria-pressed="true"]');

		found.folded = names(changes).filter((name) => name === "mirror").length;
		click(changes, ".fold");
		found.unfolded = texts(changes, ".inner .name b");
		search(changes, "HYPER");
		found.spikes = [all(changes, ".panel path.area").length, ...texts(changes, ".panel .key")];
		click(changes, ".panel button", "Show its reactions");
		found.pathway = names(changes);
	`, map[string]any{
		"title": []string{markup}, "fewRows": true, "greatest": fmt.Sprint("v", others-1), "scrolled": true, "orderAndChoiceKept": []bool{true, true},
		"searches":  []string{"PFK", "follower", "follower", "PFK+v1+v22", "mirror+v7", ""},
		"ties":      []string{markup + " (−1)", "follower (" + r(3, 5) + ")", "near (about −1)"},
		"ownFigure": []string{"follower (" + r(4, 5) + ")"}, "followed": "follower", "range": []string{"range: −50 to 60"},
		"fixed": []string{formula}, "opposites": []string{"varying9,999"},
		"folded": 0, "unfolded": []string{"mirror"}, "spikes": []any{0, "wild<b>: fixed at 1", "mutant: fixed at 4"}, "pathway": []string{"follower"},
	}, &large.Page, comparisonPage(t))
}

func TestResultsGetOut(t *testing.T) {
	browse(t, `
		const [page] = pages;
		search(page, "=HYPER, follower");
		const [name, sheet] = await saved(page, ".tools button", "Save CSV");
		const lines = sheet.trim().split("\r\n");
		found.sheet = [name, lines.length, lines[0].split(",", 4).join(), lines.find((line) => line.includes("HYPER")).split(",").slice(0, 6).join()];
		found.guarded = sheet.includes('"\'+<\/script><img src=x onerror=""console');

		search(page, "");
		page.getSelection().setBaseAndExtent(all(page, ".rows .row")[0], 0, all(page, ".rows .row")[1], 2);
		const copy = Object.assign(new Event("copy"), { clipboardData: { setData: (_, text) => (found.copied = text.trim().split("\r\n").map((line) => line.split("\t")[2])) } });
		page.dispatchEvent(copy);
		found.copied = [found.copied.length, found.copied[0]];

		const [file, text] = await saved(page, "figcaption button", "SVG");
		const picture = new DOMParser().parseFromString(text, "image/svg+xml");
		const words = texts(picture, "text");
		found.picture = [file, picture.documentElement.namespaceURI, ...["Largest changes: mean ± SD", "wild<b>", "mutant", "flux"].map((word) => words.includes(word))];
		found.styled = all(picture, "path").every((path) => /rgb/.test(path.getAttribute("fill") + path.getAttribute("stroke"))) && !/var\(|class=/.test(text);
	`, map[string]any{
		"sheet":   []any{"wild_b_mutant_Changes.csv", 3, "Name,Long name,Mean in wild<b>,Mean in mutant", `"'=HYPERLINK(""x"",""y"")",,1,4,3`},
		"guarded": true, "copied": []any{3, "Mean in wild<b>"}, "styled": true,
		"picture": []any{"wild_b_mutant_Largest_changes.svg", "http://www.w3.org/2000/svg", true, true, true, true},
	}, comparisonPage(t))
}

func TestEveryPageFitsBothWidths(t *testing.T) {
	pages := []*report.Page{&ofRun(t, pathway(t, 1, 0, 80)).Page, comparisonPage(t), report.OfScreen(markup, &result.Batch{Conditions: []result.Condition{
		{Name: "wild", Status: result.Converged, Optimum: 2, Reference: "wild"},
		{Name: "slow", Status: result.Converged, Optimum: 1, Reference: "wild", Effect: "slower", GeneName: markup, LargestChanges: []result.Moved{{Name: markup, Mean: 3}}},
		{Name: "stopped", Status: result.Unfinished, Optimum: result.Number(math.NaN()), Reference: "wild"},
	}})}
	saved, _ := filepath.Glob("testdata/*.json")
	for _, path := range saved {
		pages = append(pages, ofResult(t, path))
	}
	browse(t, `
		found.faults = [];
		for (const page of pages) for (const width of [1280, 390]) {
			resize(page, width);
			const fault = (what, is) => is && found.faults.push([page.querySelector(".kind").textContent, width, what].join(": "));
			const box = (node) => node.getBoundingClientRect();
			const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
			fault("the page is too wide", page.documentElement.scrollWidth > width);
			fault("markup ran", all(page, "img").length);
			fault("a chart is blank", !all(page, ".charts path").length || all(page, "path").some((path) => /NaN|Infinity/.test(path.getAttribute("d"))));
			fault("ticks pile up", all(page, "figure svg").some((plot) => all(plot, "text:not(.label)").map(box).some((a, i, boxes) => boxes.slice(0, i).some((b) => overlap(a, b)))));
			fault("a figure is cut off", all(page, ".rows .row > :not(.left)").some((cell) => cell.scrollWidth > cell.clientWidth + 1));
			fault("a table shows no figure", all(page, ".rows").some((rows) => box(rows.querySelector(".row > :not(.left)")).right > width));
			fault("a table scrolls sideways", width > 1000 && all(page, ".scroller").some((table) => table.scrollWidth > table.clientWidth));
		}
		found.tables = pages.filter((page) => page.querySelector(".table")).length;
		fire(pages[0].defaultView, "beforeprint");
		found.printed = names(pages[0]).length;
	`, map[string]any{"faults": []string{}, "tables": len(pages), "printed": 87}, pages...)
}
