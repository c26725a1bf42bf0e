// Command neon generates the kernels for arm64.
//
// They are laid out for cores with two to four vector pipes, on which a
// multiply-add takes four cycles and two or three vectors are loaded in each.
package main

import . "github.com/carom-mc/carom/internal/simd/_asm/a64"

const (
	lanesShift = 6 // a simd.Lanes has 1<<lanesShift bytes
	lanesBytes = 1 << lanesShift
	parts      = lanesBytes / VectorBytes // the registers that hold one
)

func main() { Generate(bounce, sweep, fillNoise, exponentials, product, tile, level1, wide) }

// load returns n new vectors from the address in base.
func load(shape Shape, n int, base X) []V {
	vectors := shape.Vectors(n)
	Load(vectors, base)
	return vectors
}

// loadIntegers returns n new vectors of floating-point numbers, from signed
// integers of half their size at the address in base.
func loadIntegers(shape Shape, n int, base X) []V {
	wide := shape.Vectors(n)
	Scope(func() {
		narrow := load(shape/2, n/2, base)
		for i, v := range wide {
			SXTL(v, narrow[i/2], i%2)
			SCVTF(v, v)
		}
	})
	return wide
}
