package sweep

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/polytope"
)

const (
	// A direction of at least longLine entries gives up to variants short lines,
	// each by adding up to mostTerms other directions to it.
	longLine, variants, mostTerms = 4, 4, 4
	// Each term is the best of the finalists, which are those that look best among
	// the candidates. It is scaled by at most mostScale, and must lower the price by worthwhile.
	candidates, finalists = 24, 8
	mostScale, worthwhile = 4, 0.9
	// cancelled is the share of its terms under which a sum is their round-off.
	cancelled = 1e-14
)

// signature has a bit for each wall that a line crosses, which walls may share.
type signature [4]uint64

func signatureOf(line polytope.Direction) (s signature) {
	for _, wall := range line.Walls {
		bit := uint32(wall) * 0x9e3779b1 >> 24
		s[bit/64] |= 1 << (bit % 64)
	}
	return s
}

// distance is about the number of walls that just one of two lines crosses.
func (s *signature) distance(t *signature) int {
	return bits.OnesCount64(s[0]^t[0]) + bits.OnesCount64(s[1]^t[1]) + bits.OnesCount64(s[2]^t[2]) + bits.OnesCount64(s[3]^t[3])
}

// shortLines returns sums of a few directions in which most entries cancel.
//
// In a metabolic model nearly every direction crosses the same few hundred hub
// walls, pays for them and is stopped by them. The difference of two similar
// directions does not.
func shortLines(ctx context.Context, f *frame.Frame, threads int) ([]polytope.Direction, error) {
	signatures := make([]signature, f.Dimension())
	weights := precisions(f.Walls)
	for k, line := range f.Directions {
		signatures[k] = signatureOf(line)
	}
	searches := make([]*search, parallel.Workers(threads, f.Dimension()))
	for i := range searches {
		searches[i] = &search{Frame: f, signatures: signatures, weights: weights, rates: make([]float64, len(f.Walls))}
	}
	found := make([][]polytope.Direction, f.Dimension())
	err := parallel.For(ctx, threads, f.Dimension(), func(worker, k int) error {
		found[k] = searches[worker].from(k)
		return nil
	})
	return distinct(slices.Concat(found...)), err
}

// distinct keeps one of each set of lines that cross the same walls.
func distinct(lines []polytope.Direction) []polytope.Direction {
	seen := make(map[uint64]bool, len(lines))
	return slices.DeleteFunc(lines, func(line polytope.Direction) bool {
		var hash uint64
		for _, wall := range line.Walls {
			hash = (bits.RotateLeft64(hash, 23) ^ uint64(wall+1)) * 0x9e3779b97f4a7c15
		}
		known := seen[hash]
		seen[hash] = true
		return known
	})
}

// search is one thread's search for short lines.
type search struct {
	*frame.Frame
	signatures []signature
	weights    []float64
	rng        random.Quick
	// line is the sum so far, and rates holds it by wall.
	line, spare polytope.Direction
	rates       []float64
	used        []int32
}

func (s *search) from(k int) (lines []polytope.Direction) {
	s.rng, s.used = random.Quick(k), append(s.used[:0], int32(k))
	for variant := 0; variant < variants && len(s.Directions[k].Walls) >= longLine; variant++ {
		s.add(s.Directions[k], 1)
		terms := 0
		for terms < mostTerms && s.improve() {
			terms++
		}
		if terms > 0 {
			lines = append(lines, polytope.Direction{Walls: slices.Clone(s.line.Walls), Rates: slices.Clone(s.line.Rates)})
		}
		for _, wall := range s.line.Walls {
			s.rates[wall] = 0
		}
		s.line = polytope.Direction{Walls: s.line.Walls[:0], Rates: s.line.Rates[:0]}
	}
	return lines
}

// price is about the work of moving a line's coordinate a unit distance.
func price(entries int, r resistance) float64 {
	return (float64(entries) + visitCost) * (0.5 + r.slowness())
}

