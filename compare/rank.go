package compare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Group is a set of variables that keep the same proportions in every draw of both
// runs, like the steps of a pathway without branches.
type Group struct {
	// Members is a part of [Result.Changes]. The first stands for the rest.
	Members []Change
}

// Size says how much a flux has changed between two runs, in its own units:
//
//	d · (1 − overlap) · √(d / (rms A + rms B)),   d = √((mean B − mean A)² + (sd B − sd A)²)
//
// where d is the Wasserstein distance of two normal laws. The other factors discount a
// change that is lost in the flux's own spread, and one that is a small share of it.
func Size(a, b Side, overlap float64) float64 {
	d := distance(a, b)
	if d == 0 {
		return 0
	}
	return d * (1 - overlap) * math.Sqrt(d/(math.Hypot(a.Mean, a.SD)+math.Hypot(b.Mean, b.SD)))
}

func distance(a, b Side) float64 { return math.Hypot(b.Mean-a.Mean, b.SD-a.SD) }

// standing sorts changes into classes, the most telling first.
func (c Change) standing() int {
	switch {
	case !c.Discovery:
		return 3
	case c.FollowsGrowth:
		return 1
	case c.Loop:
		return 2
	}
	return 0
}

// rank forms the groups, and puts them and the changes in order.
func (r *Result) rank() {
	var tested, untested []Change
	for _, c := range r.Changes {
		if c.Size = Size(c.A, c.B, c.Overlap.Value); c.Tested() {
			tested = append(tested, c)
		} else {
			untested = append(untested, c)
		}
	}
	groups := r.gather(tested)
	for _, members := range groups {
		slices.SortStableFunc(members, r.leads)
	}
	slices.SortStableFunc(groups, func(x, y []Change) int {
		return cmp.Or(cmp.Compare(x[0].standing(), y[0].standing()), cmp.Compare(y[0].Size, x[0].Size), x[0].A.Index-y[0].A.Index)
	})
	r.Changes = append(slices.Concat(groups...), untested...)
	rest := r.Changes
	for _, members := range groups {
		r.Groups, rest = append(r.Groups, Group{rest[:len(members):len(members)]}), rest[len(members):]
	}
}

// leads orders a group: growth first, then the largest fluxes, and among equals an
// exchange or else an enzyme before a step that nobody would look for.
func (r *Result) leads(x, y Change) int {
	isGrowth := func(c Change) bool { return r.Growth != nil && c.Name == r.Growth.Name }
	first := func(has func(Change) bool) int {
		if has(x) == has(y) {
			return 0
		} else if has(x) {
			return -1
		}
		return 1
	}
	bySize := cmp.Compare(y.Size, x.Size)
	if math.Abs(x.Size-y.Size) <= x.Size/20 {
		bySize = 0
	}
	return cmp.Or(first(isGrowth), bySize, first(func(c Change) bool { return c.Exchange }),
		first(func(c Change) bool { return c.GeneRule != "" }), x.A.Index-y.A.Index)
}

// gather finds the proportional variables by sorting a projection of their profiles,
// so that each is compared only with its neighbours.
func (r *Result) gather(changes []Change) (groups [][]Change) {
	const tolerance = 1e-6
	profiles, keys, order := make([][]float64, len(changes)), make([]float64, len(changes)), make([]int, len(changes))
	for i, c := range changes {
		profiles[i], order[i] = r.profile(c), i
		for k, x := range profiles[i] {
			keys[i] += x * math.Cos(float64(k*k)) / profileDraws
		}
		if keys[i] < 0 {
			keys[i] = -keys[i]
			floats.Scale(-1, profiles[i])
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(keys[i], keys[j]) })
	var firsts []int
	for _, i := range order {
		g := len(firsts) - 1
		for ; g >= 0 && keys[i]-keys[firsts[g]] <= tolerance; g-- {
			if floats.Distance(profiles[i], profiles[firsts[g]], 2) <= tolerance {
				break
			}
		}
		if g < 0 || keys[i]-keys[firsts[g]] > tolerance {
			g, firsts, groups = len(firsts), append(firsts, i), append(groups, nil)
		}
		groups[g] = append(groups[g], changes[i])
	}
	return groups
}

// profileDraws is the number of each run's draws in a profile.
const profileDraws = 30

// profile returns some of a variable's draws in both runs and its means, at unit length.
func (r *Result) profile(c Change) []float64 {
	profile := []float64{c.A.Mean, c.B.Mean}
	for _, column := range [][]float64{r.A.Compared.Column(c.A.Index), r.B.Compared.Column(c.B.Index)} {
		for k := range profileDraws {
			profile = append(profile, column[k*len(column)/profileDraws])
		}
	}
	if norm := floats.Norm(profile, 2); norm > 0 {
		floats.Scale(1/norm, profile)
	}
	return profile
}
