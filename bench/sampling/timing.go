//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/carom-mc/carom/bench/harness"
)

// timing is one run of "carom sample".
type timing struct {
	harness.Usage
	Dimension  int
	Walk       string
	Seconds    struct{ Read, Prepare, Sample, Diagnose, Write float64 }
	Statistics []struct {
		SD   float64
		Bulk float64 `json:"ess_bulk"`
		Tail float64 `json:"ess_tail"`
	}
}

// rates returns the least bulk and tail effective sample sizes per second of sampling.
func (t timing) rates() (bulk, tail float64) {
	bulk, tail = math.Inf(1), math.Inf(1)
	for _, s := range t.Statistics {
		if s.SD > 0 {
			bulk, tail = min(bulk, s.Bulk), min(tail, s.Tail)
		}
	}
	return bulk / t.Seconds.Sample, tail / t.Seconds.Sample
}

func bulkRate(t timing) float64 {
	bulk, _ := t.rates()
	return bulk
}

func cpuSeconds(t timing) float64  { return t.CPU }
func wallSeconds(t timing) float64 { return t.Wall }

// variant is a build, and the flags that set it apart from the others in a row.
type variant struct {
	harness.Build
	flags []string
}

// onOneThread returns the working tree's build, and then the earlier one if there is one.
func onOneThread() (variants []variant, err error) {
	builds, err := harness.Builds()
	for _, build := range builds {
		variants = append(variants, variant{build, []string{"--threads", "1"}})
	}
	return variants, err
}

// current returns the working tree's build with each value of a flag.
func current(flag string, values ...string) (variants []variant, err error) {
	builds, err := harness.Builds()
	for _, value := range values {
		variants = append(variants, variant{builds[0], []string{flag, value}})
	}
	return variants, err
}

func (v variant) run(seed int, args []string) (t timing, err error) {
	usage, err := v.Run(&t, slices.Concat([]string{"sample", "--seed", fmt.Sprint(seed)}, args, v.flags)...)
	t.Usage = usage
	return t, err
}

// sideBySide runs the variants in turn with each seed, so that a machine whose pace
// drifts treats them alike. It returns the median run of each, by a measure.
func sideBySide(variants []variant, args []string, measure func(timing) float64) ([]timing, error) {
	runs, medians := make([][]timing, len(variants)), make([]timing, len(variants))
	for seed := range max(*repeats, 1) {
		for i, v := range variants {
			t, err := v.run(1+seed, args)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], t)
			slices.SortFunc(runs[i], func(a, b timing) int { return cmp.Compare(measure(a), measure(b)) })
			medians[i] = runs[i][len(runs[i])/2]
		}
	}
	return medians, nil
}

// earlierTitles returns the titles of the columns of an earlier build, if there is one.
func earlierTitles(variants []variant) (titles []string) {
	for _, v := range variants[1:] {
		titles = append(titles, v.Name, "ratio")
	}
	return titles
}

// figure prints three significant digits, with commas between thousands.
func figure(value float64) string {
	if value < 100 {
		return fmt.Sprintf("%.3g", value)
	}
	unit := math.Pow(10, math.Floor(math.Log10(value))-2)
	return english.Sprintf("%.0f", math.Round(value/unit)*unit)
}

var english = message.NewPrinter(language.English)
