package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/app/result"
)

type savedMixing struct{ *result.Mixing }

func span(b result.Bracket) string {
	switch lower, upper := figure(b.Lower), figure(b.Upper); {
	case lower == upper:
		return lower
	case !isFinite(float64(b.Upper)):
		return "at least " + lower
	case !(b.Lower > 0):
		return "at most " + upper
	default:
		return lower + " to " + upper
	}
}

func (m savedMixing) describe(p *Page) {
	p.Kind, p.Verdict, p.notes = "Mixing of a chain", m.verdict(), m.Notes
	p.facts = []fact{{"Mixing time", span(m.TimeBounds), fmt.Sprintf("to a distance of %v", m.Epsilon)}}
	if m.States > 0 {
		kind := "not reversible"
		if m.Reversible {
			kind = "reversible"
		}
		p.facts = append(p.facts,
			fact{"States", count(m.States), kind},
			fact{"Spectral gap", figure(m.SpectralGap), "relaxation time " + figure(m.RelaxationTime)},
			fact{"Conductance", span(m.Conductance), "of the narrowest bottleneck"})
	}
	if m.Fit != nil {
		p.notes = append(slices.Clone(p.notes), fmt.Sprintf("The chain was fitted to %.0f observed moves. The mixing time and the gap have 95%% intervals; all else is of the fitted chain.", m.Moves))
		p.facts[2] = fact{"Spectral gap", span(m.SpectralGapBounds), "fitted: " + figure(m.SpectralGap)}
	}
	p.addCharts("Distance from equilibrium", "Total variation distance from the stationary law, with each method's bound on it. Dashed lines bound it from above, and dotted ones from below.",
		m.distances("On a linear scale", ""), m.distances("On a logarithmic scale", logarithmic))
	law := m.law()
	p.addCharts("What sets the pace", "", m.boundsByMethod(), m.spectrum(), m.profiles(), lawChart(law))
	p.addTable("States", "", m.states(law))
}

func (m savedMixing) verdict() Verdict {
	unit := "steps"
	if m.Continuous {
		unit = "units of time"
	}
	start := "its worst start"
	if m.Start != "worst" {
		start = "the start " + m.Start
	}
	detail := fmt.Sprintf("By then the chain is within %v of its stationary law in total variation, from %s.", m.Epsilon, start)
	switch {
	case isFinite(float64(m.Time)) && m.Fit == nil:
		return Verdict{good, fmt.Sprintf("Mixes in %v %s", figure(m.Time), unit), detail}
	case isFinite(float64(m.TimeBounds.Upper)):
		return Verdict{good, fmt.Sprintf("Mixes in %v %s", span(m.TimeBounds), unit), detail}
	}
	return Verdict{caution, "No mixing time", sentence(cmp.Or(m.Obstacle, "no method gave an upper bound"))}
}

var boundTones = []tone{second, third, good, caution, bad, pale, muted}

func (m savedMixing) distances(title string, s scale) chart {
	c := chart{
		Title: title, X: axis{Label: "time", Whole: !m.Continuous}, Y: axis{Label: "distance", Scale: s, Include: numbers{0, 1}},
		Rules:  []rule{{At: m.Epsilon, Label: fmt.Sprintf("ε = %v", m.Epsilon)}, {true, float64(m.Time), "mixing time"}},
		Series: []series{{Mark: line, Name: "exact", Tone: primary, X: m.Curves.Times, Y: inView(m.Curves.Distance, s)}},
	}
	drawn := 0
	for _, b := range m.Bounds {
		if b.Above == nil && b.Below == nil {
			continue
		}
		above := series{Mark: line, Name: b.Method, Tone: boundTones[drawn%len(boundTones)], Stroke: dashed, X: m.Curves.Times, Y: inView(b.Above, s)}
		below := above
		if below.Stroke, below.Y = dotted, inView(b.Below, s); b.Above != nil {
			below.Name = ""
		}
		c.Series, drawn = append(c.Series, above, below), drawn+1
	}
	return c
}

