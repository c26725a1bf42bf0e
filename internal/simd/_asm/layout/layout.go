// Package layout holds what the generators for both processors share: the byte
// offsets of the sweep's generic types, for which the compiler supplies none, and
// the constants of the noise.
package layout

// The slices of simd.Lines.
const (
	Crossings = 24 * iota
	Tilts
	Pulls
	Tolls
)

// The fields of simd.Visit. A simd.Tilt starts with the same two.
const (
	First = 4 * iota
	Count
	Jitter
	Tilt
	VisitBytes
)

// The fields of simd.Toll.
const TollBehind, TollAhead, TollBytes = 0, 8, 16

// Lookahead is how many visits ahead a sweep fetches crossings into the cache.
const Lookahead = 4

// Precision has the offsets that depend on the size of a number. A crossing and
// a pull start with the index of their coordinate.
type Precision struct {
	Bytes, Lanes                                int
	Rate, Inverse, Behind, Ahead, CrossingBytes int
	Slope, Curvature, Flatness, TiltBytes       int
	Weight, PullBytes                           int
}

// The precisions.
var Single, Double = precision(4), precision(8)

func precision(n int) Precision {
	return Precision{
		Bytes: n, Lanes: 64 / n,
		Rate: n, Inverse: 2 * n, Behind: 3 * n, Ahead: 4 * n, CrossingBytes: 5 * n,
		Slope: 8, Curvature: 8 + n, Flatness: 8 + 2*n, TiltBytes: 8 + 3*n,
		Weight: n, PullBytes: 2 * n,
	}
}

// The shift and the rotation of xoshiro256+, and the size of a word of its state in all lanes.
const NoiseShift, NoiseRotation, WordBytes = 17, 45, 64

// An exponential number is −ln(x/Whole), for an odd x that is kept under Whole.
const Whole, UnderWhole, MantissaBits = 0x1p31, 0x1p31 - 0x1p7, 23

// LogSeries holds the coefficients of ln((1+s)/(1−s)) / s in s², highest first.
// They leave an error under that of single precision.
var LogSeries = []float64{2. / 9, 2. / 7, 2. / 5, 2. / 3, 2}
