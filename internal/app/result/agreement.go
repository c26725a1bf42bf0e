package result

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/sample"
)

// Agreement is the part of a [Sample] that parsimony and measurements add.
type Agreement struct {
	TotalFlux *TotalFlux   `json:"total_flux,omitempty"`
	Fit       *MeasuredFit `json:"fit,omitempty"`
}

// TotalFlux describes the sum of the sizes of all the variables.
type TotalFlux struct {
	Least         Number `json:"least"`
	Mean          Number `json:"mean"`
	StandardError Number `json:"standard_error"`
}

// MeasuredFit compares the draws' means with measurements.
type MeasuredFit struct {
	ChiSquare      Number `json:"chi_square"`
	LeastChiSquare Number `json:"least_chi_square"`
	// Unmet names those that even the best fit misses by over two standard deviations.
	Unmet        []string      `json:"unmet"`
	Measurements []Measurement `json:"measurements"`
}

// Measurement holds one line of the sheet, its value at the best fit, and that in the draws.
type Measurement struct {
	ID     string `json:"id"`
	Value  Number `json:"value"`
	SD     Number `json:"sd"`
	Best   Number `json:"best"`
	Mean   Number `json:"mean"`
	Spread Number `json:"spread"`
}

func (m Measurement) miss() float64 { return math.Abs(float64((m.Mean - m.Value) / m.SD)) }

func agreementOf(found *sample.Agreement) (a Agreement) {
	if found == nil {
		return a
	}
	if found.LeastTotal > 0 {
		a.TotalFlux = &TotalFlux{Number(found.LeastTotal), Number(found.MeanTotal), Number(found.StandardError)}
	}
	if len(found.Measurements) > 0 {
		a.Fit = &MeasuredFit{ChiSquare: Number(found.ChiSquare), LeastChiSquare: Number(found.LeastChiSquare), Unmet: []string{}}
	}
	for _, m := range found.Measurements {
		a.Fit.Measurements = append(a.Fit.Measurements, Measurement{m.Name, Number(m.Value), Number(m.SD), Number(m.Best), Number(m.Mean), Number(m.Spread)})
		if m.Unmet() {
			a.Fit.Unmet = append(a.Fit.Unmet, m.Name)
		}
	}
	return a
}

func (a Agreement) facts() (facts [][]string) {
	if t := a.TotalFlux; t != nil {
		facts = append(facts, []string{"total flux", fmt.Sprintf("%.5g ± %.2g on average, which is %.4g times the least, %.5g", t.Mean, t.StandardError, t.Mean/t.Least, t.Least)})
	}
	if f := a.Fit; f != nil {
		facts = append(facts, []string{"fit", fmt.Sprintf("χ² of the means is %.2f; the least that the model allows is %.2f", f.ChiSquare, f.LeastChiSquare)})
		if len(f.Unmet) > 0 {
			facts = append(facts, []string{"cannot meet", strings.Join(f.Unmet, ", ") + ": over 2 sd away even at the best fit"})
		}
	}
	return facts
}

// writeMeasurements lists them all, or the furthest from the draws of many.
func (a Agreement) writeMeasurements(w io.Writer) {
	if a.Fit == nil {
		return
	}
	shown := a.Fit.Measurements
	if len(shown) > shownVariables {
		shown = slices.SortedStableFunc(slices.Values(shown), func(p, q Measurement) int { return cmp.Compare(q.miss(), p.miss()) })[:shownVariables/3]
	}
	rows := [][]string{{"measurement", "value", "its sd", "best fit", "mean", "spread"}}
	for _, m := range shown {
		row := []string{m.ID}
		for _, x := range []Number{m.Value, m.SD, m.Best, m.Mean, m.Spread} {
			row = append(row, fmt.Sprintf("%.4g", x))
		}
		rows = append(rows, row)
	}
	fmt.Fprintln(w)
	writeColumns(w, rows)
	if hidden := len(a.Fit.Measurements) - len(shown); hidden > 0 {
		fmt.Fprintf(w, "  and %d that fit better, which --json shows\n", hidden)
	}
}
