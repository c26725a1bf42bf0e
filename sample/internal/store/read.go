package store

import (
	"context"
	"slices"
	"sync"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// slabBytes is about the most that one thread holds of whole coordinates, and
// cachedBytes what it can keep near at hand.
const slabBytes, cachedBytes = 32 << 20, 1 << 20

// Spread returns the index of the i-th of count items that are picked evenly
// from total, the last one included.
func Spread(i, count, total int) int { return ((i+1)*total - 1) / count }

// Picks returns the places of draws from..to-1, among length draws that are
// spread evenly over each stored chain.
func (s *Store) Picks(from, to, length int) []int {
	picks, stored := make([]int, to-from), s.Length()
	for i := range picks {
		picks[i] = Spread(from+i, length, stored)
	}
	return picks
}

// EachCoordinate calls use, from several threads, with each coordinate's picked
// values in every chain, which it may overwrite.
func (s *Store) EachCoordinate(ctx context.Context, threads int, picks []int, use func(worker, coordinate int, chains [][]float64)) error {
	// Reading from the file pays for each call, and from memory for each miss.
	width := min(8, cachedBytes/(8*len(picks)*len(s.chains))+1)
	if s.file != nil {
		width = 64
	}
	width = max(1, min(width, slabBytes/(8*len(picks)*len(s.chains))))
	var stretches []stretch
	for first := 0; first < s.coordinates; first += width {
		stretches = append(stretches, stretch{first, min(width, s.coordinates-first)})
	}
	return s.each(ctx, threads, picks, stretches, use)
}

// EachOf is [Store.EachCoordinate] for a few chosen coordinates.
func (s *Store) EachOf(ctx context.Context, threads int, picks, coordinates []int, use func(worker, coordinate int, chains [][]float64)) error {
	var stretches []stretch
	for _, coordinate := range coordinates {
		stretches = append(stretches, stretch{coordinate, 1})
	}
	return s.each(ctx, threads, picks, stretches, use)
}

// stretch is a run of neighbouring coordinates.
type stretch struct{ first, count int }

func (s *Store) each(ctx context.Context, threads int, picks []int, stretches []stretch, use func(worker, coordinate int, chains [][]float64)) error {
	return parallel.For(ctx, threads, len(stretches), func(worker, task int) error {
		first, b := stretches[task].first, slabs.Get().(*slab)
		defer slabs.Put(b)
		columns, err := b.load(s, first, stretches[task].count, picks)
		if err != nil {
			return err
		}
		for i, chains := range columns {
			use(worker, first+i, chains)
		}
		return nil
	})
}

// slab holds a few coordinates, indexed by coordinate, chain and draw.
type slab struct {
	values, scratch []float64
	chains          [][]float64
}

// slabs outlive a pass, so that the many passes of a long run leave no garbage.
var slabs = sync.Pool{New: func() any { return new(slab) }}

func (b *slab) load(s *Store, first, count int, picks []int) ([][][]float64, error) {
	size := count * len(s.chains) * len(picks)
	b.values = slices.Grow(b.values[:0], size)[:size]
	b.chains = b.chains[:0]
	for i := range count * len(s.chains) {
		b.chains = append(b.chains, b.values[i*len(picks):][:len(picks)])
	}
	columns := slices.Collect(slices.Chunk(b.chains, len(s.chains)))
	for c := range s.chains {
		s.touch(c, first, count, picks)
		for from, to := 0, 0; from < len(picks); from = to {
			number := picks[from] / s.span
			for to < len(picks) && picks[to] < (number+1)*s.span {
				to++
			}
			part, err := s.part(c, number, first, count, &b.scratch)
			if err != nil {
				return nil, err
			}
			for i := range count {
				dst, start := columns[i][c][from:to], (i-number)*s.span
				if picks[to-1]-picks[from] == len(dst)-1 {
					copy(dst, part[start+picks[from]:])
					continue
				}
				for t, pick := range picks[from:to] {
					dst[t] = part[start+pick]
				}
			}
		}
	}
	return columns, nil
}

// Reader reads whole draws. It is quickest on neighbouring ones, and is for one
// goroutine at a time.
type Reader struct {
	store         *Store
	chain, number int
	tile, scratch []float64
	values        []float64
}

// NewReader returns a reader of the draws that are now stored.
func (s *Store) NewReader() *Reader {
	return &Reader{store: s, chain: -1, values: make([]float64, s.coordinates)}
}

// Draw returns one draw, which is valid until the next call.
func (r *Reader) Draw(chain, index int) ([]float64, error) {
	s := r.store
	if number := index / s.span; chain != r.chain || number != r.number {
		r.chain = -1
		tile, err := s.part(chain, number, 0, s.coordinates, &r.scratch)
		if err != nil {
			return nil, err
		}
		r.chain, r.number, r.tile = chain, number, tile
	}
	offset := index % s.span
	for i := range r.values {
		r.values[i] = r.tile[i*s.span+offset]
	}
	return r.values, nil
}

// touch reads each cache line that load will copy from a chain. They lie all over
// memory, and this way the processor waits for them together and not in turn.
//
//go:noinline
func (s *Store) touch(chain, first, count int, picks []int) (sum float64) {
	tiles := s.chains[chain].tiles
	tiles = tiles[:min(picks[len(picks)-1]/s.span+1, len(tiles))]
	for _, tile := range tiles[min(picks[0]/s.span, len(tiles)):] {
		for i := first * s.span; i < (first+count)*s.span; i += Chunk {
			sum += tile[i]
		}
	}
	return sum
}
