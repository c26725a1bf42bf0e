package markov

import (
	"context"
	"maps"
	"math"
	"slices"
)

// reduction is a simpler chain whose eigenvalues give those of a closed class. It is
// found from the pattern of equal entries, so it suffers nothing from an ill-conditioned
// eigenproblem. A run of successes, whose eigenvalues are one Jordan block that rounding
// would scatter over a disc, comes down to a single state.
type reduction struct {
	// out holds each state's moves away, or nil once it is merged into another.
	out  []map[int32]float64
	stay []float64
	// split holds the eigenvalues of I − P that merging has split off.
	split []float64
	// restart is the chance, or the rate, of the moves that were the same from every state.
	restart float64
}

// maxReducedEntries bounds the size of a class that is copied for reduction.
const maxReducedEntries = 4e6

// sameWeight allows for the rounding of a sum or a quotient.
func sameWeight(a, b float64) bool { return math.Abs(a-b) <= 1e-15*max(a, b) }

// reduce returns nil if there is nothing to simplify, or it is not worth a look.
func (a *analysis) reduce(worthwhile bool) *reduction {
	b := a.recurrent
	if !worthwhile || a.rough || b.Entries() > maxReducedEntries {
		return nil
	}
	r := &reduction{out: make([]map[int32]float64, b.Order()), stay: a.closedStays()}
	for i := range r.out {
		r.out[i] = make(map[int32]float64, len(b.Neighbours(i)))
		for k, weight := range b.Row(b.Out, i) {
			if weight > 0 {
				r.out[i][b.Neighbours(i)[k]] = weight
			}
		}
	}
	if r.lump(a.ctx); r.split == nil {
		r.removeRestarts(a.chain.continuous)
	}
	if r.split == nil && r.restart == 0 {
		return nil
	}
	return r
}

// lump merges, for as long as there are any, two states whose moves to all others are the
// same. Their difference is a left eigenvector, and the merged chain has the other
// eigenvalues (Kemeny and Snell, Finite Markov Chains, section 6.3).
func (r *reduction) lump(ctx context.Context) {
	l := lumper{reduction: r, sums: make([]uint64, len(r.out)), in: make([][]int32, len(r.out)), bySum: map[uint64]int32{}}
	for i, row := range r.out {
		for j, weight := range row {
			l.sums[i], l.in[j] = l.sums[i]+fingerprint(j, weight), append(l.in[j], int32(i))
		}
		l.pending = append(l.pending, int32(i))
	}
	for len(l.pending) > 0 && ctx.Err() == nil {
		i := l.pending[len(l.pending)-1]
		if l.pending = l.pending[:len(l.pending)-1]; r.out[i] == nil {
			continue
		}
		if j := l.twinOf(i); j >= 0 {
			l.merge(i, j)
		}
	}
}

// lumper finds twin states by the sums of their moves' fingerprints.
type lumper struct {
	*reduction
	sums  []uint64
	bySum map[uint64]int32
	// in lists the states that move, or once moved, to each.
	in      [][]int32
	pending []int32
}

// fingerprint is the same for weights that differ by rounding, save at a rare boundary.
func fingerprint(to int32, weight float64) uint64 {
	if weight == 0 {
		return 0
	}
	x := ((math.Float64bits(weight)+1<<19)>>20)*0x9e3779b97f4a7c15 + uint64(to)*0xbf58476d1ce4e5b9
	return (x ^ x>>31) * 0x94d049bb133111eb
}

// twinOf returns a twin of state i, or -1.
func (l *lumper) twinOf(i int32) int32 {
	if j, found := l.bySum[l.sums[i]]; found && l.areTwins(i, j) {
		return j
	}
	l.bySum[l.sums[i]] = i
	for _, j := range slices.Concat(slices.Sorted(maps.Keys(l.out[i])), l.in[i]) {
		if l.areTwins(i, j) {
			return j
		}
	}
	return -1
}

func (l *lumper) areTwins(i, j int32) bool {
	if i == j || l.out[j] == nil || l.sums[i]-fingerprint(j, l.out[i][j]) != l.sums[j]-fingerprint(i, l.out[j][i]) {
		return false
	}
	for _, pair := range [][2]int32{{i, j}, {j, i}} {
		for k, weight := range l.out[pair[0]] {
			if k != pair[1] && !sameWeight(weight, l.out[pair[1]][k]) {
				return false
			}
		}
	}
	return true
}

