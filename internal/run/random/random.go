// Package random makes the random streams of a run. A stream is keyed by the
// run's seed and by what it is for, never by the thread that happens to use it.
package random

import "math/rand/v2"

// New returns the generator for a seed and a key, such as a chain's number.
// Different keys give unrelated streams.
func New(seed uint64, key ...int) *rand.Rand {
	return rand.New(NewSource(seed, key...))
}

// NewSource returns the source beneath [New], whose state can be saved.
func NewSource(seed uint64, key ...int) *rand.PCG {
	state := mix(seed)
	for _, k := range key {
		state = mix(state ^ mix(^uint64(k)))
	}
	return rand.NewPCG(state, mix(state))
}

// mix is one step of SplitMix64, a bijection that scatters nearby inputs.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
