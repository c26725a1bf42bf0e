package report

import (
	"math"
	"slices"
)

// histogram holds one or two runs' draws of a variable, over the same bins.
type histogram struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Bars has a string for each run, with a letter for each bin that gives its
	// height, from 'A' for an empty bin to 'z' for that run's fullest.
	Bars []string `json:"bars"`
}

const bins = 32

// histogramOf has no bars where all values are the same.
func histogramOf(low, high float64, runs ...[]float64) histogram {
	h := histogram{Low: toScale(low, high-low, 4), High: toScale(high, high-low, 4)}
	perUnit := bins / (high - low)
	if math.IsInf(perUnit, 0) || perUnit == 0 {
		return h
	}
	for _, values := range runs {
		var counts [bins]int
		for _, x := range values {
			counts[min(max(int((x-low)*perUnit), 0), bins-1)]++
		}
		fullest, bars := slices.Max(counts[:]), make([]byte, bins)
		for k, n := range counts {
			bars[k] = byte('A' + (('z'-'A')*n+fullest-1)/fullest)
		}
		h.Bars = append(h.Bars, string(bars))
	}
	return h
}
