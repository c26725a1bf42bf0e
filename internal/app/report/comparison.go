package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/polytope"
)

type comparison struct {
	Page
	*compare.Result
	summary *result.Comparison
	// a and b are the runs' names, and unit follows the name of a flux.
	a, b, unit string
}

// OfComparison makes the page of a comparison of two runs with the given names.
func OfComparison(found *compare.Result, summary *result.Comparison, a, b string) *Page {
	c := &comparison{Page: Page{Kind: "Comparison", Title: a + " → " + b}, Result: found, summary: summary, a: a, b: b}
	if c.Per != "" {
		c.unit = " per unit of " + c.Per
	}
	c.addVerdict()
	c.addStory()
	c.addCharts("At a glance", "", c.largestChanges(), c.subsystemChart())
	c.addChanges()
	c.addSubsystems()
	c.addCharts("All variables", "Point at a dot for its name.", c.overviews()...)
	c.addUnshared()
	return &c.Page
}

func (c *comparison) addVerdict() {
	rate := fmt.Sprintf("at a false discovery rate of %.3g%%", 100*c.FDR)
	if c.MinEffect > 0 {
		rate += fmt.Sprintf(", counting only differences above %v standard deviations", c.MinEffect)
	}
	switch growth := c.summary.GrowthStory(); {
	case !c.A.Converged:
		c.Verdict = Verdict{bad, "Run A has not converged", sentence(c.A.Reason) + " Do not rely on this comparison."}
	case !c.B.Converged:
		c.Verdict = Verdict{bad, "Run B has not converged", sentence(c.B.Reason) + " Do not rely on this comparison."}
	case c.Discoveries == 0:
		c.Verdict = Verdict{good, "No difference found", fmt.Sprintf("%s None of %s differs by more than Monte Carlo error, %s.", growth, plural(c.Tested, "variable"), rate)}
	default:
		c.Verdict = Verdict{primary, fmt.Sprintf("Differences in %s of %s", count(c.Discoveries), plural(c.Tested, "variable")),
			cmp.Or(growth+c.followers(), "They are counted "+rate+".")}
	}
	if c.Per != "" {
		c.Verdict.Detail += " All fluxes on this page are" + c.unit + "."
	}
	c.notes = []string{"Differences are counted " + rate + ".", "Errors are Monte Carlo standard errors, from effective sample sizes. They describe the sampling, not the uncertainty of the models. " +
		"Enough draws detect any difference, however slight, so judge each by its size."}
}

func (c *comparison) followers() string {
	followers := 0
	for _, change := range c.Changes {
		if change.FollowsGrowth && change.Name != c.Growth.Name {
			followers++
		}
	}
	if followers == 0 {
		return ""
	}
	return fmt.Sprintf(" %s of the changes only follow that.", count(followers))
}

func (c *comparison) addStory() {
	a, b := c.summary.A, c.summary.B
	size := func(run result.ComparedRun) string {
		return fmt.Sprintf("%s draws, least ESS %s", count(run.Draws), count(float64(run.MinESS)))
	}
	c.story = []chapter{{"A: " + c.a, primary, append(a.Making(b), size(a))}, {"B: " + c.b, second, append(b.Making(a), size(b))}}
	if common := c.summary.Common(); len(common) == 1 && a.Model == b.Model && a.Model != "" {
		c.Kind += " · " + a.Model
	} else if common != nil {
		c.story = slices.Insert(c.story, 0, chapter{"Both", muted, common})
	}
}

func (c *comparison) addChanges() {
	t := &table{
		Noun: "variable", Leaders: c.Leaders(), Folds: true, RunNames: []string{c.a, c.b}, Unit: c.unit,
		Columns: []column{
			{Title: "Mean in " + c.a, Hint: "the mean of run A" + c.unit},
			{Title: "Mean in " + c.b, Hint: "the mean of run B" + c.unit},
			{Title: "Shift", Hint: "B less A, with its standard error", ErrorDigits: 1},
			{Title: "Fold", Hint: "B over A; negative if the flux has turned round"},
			{Title: "Effect", Hint: "the shift in pooled standard deviations", ErrorDigits: 1},
			{Title: "Overlap", Hint: "the area that the two densities share", ErrorDigits: 1},
			{Title: "q", Hint: "the least false discovery rate at which this is a discovery", Floor: 1e-6},
		},
		Tags: []tag{
			{Label: "differs"}, {Label: "up", Tone: second, Kind: "way"}, {Label: "down", Tone: primary, Kind: "way"},
			{Label: "reversed", Tone: bad, Kind: "way"}, {Label: "shape", Tone: third, Kind: "way"},
			{Label: "follows growth", Tone: good, Kind: "way"}, {Label: "fixed", Tone: muted}, {Label: "loop", Tone: caution},
		},
	}
	for row, change := range c.Changes {
		t.addRow(change.Name, meanOf(change.A), meanOf(change.B), change.Shift.Value, change.Shift.StandardError, toDigits(change.Fold(), 3),
			change.Effect.Value, change.Effect.StandardError, math.Round(1e6*change.Overlap.Value)/1e6, change.Overlap.StandardError, toDigits(change.Q, 2))
		way := direction(change)
		t.tagLast(change.Discovery, way == second, way == primary, way == bad, way == third, way == good, change.A.Fixed || change.B.Fixed, change.Loop)
		t.Histograms = append(t.Histograms, histogramOf(marginalOf(c.A, change.A), marginalOf(c.B, change.B)))
		t.Remarks = append(t.Remarks, []string{"In " + c.a + ": " + describe(change.A), "In " + c.b + ": " + describe(change.B)})
		t.Ties = append(t.Ties, toDigits(ratio(change, c.Changes[t.Leaders[row]]), 5))
	}
	genes := slices.Concat(c.B.Compared.Description.Genes, c.A.Compared.Description.Genes)
	t.annotate(genes, func(row int) polytope.Annotation { return c.Changes[row].Annotation })
	t.addOpposite("loop", "not loop")
	hasLoops := slices.ContainsFunc(c.Changes, func(change compare.Change) bool { return change.Loop })
	c.addTable(changesTitle, changesIntro+loopsIntro(hasLoops, c.summary.A.LoopsKnown || c.summary.B.LoopsKnown), t)
}