// improve adds the best term that it finds to the line, if that is worthwhile.
func (s *search) improve() bool {
	own, now := signatureOf(s.line), resistanceOf(s.Walls, s.line)
	best, bestScale, least := int32(-1), 0.0, worthwhile*price(len(s.line.Walls), now)
	for range finalists {
		k, scale := s.finalist(&own)
		if k < 0 {
			continue
		}
		if p := s.priceWith(now, s.Directions[k], scale); p < least {
			best, bestScale, least = k, scale, p
		}
	}
	if best >= 0 {
		s.add(s.Directions[best], bestScale)
		s.used = append(s.used, best)
	}
	return best >= 0
}

func (s *search) below(n int) int { return int(s.rng.Uint64() >> 32 * uint64(n) >> 32) }

func (s *search) sharers(wall int32) int { return len(s.Basis.Neighbours(int(wall))) }

// sharedWall picks one of the line's walls, if it can one that several directions cross.
func (s *search) sharedWall() (wall int32) {
	for range 3 {
		if wall = s.line.Walls[s.below(len(s.line.Walls))]; s.sharers(wall) > 1 {
			break
		}
	}
	return wall
}

// finalist picks one of the line's walls, and returns the most similar of some
// directions that cross it, with the scale at which that cancels the wall.
func (s *search) finalist(own *signature) (direction int32, scale float64) {
	// Of two walls, the one that fewer directions cross says more about them.
	wall, other := s.sharedWall(), s.sharedWall()
	if s.sharers(other) < s.sharers(wall) {
		wall = other
	}
	columns, rates := s.Row(int(wall))
	direction, nearest, rate := -1, math.MaxInt, s.rates[wall]
	for i, e := 0, s.below(len(columns)); i < min(candidates, len(columns)); i++ {
		k := columns[e]
		if distance := own.distance(&s.signatures[k]); distance < nearest && math.Abs(rate) <= mostScale*math.Abs(rates[e]) && !slices.Contains(s.used, k) {
			direction, scale, nearest = k, -rate/rates[e], distance
		}
		if e++; e == len(columns) {
			e = 0
		}
	}
	return direction, scale
}

// priceWith returns the price of the line plus a multiple of a direction.
func (s *search) priceWith(r resistance, direction polytope.Direction, scale float64) float64 {
	entries, rates := len(s.line.Walls), direction.Rates[:len(direction.Walls)]
	for e, wall := range direction.Walls {
		before := s.rates[wall]
		before, after, weight := math.Abs(before), math.Abs(before+scale*rates[e]), s.weights[wall]
		change := weight * (after - before)
		r.hazard, r.precision = r.hazard+change, r.precision+change*(after+before)
		entries += count(before == 0) - count(after <= cancelled*before)
	}
	return price(entries, r)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// add adds a multiple of a direction to the line.
func (s *search) add(direction polytope.Direction, scale float64) {
	sum, e := polytope.Direction{Walls: s.spare.Walls[:0], Rates: s.spare.Rates[:0]}, 0
	for i, wall := range direction.Walls {
		for ; e < len(s.line.Walls) && s.line.Walls[e] <= wall; e++ {
			if s.line.Walls[e] < wall {
				sum.Walls, sum.Rates = append(sum.Walls, s.line.Walls[e]), append(sum.Rates, s.line.Rates[e])
			}
		}
		if int(wall) == s.Tilt { // which no sweep moves
			continue
		}
		before := s.rates[wall]
		if s.rates[wall] += scale * direction.Rates[i]; math.Abs(s.rates[wall]) <= cancelled*math.Abs(before) {
			s.rates[wall] = 0
			continue
		}
		sum.Walls, sum.Rates = append(sum.Walls, wall), append(sum.Rates, s.rates[wall])
	}
	sum.Walls, sum.Rates = append(sum.Walls, s.line.Walls[e:]...), append(sum.Rates, s.line.Rates[e:]...)
	s.line, s.spare = sum, s.line
}
