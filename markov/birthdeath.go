package markov

import (
	"math"
	"slices"
)

// birthDeath is a closed class whose states move only to the one before or after,
// as a queue's do. Its eigenvalues often crowd too closely for a Krylov method.
type birthDeath struct {
	// up and down hold the moves across each cut k, which lies between the states k and k+1.
	up, down []float64
}

// asBirthDeath returns nil unless the block is such a class.
func (b *block) asBirthDeath() *birthDeath {
	cuts := b.Order() - 1
	if b.law == nil || b.Entries() != 2*cuts {
		return nil
	}
	c := &birthDeath{make([]float64, cuts), make([]float64, cuts)}
	for k := range cuts {
		last := len(b.Neighbours(k)) - 1
		if int(b.Neighbours(k)[last]) != k+1 {
			return nil
		}
		c.up[k], c.down[k] = b.Row(b.Out, k)[last], b.Row(b.In(), k)[last]
	}
	return c
}

// eigenvalue returns the eigenvalue of I − P that has the given number of others below
// it, leaving out the zero. It bisects on the bits of a float, which rise with its value.
func (c *birthDeath) eigenvalue(rank int) float64 {
	low, high := uint64(0), math.Float64bits(4*(slices.Max(c.up)+slices.Max(c.down)))
	for high-low > 1 {
		if middle := (low + high) / 2; c.countBelow(math.Float64frombits(middle)) > rank {
			high = middle
		} else {
			low = middle
		}
	}
	return math.Float64frombits(low)
}

// countBelow counts the negative pivots of the shifted matrix. In this differential
// form, after Dhillon and Parlett, even a tiny eigenvalue keeps its relative accuracy.
func (c *birthDeath) countBelow(shift float64) (count int) {
	share := 1.0
	for k, up := range c.up {
		excess := up*share - shift
		pivot := c.down[k] + excess
		if pivot < 0 {
			count++
		}
		if share = excess / pivot; math.IsNaN(share) {
			share = 1 // the limit after a pivot of zero
		}
	}
	return count
}

// bottleneck returns the lighter side of the best cut, which on a line is always one
// of its two ends. Masses are taken relative to the state at the cut, so they cannot underflow.
func (c *birthDeath) bottleneck() (states []int, conductance float64) {
	cuts := len(c.up)
	above := make([]float64, cuts+1)
	for k := cuts - 1; k >= 0; k-- {
		above[k] = c.up[k] / c.down[k] * (1 + above[k+1])
	}
	best, isBelow, conductance := 0, false, math.Inf(1)
	for k, below := 0, 1.0; k < cuts; k++ {
		// Of cuts that tie, the one nearest the median wins.
		ratio := c.up[k] / min(below, above[k])
		if ratio < conductance*(1-cutTie) || ratio <= conductance*(1+cutTie) && below <= above[k]*(1+cutTie) {
			best, isBelow, conductance = k, below <= above[k]*(1+cutTie), min(ratio, conductance)
		}
		below = 1 + below*(c.down[k]/c.up[k])
	}
	return statesWhere(cuts+1, func(i int) bool { return (i <= best) == isBelow }), conductance
}
