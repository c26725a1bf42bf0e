package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/survey"
)

// Subsystem is how one pathway has changed. Loops are left out of it, unless most fluxes
// are loops, as in a model whose medium is left open.
type Subsystem struct {
	Name string
	// Members names its reactions, in the order of [Result.Changes]. Changed counts the
	// discoveries among them that do not just follow growth.
	Members []string
	Changed int
	// A and B are the mean total of its fluxes' sizes, whatever their signs, and Shift
	// is B less A.
	A, B  float64
	Shift Estimate
	// Size adds up how far the changed members have moved, each discounted by its
	// overlap. It is large too where flux has only gone from one member to another.
	Size float64
}

// Direction returns +1 for a pathway that has risen, −1 for one that has fallen, and
// 0 if no member has changed or the total is within three standard errors.
func (s Subsystem) Direction() int {
	if s.Changed == 0 || math.Abs(s.Shift.Value) <= 3*s.Shift.StandardError {
		return 0
	}
	return cmp.Compare(s.Shift.Value, 0)
}

// sumSubsystems lists the pathways in which any reaction was tested.
func (r *Result) sumSubsystems(runs [2]*survey.Survey) {
	loops := 0
	for _, c := range r.Changes[:r.Tested] {
		if c.Loop {
			loops++
		}
	}
	members := make(map[string][]Change)
	hasNets := slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Net })
	for _, c := range r.Changes {
		if c.Part && hasNets {
			continue // its net flux stands for it
		}
		for _, name := range c.Subsystems {
			if !c.Loop || 2*loops > r.Tested {
				members[name] = append(members[name], c)
			}
		}
	}
	var analyzer diagnose.Analyzer
	for name, changes := range members {
		if !changes[0].Tested() {
			continue
		}
		s, totals := Subsystem{Name: name}, [2][]float64{make([]float64, runs[0].Draws()), make([]float64, runs[1].Draws())}
		for _, c := range changes {
			if s.Members = append(s.Members, c.Name); c.Discovery && !c.FollowsGrowth {
				s.Changed, s.Size = s.Changed+1, s.Size+distance(c.A, c.B)*(1-c.Overlap.Value)
			}
			addSizes(totals[0], runs[0].Run.Column(c.A.Index))
			addSizes(totals[1], runs[1].Run.Column(c.B.Index))
		}
		a, b := analyzer.MeanOf(runs[0].Split(totals[0])), analyzer.MeanOf(runs[1].Split(totals[1]))
		s.A, s.B, s.Shift = a.Mean, b.Mean, Estimate{b.Mean - a.Mean, math.Hypot(a.MCSE, b.MCSE)}
		r.Subsystems = append(r.Subsystems, s)
	}
	slices.SortFunc(r.Subsystems, func(x, y Subsystem) int {
		return cmp.Or(cmp.Compare(y.Size, x.Size), cmp.Compare(math.Abs(y.Shift.Value), math.Abs(x.Shift.Value)), cmp.Compare(x.Name, y.Name))
	})
}

func addSizes(totals, column []float64) {
	for i := range totals {
		totals[i] += math.Abs(column[min(i, len(column)-1)])
	}
}
