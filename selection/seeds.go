package selection

import "github.com/carom-mc/carom/internal/run/random"

// seedMask keeps seeds within a signed 32-bit integer, which the generators of
// every language accept.
const seedMask = 1<<31 - 1

// Seeds gives the seed of each replication of a run.
type Seeds struct {
	keys    [3]uint32
	systems uint64
	common  bool
}

// NewSeeds returns the seeds that [Select] uses under these settings.
func NewSeeds(seed uint64, systems int, common bool) Seeds {
	source := random.NewSource(seed)
	s := Seeds{systems: uint64(systems), common: common}
	for i := range s.keys {
		s.keys[i] = uint32(source.Uint64())
	}
	return s
}

// Of returns a seed from 1 to 2³¹-1. Seeds are a permutation of that range, since
// random ones would begin to repeat after some 50,000 replications.
func (s Seeds) Of(system, number int) uint64 {
	place := uint64(number)
	if !s.common {
		place = place*s.systems + uint64(system)
	}
	x := s.permute(uint32(place%seedMask) + 1)
	if x == 0 {
		x = s.permute(0)
	}
	return uint64(x)
}

func (s Seeds) permute(x uint32) uint32 {
	for _, key := range s.keys {
		x = (x ^ key) * 0x9e3779b1 & seedMask
		x ^= x >> 15
	}
	return x
}
