package diagnose

import (
	"math"
	"math/bits"
	"slices"
	"sort"
	"unsafe"

	"gonum.org/v1/gonum/mathext"

	"github.com/carom-mc/carom/internal/radix"
	"github.com/carom-mc/carom/internal/simd"
)

// ranking holds draws in rising order, with the place of each in a series.
type ranking struct {
	values []float64
	places []uint32

	folded          []uint32
	lowest, highest []int // the ranks at the ends of each stretch's range
	sorter          radix.Sorter
}

func (r *ranking) sort(draws []float64) { r.values, r.places = r.sorter.Sort(draws) }

// dropFrom removes the draws from a given place on.
func (r *ranking) dropFrom(limit int) {
	if limit == len(r.places) {
		return
	}
	values, places, kept := r.values, r.places, 0
	for i, place := range places {
		if int(place) < limit {
			values[kept], places[kept] = values[i], place
			kept++
		}
	}
	r.values, r.places = values[:kept], places[:kept]
}

// quantile interpolates between the two nearest draws.
func (r *ranking) quantile(p float64) float64 {
	whole, part := math.Modf(p * float64(len(r.values)-1))
	below, above := r.values[int(whole)], r.values[int(whole)+1]
	return below + part*(above-below)
}

func (r *ranking) countUpTo(limit float64) int {
	return sort.Search(len(r.values), func(i int) bool { return r.values[i] > limit })
}

// fold replaces an even number of values by their distances from the median, and
// lists their indices from the nearest on. The distances on each side are in order
// already, so they are merged, the farthest first.
func (r *ranking) fold() (order []uint32) {
	distances, half := r.values, len(r.values)/2
	simd.Fold64(distances, (distances[half-1]+distances[half])/2)
	r.folded = resize(r.folded, 2*half)
	// With none negative their bits are in the same order, and compare sooner.
	merge(r.folded, unsafe.Slice((*uint64)(unsafe.Pointer(&distances[0])), 2*half))
	return r.folded
}

// merge orders distances that fall and then rise. The k+1 least lie side by side, from
// some low to low+k, and the greatest of them is at one end. Each step inwards waits for
// the one before, so four stretches are merged side by side.
func merge(order []uint32, distances []uint64) {
	n := len(order)
	distances, quarter := distances[:n], n/4
	lowOf := func(count int) int {
		first := max(n/2-count, 0)
		low := first + sort.Search(min(n/2, n-count)-first, func(i int) bool { return distances[first+i] <= distances[first+i+count] })
		for low > 0 && distances[low-1] == distances[low+count-1] {
			low-- // of two ends that tie, the steps drop the upper
		}
		return low
	}
	a, b, c, d := lowOf(quarter), lowOf(2*quarter), lowOf(3*quarter), 0
	for k := n - 1; k >= 4*quarter; k-- {
		order[k], d = farther(distances, d, k)
	}
	for k := quarter - 1; k >= 0; k-- {
		order[k], a = farther(distances, a, k)
		order[k+quarter], b = farther(distances, b, k+quarter)
		order[k+2*quarter], c = farther(distances, c, k+2*quarter)
		order[k+3*quarter], d = farther(distances, d, k+3*quarter)
	}
}

// farther returns which of low and low+span has the greater distance, and where the
// others then start. Arithmetic picks the index, since a branch would be a coin toss.
func farther(distances []uint64, low, span int) (index uint32, rest int) {
	step := int((distances[low+span] - distances[low]) >> 63)
	return uint32(low + span&(step-1)), low + step
}

// stretchOf returns how many successive draws of a chain must range widely: a
// half where that is long enough to tell, so that a chain stuck midway is seen.
func stretchOf(length int) int {
	const shortest = 30
	if length/2 >= shortest {
		return length / 2
	}
	return length
}

