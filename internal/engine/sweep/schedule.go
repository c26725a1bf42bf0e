package sweep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	// A schedule repeats after usualSweeps, or after fewer that make enoughVisits,
	// or after as many as its rarest direction needs, up to mostSweeps.
	usualSweeps, enoughVisits, mostSweeps = 16, 1 << 16, 256.0
	// Random numbers are drawn for batchVisits at a time, which stay in the cache.
	batchVisits = 128
	// A line with more than this chance of a visit in each batch is frequent.
	frequent = 0.25
	// With fewer lines than manyLines, starting threads costs more than it saves.
	manyLines = 500
)

// batch is a stretch of a sweep, of whose visits some have a tilt.
type batch struct {
	visits []simd.Visit
	tilted int
}

// schedule returns the batches of several sweeps, which are then made in turn. Each
// line's visits are evenly spaced. The first lines, which are the basis, all have
// some, so that the lines span the body.
//
// Each sweep has an order of its own. One fixed order would make a conveyor of
// any wall that many lines share, such as the slack of a simplex: each variable
// would seem to mix at once, while a sum over lines that come close together
// took about d² sweeps.
func schedule(lines []simd.Visit, rates []float64, basis, threads int) [][]batch {
	period := max(min(enoughVisits/int(floats.Sum(rates)+1)+4, usualSweeps), int(min(1/slices.Min(rates[:basis]), mostSweeps)))
	t := timetable{lines: lines, rates: slices.Clone(rates)}
	for k := range basis {
		t.rates[k] = max(rates[k], (1+1e-9)/float64(period))
	}
	t.total = floats.Sum(t.rates)
	if len(lines) < manyLines {
		threads = 1
	}
	sweeps, sorters := make([][]batch, period), make([][2]sorter, parallel.Workers(threads, period))
	parallel.Each(threads, period, func(worker, number int) {
		order := t.order(&sorters[worker][0], number)
		visits := make([]simd.Visit, len(order))
		for first := 0; first < len(order); first += batchVisits {
			part := order[first:min(first+batchVisits, len(order))]
			t.group(&sorters[worker][1], part)
			sweeps[number] = append(sweeps[number], newBatch(visits[first:first], part, lines))
		}
	})
	return sweeps
}

type timetable struct {
	lines []simd.Visit
	rates []float64
	total float64
}

// order returns the lines that a sweep visits. A rate that is not whole is met over several sweeps.
func (t timetable) order(s *sorter, sweep int) []int32 {
	offsets, phases := random.Quick(0), random.NewQuick(random.New(0, sweep))
	for k, rate := range t.rates {
		offset := offsets.Float64()
		count := math.Floor(offset+float64(sweep+1)*rate) - math.Floor(offset+float64(sweep)*rate)
		for j := phases.Float64(); j < count; j++ {
			s.add(int32(k), int(j/count*t.total))
		}
	}
	return s.sort(int(t.total) + 1)
}

// group puts lines of one length and kind together, so that the processor foresees
// where their loops end. Frequent lines may not move: a second visit in a row
// would undo the first.
func (t timetable) group(s *sorter, order []int32) {
	const longest = 63
	lines, most := t.lines, max(frequent*t.total/batchVisits, 1)
	for _, k := range order {
		if t.rates[k] <= most {
			s.add(k, int(min(lines[k].Count, longest)+(longest+1)*min(lines[k].Tilt+1, 1)))
		}
	}
	sorted := s.sort(2 * (longest + 1))
	for i, k := range order {
		if t.rates[k] <= most {
			order[i], sorted = sorted[0], sorted[1:]
		}
	}
}

func newBatch(space []simd.Visit, order []int32, lines []simd.Visit) batch {
	b := batch{visits: space}
	for _, k := range order {
		b.visits, b.tilted = append(b.visits, lines[k]), b.tilted+count(lines[k].Tilt >= 0)
	}
	return b
}

// sorter is a stable counting sort that keeps its space.
type sorter struct{ items, keys, next, sorted []int32 }

func (s *sorter) add(item int32, key int) {
	s.items, s.keys = append(s.items, item), append(s.keys, int32(key))
}

// sort returns the items that were added, whose keys are below the limit, and forgets them.
func (s *sorter) sort(limit int) []int32 {
	s.next, s.sorted = append(s.next[:0], make([]int32, limit+1)...), append(s.sorted[:0], s.items...)
	for _, key := range s.keys {
		s.next[key+1]++
	}
	for key := range limit {
		s.next[key+1] += s.next[key]
	}
	for i, key := range s.keys {
		s.sorted[s.next[key]] = s.items[i]
		s.next[key]++
	}
	s.items, s.keys = s.items[:0], s.keys[:0]
	return s.sorted
}
