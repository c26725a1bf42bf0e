package linprog

import (
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
)

// number is a value with its derivatives along two random relative changes of the
// data. Round-off in the data moves it by about 1e-16 of those, whatever the units
// and however many steps it took, which tells a small value from a spoilt zero.
type number struct {
	dd.Float
	drift [2]float64
	// size is that of the largest term behind the value, which the round-off of the
	// arithmetic is a share of.
	size float64
}

// datum returns a value whose round-off is a share of doubt. Each place drifts its own way.
func datum(value dd.Float, doubt float64, row, column int) number {
	bits := (uint64(row)<<32 + uint64(column) + 1) * 0x9e3779b97f4a7c15
	bits = (bits ^ bits>>30) * 0xbf58476d1ce4e5b9
	bits = (bits ^ bits>>27) * 0x94d049bb133111eb
	bits ^= bits >> 31
	// From ½ to 1½, of either sign.
	rate := func(bits int32) float64 { return float64(bits)/(1<<31) + math.Copysign(0.5, float64(bits)) }
	return number{value, [2]float64{doubt * rate(int32(bits)), doubt * rate(int32(bits>>32))}, math.Abs(value.Hi)}
}

// short says that a number has few binary digits, as 2 and 0.75 do, and so was stored exactly.
func short(v float64) bool { return math.Float64bits(v)&(1<<26-1) == 0 }

// less returns a − f·b.
func (a number) less(f, b number) number {
	return number{a.Sub(f.Mul(b.Float)), [2]float64{
		a.drift[0] - f.drift[0]*b.Hi - f.Hi*b.drift[0],
		a.drift[1] - f.drift[1]*b.Hi - f.Hi*b.drift[1],
	}, max(a.size, f.size*math.Abs(b.Hi), math.Abs(f.Hi)*b.size)}
}

// over returns a/b.
func (a number) over(b number) number {
	q := a.Div(b.Float)
	return number{
		q, [2]float64{(a.drift[0] - q.Hi*b.drift[0]) / b.Hi, (a.drift[1] - q.Hi*b.drift[1]) / b.Hi},
		max(a.size, math.Abs(q.Hi)*b.size) / math.Abs(b.Hi),
	}
}

// doubt returns the size of which the data's round-off in the number is a share.
func (a number) doubt() float64 { return max(math.Abs(a.drift[0]), math.Abs(a.drift[1])) }

// vanishes says that a relative change of the data by the given share can make the
// number zero, or that it is zero to the precision of the arithmetic.
func (a number) vanishes(share float64) bool {
	const arithmetic = 1e-28
	return math.Abs(a.Hi) <= share*a.doubt()+arithmetic*a.size
}
