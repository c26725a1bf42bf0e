package separate

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/normal/internal/lattice"
	"github.com/carom-mc/carom/normal/internal/truncated"
)

// batch is the most points that go through the steps together.
const batch = 4 * simd.TileCols

// Sweeper weighs a proposal's points, one in each vector lane. It serves one thread.
type Sweeper struct {
	*Proposal
	// draws has a row of batch entries for each step, and sums one for each slab of a tile.
	draws, sums []float64
	// width is the number of lanes in use.
	width                       int
	logWeights, low, high, pull [batch]float64
}

// NewSweeper returns a sweeper for the proposal.
func (p *Proposal) NewSweeper() *Sweeper {
	return &Sweeper{Proposal: p, draws: simd.MakeAligned[float64](batch * len(p.delicate)), sums: simd.MakeAligned[float64](batch * simd.TileRows)}
}

// Sweep weighs the points of a lattice that is moved by shift.
func (s *Sweeper) Sweep(ctx context.Context, rule lattice.Rule, shift []float64) (Tally, error) {
	var tally Tally
	n := int64(rule.Points)
	for first := 0; first < rule.Points; first += batch {
		if err := ctx.Err(); err != nil {
			return Tally{}, err
		}
		count := min(batch, rule.Points-first)
		s.width = (count + simd.TileCols - 1) / simd.TileCols * simd.TileCols
		clear(s.logWeights[:])
		depth := 0
		for k, generator := range rule.Generator {
			cut := simd.Truncation{Start: shift[k] + float64(int64(first)*int64(generator)%n)/float64(n), Stride: float64(generator) / float64(n)}
			depth = s.step(k, depth, &cut)
		}
		tally.add(s.logWeights[:count], s.logConstant)
	}
	return tally, nil
}

// sum returns what the draws before step k add to slab i. Slabs come in order. The first
// of each tile brings the whole tile's sums up to its own step, which is the new depth.
func (s *Sweeper) sum(i, k, depth int) (sums []float64, newDepth int) {
	couplings := s.couplings.Row(i)
	if i%simd.TileRows == 0 {
		clear(s.sums)
		tile := s.couplings.General()
		for lane := 0; lane < s.width && k > 0; lane += simd.TileCols {
			simd.Tile(k, 1, tile.Data[i*tile.Stride:], tile.Stride, 1, s.draws[lane:], batch, s.sums[lane:], batch)
		}
		depth = k
	}
	sums = s.sums[i%simd.TileRows*batch:][:s.width]
	for j := depth; j < k; j++ {
		simd.AddScaled64(sums, couplings[j], s.draws[j*batch:][:s.width])
	}
	return sums, depth
}

// step draws coordinate k.
func (s *Sweeper) step(k, depth int, cut *simd.Truncation) (newDepth int) {
	draws, i := s.draws[k*batch:][:s.width], s.first[k]
	if s.first[k+1] == i+1 && !s.delicate[k] {
		sums, depth := s.sum(i, k, depth)
		cut.Lower, cut.Upper = s.limits[i].Lower, s.limits[i].Upper
		cut.Linear, cut.Square = -s.slope[i]/(1+s.curvature[i]), s.curvature[i]/(1+s.curvature[i])/2
		cut.Draw(draws, s.logWeights[:], sums, sums)
		return depth
	}
	depth, narrowest := s.gather(k, depth)
	if !s.delicate[k] {
		cut.Draw(draws, s.logWeights[:], s.low[:], s.high[:])
		return depth
	}
	for lane := range draws {
		limits := between(-s.low[lane], -s.high[lane], narrowest)
		if draws[lane] = 0; limits.Width > 0 {
			draws[lane] = limits.Quantile(simd.Tent(cut.Start + float64(lane)*cut.Stride))
		}
		s.logWeights[lane] += limits.LogMass()
	}
	return depth
}

// gather sets low and high to the negated limits that a step's slabs leave, and divides
// the weights by the mean of their stand-ins. It returns the least width of a slab.
func (s *Sweeper) gather(k, depth int) (newDepth int, narrowest float64) {
	const unlimited = 1e100 // finite, since the kernel multiplies by it
	for lane := range s.width {
		s.low[lane], s.high[lane], s.pull[lane] = unlimited, -unlimited, 0
	}
	slopes, curvatures, narrowest := 0.0, 1.0, math.Inf(1)
	for i := s.first[k]; i < s.first[k+1]; i++ {
		var sums []float64
		sums, depth = s.sum(i, k, depth)
		limits, slope, curvature := s.limits[i], s.slope[i], s.curvature[i]
		for lane, sum := range sums {
			s.low[lane], s.high[lane] = min(s.low[lane], sum-limits.Lower), max(s.high[lane], sum-limits.Upper)
			s.pull[lane] += curvature * sum
			s.logWeights[lane] -= (slope - curvature/2*sum) * sum
		}
		slopes, curvatures, narrowest = slopes+slope, curvatures+curvature, min(narrowest, limits.Width)
	}
	for lane, pull := range s.pull[:s.width] {
		s.logWeights[lane] += pull * (slopes - pull/2) / curvatures
	}
	return depth, narrowest
}

// between restores the width of the narrowest slab, where the limits are its own but for round-off.
func between(lower, upper, narrowest float64) truncated.Interval {
	limits := truncated.Between(lower, upper)
	if math.Abs(limits.Width-narrowest) <= 0x1p-48*(1+min(math.Abs(lower), math.Abs(upper))) {
		limits.Width = narrowest
	}
	return limits
}