// inView caps distances at 1, and drops those so small that they would squeeze the rest on a logarithmic scale.
func inView[T ~float64](distances []T, s scale) (shown numbers) {
	for _, d := range distances {
		if s == logarithmic && d < 1e-6 {
			d = T(math.NaN())
		}
		shown = append(shown, float64(min(d, 1)))
	}
	return shown
}

func (m savedMixing) boundsByMethod() chart {
	c := chart{Title: "Bounds on the mixing time", X: axis{Label: "time", Scale: logarithmic}, Rules: []rule{{true, float64(m.Time), "exact"}}}
	lower, upper := series{Mark: dots, Name: "at least", Tone: primary}, series{Mark: dots, Name: "at most", Tone: second}
	for _, b := range m.Bounds {
		row, hasLower, hasUpper := float64(len(c.Y.Names)), b.Lower > 0, b.Upper > 0
		if hasLower {
			lower.addPoint(b.Method, float64(b.Lower), row)
		}
		if hasUpper {
			upper.addPoint(b.Method, float64(b.Upper), row)
		}
		if hasLower || hasUpper {
			c.Y.Names = append(c.Y.Names, b.Method)
		}
	}
	c.Series = []series{lower, upper}
	return c
}

func (m savedMixing) spectrum() chart {
	points := series{Mark: dots, Tone: primary}
	if slices.ContainsFunc(m.Eigenvalues, func(v [2]result.Number) bool { return v[1] != 0 }) {
		for _, v := range m.Eigenvalues {
			points.add(float64(v[0]), float64(v[1]))
		}
		return chart{Title: "Eigenvalues", X: axis{Label: "real part"}, Y: axis{Label: "imaginary part"}, Series: []series{points}}
	}
	for k, v := range m.Eigenvalues {
		points.add(float64(k+1), float64(v[0]))
	}
	return chart{Title: "Eigenvalues", X: axis{Label: "rank", Whole: true}, Y: axis{Label: "eigenvalue"}, Series: []series{points}}
}

func (m savedMixing) profiles() chart {
	c := chart{Title: "Lovász–Simonovits curves", Note: "bounds dashed", X: axis{Label: "stationary mass of a set"}, Y: axis{Label: "most excess probability"}}
	for k, profile := range m.Curves.Profiles {
		colour := boundTones[k%len(boundTones)]
		c.Series = append(c.Series,
			series{Mark: line, Name: "t = " + figure(profile.Time), Tone: colour, X: profile.Mass, Y: profile.Excess},
			series{Mark: line, Tone: colour, Stroke: dashed, X: profile.Mass, Y: inView(profile.Envelope, "")})
	}
	return c
}

// law is nil for a chain with several closed classes, which has no single one,
// and for one with more states than anybody would browse.
func (m savedMixing) law() (law numbers) {
	const most = 100_000
	masses, _ := m.Stationary.([]any)
	for _, mass := range masses[:min(len(masses), most)] {
		if p, ok := mass.(float64); ok {
			law = append(law, p)
		}
	}
	if len(law) != len(m.Names) {
		return nil
	}
	return law
}

func lawChart(law numbers) chart {
	bars := series{Mark: area, Tone: primary}
	for state, p := range law {
		bars.add(float64(state)+0.5, toDigits(p, 3))
	}
	if law != nil {
		bars.add(float64(len(law))+0.5, 0)
	}
	return chart{Title: "Stationary law", X: axis{Label: "state, in order", Whole: true}, Y: axis{Label: "probability"}, Series: []series{bars}}
}

func (m savedMixing) states(law numbers) *table {
	t := &table{Noun: "state", Columns: []column{{Title: "Stationary probability"}}, Tags: []tag{{Label: "behind the bottleneck", Tone: caution}}}
	inside := make(map[string]bool)
	if m.Bottleneck != nil {
		for _, name := range m.Bottleneck.States {
			inside[name] = true
		}
	}
	for state, p := range law {
		t.addRow(m.Names[state], toDigits(p, 6))
		t.tagLast(inside[m.Names[state]])
	}
	return t
}
