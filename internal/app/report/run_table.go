package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/fileio/nullable"
	"github.com/carom-mc/carom/polytope"
)

func (r *RunReport) addVariables() {
	t := &table{
		Noun: "variable",
		Columns: []column{
			{Title: "Mean", Hint: "with its Monte Carlo standard error", ErrorDigits: 2},
			{Title: "SD", Hint: "standard deviation of the draws"},
			{Title: "Min", Hint: "least draw"},
			{Title: "Max", Hint: "greatest draw"},
			{Title: "ESS", Hint: "effective sample size, the lesser of bulk and tail"},
			{Title: "R-hat", Hint: "rank-normalised split R-hat", Decimals: 3},
		},
		Tags: []tag{{Label: "varying", Kind: "motion"}, {Label: "fixed", Tone: muted, Kind: "motion"}, {Label: "loop", Tone: caution}},
	}
	order, rowOf := r.byESS(), make([]int, len(r.names))
	for row, j := range order {
		rowOf[j] = row
	}
	for _, j := range order {
		v, values := r.Survey.Variables[j], r.Survey.Run.Column(j)
		if none := math.NaN(); v.Fixed {
			values = []float64{v.Mean}
			t.addRow(r.names[j], v.Mean, none, none, none, none, none, none)
		} else {
			t.addRow(r.names[j], v.Mean, v.MCSE, toDigits(v.SD, 3), toScale(v.Min, v.SD, 3), toScale(v.Max, v.SD, 3), math.Round(v.ESS()), toDigits(v.RHat, 5))
		}
		t.tagLast(!v.Fixed, v.Fixed, r.isLoop(j))
		t.Histograms = append(t.Histograms, histogramOf(marginal{values, r.described[j].Range}))
		r.relate(t, j, rowOf)
	}
	t.annotate(r.Survey.Run.Description.Genes, func(row int) polytope.Annotation { return r.described[order[row]].Annotation })
	if info := r.Survey.Run.Info; info != nil && info.Lower != nil {
		t.addTexts("Bounds", false, func(row int) string { return typeset("%.6g to %.6g", info.Lower[order[row]], info.Upper[order[row]]) })
	}
	t.addOpposite("loop", "not loop")
	r.addTable("Variables", "Least effective sample size first. Click a row for more. "+loopsIntro(len(r.Loops) > 0, r.LoopsKnown), t)
}

// relate adds the ties of variable j to the others.
func (r *RunReport) relate(t *table, j int, rowOf []int) {
	leader := r.correlations.leader[j]
	t.Leaders, t.Ties = append(t.Leaders, rowOf[leader]), append(t.Ties, 1)
	if leader != j {
		t.Ties[len(t.Ties)-1] = toDigits(r.correlation(j, leader), 4)
	}
	var partners [][2]float64
	for _, p := range r.correlations.partners[leader] {
		partners = append(partners, [2]float64{float64(rowOf[p.variable]), toDigits(r.correlation(j, p.variable), 3)})
	}
	t.Partners = append(t.Partners, partners)
}

// correlation is Pearson's r on all draws.
func (r *RunReport) correlation(j, k int) float64 {
	a, b, other := r.Survey.Variables[j], r.Survey.Variables[k], r.Survey.Run.Column(k)
	var sum float64
	for i, x := range r.Survey.Run.Column(j) {
		sum += (x - a.Mean) / a.SD * ((other[i] - b.Mean) / b.SD)
	}
	return nullable.Float(sum / float64(len(other)-1)).Or(0)
}

// byESS lists the variables from the least ESS, with the fixed ones last.
func (r *RunReport) byESS() []int {
	order, keys := make([]int, len(r.names)), make([]float64, len(r.names))
	for j, v := range r.Survey.Variables {
		if order[j], keys[j] = j, v.ESS(); v.Fixed {
			keys[j] = math.Inf(1)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return order
}

func loopsIntro(some, known bool) string {
	switch {
	case some:
		return "A flux marked “loop” is held only by the model's artificial bounds: it lies on an internal cycle or between unlimited exchanges, and its size says nothing about the cell."
	case !known:
		return "The file does not know its model. For fluxes, give --model to add their names and mark their loops."
	}
	return ""
}
