package simd

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// NoiseBlock divides the length of whatever a [Noise] fills.
const NoiseBlock = 2 * LaneCount

// Noise is eight of Blackman and Vigna's xoshiro256+ generators side by side.
// Each word gives two numbers. Its weak lowest bits become the lowest of a number.
type Noise [4][LaneCount]uint64

// Seed takes a fresh state from source.
func (n *Noise) Seed(source *rand.PCG) {
	local := *source // which the compiler can keep in registers
	for i := range n {
		for lane := range n[i] {
			n[i][lane] = local.Uint64()
		}
	}
	*source = local
}

// Fill sets dst, which must not be empty, to uniform random numbers.
func (n *Noise) Fill(dst []int32) { fillNoise(n, dst[:len(dst)/NoiseBlock*NoiseBlock]) }

func fillNoisePortable(n *Noise, dst []int32) {
	for lane := range LaneCount {
		a, b, c, d := n[0][lane], n[1][lane], n[2][lane], n[3][lane]
		for i := 2 * lane; i < len(dst); i += NoiseBlock {
			dst[i], dst[i+1] = int32(a+d), int32((a+d)>>32)
			c, d = c^a, d^b
			a, b, c, d = a^d, b^c, c^b<<17, bits.RotateLeft64(d, 45)
		}
		n[0][lane], n[1][lane], n[2][lane], n[3][lane] = a, b, c, d
	}
}

// Exponentials turns noise into exponential numbers with the given mean, all of
// them positive. The length of dst is a positive multiple of [NoiseBlock].
func Exponentials(dst []float32, noise []int32, mean float32) {
	exponentials(dst[:len(dst)/NoiseBlock*NoiseBlock], noise[:len(dst)], mean)
}

func exponentialsPortable(dst []float32, noise []int32, mean float32) {
	for i := range dst {
		// The greatest numbers would round to 1, whose logarithm is not negative.
		uniform := min(float32(uint32(noise[i])>>1|1)*0x1p-31, 1-0x1p-24)
		dst[i] = -mean * float32(math.Log(float64(uniform)))
	}
}
