package anneal

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// walker anneals one state by compound moves, in floating point.
//
// Where penalties dwarf costs, every single flip from an allowed state breaks a
// constraint, so replicas freeze long before they can feel the costs. A compound move
// is an ejection chain (Glover, 1996): it flips one spin, and then again and again the
// most willing of those that are strongly linked to a flipped one, until the damage is
// mended. Metropolis's rule judges the chain as a whole. That finds the swaps of an
// assignment or the flip of a tied group from the weights alone, at any ratio of scales.
type walker struct {
	*ties
	rng   *rand.Rand
	spins []int8
	// fields holds the local fields.
	fields []float64

	// The move under way: the spins that it has flipped, and those that it may flip next.
	flipped, frontier []int
	// joined holds, by spin, the number of the last move in which it was either.
	joined []int
	moves  int
	// work counts the links and spins that were looked at.
	work int
}

// ties is a system with the strong links of each spin picked out.
type ties struct {
	*system
	strong [][]int
}

func newTies(s *system) *ties {
	const strongShare = 1.0 / 256
	t := &ties{s, make([][]int, len(s.links))}
	for v, links := range s.links {
		var heaviest float64
		for _, l := range links {
			heaviest = max(heaviest, math.Abs(l.weight))
		}
		for _, l := range links {
			if math.Abs(l.weight) >= strongShare*heaviest {
				t.strong[v] = append(t.strong[v], l.spin)
			}
		}
	}
	return t
}

// newWalker starts from spins, which it changes.
func (t *ties) newWalker(spins []int8, rng *rand.Rand) *walker {
	w := &walker{ties: t, rng: rng, spins: spins, fields: make([]float64, len(spins)), joined: make([]int, len(spins))}
	w.refresh()
	return w
}

// refresh rids the fields of the rounding that flips leave behind.
func (w *walker) refresh() {
	for v := range w.fields {
		w.fields[v] = w.localField(w.spins, v)
	}
}

// cost is what flipping a spin adds to the energy.
func (w *walker) cost(v int) float64 { return -2 * float64(w.spins[v]) * w.fields[v] }

func (w *walker) flip(v int) {
	w.spins[v] = -w.spins[v]
	step, fields := 2*float64(w.spins[v]), w.fields
	for _, l := range w.links[v] {
		fields[l.spin] += step * l.weight
	}
	w.work += 4 + len(w.links[v])
}

// chain makes a move that starts at spin v, and returns its cost. It ends once that is
// at most allowed, or the damage is mended as far as it can be.
func (w *walker) chain(v int, allowed float64) (total float64) {
	const usualLength = 8
	longest := usualLength / (1 - w.rng.Float64()) // a heavy tail, since a tied group may have any size
	w.moves++
	w.flipped, w.frontier, w.joined[v] = w.flipped[:0], w.frontier[:0], w.moves
	for peak := 0.0; ; {
		total += w.cost(v)
		w.flip(v)
		w.flipped, peak = append(w.flipped, v), max(peak, total)
		if total <= allowed || float64(len(w.flipped)) > longest {
			return total
		}
		w.widen(v)
		place := w.next(total, peak, allowed)
		if place < 0 {
			return total
		}
		v = w.take(place)
	}
}

// next returns the place in the frontier of the spin that a chain flips next, or -1.
func (w *walker) next(total, peak, allowed float64) int {
	place, cost := w.mostWilling()
	switch after := total + cost; {
	case cost > peak || total < peak/mended && cost > -total/2:
		// What is left may be a lesser penalty, which a further chain can mend.
		if total > peak/dwarfed || w.rng.IntN(2) == 0 {
			return -1
		}
		w.widenFully()
		place, _ = w.mostWilling()
	case len(w.flipped) == 1 && total > mended*allowed && w.rng.IntN(3) == 0:
		// The most willing flip mends a penalty, but another may lead to a better state.
		place = w.rng.IntN(len(w.frontier))
	case after > allowed && after < peak/mended && len(w.frontier) > 1 && w.rng.IntN(4) > 0:
		// To close the chain here would be refused, so pass the damage on if that is cheap.
		closing := w.take(place)
		place, cost = w.mostWilling()
		if w.frontier = append(w.frontier, closing); cost > peak/mended {
			place = len(w.frontier) - 1
		}
	}
	return place
}

// take removes a spin from the frontier.
func (w *walker) take(place int) (v int) {
	last := len(w.frontier) - 1
	v, w.frontier[place] = w.frontier[place], w.frontier[last]
	w.frontier = w.frontier[:last]
	return v
}

