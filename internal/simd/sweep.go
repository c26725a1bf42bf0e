package simd

import (
	"math"
	"unsafe"
)

// Float is a precision that sweeps run in.
type Float interface{ float32 | float64 }

// Width returns how many numbers of a precision fill the space of one [Lanes].
func Width[T Float]() int { return int(unsafe.Sizeof(Lanes{}) / unsafe.Sizeof(T(0))) }

// Lines holds the directions of a coordinate walk, for a point that has [Width]
// lanes of each coordinate, one coordinate after another.
type Lines[T Float] struct {
	Crossings []Crossing[T]
	Tilts     []Tilt[T]
	Pulls     []Pull[T]
	// Tolls has one item for each crossing. Only [SweepTolled] needs it.
	Tolls []Toll
}

// Visit is one move along a line.
type Visit struct {
	// The line has Count crossings, at least one, from First on.
	First, Count int32
	// Jitter, in (0, 1], scales the noise to a share of the chord's length.
	Jitter float32
	// Tilt is the index of the line's tilt, or negative if the density is flat along it.
	Tilt int32
}

// Crossing is what a line does to one coordinate y: a move by t adds Rate·t to
// it, and stays within its limits for Behind − y·Inverse ≤ t ≤ Ahead − y·Inverse.
type Crossing[T Float] struct {
	At                           int32 // the index of the coordinate's first lane
	Rate, Inverse, Behind, Ahead T
}

// Tilt says that a move by t multiplies the density by exp(−g·t − ½·Curvature·t²),
// where g is Slope plus Count pulls from First on. Make one with [NewTilt].
type Tilt[T Float] struct {
	First, Count               int32
	Slope, Curvature, Flatness T
}

// NewTilt returns a tilt whose slice can be found without a test for zero: a
// curvature far below any that matters stands in for none.
func NewTilt[T Float](slope, curvature float64, firstPull, pulls int) Tilt[T] {
	curvature = max(curvature, 1e-28)
	return Tilt[T]{int32(firstPull), int32(pulls), T(slope), T(curvature), T(1 / curvature)}
}

// Pull adds Weight times a coordinate to a line's slope.
type Pull[T Float] struct {
	At     int32
	Weight T
}

// Toll is what a crossing's two limits charge.
type Toll struct{ Behind, Ahead float64 }

// Sweep moves the point y in every lane along each visited line in turn. It
// mirrors the point about the middle of its chord, adds the jittered noise, and
// folds the result back at the chord's ends. That move is symmetric, so it keeps
// the uniform law, and with a jitter of 1 it is a uniform draw from the chord. A
// chord always reaches the point, even if round-off has put that past a limit.
//
// Each visit takes one lane's worth of noise. One with a tilt also takes as many
// drops, which are positive exponential numbers, and cuts its chord to the slice
// on which the log density drops by no more than that. No index is checked.
func Sweep[T Float](y []T, lines *Lines[T], visits []Visit, noise []int32, drops []float32) {
	sweep(y, lines, visits, noise[:len(visits)*Width[T]()], drops, nil)
}

// SweepTolled is [Sweep] that also adds to total, for each visit, the tolls at its
// chord's ends divided by the chord's length. An end that the slice has cut
// charges nothing.
func SweepTolled(y []float64, lines *Lines[float64], visits []Visit, noise []int32, drops []float32, total *Lanes) {
	sweep(y, lines, visits, noise[:len(visits)*LaneCount], drops, total)
}

func sweepPortable[T Float](y []T, lines *Lines[T], visits []Visit, noise []int32, drops []float32, total *Lanes) {
	width := Width[T]()
	var space [2 * LaneCount]T
	for k, visit := range visits {
		moves := space[:width]
		for lane := range moves {
			behind, ahead := T(math.Inf(-1)), T(math.Inf(1))
			if visit.Tilt >= 0 {
				behind, ahead = lines.slice(y[lane:], visit, T(drops[lane]))
			}
			behind, ahead, due := lines.chord(y[lane:], visit, behind, ahead, total != nil)
			if total != nil {
				total[lane] += due / float64(ahead-behind)
			}
			move := behind + ahead + T(visit.Jitter)*0x1p-31*T(noise[k*width+lane])*(ahead-behind)
			moves[lane] = max(min(move, 2*ahead-move), 2*behind-move)
		}
		if visit.Tilt >= 0 {
			drops = drops[width:]
		}
		for _, c := range lines.Crossings[visit.First:][:visit.Count] {
			values := y[c.At:][:len(moves)]
			for lane, move := range moves {
				values[lane] += c.Rate * move
			}
		}
	}
}

// slice solves g·t + ½·Curvature·t² = drop, in a form that cancels no digits.
func (l *Lines[T]) slice(y []T, visit Visit, drop T) (behind, ahead T) {
	tilt := &l.Tilts[visit.Tilt]
	g := tilt.Slope
	for _, pull := range l.Pulls[tilt.First:][:tilt.Count] {
		g += pull.Weight * y[pull.At]
	}
	q := g + T(math.Copysign(math.Sqrt(float64(g*g+2*drop*tilt.Curvature)), float64(g)))
	near, far := 2*drop/q, -q*tilt.Flatness
	return min(near, far), max(near, far)
}

func (l *Lines[T]) chord(y []T, visit Visit, behind, ahead T, tolled bool) (_, _ T, due float64) {
	var toll Toll
	for i := visit.First; i < visit.First+visit.Count; i++ {
		c := &l.Crossings[i]
		shift := y[c.At] * c.Inverse
		if tolled && behind < c.Behind-shift {
			toll.Behind = l.Tolls[i].Behind
		}
		if tolled && c.Ahead-shift < ahead {
			toll.Ahead = l.Tolls[i].Ahead
		}
		behind, ahead = max(behind, c.Behind-shift), min(ahead, c.Ahead-shift)
	}
	return min(behind, 0), max(ahead, 0), toll.Behind + toll.Ahead
}
