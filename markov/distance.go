package markov

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

// tie is the share by which a distance may exceed epsilon through rounding and still count as mixed.
const tie = 4e-12

func variation(p, q []float64) float64 { return min(1, simd.Distance64(p, q)/2) }

func (a *analysis) mixed(distance float64) bool { return distance <= a.Epsilon*(1+tie) }

// weightedNorm returns the 2-norm of p/π − 1, weighted by π.
func (a *analysis) weightedNorm(p []float64) float64 {
	sum := 0.0
	for i, mass := range a.law {
		if off := p[i] - mass; off != 0 {
			sum += off * (off / mass)
		}
	}
	return math.Sqrt(sum)
}

// unmixed lists the rows that are still farther than epsilon from the stationary law.
func (l *ladder) unmixed(p laws) []int {
	rows := l.expand(p)
	return statesWhere(rows.Rows, func(i int) bool { return !l.mixed(variation(rows.Row(i), l.law)) })
}

// mixingTime doubles the time until all rows have mixed, and then bisects. No
// row's distance ever rises, so a row that has mixed too early to matter is dropped.
func (l *ladder) mixingTime() (Bracket, error) {
	if l.Start == nil && l.mixed(1-slices.Min(l.law)) || l.Start != nil && l.mixed(variation(l.Start, l.law)) {
		return exactly(0), nil
	}
	var slow laws // the rows that have not mixed after steps
	var rows []int
	steps, level := 0.0, 0
	sofar := func() Bracket {
		return Bracket{Value: math.NaN(), Lower: (steps + 1) * l.chain.step, Upper: math.Inf(1)}
	}
	for ; ; level++ {
		if level == l.levels() {
			return sofar(), nil
		}
		l.report("squaring the matrix", 1-1/(1+float64(level)/8))
		p, err := l.after(math.Ldexp(1, level))
		if err != nil {
			return sofar(), err
		}
		late := l.unmixed(p)
		if len(late) == 0 {
			break
		}
		slow, rows, steps = p, late, math.Ldexp(1, level)
	}
	for level -= 2; level >= 0 && steps+math.Ldexp(1, level) > steps; level-- {
		if rows != nil {
			slow, rows = slow.keep(rows), nil
		}
		p := l.times(slow, l.rungs[level])
		if err := l.ctx.Err(); err != nil {
			return sofar(), err
		}
		if late := l.unmixed(p); len(late) > 0 {
			slow, rows, steps = p, late, steps+math.Ldexp(1, level)
		}
	}
	return exactly((steps + 1) * l.chain.step), nil
}

// curves fills in the distances at each of m's times, and the profiles at a few.
func (l *ladder) curves(m *Mixing) error {
	const profiles = 6
	for k, t := range m.Times {
		l.report("measuring distances", float64(k)/float64(len(m.Times)))
		steps := math.Round(t / l.chain.step)
		if steps >= math.Ldexp(1, l.levels()) {
			l.fallShort("a time is too late for its distances to be computed")
			return nil
		}
		p, err := l.after(steps)
		if err != nil {
			return err
		}
		rows := l.expand(p)
		distances, norms := make([]float64, rows.Rows), make([]float64, rows.Rows)
		parallel.Each(l.Threads, rows.Rows, func(_, i int) {
			distances[i], norms[i] = variation(rows.Row(i), l.law), l.weightedNorm(rows.Row(i))
		})
		m.Distance, m.WeightedNorm = append(m.Distance, slices.Max(distances)), append(m.WeightedNorm, slices.Max(norms))
		if l.Start == nil {
			m.PairDistance = append(m.PairDistance, l.diameter(rows, distances))
		}
		if k%((len(m.Times)+profiles-1)/profiles) == 0 {
			m.Profiles = append(m.Profiles, l.profile(t, rows.Row(floats.MaxIdx(distances))))
		}
	}
	return l.ctx.Err()
}

// diameter returns the greatest distance between two rows. It skips the pairs
// that the triangle inequality through the stationary law rules out.
func (l *ladder) diameter(rows dense.Matrix, distances []float64) float64 {
	const group = 16 // rows that stay in cache while the others pass by
	order := statesWhere(rows.Rows, func(int) bool { return true })
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(distances[j], distances[i]) })
	known := 0.0
	for _, j := range order {
		known = max(known, variation(rows.Row(order[0]), rows.Row(j)))
	}
	found := slices.Repeat([]float64{known}, (len(order)+group-1)/group)
	parallel.Each(l.Threads, len(found), func(_, g int) {
		best, members := known, order[g*group:min(len(order), (g+1)*group)]
		for _, j := range order[g*group:] {
			for _, i := range members {
				if min(1, distances[i]+distances[j]) > best*(1+tie) && l.ctx.Err() == nil {
					best = max(best, variation(rows.Row(i), rows.Row(j)))
				}
			}
		}
		found[g] = best
	})
	return slices.Max(found)
}

// Profile is the curve of Lovász and Simonovits at one time, from the start
// that is then the farthest: the most by which the chain's chance of being in
// a set exceeds that set's stationary mass. Its peak is the distance.
type Profile struct {
	Time float64
	// Mass and Excess are corners of the curve: all of them, or about 64 and the peak.
	Mass, Excess []float64
	// Envelope is the theorem's upper bound at each mass.
	Envelope []float64
}

func (a *analysis) profile(t float64, p []float64) Profile {
	const corners = 64
	order := statesWhere(len(p), func(i int) bool { return p[i] > 0 || a.law[i] > 0 })
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[j]/a.law[j], p[i]/a.law[i]) })
	curve := Profile{Time: t, Mass: []float64{0}, Excess: []float64{0}}
	mass, excess := 0.0, 0.0
	for k, i := range order {
		mass, excess = min(1, mass+a.law[i]), max(0, excess+p[i]-a.law[i])
		last := k+1 == len(order)
		if last || len(order) <= corners || mass-curve.Mass[len(curve.Mass)-1] >= 1.0/corners ||
			p[i] > a.law[i] && p[order[k+1]] <= a.law[order[k+1]] {
			curve.Mass, curve.Excess = append(curve.Mass, mass), append(curve.Excess, excess)
		}
	}
	return curve
}

// trail is the distances of one law after each step.
type trail struct{ distance, norm []float64 }

// follow steps a law through the sparse matrix until it has been mixed for as
// long as it took to mix and the wanted times are past, or the steps run out.
func (a *analysis) follow(start []float64, steps int) (t trail) {
	m, p, next := a.chain.moves, slices.Clone(start), make([]float64, len(start))
	advance := m.Product(a.Threads, a.chain.stay, 1, m.In(), m.Out)
	wanted := slices.Max(append([]float64{leastHorizon}, a.Times...))
	for step := 0; step <= steps && a.ctx.Err() == nil; step++ {
		a.report("following one start", float64(step)/float64(steps+1))
		t.distance = append(t.distance, variation(p, a.law))
		if a.Start != nil {
			t.norm = append(t.norm, a.weightedNorm(p))
		}
		if float64(step) >= wanted && a.mixed(t.distance[step/2]) {
			break
		}
		advance(next, p)
		p, next = next, p
	}
	return t
}
