package report

import (
	"fmt"
	"math"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/radix"
)

// Compared is one side of a comparison.
type Compared struct {
	Title string
	Run   *draws.Run
}

type comparison struct {
	Page
	*compare.Result
	a, b Compared
}

// OfComparison makes the page of a comparison of a with b.
func OfComparison(result *compare.Result, a, b Compared) *Page {
	c := &comparison{Page{Kind: "Comparison", Title: a.Title + " → " + b.Title}, result, a, b}
	c.addVerdict()
	c.addFacts()
	c.addChanges()
	c.addOverview()
	c.addUnshared()
	return &c.Page
}

func (c *comparison) addVerdict() {
	rate := fmt.Sprintf("At a false discovery rate of %.3g%%", 100*c.FDR)
	if c.MinEffect > 0 {
		rate += fmt.Sprintf(", counting only differences above %v standard deviations", c.MinEffect)
	}
	switch {
	case !c.A.Converged:
		c.Verdict = Verdict{bad, "Run A has not converged", sentence(c.A.Reason) + " Do not rely on this comparison."}
	case !c.B.Converged:
		c.Verdict = Verdict{bad, "Run B has not converged", sentence(c.B.Reason) + " Do not rely on this comparison."}
	case c.Discoveries == 0:
		c.Verdict = Verdict{good, "No difference found", fmt.Sprintf("%s, none of %s differs by more than Monte Carlo error.", rate, plural(c.Tested, "variable"))}
	default:
		c.Verdict = Verdict{primary, fmt.Sprintf("Differences in %s of %s", count(c.Discoveries), plural(c.Tested, "variable")),
			rate + ". Enough draws detect any difference, however slight, so judge each by its effect size and overlap."}
	}
}

// largeEffect is Cohen's convention.
const largeEffect = 0.8

func isLarge(c compare.Change) bool { return c.Discovery && math.Abs(c.Effect.Value) >= largeEffect }

func (c *comparison) addFacts() {
	large := 0
	for _, change := range c.Changes {
		if isLarge(change) {
			large++
		}
	}
	shared := count(len(c.Changes)-c.Tested) + " fixed and equal"
	if unshared := len(c.A.Only) + len(c.B.Only); unshared > 0 {
		shared = count(unshared) + " more in one run only"
	}
	c.facts = []fact{
		{"Shared variables", count(len(c.Changes)), shared},
		{"Discoveries", count(c.Discoveries), "of " + count(c.Tested) + " tested"},
		{"Large shifts", count(large), fmt.Sprintf("%v SD or more", largeEffect)},
		{"Draws in A", count(c.A.Draws), "least ESS " + count(c.A.MinESS)},
		{"Draws in B", count(c.B.Draws), "least ESS " + count(c.B.MinESS)},
	}
	c.notes = []string{fmt.Sprintf("A is %s and B is %s. Errors are Monte Carlo standard errors, from effective sample sizes. "+
		"They describe the sampling, not the uncertainty of the models.", c.a.Title, c.b.Title)}
}