// narrowest finds the stretch whose range holds the fewest draws. It returns its
// chain, and the share of the other chains' draws that lie outside that range.
func (r *ranking) narrowest(chains [][]float64) (chain int, missed float64) {
	if len(chains) == 1 {
		return 0, 0
	}
	length := len(chains[0])
	stretches := len(chains)
	if stretchOf(length) < length {
		stretches *= 2
	}
	r.lowest = r.extremes(r.lowest, stretches, len(chains), 0, 1)
	r.highest = r.extremes(r.highest, stretches, len(chains), len(r.values)-1, -1)
	fewest, lowest, highest := math.MaxInt, 0.0, 0.0
	for k, low := range r.lowest {
		high := r.highest[k]
		if held := r.lastTie(high, 1) - r.lastTie(low, -1) + 1; held < fewest {
			chain, fewest, lowest, highest = k*len(chains)/stretches, held, r.values[low], r.values[high]
		}
	}
	for _, v := range chains[chain] {
		if lowest <= v && v <= highest {
			fewest--
		}
	}
	return chain, 1 - float64(fewest)/float64(len(r.values)-length)
}

// lastTie returns the last rank, going up or down, whose draw equals that of a given one.
func (r *ranking) lastTie(rank, step int) int {
	value := r.values[rank]
	if next := rank + step; next < 0 || next == len(r.values) || r.values[next] != value {
		return rank
	}
	if step > 0 {
		return r.countUpTo(value) - 1
	}
	first, _ := slices.BinarySearch(r.values, value)
	return first
}

// extremes returns the first rank of each stretch that is met on the way from one
// end of the ranking. Unless the chains disagree, that way is short.
func (r *ranking) extremes(dst []int, stretches, chains, rank, step int) []int {
	dst = resize(dst, stretches)
	for k := range dst {
		dst[k] = -1
	}
	half := len(r.values) / chains / 2
	size := uint32(half * 2 * chains / stretches)
	for missing := stretches; missing > 0; rank += step {
		place := r.places[rank]
		k := int(place / size)
		if middle := int(place) - 2*half*chains; middle >= 0 {
			if k = middle; stretches > chains {
				continue // the middle draw of an odd chain is in neither half
			}
		}
		// Whether a stretch is new is a coin toss, so no branch depends on it.
		isNew := dst[k] >> (bits.UintSize - 1)
		dst[k], missing = dst[k]&^isNew|rank&isNew, missing+isNew
	}
	return dst
}

// scoreTable holds the normal score of each rank.
type scoreTable struct {
	whole []float64
	// halfway holds the scores between two ranks, which only ties need. Zero
	// marks one that has not been computed.
	halfway []float64
	// ranks counts from zero, which is the order of draws that are sorted.
	ranks []uint32
}

// assign writes the score of each draw to its place. order lists the entries of r from
// the least value up, and ties share their mean rank.
func (t *scoreTable) assign(dst []float64, r *ranking, order []uint32) {
	for last := t.assignDistinct(dst, r, order, 0); last < len(order); last = t.assignDistinct(dst, r, order, last+1) {
		first := last - 1
		for last+1 < len(order) && r.values[order[last+1]] == r.values[order[first]] {
			last++
		}
		score := t.midway(first, last)
		for _, entry := range order[first : last+1] {
			dst[r.places[entry]] = score
		}
	}
}

// assignDistinct goes from a rank up to one that ties with the one before, and returns that.
func (t *scoreTable) assignDistinct(dst []float64, r *ranking, order []uint32, rank int) int {
	values, places, whole := r.values, r.places[:len(r.values)], t.whole[:len(order)]
	for previous := math.Inf(-1); rank < len(order); rank++ {
		entry := order[rank]
		if !(values[entry] > previous) {
			break
		}
		dst[places[entry]], previous = whole[rank], values[entry]
	}
	return rank
}

func (t *scoreTable) fit(n int) {
	if len(t.whole) == n {
		return
	}
	t.whole, t.halfway, t.ranks = resize(t.whole, n), resize(t.halfway, n), resize(t.ranks, n)
	clear(t.halfway)
	for i := range n / 2 {
		t.whole[i] = t.score(float64(i))
		t.whole[n-1-i] = -t.whole[i]
	}
	for i := range t.ranks {
		t.ranks[i] = uint32(i)
	}
}

func (t *scoreTable) midway(first, last int) float64 {
	middle := (first + last) / 2
	if (first+last)%2 == 0 {
		return t.whole[middle]
	}
	if t.halfway[middle] == 0 {
		t.halfway[middle] = t.score(float64(middle) + 0.5)
	}
	return t.halfway[middle]
}

// score is Blom's normal score for a rank counted from zero.
func (t *scoreTable) score(rank float64) float64 {
	return mathext.NormalQuantile((rank + 5.0/8) / (float64(len(t.whole)) + 1.0/4))
}
