package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/carom-mc/carom/internal/app/result"
)

type savedAnnealing struct{ *result.Annealing }

func (a savedAnnealing) describe(p *Page) {
	quantity, found, best := "energy", "Least energy found", 0.0
	if a.Energy != nil {
		best = *a.Energy
	} else if a.Cut != nil {
		quantity, found, best = "cut", "Largest cut found", *a.Cut
	}
	p.Kind = "Annealing"
	p.Verdict = Verdict{good, fmt.Sprintf("%s: %.15g", found, best),
		fmt.Sprintf("%s of %s reached it. Annealing cannot prove that nothing better exists.", count(a.Hits), plural(a.Runs, "independent run"))}
	if !a.Converged {
		p.Verdict.Tone = caution
		p.Verdict.Detail += " The search was stopped before it had finished."
	}
	p.facts = []fact{
		{"Variables", count(len(a.Assignment)), string(a.Problem)},
		{"Runs", count(a.Runs), count(a.Hits) + " reached the best value"},
		{"Spin updates", count(float64(a.Updates) / 1e6), "million, in all runs"},
	}
	p.notes = []string{fmt.Sprintf("Seed %d.", a.Seed)}
	p.addCharts("Cooling", "The winning run, from hot to cold.", a.cooling(quantity)...)
	p.addCharts("Agreement of the runs", "Where many runs end at the best value, a better one is less likely to exist.", a.outcomes(quantity, best))
	p.addTable("Assignment", "The best that was found.", a.assignment())
}

func (a savedAnnealing) assignment() *table {
	t := &table{Noun: "variable", Columns: []column{{Title: "Value", Hint: "its value, or the side of the cut"}}}
	for v, value := range a.Assignment {
		name := strconv.Itoa(v + 1)
		if v < len(a.Names) {
			name = a.Names[v]
		}
		t.addRow(name, float64(value))
	}
	return t
}

func (a savedAnnealing) cooling(quantity string) []chart {
	best, mean := series{Mark: steps, Name: "best so far", Tone: primary}, series{Mark: line, Name: "mean of the replicas", Tone: second}
	byTemperature := series{Mark: line, Tone: second}
	for _, stage := range a.Trace {
		best.add(float64(stage.Sweeps), stage.Best)
		mean.add(float64(stage.Sweeps), stage.Mean)
		byTemperature.add(stage.Temperature, stage.Mean)
	}
	return []chart{
		{Title: "Progress", X: axis{Label: "sweeps", Whole: true}, Y: axis{Label: quantity}, Series: []series{mean, best}},
		{Title: "Mean against temperature", X: axis{Label: "temperature", Scale: logarithmic}, Y: axis{Label: quantity}, Series: []series{byTemperature}},
	}
}

func (a savedAnnealing) outcomes(quantity string, best float64) chart {
	values := slices.Sorted(slices.Values(a.RunValues))
	if a.Cut != nil {
		slices.Reverse(values)
	}
	points := series{Mark: dots, Tone: primary}
	for rank, value := range values {
		points.add(float64(rank+1), value)
	}
	return chart{
		Title: "Where each run ended", X: axis{Label: "runs, from the best", Whole: true}, Y: axis{Label: quantity},
		Series: []series{points}, Rules: []rule{{At: best, Label: "best"}},
	}
}
