package diagnose

import (
	"math"
	"math/bits"
	"slices"
	"sort"
	"unsafe"

	"gonum.org/v1/gonum/mathext"

	"github.com/carom-mc/carom/internal/radix"
)

// ranking holds draws in rising order, with the place of each in a series.
type ranking struct {
	values []float64
	places []uint32

	arranged        []float64
	lowest, highest []int // the ranks at the ends of each stretch's range
	sorter          radix.Sorter
}

func (r *ranking) sort(chains [][]float64) {
	r.arranged = arrange(r.arranged, chains)
	r.values, r.places = r.sorter.Sort(r.arranged)
}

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

// foldInto ranks the distances from the median of an even number of draws. Those
// on each side are in order already, so they are merged, the farthest first. It
// overwrites the values.
//
// Each step of a merge waits for the one before, so the far and the near half of
// the draws are merged side by side, and as integers, which compare sooner.
func (r *ranking) foldInto(folded *ranking) {
	distances, half := r.values, len(r.values)/2
	median := (distances[half-1] + distances[half]) / 2
	for i, value := range distances {
		distances[i] = math.Abs(value - median)
	}
	folded.values, folded.places = resize(folded.values, 2*half), resize(folded.places, 2*half)
	near := sort.Search(half, func(i int) bool { return distances[i] <= distances[i+half] })
	merge(asIntegers(folded.values), folded.places, asIntegers(distances), r.places, near)
}

// asIntegers returns the bits of numbers, which are in the same order if none is negative.
func asIntegers(values []float64) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

func merge(merged []uint64, places []uint32, distances []uint64, sources []uint32, near int) {
	half, far := len(distances)/2, 0
	places, merged, sources = places[:len(distances)], merged[:len(distances)], sources[:len(distances)]
	for i := half - 1; i >= 0; i-- {
		from, step := farther(distances, far, half+i)
		merged[half+i], places[half+i], far = distances[from], sources[from], far+step
		from, step = farther(distances, near, i)
		merged[i], places[i], near = distances[from], sources[from], near+step
	}
}

// farther returns which of low and low+span has the greater distance, and 1 if that
// is low. Arithmetic picks the index, since a branch would be a coin toss.
func farther(distances []uint64, low, span int) (index, step int) {
	step = int((distances[low+span] - distances[low]) >> 63)
	return low + span&(step-1), step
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
}

// assign writes the score of each draw to its place. Ties share their mean rank.
func (t *scoreTable) assign(dst []float64, r *ranking) {
	t.fit(len(r.values))
	values, places, whole := r.values, r.places[:len(r.values)], t.whole[:len(r.values)]
	for i := 0; i < len(values); i++ {
		if i+1 == len(values) || values[i+1] != values[i] {
			dst[places[i]] = whole[i]
			continue
		}
		first := i
		for i+1 < len(values) && values[i+1] == values[first] {
			i++
		}
		score := t.midway(first, i)
		for _, place := range places[first : i+1] {
			dst[place] = score
		}
	}
}

func (t *scoreTable) fit(n int) {
	if len(t.whole) == n {
		return
	}
	t.whole, t.halfway = resize(t.whole, n), resize(t.halfway, n)
	clear(t.halfway)
	for i := range n / 2 {
		t.whole[i] = t.score(float64(i))
		t.whole[n-1-i] = -t.whole[i]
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
