package report

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/simd"
)

// histogram holds one or two runs' draws of a variable, over the same bins.
type histogram struct {
	Low  float64   `json:"low"`
	High float64   `json:"high"`
	Runs []outline `json:"runs"`
}

// outline is one run's part of a histogram.
type outline struct {
	// Bars has a letter for each bin that gives its height, from 'A' for an empty bin to
	// 'z' for the fullest. It is empty if the draws are all at Fixed.
	Bars  string   `json:"bars,omitempty"`
	Fixed *float64 `json:"fixed,omitempty"`
	// Range holds the least and greatest value in the body, if they are known.
	Range numbers `json:"range,omitempty"`
}

// marginal is a variable's draws in one run. A single value stands for a fixed variable.
type marginal struct{ values, exactRange []float64 }

const bins = 32

func histogramOf(runs ...marginal) histogram {
	low, high := math.Inf(1), math.Inf(-1)
	for _, run := range runs {
		least, most := simd.Range64(run.values)
		low, high = min(low, least), max(high, most)
	}
	h := histogram{Low: toScale(low, high-low, 4), High: toScale(high, high-low, 4)}
	perUnit := bins / (high - low)
	for _, run := range runs {
		if len(run.values) == 1 || math.IsInf(perUnit, 0) || perUnit == 0 {
			h.Runs = append(h.Runs, outline{Fixed: new(toDigits(run.values[0], 6))})
			continue
		}
		var counts [bins]int
		for _, x := range run.values {
			counts[min(max(int((x-low)*perUnit), 0), bins-1)]++
		}
		fullest, bars := slices.Max(counts[:]), make([]byte, bins)
		for k, n := range counts {
			bars[k] = byte('A' + (('z'-'A')*n+fullest-1)/fullest)
		}
		o := outline{Bars: string(bars)}
		for _, end := range run.exactRange {
			o.Range = append(o.Range, toScale(end, high-low, 4))
		}
		h.Runs = append(h.Runs, o)
	}
	return h
}
