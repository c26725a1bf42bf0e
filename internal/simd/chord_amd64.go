//go:build !purego

package simd

import "unsafe"

//go:generate go run -C _asm ./chord -out ../chord_amd64.s -stubs ../chord_stubs_amd64.go -pkg simd

func firstOf(forms []Form) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(forms))) }

func cutByWalls(c *Chord, y []float64, crossings []Crossing[float64]) {
	switch active {
	case AVX512:
		cutByWallsAVX512(&c.Back[0], &y[0], &crossings[0].At, len(crossings))
	case AVX2:
		cutByWallsAVX2(&c.Back[0], &y[0], &crossings[0].At, len(crossings))
	default:
		cutByWallsPortable(c, y, crossings)
	}
}

func cutBySizes(c *Chord, y []float64, forms []Form, total *Lanes, rate float64) {
	switch active {
	case AVX512:
		cutBySizesAVX512(&c.Back[0], &y[0], firstOf(forms), len(forms), &total[0], rate, leastSlope, sameReach)
	case AVX2:
		cutBySizesAVX2(&c.Back[0], &y[0], firstOf(forms), len(forms), &total[0], rate, leastSlope, sameReach)
	default:
		cutBySizesPortable(c, y, forms, total, rate)
	}
}

func mirror(c *Chord, t *Lanes, noise *[LaneCount]int32, scale float64) {
	switch active {
	case AVX512:
		mirrorAVX512(&c.Back[0], &t[0], &noise[0], scale)
	case AVX2:
		mirrorAVX2(&c.Back[0], &t[0], &noise[0], scale)
	default:
		mirrorPortable(c, t, noise, scale)
	}
}

func addSizes(total *Lanes, y []float64, forms []Form, t *Lanes, rate float64) {
	switch active {
	case AVX512:
		addSizesAVX512(&total[0], &y[0], firstOf(forms), len(forms), &t[0], rate)
	case AVX2:
		addSizesAVX2(&total[0], &y[0], firstOf(forms), len(forms), &t[0], rate)
	default:
		addSizesPortable(total, y, forms, t, rate)
	}
}

func shift(y []float64, crossings []Crossing[float64], t *Lanes) {
	switch active {
	case AVX512:
		shiftAVX512(&y[0], &crossings[0].At, len(crossings), &t[0])
	case AVX2:
		shiftAVX2(&y[0], &crossings[0].At, len(crossings), &t[0])
	default:
		shiftPortable(y, crossings, t)
	}
}
