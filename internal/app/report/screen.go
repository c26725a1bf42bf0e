package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/app/screen"
)

// OfScreen makes the page of a batch whose conditions are compared with references.
func OfScreen(title string, s *result.Batch) *Page {
	p := &Page{Kind: "Screen", Title: title, notes: s.Notes}
	for _, effect := range s.Effects() {
		p.facts = append(p.facts, fact{strings.ToUpper(effect.Name[:1]) + effect.Name[1:], count(effect.Count), effectMeanings[effect.Name]})
	}
	p.Verdict = Verdict{good, fmt.Sprintf("%s, with %s different bodies", plural(len(s.Conditions), "condition"), count(s.Bodies())), "Conditions with the same body were sampled once."}
	if err := s.Verdict(); err != nil {
		p.Verdict = Verdict{bad, "The screen is not complete", sentence(err.Error())}
	}
	shares := sharesOf(s.Conditions)
	order := make([]int, len(s.Conditions))
	for i := range order {
		order[i] = i
	}
	// Those that live with the most harm tell the most.
	places := map[string]int{screen.Slower: 1, screen.Changed: 2, screen.Lethal: 3, screen.NoChange: 4}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := s.Conditions[i], s.Conditions[j]
		return cmp.Or(places[a.Effect]-places[b.Effect], cmp.Compare(toDigits(shares[i], 3), toDigits(shares[j], 3)), cmp.Compare(largestShift(b), largestShift(a)))
	})
	p.addCharts("At a glance", "Point at a dot for its name.", screenCharts(s.Conditions, shares)...)
	p.addTable("Conditions", "Conditions with the same body share a row, which “+N” unfolds. Click a row for its largest changes. Search by gene or by reaction.", conditionsTable(s.Conditions, shares, order))
	return p
}

var effectMeanings = map[string]string{
	screen.Lethal: "under 1% of the optimum", screen.Slower: "1% to 99% of the optimum",
	screen.Changed: "other fluxes, with no loss", screen.NoChange: "the reference's own body",
}

var effectTones = []tag{
	{Label: screen.Lethal, Tone: bad, Kind: "effect"}, {Label: screen.Slower, Tone: second, Kind: "effect"},
	{Label: screen.Changed, Tone: primary, Kind: "effect"}, {Label: screen.NoChange, Tone: muted, Kind: "effect"},
}

// sharesOf returns each optimum as a percentage of its reference's.
func sharesOf(conditions []result.Condition) (shares []float64) {
	optima := map[string]float64{"": math.NaN()}
	for _, c := range conditions {
		optima[c.Name] = float64(c.Optimum)
	}
	for _, c := range conditions {
		share := 100 * float64(c.Optimum) / optima[c.Reference]
		if c.Effect == screen.Lethal && !c.Optimum.Finite() {
			share = 0
		}
		shares = append(shares, share)
	}
	return shares
}

func largestShift(c result.Condition) (largest float64) {
	for _, m := range c.LargestChanges {
		largest = max(largest, math.Abs(m.Mean-m.Reference))
	}
	return largest
}

func screenCharts(conditions []result.Condition, shares []float64) []chart {
	const optimum = "optimum, % of the reference's"
	ranked := chart{Title: "Optima", X: axis{Label: "conditions, from the lowest", Whole: true}, Y: axis{Label: optimum}}
	moved := chart{Title: "Change in flux against growth", X: axis{Label: optimum}, Y: axis{Label: "largest shift of a mean flux", Scale: signedLog}}
	sorted, seen := slices.Sorted(slices.Values(shares)), make(map[float64]int)
	for _, effect := range effectTones {
		byRank := series{Mark: dots, Name: effect.Label, Tone: effect.Tone}
		byShift := byRank
		for i, c := range conditions {
			if c.Effect != effect.Label {
				continue
			}
			rank, _ := slices.BinarySearch(sorted, shares[i])
			seen[shares[i]]++
			byRank.addPoint(cmp.Or(c.GeneName, c.Name), float64(rank+seen[shares[i]]), toDigits(shares[i], 4))
			byShift.addPoint(cmp.Or(c.GeneName, c.Name), toDigits(shares[i], 4), toDigits(largestShift(c), 3))
		}
		ranked.Series, moved.Series = append(ranked.Series, byRank), append(moved.Series, byShift)
	}
	return []chart{ranked, moved}
}

func conditionsTable(conditions []result.Condition, shares []float64, order []int) *table {
	t := &table{
		Noun: "condition", Folds: true,
		Columns: []column{
			{Title: "Optimum", Hint: "of the model's objective"}, {Title: "% of reference", Hint: "its optimum over the reference's", Decimals: 1},
			{Title: "Largest shift", Hint: "of a mean flux, among the largest changes"}, {Title: "Dimension", Hint: "of its body"},
		},
		Tags: append(slices.Clone(effectTones), tag{Label: "reference", Tone: good, Kind: "effect"}, tag{Label: "no result", Tone: caution, Kind: "effect"}),
	}
	leaders := make(map[string]int)
	for row, i := range order {
		c, dimension := conditions[i], math.NaN()
		body := c.Effect + " " + cmp.Or(c.SameAs, c.Name)
		if _, seen := leaders[body]; !seen {
			leaders[body] = row
		}
		t.Leaders = append(t.Leaders, leaders[body])
		if c.Draws > 0 {
			dimension = float64(c.Dimension)
		}
		t.addRow(c.Name, toDigits(float64(c.Optimum), 6), shares[i], toDigits(largestShift(c), 3), dimension)
		t.tagLast(c.Effect == screen.Lethal, c.Effect == screen.Slower, c.Effect == screen.Changed, c.Effect == screen.NoChange, c.Name == c.Reference, !c.Settled())
	}
	text := func(of func(result.Condition) string) func(int) string {
		return func(row int) string { return of(conditions[order[row]]) }
	}
	t.Notes = t.words(text(func(c result.Condition) string {
		if len(c.Stops) == 0 {
			return c.GeneName
		}
		return strings.TrimSpace(c.GeneName + " stops " + preview(c.Stops, len(c.Stops)))
	}))
	t.addTexts("Largest changes", true, text(result.Condition.Changes))
	t.addTexts("Stops", true, text(func(c result.Condition) string { return strings.Join(c.Stops, ", ") }))
	t.addTexts("Message", false, text(func(c result.Condition) string { return c.Message }))
	return t
}
