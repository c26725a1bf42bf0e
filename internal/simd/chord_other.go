//go:build !amd64 || purego

package simd

func cutByWalls(c *Chord, y []float64, crossings []Crossing[float64]) {
	cutByWallsPortable(c, y, crossings)
}

func cutBySizes(c *Chord, y []float64, forms []Form, total *Lanes, rate float64) {
	cutBySizesPortable(c, y, forms, total, rate)
}

func mirror(c *Chord, t *Lanes, noise *[LaneCount]int32, scale float64) {
	mirrorPortable(c, t, noise, scale)
}

func addSizes(total *Lanes, y []float64, forms []Form, t *Lanes, rate float64) {
	addSizesPortable(total, y, forms, t, rate)
}

func shift(y []float64, crossings []Crossing[float64], t *Lanes) {
	shiftPortable(y, crossings, t)
}

func prefetch(*byte, int) {}
