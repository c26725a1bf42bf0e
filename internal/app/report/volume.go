package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/carom-mc/carom/internal/app/result"
)

type savedVolume struct{ *result.Volume }

func (v savedVolume) describe(p *Page) {
	measure := cmp.Or(v.Measure, "volume")
	p.Kind = strings.ToUpper(measure[:1]) + measure[1:]
	if measure == "area" {
		p.Kind = "Surface area"
	}
	p.Verdict = Verdict{good, fmt.Sprintf("The %s is %s", measure, antilog(float64(v.LogVolume), v.digits())), "It is known exactly."}
	if v.StandardError != 0 {
		p.Verdict.Detail = fmt.Sprintf("With %.6g%% confidence it lies between %s and %s.",
			100*v.Confidence, antilog(float64(v.LogInterval[0]), v.digits()), antilog(float64(v.LogInterval[1]), v.digits()))
	}
	if !v.Converged {
		p.Verdict = Verdict{bad, "Not converged", strings.TrimSpace(sentence(v.Reason) + " Do not rely on this " + measure + ": run again, for longer.")}
	}
	p.facts = []fact{
		{"Natural logarithm", typeset("%v", toScale(float64(v.LogVolume), float64(v.StandardError), 2)), "of the " + measure},
		{"Standard error", fmt.Sprint(toDigits(float64(v.StandardError), 2)), "of the logarithm"},
		{"Dimension", count(v.Dimension), "of the body's affine hull"},
		{"Phases", count(len(v.Phases)), count(v.Steps) + " steps in all"},
	}
	p.notes = append([]string{fmt.Sprintf("Model %s. Method: %s. Seed %d.", v.Model, v.Method, v.Seed)}, v.Notes...)
	intro := "Each phase multiplies the estimate by a measured ratio. Bands reach two standard errors each way."
	if len(v.Facets) > 0 {
		intro += " The phases lead to the volume, from which the area follows."
	}
	p.addCharts("From a known mass to the body", intro, v.annealing()...)
	p.addCharts("The largest facets", "Shares of the whole area, with two standard errors.", v.largestFacets())
	p.addTable("Facets", "Largest first.", v.facets())
}

// digits is the number of significant digits that the error leaves worth showing.
func (v savedVolume) digits() int {
	if v.StandardError == 0 {
		return 6
	}
	return min(max(2-int(math.Ceil(math.Log10(float64(v.StandardError)))), 2), 6)
}

// antilog writes e^x, which may be far beyond the range of a float64.
func antilog(x float64, digits int) string {
	if !isFinite(x) {
		return "unknown"
	}
	power := math.Floor(x / math.Ln10)
	if -4 <= power && power < 6 {
		return fmt.Sprint(toDigits(math.Exp(x), digits))
	}
	mantissa := toDigits(math.Exp(x-power*math.Ln10), digits)
	if mantissa == 10 {
		mantissa, power = 1, power+1
	}
	return fmt.Sprintf("%v × 10%s", mantissa, superscripts.Replace(fmt.Sprintf("%.0f", power)))
}

var superscripts = strings.NewReplacer(strings.Split("-⁻0⁰1¹2²3³4⁴5⁵6⁶7⁷8⁸9⁹", "")...)

func (v savedVolume) annealing() []chart {
	total, ratios := series{Mark: line, Tone: primary}, series{Mark: line, Tone: second}
	errors, schedule := series{Mark: dots, Tone: third}, series{Mark: dots, Tone: muted}
	var variance float64
	for i, phase := range v.Phases {
		at, own := float64(i+1), float64(phase.StandardError)
		variance += own * own
		total.add(at, float64(phase.LogTotal))
		ratios.add(at, float64(phase.LogRatio))
		total.Margin, ratios.Margin = append(total.Margin, 2*math.Sqrt(variance)), append(ratios.Margin, 2*own)
		errors.add(at, own)
		schedule.add(at, float64(phase.Parameter))
	}
	phases := axis{Label: "phase", Whole: true}
	return []chart{
		{Title: "The estimate, phase by phase", X: phases, Y: axis{Label: "logarithm so far"}, Series: []series{total}},
		{Title: "What each phase adds", X: phases, Y: axis{Label: "logarithm of its ratio"}, Series: []series{ratios}},
		{Title: "Where the error comes from", X: phases, Y: axis{Label: "standard error", Include: numbers{0}}, Series: []series{errors}},
		{Title: "Schedule", X: phases, Y: axis{Label: "parameter of the density", Scale: signedLog}, Series: []series{schedule}},
	}
}

func (v savedVolume) largestFacets() chart {
	c, shares := chart{Title: "Share of the area", X: axis{Label: "share", Include: numbers{0}}}, series{Mark: dots, Tone: primary}
	for i, facet := range v.Facets[:min(len(v.Facets), mostNamed)] {
		c.Y.Names = append(c.Y.Names, facet.Constraint)
		shares.addPoint(facet.Constraint, float64(facet.Share), float64(i))
		shares.Margin = append(shares.Margin, 2*float64(facet.StandardError))
	}
	c.Series = []series{shares}
	return c
}

func (v savedVolume) facets() *table {
	t := &table{Noun: "constraint", Columns: []column{{Title: "Share", Hint: "of the whole area, with its standard error", ErrorDigits: 2}}}
	for _, facet := range v.Facets {
		t.addRow(facet.Constraint, float64(facet.Share), float64(facet.StandardError))
	}
	return t
}