// mended is the factor by which a chain's cost must fall from its peak to count as such.
const mended = 8

func (w *walker) widen(v int) {
	for _, u := range w.strong[v] {
		w.join(u)
	}
	w.work += len(w.strong[v]) + len(w.frontier)
}

// widenFully takes in the weak links too.
func (w *walker) widenFully() {
	for _, v := range w.flipped {
		if len(w.strong[v]) < len(w.links[v]) {
			for _, l := range w.links[v] {
				w.join(l.spin)
			}
			w.work += len(w.links[v])
		}
	}
	w.work += len(w.frontier)
}

func (w *walker) join(v int) {
	if w.joined[v] != w.moves {
		w.joined[v], w.frontier = w.moves, append(w.frontier, v)
	}
}

func (w *walker) mostWilling() (place int, least float64) {
	place, least = -1, math.Inf(1)
	for k, u := range w.frontier {
		if cost := w.cost(u); cost < least {
			place, least = k, cost
		}
	}
	return place, least
}

func (w *walker) undo() {
	for _, v := range w.flipped {
		w.flip(v)
	}
}

// cool anneals for some work, and returns the best state that it passed through.
// Energies are those of measure, which also keeps their running total from drifting.
func (w *walker) cool(ctx context.Context, s schedule, work int, measure func([]int8) float64) (best []int8) {
	best = slices.Clone(w.spins)
	least, next := measure(best), w.rng.IntN(len(best))
	for stage := 0; stage < s.stages && ctx.Err() == nil; stage++ {
		w.refresh()
		temperature, above := s.temperature(stage), measure(w.spins)-least
		for heed := w.work; w.work < work/s.stages*(stage+1); next = (next + 1) % len(best) {
			allowed := temperature * w.rng.ExpFloat64()
			if cost := w.chain(next, allowed); cost > allowed {
				w.undo()
			} else if above += cost; above < 0 {
				copy(best, w.spins)
				above, w.work = 0, w.work+len(best)/32
			}
			if w.work > heed {
				if heed = w.work + 1<<20; ctx.Err() != nil {
					break
				}
			}
		}
		least = measure(best)
	}
	return best
}

// dwarfed is a ratio of a penalty to a cost that seldom comes about by chance.
const dwarfed = 1000

// trial is the size of what a compound move cost, and of what its first flip did.
type trial struct{ cost, barrier float64 }

// probe tries compound moves from a local minimum, and returns those that change the energy.
func (t *ties) probe(ctx context.Context, rng *rand.Rand) (trials []trial) {
	const mostWork, leastProbes = 2e7, 512
	spins := make([]int8, len(t.links))
	for v := range spins {
		spins[v] = int8(2*rng.IntN(2) - 1)
	}
	t.descend(ctx, spins)
	w, order := t.newWalker(spins, rng), rng.Perm(len(spins))
	for k := 0; k < max(len(order), leastProbes) && w.work < mostWork; k++ {
		v := order[k%len(order)]
		barrier := w.cost(v)
		cost := w.chain(v, 0)
		if math.Abs(cost) > 1e-15*math.Abs(barrier) {
			trials = append(trials, trial{math.Abs(cost), math.Abs(barrier)})
		}
		// Walking on among the allowed states shows more of the costs.
		if cost > max(barrier/dwarfed, 0) {
			w.undo()
		}
	}
	return trials
}

// costSchedule reports whether the trials show penalties, and returns the temperatures
// that suit the costs beneath them. The sign of a penalty is a move that is far cheaper
// than its first flip, or than the heaviest term.
func costSchedule(trials []trial, heaviest float64) (s schedule, penalised bool) {
	var costs, barriers []float64
	farCheaper := 0
	for _, t := range trials {
		if costs = append(costs, t.cost); t.cost < t.barrier/mended {
			barriers = append(barriers, t.barrier)
		}
		if t.cost < t.barrier/dwarfed {
			farCheaper++
		}
	}
	slices.Sort(barriers)
	slices.Sort(costs)
	small, _ := slices.BinarySearch(costs, heaviest/dwarfed)
	if 4*small < len(trials) {
		small = 0
	}
	if 4*len(barriers) > len(trials) || 10*farCheaper > len(barriers) {
		below, _ := slices.BinarySearch(costs, barriers[len(barriers)/2]/mended)
		small = max(small, below)
	}
	if small == 0 {
		return s, false
	}
	return schedule{hot: 0.4 * costs[small*3/4], cold: 0.08 * costs[small/20]}, true
}
