package report

import (
	"fmt"
	"math"

	"github.com/carom-mc/carom/internal/app/result"
)

type savedSelection struct{ *result.Selection }

func (s savedSelection) describe(p *Page) {
	p.Kind = "Selection"
	p.Verdict = Verdict{caution, "No choice yet", fmt.Sprintf("%s of %s are still in the running.", count(len(s.Survivors)), plural(s.Systems, "system"))}
	if s.Best != nil {
		p.Verdict = Verdict{good, fmt.Sprintf("The best system is %s", *s.Best),
			fmt.Sprintf("If one system leads the rest by %v or more, it is chosen with probability at least %.6g.", s.Delta, 1-s.Alpha)}
	}
	if s.Best != nil && s.Contradiction != "" {
		p.Verdict = Verdict{bad, fmt.Sprintf("The chosen system is %s", *s.Best), "There is no guarantee: " + s.Contradiction + "."}
	}
	goal := "the highest mean wins"
	if s.Minimize {
		goal = "the lowest mean wins"
	}
	p.facts = []fact{
		{"Systems", count(s.Systems), goal},
		{"Replications", count(s.Replications), "in " + plural(s.Rounds, "round")},
		{"Indifference zone", figure(s.Delta), "the least lead that matters"},
		{"Confidence", fmt.Sprintf("%.6g%%", 100*(1-s.Alpha)), string(s.Guarantee)},
	}
	p.notes = []string{fmt.Sprintf("Procedure: %s. Its guarantee is %s for %s. Seed %d.", s.Procedure, s.Guarantee, s.Assumes, s.Seed)}
	if s.Contradiction != "" {
		p.notes = append(p.notes, "The replications contradict that assumption: "+s.Contradiction+".")
	}
	p.addCharts("The leaders", "Means with two standard errors. The bars describe each system alone; the guarantee comes from the procedure, and holds even where they overlap.", s.leaders())
	p.addCharts("Where the effort went", "Poor systems go out early, and most replications are spent on the close rivals.", s.survivors(), s.effort())
	p.addTable("Standings", "The survivors, and then the others from the last one out.", s.standings())
}

func (s savedSelection) leaders() chart {
	c := chart{Title: "Mean of each system", X: axis{Label: "mean"}}
	in, out := series{Mark: dots, Name: "survived", Tone: good}, series{Mark: dots, Name: "went out", Tone: muted}
	for i, system := range s.Standings[:min(len(s.Standings), mostNamed)] {
		group := &in
		if system.OutInRound > 0 {
			group = &out
		}
		c.Y.Names = append(c.Y.Names, string(system.System))
		group.addPoint(string(system.System), float64(system.Mean), float64(i))
		group.Margin = append(group.Margin, 2*float64(system.StandardError))
	}
	if c.Series = []series{in, out}; s.Best != nil && len(in.X) > 0 {
		edge := in.X[0] - s.Delta
		if s.Minimize {
			edge = in.X[0] + s.Delta
		}
		c.Rules = []rule{{true, edge, "edge of the indifference zone"}}
	}
	return c
}

func (s savedSelection) survivors() chart {
	curve := series{Mark: steps, Tone: primary}
	for _, point := range s.SurvivorsByRound {
		curve.add(float64(point.Round), float64(point.Survivors))
	}
	return chart{Title: "Systems in the running", X: axis{Label: "round", Whole: true}, Y: axis{Label: "systems", Scale: logarithmic, Whole: true}, Series: []series{curve}}
}

func (s savedSelection) effort() chart {
	points := series{Mark: dots, Tone: primary}
	for _, system := range s.Standings {
		points.addPoint(string(system.System), float64(system.Mean), float64(system.Replications))
	}
	return chart{Title: "Replications of each system", X: axis{Label: "mean"}, Y: axis{Label: "replications", Scale: logarithmic, Whole: true}, Series: []series{points}}
}

func (s savedSelection) standings() *table {
	t := &table{
		Noun:    "system",
		Columns: []column{{Title: "Mean", Hint: "with its standard error", ErrorDigits: 2}, {Title: "Replications"}, {Title: "Out in round"}},
		Tags:    []tag{{Label: "survived", Tone: good}},
	}
	for _, system := range s.Standings {
		out := float64(system.OutInRound)
		if out == 0 {
			out = math.NaN()
		}
		t.addRow(string(system.System), float64(system.Mean), float64(system.StandardError), float64(system.Replications), out)
		t.tagLast(system.OutInRound == 0)
	}
	return t
}