func (c *comparison) addChanges() {
	t := &table{
		Noun: "variable",
		Columns: []column{
			{Title: "Mean A", Hint: "mean in " + c.a.Title},
			{Title: "Mean B", Hint: "mean in " + c.b.Title},
			{Title: "Shift", Hint: "B less A, with its standard error", ErrorDigits: 1},
			{Title: "Effect", Hint: "the shift in pooled standard deviations", ErrorDigits: 1},
			{Title: "Overlap", Hint: "the area that the two densities share", ErrorDigits: 1},
			{Title: "q", Hint: "the least false discovery rate at which this is a discovery", Floor: 1e-6},
		},
		Tags: []tag{
			{Label: "differs"}, {Label: "large"}, {Label: "up", Tone: second}, {Label: "down", Tone: primary}, {Label: "shape", Tone: third},
			{Label: "fixed", Tone: muted}, {Label: "loop", Tone: caution},
		},
	}
	for _, change := range c.Changes {
		t.addRow(change.Name, meanOf(change.A), meanOf(change.B), change.Shift.Value, change.Shift.SE,
			change.Effect.Value, change.Effect.SE, change.Overlap.Value, change.Overlap.SE, toDigits(change.Q, 2))
		a, b := c.a.Run.Column(change.A.Index), c.b.Run.Column(change.B.Index)
		lowA, highA := radix.Range(a)
		lowB, highB := radix.Range(b)
		way := direction(change)
		t.tagLast(change.Discovery, isLarge(change), way == second, way == primary, way == third,
			change.A.Fixed || change.B.Fixed, change.Loop)
		bars := histogramOf(change.A.Mean, change.A.Mean)
		if change.Tested() {
			bars = histogramOf(min(lowA, lowB), max(highA, highB), a, b)
		}
		t.Histograms = append(t.Histograms, bars)
		t.Remarks = append(t.Remarks, []string{"In A: " + describe(change.A), "In B: " + describe(change.B)})
	}
	t.addOpposite("loop", "not loop")
	c.addTable("Changes", changesIntro, t)
}

const changesIntro = "Discoveries first, by size of effect. A is blue and B is orange, each drawn to its own height. " +
	"“Up” and “down” follow the sign of the shift, so a negative flux that grows is down. “Shape” marks a difference that leaves the mean alone, " +
	"and “loop” a flux that seems held only by the artificial bounds. Filters can be combined."

func meanOf(s compare.Side) float64 { return toScale(s.Mean, s.SD, 3) }

func describe(s compare.Side) string {
	if s.Fixed {
		return typeset("fixed at %.6g", s.Mean)
	}
	return typeset("mean %v, SD %.3g, ESS %s", meanOf(s), s.SD, count(s.ESS))
}

// direction returns the colour of a rise, a fall, a change of shape alone, or no change.
func direction(c compare.Change) tone {
	switch {
	case !c.Discovery:
		return muted
	case math.Abs(c.Shift.Value) < 2*c.Shift.SE:
		return third
	case c.Shift.Value > 0:
		return second
	}
	return primary
}

func (c *comparison) addOverview() {
	if c.Tested == 0 {
		return
	}
	means := chart{Title: "Means", X: axis{Label: "mean in A", Scale: signedLog}, Y: axis{Label: "mean in B", Scale: signedLog}}
	effects := chart{
		Title: "Effect and overlap", Rules: []rule{{Vertical: true}},
		X: axis{Label: "effect size", Scale: signedLog, Include: numbers{-1, 1}}, Y: axis{Label: "overlap", Include: numbers{0, 1}},
	}
	for _, group := range []series{{Name: "no difference", Tone: muted}, {Name: "shape", Tone: third}, {Name: "down", Tone: primary}, {Name: "up", Tone: second}} {
		group.Mark = dots
		mean, effect := group, group
		for _, change := range c.Changes[:c.Tested] {
			if direction(change) == group.Tone {
				mean.addPoint(change.Name, toDigits(change.A.Mean, 5), toDigits(change.B.Mean, 5))
				effect.addPoint(change.Name, toDigits(change.Effect.Value, 3), toDigits(change.Overlap.Value, 3))
			}
		}
		if mean.X != nil {
			means.Series, effects.Series = append(means.Series, mean), append(effects.Series, effect)
		}
	}
	c.sections = append(c.sections, section{Title: "All variables at a glance", Intro: "Point at a dot for its name.", Across: 2, Charts: []chart{means, effects}})
}

func (c *comparison) addUnshared() {
	var lists []list
	for i, only := range [][]string{c.A.Only, c.B.Only} {
		if len(only) > 0 {
			lists = append(lists, listOf(fmt.Sprintf("%s only in %c", count(len(only)), "AB"[i]), only))
		}
	}
	if lists != nil {
		c.sections = append(c.sections, section{Title: "Not compared", Intro: "These variables are in one run only. Give --absent-as-zero to take them as 0 in the other.", Lists: lists})
	}
}
