package tempering

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/simd"
)

// splitParts halves each part that two normal laws would fit better, as in a funnel or
// along a bend, and reports whether there was one.
func (p *Plan) splitParts() (split bool) {
	const leastWeight, leastGain = 0.002, 0.1
	for k := range len(p.parts) {
		whole := p.parts[k]
		if whole.trail == nil || whole.logWeight < math.Log(leastWeight) || len(p.parts) >= mostParts {
			continue
		}
		// Each half has its own widths, and gains from their noise alone.
		best := halving{gain: leastGain + 4*float64(p.Dimension())/float64(len(whole.trail))}
		for _, keys := range whole.orderings() {
			if own := whole.halve(keys, p.Threads); own.gain > best.gain {
				best = own
			}
		}
		if best.members[0] == nil {
			continue
		}
		p.parts, split = append(p.parts, whole), true
		for half, own := range []*part{&p.parts[k], &p.parts[len(p.parts)-1]} {
			own.reframe(whole.frame.After(best.changes[half], p.Threads))
			own.adopt(best.members[half], len(whole.particles))
			own.logWeight, own.isHeavy = whole.logWeight-math.Ln2, whole.isHeavy && half == 0
		}
	}
	return split
}

// orderings returns some ways to rank a part's trail: by height, and towards a few of its points.
func (p *part) orderings() [][]float64 {
	const directions = 3
	points, orderings := p.locateAll(places(p.trail)), [][]float64{heights(p.trail)}
	worst := slices.MaxFunc(p.trail, func(a, b particle) int { return cmp.Compare(a.logRatio(), b.logRatio()) })
	for _, towards := range append(p.locateAll([][]float64{worst.z}), points[:directions]...) {
		keys := make([]float64, len(points))
		for i, u := range points {
			keys[i] = simd.Dot64(u, towards)
		}
		orderings = append(orderings, keys)
	}
	return orderings
}

// halving is a way to split a part.
type halving struct {
	members [2][]particle
	changes [2]convex.Map
	// gain is in the mean log-likelihood of the trail.
	gain float64
}

func (p *part) halve(keys []float64, threads int) halving {
	order, h := make([]int, len(keys)), halving{gain: -math.Ln2}
	floats.Argsort(keys, order)
	for rank, i := range order {
		half := 2 * rank / len(order)
		h.members[half] = append(h.members[half], p.trail[i])
	}
	whole, _ := moments(p.locateAll(places(p.trail)), threads)
	for half, members := range h.members {
		h.changes[half], _ = moments(p.locateAll(places(members)), threads)
		h.gain += (logVolumeOf(whole) - logVolumeOf(h.changes[half])) / 2
	}
	return h
}

func logVolumeOf(triangular convex.Map) (total float64) {
	for k := range triangular.Offset {
		total += math.Log(triangular.Axes.At(k, k))
	}
	return total
}
