// Package dd is double-double arithmetic: a number is the unevaluated sum of
// two float64 values, which carries about 32 digits.
//
// The error of a sum is 1e-32 of the larger operand, not of the result. That is
// all that elimination needs, and it halves the cost. Products are wrapped in
// float64() wherever the compiler must not fuse them into a later sum.
package dd

import "math"

// Float is the number Hi + Lo, where Hi is its nearest float64.
type Float struct{ Hi, Lo float64 }

// Of converts a float64, which may be a caller's product.
func Of(a float64) Float { return Float{Hi: float64(a)} }

// normal returns hi + lo for |hi| ≥ |lo|.
func normal(hi, lo float64) Float {
	sum := hi + lo
	return Float{sum, lo - (sum - hi)}
}

// Neg returns −a.
func (a Float) Neg() Float { return Float{-a.Hi, -a.Lo} }

// Add returns a + b.
func (a Float) Add(b Float) Float {
	sum := a.Hi + b.Hi
	part := sum - a.Hi
	lo := a.Hi - (sum - part) + (b.Hi - part) + (a.Lo + b.Lo)
	hi := sum + lo
	return Float{hi, lo - (hi - sum)}
}

// Sub returns a − b.
func (a Float) Sub(b Float) Float { return a.Add(b.Neg()) }

// Minus returns a − b to the nearest float64. It allows an infinite b.
func (a Float) Minus(b float64) float64 { return (a.Hi - b) + a.Lo }

// Mul returns a·b.
func (a Float) Mul(b Float) Float {
	p := Product(a, b)
	return normal(p.Hi, p.Lo)
}

// Scale returns a·b.
func (a Float) Scale(b float64) Float {
	p := Scaled(a, b)
	return normal(p.Hi, p.Lo)
}

// Div returns a/b.
func (a Float) Div(b Float) Float {
	quotient := a.Hi / b.Hi
	return normal(quotient, a.Sub(b.Scale(quotient)).Hi/b.Hi)
}

// InverseRoot returns 1/√a, for a positive a.
func (a Float) InverseRoot() Float {
	guess := 1 / math.Sqrt(a.Hi)
	missed := Of(1).Sub(a.Scale(guess).Scale(guess)).Hi
	return normal(guess, guess*missed*(0.5+0.375*missed))
}

// Sum is a running total whose two parts may overlap. A term then waits on one
// addition and not on seven, and only the total is put in normal form.
type Sum Float

// Product returns a·b as a term of a sum.
func Product(a, b Float) Sum {
	product := float64(a.Hi * b.Hi)
	return Sum{product, math.FMA(a.Hi, b.Hi, -product) + (a.Hi*b.Lo + a.Lo*b.Hi)}
}

// Scaled returns a·b as a term of a sum.
func Scaled(a Float, b float64) Sum {
	product := float64(a.Hi * b)
	return Sum{product, math.FMA(a.Hi, b, -product) + a.Lo*b}
}

// Add returns s + t.
func (s Sum) Add(t Sum) Sum {
	sum := s.Hi + t.Hi
	part := sum - s.Hi
	return Sum{sum, s.Lo + (s.Hi - (sum - part) + (t.Hi - part) + t.Lo)}
}

// Total returns the sum in normal form.
func (s Sum) Total() Float {
	sum := s.Hi + s.Lo
	part := sum - s.Hi
	return Float{sum, s.Hi - (sum - part) + (s.Lo - part)}
}

// Round returns the nearest float64 to each entry.
func Round(a []Float) []float64 {
	rounded := make([]float64, len(a))
	for i, v := range a {
		rounded[i] = v.Hi
	}
	return rounded
}