// merge folds one of two twins into the other: the one with fewer ways in, to save work.
func (l *lumper) merge(kept, gone int32) {
	if len(l.in[kept]) < len(l.in[gone]) {
		kept, gone = gone, kept
	}
	value := l.out[gone][kept]
	for _, j := range slices.Sorted(maps.Keys(l.out[kept])) {
		value += l.out[kept][j]
	}
	l.split, l.out[gone] = append(l.split, value), nil
	for _, i := range l.in[gone] {
		weight := l.out[i][gone]
		if weight == 0 {
			continue
		}
		delete(l.out[i], gone)
		if l.sums[i] -= fingerprint(gone, weight); i == kept {
			l.stay[i] += weight
			continue
		}
		before := l.out[i][kept]
		if l.out[i][kept] += weight; before == 0 {
			l.in[kept] = append(l.in[kept], i)
		}
		l.sums[i] += fingerprint(kept, before+weight) - fingerprint(kept, before)
		l.pending = append(l.pending, i)
	}
	l.pending = append(l.pending, kept)
}

// removeRestarts takes out the moves to a state that all others make, and most of them with
// the same weight m. In P = 1·mᵀ + R, the eigenvalues other than 1 are those of R, which
// may be reversible or fall apart into classes.
func (r *reduction) removeRestarts(continuous bool) {
	for _, j := range slices.Sorted(maps.Keys(r.out[0])) {
		r.removeRestart(j, continuous)
	}
	r.removeRestart(0, continuous)
}

func (r *reduction) removeRestart(j int32, continuous bool) {
	least, equal := math.Inf(1), 0
	for i, row := range r.out {
		if int32(i) != j {
			if least = min(least, row[j]); least == 0 {
				return
			}
		}
	}
	for _, row := range r.out {
		if sameWeight(row[j], least) {
			equal++
		}
	}
	if 2*equal <= len(r.out) || !continuous && r.stay[j] < least && !sameWeight(r.stay[j], least) {
		return
	}
	for _, row := range r.out {
		if row[j] == 0 || sameWeight(row[j], least) {
			delete(row, j)
		} else {
			row[j] -= least
		}
	}
	r.stay[j], r.restart = max(0, r.stay[j]-least), r.restart+least
}

// chain returns what is left.
func (r *reduction) chain(continuous bool) (*Chain, error) {
	place, m := make([]int, len(r.out)), sparseMatrix(0, len(r.out))
	for i, row := range r.out {
		if place[i] = m.Order; row != nil {
			m.Order++
		}
	}
	for i, row := range r.out {
		for j, weight := range row {
			m.add(place[i], place[j], weight)
		}
		if row != nil && !continuous {
			m.add(place[i], place[i], r.stay[i])
		}
	}
	if continuous {
		return New(m, Rates)
	}
	return New(m, Weights)
}

// spectrumBy finds the gaps of the closed class from its reduction.
func (a *analysis) spectrumBy(r *reduction) (Spectrum, error) {
	continuous := a.chain.continuous
	rest, err := r.chain(continuous)
	if err != nil {
		return Spectrum{}, err
	}
	s := Spectrum{exactly(math.Inf(1)), exactly(math.Inf(1))}
	if rest.States() > 1 {
		inner := a.on(rest)
		if err = inner.findLaws(); err == nil {
			s, err = inner.spectrum()
		}
	}
	restored := func(b Bracket) Bracket {
		shift := func(gap float64) float64 {
			if continuous {
				return r.restart + gap
			}
			return r.restart + (1-r.restart)*gap
		}
		return Bracket{shift(b.Value), shift(b.Lower), shift(b.Upper), b.Exact}
	}
	s = Spectrum{restored(s.Gap), restored(s.AbsoluteGap)}
	for _, value := range r.split {
		if s.Gap = least(s.Gap, exactly(value)); !continuous {
			value = min(value, 2-value)
		}
		s.AbsoluteGap = least(s.AbsoluteGap, exactly(value))
	}
	return s, err
}
