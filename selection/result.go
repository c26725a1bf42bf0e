package selection

import "math"

// Result is the outcome of [Select].
type Result struct {
	// Best is the chosen system, or -1 if the run stopped early.
	Best int
	// Replications counts those that were used, the recorded ones included.
	Replications int
	Rounds       int
	Alpha        float64
	Procedure    Procedure
	Guarantee    Guarantee
	// Assumes says in words for what noise the guarantee holds.
	Assumes string
	// Contradiction says how the replications belie that, if the guarantee is [Void].
	Contradiction string
	Systems       []Standing
}

// Standing is how one system fared.
type Standing struct {
	// Mean and StandardError are NaN where there are too few replications. They
	// take no account of the stopping, which flatters the survivors.
	Mean, StandardError float64
	Replications        int
	// Out is the round, from 1, after which the system was dropped, or 0.
	Out int
	// Wanted is, for a survivor of a run that stopped early, the number of
	// replications that it should have in all before the next call.
	Wanted int
}

func (c *contest) result() Result {
	f := c.field
	r := Result{
		Best: -1, Replications: c.used, Rounds: f.round,
		Alpha: c.options.Alpha, Procedure: c.options.Procedure,
		Systems: make([]Standing, len(f.systems)),
	}
	r.Guarantee, r.Assumes = c.rule.guarantee()
	if r.Contradiction = c.contradiction(); r.Contradiction != "" {
		r.Guarantee = Void
	}
	for i, t := range f.systems {
		s := Standing{Mean: math.NaN(), StandardError: math.NaN(), Replications: t.count * c.options.Batch, Out: t.out}
		if t.count > 0 {
			s.Mean = t.mean * c.problem.unit()
			s.StandardError = math.Sqrt(t.variance()/float64(t.count)) * c.problem.Delta
		}
		r.Systems[i] = s
	}
	if len(f.alive) == 1 {
		r.Best = f.alive[0]
		return r
	}
	if r.Guarantee == Void && r.Procedure == Betting {
		return r // more replications would not help
	}
	for _, i := range f.alive {
		r.Systems[i].Wanted = c.wanted(i) * c.options.Batch
	}
	return r
}

// wanted looks further than one round, so that whoever makes the replications by
// hand needs few trips and wastes little.
func (c *contest) wanted(system int) int {
	const leastStep = 10
	count := c.field.systems[system].count
	return max(c.rule.quota(c.field, system), c.rule.firstStage(), count+max(leastStep, count/4))
}
