package markov

import "math"

// Bracket is a figure together with bounds on it.
type Bracket struct {
	// Value is the figure if Exact is set. Otherwise it is an estimate, or NaN.
	Value        float64
	Lower, Upper float64
	// Exact is set if the bounds differ by rounding at most.
	Exact bool
}

func exactly(value float64) Bracket { return Bracket{value, value, value, true} }

func unknown() Bracket { return Bracket{Value: math.NaN(), Upper: math.Inf(1)} }

// least brackets the lesser of two figures.
func least(a, b Bracket) Bracket {
	if b.Value < a.Value || b.Upper <= a.Lower {
		a, b = b, a
	}
	a.Exact = a.Exact && (b.Exact || a.Upper <= b.Lower)
	a.Lower, a.Upper = min(a.Lower, b.Lower), min(a.Upper, b.Upper)
	return a
}

// within narrows a bracket to other bounds on its figure.
func (b Bracket) within(lower, upper float64) Bracket {
	b.Upper = min(b.Upper, upper)
	b.Lower = min(max(b.Lower, lower), b.Upper)
	b.Value = min(max(b.Value, b.Lower), b.Upper)
	b.Exact = !math.IsNaN(b.Value) && b.Upper-b.Lower <= 2*exactResidual*b.Upper
	return b
}
