package report

// mostAtAGlance is the number of rows in the first charts.
const mostAtAGlance = 12

// largestChanges shows both runs' means of the leading groups.
func (c *comparison) largestChanges() chart {
	plot := chart{Title: "Largest changes", Note: "mean ± SD", X: axis{Label: "value" + c.unit}, Rules: []rule{{Vertical: true}}}
	if len(c.Subsystems) > 0 {
		plot.X.Label = "flux" + c.unit
	}
	a, b := series{Mark: dots, Name: c.a, Tone: primary}, series{Mark: dots, Name: c.b, Tone: second}
	for _, group := range c.Groups[:min(len(c.Groups), mostAtAGlance)] {
		first, row := group.Members[0], float64(len(plot.Y.Names))
		// A loop would set the scale.
		if !first.Discovery || first.Loop && row > 0 {
			break
		}
		plot.Y.Names = append(plot.Y.Names, first.Name)
		a.addPoint(first.Name, toDigits(first.A.Mean, 5), row-0.15)
		b.addPoint(first.Name, toDigits(first.B.Mean, 5), row+0.15)
		a.Margin, b.Margin = append(a.Margin, toDigits(first.A.SD, 3)), append(b.Margin, toDigits(first.B.SD, 3))
	}
	plot.Series = []series{a, b}
	return plot
}

func (c *comparison) subsystemChart() chart {
	plot := chart{
		Title: "Subsystems that changed most", Note: "± 2 standard errors", Rules: []rule{{Vertical: true}},
		X: axis{Label: "total flux" + c.unit + " in " + c.b + ", less that in " + c.a},
	}
	ways := []series{{Mark: dots, Name: "fell", Tone: primary}, {Mark: dots, Name: "rerouted", Tone: third}, {Mark: dots, Name: "rose", Tone: second}}
	for row, s := range c.Subsystems[:min(len(c.Subsystems), mostAtAGlance)] {
		if s.Changed == 0 {
			break
		}
		way := &ways[s.Direction()+1]
		plot.Y.Names = append(plot.Y.Names, s.Name)
		way.addPoint(s.Name, toDigits(s.Shift.Value, 4), float64(row))
		way.Margin = append(way.Margin, toDigits(2*s.Shift.StandardError, 2))
	}
	plot.Series = ways
	return plot
}

func (c *comparison) overviews() []chart {
	means := chart{Title: "Means", X: axis{Label: "mean in " + c.a + c.unit, Scale: signedLog}, Y: axis{Label: "mean in " + c.b + c.unit, Scale: signedLog}}
	effects := chart{
		Title: "Effect and overlap", Rules: []rule{{Vertical: true}},
		X: axis{Label: "effect size, from " + c.a + " to " + c.b, Scale: signedLog, Include: numbers{-1, 1}}, Y: axis{Label: "overlap", Include: numbers{0, 1}},
	}
	for _, way := range []series{
		{Name: "no difference", Tone: muted}, {Name: "follows growth", Tone: good}, {Name: "shape", Tone: third},
		{Name: "reversed", Tone: bad}, {Name: "down", Tone: primary}, {Name: "up", Tone: second},
	} {
		way.Mark = dots
		mean, effect := way, way
		for _, change := range c.Changes[:c.Tested] {
			if direction(change) == way.Tone {
				mean.addPoint(change.Name, toDigits(change.A.Mean, 5), toDigits(change.B.Mean, 5))
				effect.addPoint(change.Name, toDigits(change.Effect.Value, 3), toDigits(change.Overlap.Value, 3))
			}
		}
		means.Series, effects.Series = append(means.Series, mean), append(effects.Series, effect)
	}
	return []chart{means, effects}
}