const (
	changesTitle = "Changes"
	changesIntro = "Largest first. Variables that move as one share a row, which “+N” unfolds. " +
		"“Up” and “down” speak of size, whatever the sign, and “shape” marks a difference that leaves the mean alone. "
)

func marginalOf(run compare.Run, s compare.Side) marginal {
	if s.Fixed {
		return marginal{values: []float64{s.Mean}}
	}
	return marginal{run.Compared.Column(s.Index), s.Range}
}

// ratio returns the constant by which a member of a group is a multiple of its leader.
func ratio(member, leader compare.Change) float64 {
	if math.Abs(leader.A.Mean) > math.Abs(leader.B.Mean) {
		return member.A.Mean / leader.A.Mean
	}
	return member.B.Mean / leader.B.Mean
}

func (c *comparison) addSubsystems() {
	t := &table{
		Noun: "subsystem", LeadsTo: changesTitle,
		Columns: []column{
			{Title: "Total in " + c.a, Hint: "the sizes of its fluxes in run A, added up"},
			{Title: "Total in " + c.b, Hint: "the sizes of its fluxes in run B, added up"},
			{Title: "Shift", Hint: "B less A, with its standard error", ErrorDigits: 1},
			{Title: "Fold", Hint: "B over A"},
			{Title: "Flux moved", Hint: "the sizes of its reactions' changes, added up"},
			{Title: "Changed", Hint: "reactions that differ by more than growth accounts for"},
			{Title: "Reactions", Hint: "all but its loops"},
		},
		Tags: []tag{{Label: "rose", Tone: second, Kind: "way"}, {Label: "fell", Tone: primary, Kind: "way"}, {Label: "rerouted", Tone: third, Kind: "way"}},
	}
	for _, s := range c.summary.Subsystems {
		t.addRow(s.Name, toDigits(float64(s.TotalA), 4), toDigits(float64(s.TotalB), 4), float64(s.Shift), float64(s.ShiftSE),
			toDigits(float64(s.Fold), 3), toDigits(float64(s.Size), 3), float64(s.Changed), float64(len(s.Members)))
		t.tagLast(s.Direction == "rose", s.Direction == "fell", s.Direction == "rerouted")
	}
	c.addTable("Subsystems", "Those whose reactions changed most come first. A total adds up the sizes of fluxes, whatever their signs, and leaves out loops. "+
		"In one that is “rerouted”, flux has moved while the total stayed.", t)
}

func meanOf(s compare.Side) float64 {
	// Five digits fit a narrow screen, and will do unless the draws hardly differ.
	if s.Fixed || s.SD > 1e-5*math.Abs(s.Mean) {
		return toDigits(toScale(s.Mean, s.SD, 3), 5)
	}
	return toScale(s.Mean, s.SD, 2)
}

func describe(s compare.Side) string {
	if s.Fixed {
		return typeset("fixed at %.6g", s.Mean)
	}
	return typeset("mean %v, SD %.3g, ESS %s", meanOf(s), s.SD, count(s.ESS))
}

// direction returns the colour of a change: none, with growth, in shape alone, a
// reversal, a rise in size or a fall.
func direction(c compare.Change) tone {
	switch {
	case !c.Discovery:
		return muted
	case c.FollowsGrowth:
		return good
	case math.Abs(c.Shift.Value) < 2*c.Shift.StandardError:
		return third
	case c.A.Mean*c.B.Mean < 0:
		return bad
	case math.Abs(c.B.Mean) > math.Abs(c.A.Mean):
		return second
	}
	return primary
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
