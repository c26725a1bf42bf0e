package simd

import (
	"math"
	"unsafe"
)

// Chord is how far each lane can move along a line, backwards and ahead. Its
// methods are the parts of a move, for a walk that has more than walls to respect.
// A point has [LaneCount] lanes of each coordinate in turn. No index is checked.
type Chord struct{ Back, Ahead Lanes }

// Form is Offset + Scale·y for one coordinate y, which a line changes at a Rate that is not zero.
type Form struct {
	At                  int // the index of the coordinate's first lane
	Offset, Scale, Rate float64
}

const (
	// leastSlope stands in for a slope that does not rise.
	leastSlope = 1e-300
	// sameReach is the share of a distance above which another differs only by rounding.
	sameReach = 1 - 1e-12
)

// CutByWalls shortens the chord to the limits of a line's crossings, of which there must be some.
// It always reaches the point, even if round-off has put that past a limit.
func (c *Chord) CutByWalls(y []float64, crossings []Crossing[float64]) { cutByWalls(c, y, crossings) }

func cutByWallsPortable(c *Chord, y []float64, crossings []Crossing[float64]) {
	for _, crossing := range crossings {
		for lane, value := range y[crossing.At:][:LaneCount] {
			shift := value * crossing.Inverse
			c.Back[lane], c.Ahead[lane] = min(c.Back[lane], shift-crossing.Behind), min(c.Ahead[lane], crossing.Ahead-shift)
		}
	}
	for lane := range LaneCount {
		c.Back[lane], c.Ahead[lane] = max(c.Back[lane], 0), max(c.Ahead[lane], 0)
	}
}

// CutBySizes shortens the chord to where a total is not positive. The total changes
// at a rate, and by the changes in the sizes of some forms.
//
// It is convex and straight in pieces, so Newton's method from outside ends on the
// exact root. As a rule the tangent at the point leads there at once.
func (c *Chord) CutBySizes(y []float64, forms []Form, total *Lanes, rate float64) {
	cutBySizes(c, y, forms, total, rate)
}

func cutBySizesPortable(c *Chord, y []float64, forms []Form, total *Lanes, rate float64) {
	for lane := range LaneCount {
		room, slope := -total[lane], rate
		for _, form := range forms {
			value := form.Offset + form.Scale*y[form.At+lane]
			room, slope = room+math.Abs(value), slope+math.Copysign(1, value)*form.Rate
		}
		reach := func(t, way float64) float64 {
			for t = min(t, max(-total[lane], 0)/max(way*slope, leastSlope)); ; {
				left, rise := room, way*rate
				for _, form := range forms {
					value := form.Offset + form.Scale*y[form.At+lane]
					sign := math.Copysign(1, value+way*form.Rate*t)
					left, rise = left-sign*value, rise+sign*way*form.Rate
				}
				root := max(left, 0) / max(rise, leastSlope)
				if !(root < sameReach*t) {
					return min(t, root)
				}
				t = root
			}
		}
		c.Back[lane], c.Ahead[lane] = reach(c.Back[lane], -1), reach(c.Ahead[lane], 1)
	}
}

// Mirror sets t to the move that [Sweep] makes on the chord.
func (c *Chord) Mirror(t *Lanes, noise *[LaneCount]int32, jitter float64) {
	mirror(c, t, noise, jitter*0x1p-31)
}

func mirrorPortable(c *Chord, t *Lanes, noise *[LaneCount]int32, scale float64) {
	for lane, back := range c.Back {
		ahead := c.Ahead[lane]
		move := ahead - back + scale*float64(noise[lane])*(ahead+back)
		t[lane] = max(min(move, 2*ahead-move), -2*back-move)
	}
}

// AddSizes adds to the total of [Chord.CutBySizes] what a move by t will change it by.
func AddSizes(total *Lanes, y []float64, forms []Form, t *Lanes, rate float64) {
	addSizes(total, y, forms, t, rate)
}

func addSizesPortable(total *Lanes, y []float64, forms []Form, t *Lanes, rate float64) {
	for lane, move := range t {
		total[lane] += rate * move
		for _, form := range forms {
			value := form.Offset + form.Scale*y[form.At+lane]
			total[lane] += math.Abs(value+form.Rate*move) - math.Abs(value)
		}
	}
}

// Shift moves a point by t along a line, which must have crossings.
func Shift(y []float64, crossings []Crossing[float64], t *Lanes) { shift(y, crossings, t) }

func shiftPortable(y []float64, crossings []Crossing[float64], t *Lanes) {
	for _, crossing := range crossings {
		values := y[crossing.At:][:LaneCount]
		for lane, move := range t {
			values[lane] += crossing.Rate * move
		}
	}
}

// Prefetch hints that some items will soon be read.
func Prefetch[T any](items []T) {
	prefetch((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0])))
}
