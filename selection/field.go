package selection

import "slices"

const (
	// maxDeltas bounds a value in units of delta, so that no square overflows.
	maxDeltas = 1e100
	// leastVariance stands in for a variance of zero, in units of delta squared.
	leastVariance = 1e-12
)

// field is the state of the systems. Its observations are in units of delta and
// turned so that larger is better: the best system leads by 1 or more.
type field struct {
	round   int   // rounds completed
	alive   []int // the survivors, in rising order
	systems []tally
}

// tally sums up the observations of one system.
type tally struct {
	count                 int
	latest, mean, squares float64
	low, high             float64
	out                   int // the round after which it was dropped, or 0
}

func newField(systems int) *field {
	f := &field{alive: make([]int, systems), systems: make([]tally, systems)}
	for i := range f.alive {
		f.alive[i] = i
	}
	return f
}

func (t *tally) add(x float64) {
	if t.count++; t.count == 1 {
		t.low, t.high = x, x
	}
	t.low, t.high = min(t.low, x), max(t.high, x)
	step := x - t.mean
	t.mean += step / float64(t.count)
	t.squares += step * (x - t.mean)
	t.latest = x
}

func (t *tally) variance() float64 { return t.squares / float64(t.count-1) }

// leader is the first of the survivors with the greatest mean.
func (f *field) leader() int {
	leader := f.alive[0]
	for _, i := range f.alive {
		if f.systems[i].mean > f.systems[leader].mean {
			leader = i
		}
	}
	return leader
}

// drop marks a system as out. It stays in alive until the next sweep.
func (f *field) drop(system int) { f.systems[system].out = f.round }

func (f *field) sweep() {
	f.alive = slices.DeleteFunc(f.alive, func(i int) bool { return f.systems[i].out > 0 })
}

// choose ends the contest in favour of the leader.
func (f *field) choose() {
	leader := f.leader()
	for _, i := range f.alive {
		if i != leader {
			f.drop(i)
		}
	}
	f.sweep()
}
