package report

import (
	"fmt"
	"slices"
)

const (
	mostTraces   = 6
	tracePoints  = 1600
	mostPairs    = 8
	scatterDraws = 500
	mostSets     = 8
)

// addTraces plots the worst variables, but only one from each set that moves as one.
func (r *RunReport) addTraces() {
	order := r.byESS()
	if worst := r.Survey.Verdict.Worst; worst >= 0 {
		order = slices.Insert(order, 0, worst)
	}
	var charts []chart
	shown := make(map[int]bool)
	for _, j := range order {
		if leader := r.correlations.leader[j]; len(charts) < mostTraces && !shown[leader] && !r.Survey.Variables[j].Fixed {
			charts, shown[leader] = append(charts, r.traceOf(j)), true
		}
	}
	if charts != nil {
		r.sections = append(r.sections, section{
			Title: "Traces of the worst variables", Across: 2, Charts: charts,
			Intro: "The draws in the order of the file, with each chain or part in its own shade. A good trace is an even band, with no drift, gap or flat stretch.",
		})
	}
}

func (r *RunReport) traceOf(j int) chart {
	s, v := r.Survey, r.Survey.Variables[j]
	c := chart{Title: r.names[j], Note: fmt.Sprintf("ESS %s · R-hat %.3f", count(v.ESS()), v.RHat), X: axis{Label: "draw", Whole: true}, Y: axis{Label: r.names[j]}}
	points := min(s.Length, max(tracePoints/s.Pieces, 8))
	for p, piece := range s.Split(s.Run.Column(j)) {
		part := series{Mark: trace, Tone: []tone{primary, pale}[p%2]}
		for i := range points {
			at := spaced(i, points, s.Length)
			part.X, part.Y = append(part.X, float64(p*s.Length+at+1)), append(part.Y, toScale(piece[at], v.SD, 3))
		}
		c.Series = append(c.Series, part)
	}
	return c
}

func (r *RunReport) addCorrelations() {
	var charts []chart
	for _, p := range r.correlations.topPairs(mostPairs) {
		charts = append(charts, chart{
			Title: typeset("r = %+.3f", p.r), X: axis{Label: r.names[p.first]}, Y: axis{Label: r.names[p.variable]},
			Series: []series{{Mark: dots, Tone: primary, X: r.thinned(p.first), Y: r.thinned(p.variable)}},
		})
	}
	if r.Varying > mostCorrelated {
		r.notes = append(r.notes, fmt.Sprintf("Correlations were sought among the %s variables with the largest SD.", count(mostCorrelated)))
	}
	if charts != nil {
		r.sections = append(r.sections, section{
			Title: "Strongest correlations", Across: 4, Charts: charts,
			Intro: fmt.Sprintf("Pearson's r on %s draws. Each variable is shown once, and pairs that move as one are left out.", count(r.correlations.rows)),
		})
	}
	sets, total := r.correlations.largestSets(mostSets)
	var lists []list
	for _, set := range sets {
		lists = append(lists, listOf(plural(len(set), "variable"), r.named(set)))
	}
	if lists != nil {
		r.sections = append(r.sections, section{
			Title: "Variables that move as one", Lists: lists,
			Intro: fmt.Sprintf("The largest %d of %s whose members are linked by correlations of ±%v or beyond, like the steps of a pathway.", len(sets), plural(total, "set"), sameSet),
		})
	}
}

func listOf(title string, names []string) list { return list{title, preview(names, len(names)), names} }

func (r *RunReport) thinned(j int) numbers {
	column := r.Survey.Run.Column(j)
	values := make(numbers, min(scatterDraws, len(column)))
	for i := range values {
		values[i] = toScale(column[spaced(i, len(values), len(column))], r.Survey.Variables[j].SD, 3)
	}
	return values
}
