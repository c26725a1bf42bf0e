package random

import "math/rand/v2"

// Quick is SplitMix64, a generator that inlines into the tightest loops, where
// a call through [rand.Source] would cost more than the work. Seed one from a
// stream for each short stretch, such as a sweep.
type Quick uint64

// NewQuick seeds a generator from rng.
func NewQuick(rng *rand.Rand) Quick { return Quick(rng.Uint64()) }

// Uint64 returns 64 random bits.
func (q *Quick) Uint64() uint64 {
	*q += 0x9e3779b97f4a7c15
	return mix(uint64(*q))
}

// Float64 returns a uniform number in [0, 1).
func (q *Quick) Float64() float64 { return float64(int64(q.Uint64()>>11)) * 0x1p-53 }
