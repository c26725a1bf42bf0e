// Package decimal writes the shortest decimal form of a float64, several times
// faster than strconv over the range of sizes that draws have.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/carom-mc/carom/internal/simd"
)

// Text is a number in writing.
type Text = simd.Text

// Format writes each value as strconv's format 'g' does with the fewest digits,
// except that it may write a number below 1e15 without an exponent.
func Format(texts []Text, values []float64) {
	done := simd.Decimals(texts, values)
	var scratch [room]byte
	for i, x := range values {
		if text := &texts[i]; i >= done || text.Length == 0 {
			text.Length = put(&scratch, x)
			text.Bytes = [len(text.Bytes)]byte(scratch[:])
		}
	}
}

// room is more than the longest number, since digits are stored eight at a time.
const room = 40

func put(dst *[room]byte, x float64) int {
	digits, places, ok := shortest(math.Float64bits(x))
	if !ok {
		return len(strconv.AppendFloat(dst[:0], x, 'g', -1, 64))
	}
	return layOut(dst, digits, places)
}

const (
	fractionBits = 52
	// Within these binary exponents the arithmetic of shortest is exact in 128 bits.
	leastExponent    = -89
	greatestExponent = -4
)

var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// shortest writes a positive number as digits / 10^places, with 16 or 17 digits
// of which as many as possible are trailing zeros.
//
// The number is scaled by the power of ten that makes the gap to its neighbours
// between 1 and 10. The values that round to it then include the nearest whole
// number, and at most one multiple of ten, which is shorter.
func shortest(float uint64) (digits uint64, places int, ok bool) {
	exponent := int(float>>fractionBits) - 1075
	fraction := float & (1<<fractionBits - 1)
	// A power of two is nearer to one neighbour than to the other.
	if exponent < leastExponent || exponent > greatestExponent || fraction == 0 {
		return 0, 0, false
	}
	const log10Of2 = 78913 // times 2^18
	places = -(exponent * log10Of2 >> 18)
	// In units of 2^-shift, the number is high:low and half a gap is five.
	five, shift := powersOfFive[places], uint(1-exponent-places)&63
	high, low := bits.Mul64(2*(fraction|1<<fractionBits), five)
	whole := func(high, low uint64) uint64 { return high<<((64-shift)&63) | low>>shift }

	// The ends of the interval are odd in these units, so neither is whole.
	top, carry := bits.Add64(low, five, 0)
	bottom, borrow := bits.Sub64(low, five, 0)
	tens := whole(high+carry, top) / 10 * 10
	// Adding just under a half, and the last bit, rounds a tie to even.
	nearest, up := bits.Add64(low, 1<<((shift-1)&63)-1+low>>shift&1, 0)
	digits = whole(high+up, nearest)
	if tens > whole(high-borrow, bottom) {
		digits = tens
	}
	return digits, places, true
}

const zeros = 0x3030303030303030

func layOut(dst *[room]byte, digits uint64, places int) int {
	if digits < 1e16 {
		digits, places = digits*10, places+1
	}
	first := '0' + byte(digits/1e16)
	middle, last := spread(digits/1e8%1e8), spread(digits%1e8)
	count := 17 - bits.LeadingZeros64(last)/8
	if last == 0 {
		count -= bits.LeadingZeros64(middle) / 8
	}
	middle, last = middle|zeros, last|zeros
	store := func(at int, word uint64) { binary.LittleEndian.PutUint64(dst[at&31:], word) }

	switch point := 17 - places; { // digits before the point
	case point > 0:
		dst[0] = first
		store(1, middle)
		store(9, last)
		if count <= point {
			return point
		}
		// The digits after the point move up by one.
		if point <= 8 {
			store(point+1, middle>>(8*(point-1)&63))
			store(10, last)
		} else {
			store(point+1, last>>(8*(point-9)&63))
		}
		dst[point&31] = '.'
		return count + 1
	case point > -4:
		store(0, zeros&^0xff00|'.'<<8)
		dst[2-point] = first
		store(3-point, middle)
		store(11-point, last)
		return 2 - point + count
	default:
		dst[0], dst[1] = first, '.'
		store(2, middle)
		store(10, last)
		if count > 1 {
			count++
		}
		power := uint64(1 - point)
		store(count, 'e'|'-'<<8|('0'+power/10)<<16|('0'+power%10)<<24)
		return count + 4
	}
}

// spread returns the eight digits of n, one in each byte, the first lowest. It
// halves all the groups of digits at once, dividing by multiplication.
func spread(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	upper := fours * 10486 >> 20 & 0x7f_0000007f
	pairs := upper | (fours-100*upper)<<16
	upper = pairs * 103 >> 10 & 0x0f_000f_000f_000f
	return upper | (pairs-10*upper)<<8
}
