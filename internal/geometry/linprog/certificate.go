package linprog

import (
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
)

// certificate is a combination of the rows, checked against the problem's own
// data. With z = Aᵀy, every point of the body has
//
//	Σ |z[j]| · (distance of x[j] from its bound) = gap,
//
// where the bound is the lower one if z[j] > 0 and the upper if z[j] < 0. So a
// negative gap proves the body empty, and a gap of zero pins those bounds.
type certificate struct {
	y []dd.Float
	z []float64
	sums
}

// sums are what a certificate, or a part of it on rows of its own, adds up to.
type sums struct {
	// gap takes a variable whose bound is far off, or infinite, to stay where it is.
	gap float64
	// leak is what those variables add to gap if each moves by its own size,
	// and flood if each moves to its bound or by 1e12 times its size.
	leak, flood float64
	// magnitude is the size of the data's terms in gap, and weight is Σ |z[j]|.
	magnitude, weight float64
	// room is yᵀB − Σ z[j]·bound[j], which is gap with no reference to a point, and
	// limits is the size of its terms.
	room, limits float64
	// spill is what the variables on which the rows count as cancelled add to gap, and
	// spilling is the size of their terms.
	spill, spilling float64
}

// spillMargin allows for a point at which the variables that spill are larger.
const spillMargin = 100

// certify checks multipliers y near the point x, whose residual is given. That
// keeps the terms of gap small. Sizes holds the size of what is in each row's B.
func (p *Problem) certify(y, x, missed []dd.Float, sizes []float64) certificate {
	c := certificate{y: y}
	c.z = p.tally(y, x, missed, sizes, func(int) *sums { return &c.sums })
	return c
}

// tally returns z, and adds each variable's terms to the sums of its part. A row counts
// for its first variable, or for −1 if it has none.
func (p *Problem) tally(y, x, missed []dd.Float, sizes []float64, partOf func(variable int) *sums) []float64 {
	z := dd.Round(p.A.Combine(y))
	for j, terms := range p.A.CombinedMagnitudes(y) {
		part, weight, value := partOf(j), math.Abs(z[j]), math.Abs(x[j].Hi)
		if weight <= cancelled*terms {
			part.spill, part.spilling, z[j] = part.spill+weight*value, part.spilling+terms*value, 0
			continue
		}
		part.weight, part.magnitude = part.weight+weight, part.magnitude+weight*value
		bound := p.pressed(j, z[j])
		if finite(bound) {
			part.room, part.limits = part.room-z[j]*bound, part.limits+math.Abs(z[j]*bound)
		}
		if distance, size := math.Abs(x[j].Minus(bound)), 1+value; distance <= size {
			part.gap += weight * distance
		} else {
			part.leak, part.flood = part.leak+weight*size, part.flood+weight*min(distance, 1e12*size)
		}
	}
	for i, weight := range y {
		if weight.Hi == 0 {
			continue
		}
		first := -1
		if columns, _ := p.A.Row(i); len(columns) > 0 {
			first = int(columns[0])
		}
		part := partOf(first)
		part.gap, part.magnitude = part.gap+weight.Hi*missed[i].Hi, part.magnitude+math.Abs(weight.Hi)*(sizes[i]+p.doubtful(i, x))
		part.room, part.limits = part.room+weight.Hi*p.B[i].Hi, part.limits+math.Abs(weight.Hi)*sizes[i]
	}
	return z
}

// doubtful returns the size of the terms of row i at x, for judging round-off.
// A coefficient of few binary digits, such as 2, was stored exactly, so large
// values behind it, as in a cycle of reactions, count only up to a point.
func (p *Problem) doubtful(i int, x []dd.Float) (size float64) {
	const point = 10
	columns, values := p.A.Row(i)
	for k, j := range columns {
		value := math.Abs(x[j].Hi)
		if value > point && short(values[k]) {
			value = point
		}
		size += math.Abs(values[k]) * value
	}
	return size
}

// pressed returns the bound of variable j that a multiplier z bears on.
func (p *Problem) pressed(j int, z float64) float64 {
	if z > 0 {
		return p.Lower[j]
	}
	return p.Upper[j]
}

// provesEmpty says that the constraints miss each other by more than round-off.
// A leak that is itself round-off is not held against the proof.
func (s sums) provesEmpty() bool {
	if s.leak < roundOff*s.magnitude {
		s.flood = s.leak
	}
	// A small coefficient makes a miss small beside the other terms, however plain it is.
	return s.gap+s.flood < -touching/10*s.magnitude || s.room+s.flood+spillMargin*s.spill < -plainly*(s.limits+s.weight)
}

// provesPinned says that the pressed bounds have no room, on average, beyond the
// given share of the values around them. Values excuse nothing by being large,
// though: limits other than zero must cancel among themselves.
func (s sums) provesPinned(share float64) bool {
	return s.limits == 0 || math.Abs(s.gap)+s.flood <= share*s.magnitude && s.room <= touching*s.limits+spillMargin*s.spill
}

// leavesRoom says that the data's round-off does not account for all that keeps a
// proof from being exact.
func (p *Problem) leavesRoom(s sums) bool {
	const fine = 10 // fewer digits make no angle as small as a spill
	return p.typed() && p.Digits > fine && s.spill > storing*s.spilling || s.limits > 0 && s.gap+s.flood > p.dataRoundOff()*s.magnitude
}

// rowWeights returns how much each row counts in a combination, from 0 to 1.
func (p *Problem) rowWeights(y []dd.Float) []float64 {
	weights, largest := make([]float64, len(y)), math.SmallestNonzeroFloat64
	for i := range y {
		weights[i] = math.Abs(y[i].Hi) * p.largestEntry(i)
		largest = max(largest, weights[i])
	}
	for i := range weights {
		weights[i] /= largest
	}
	return weights
}

func negated(v []dd.Float) []dd.Float {
	for i := range v {
		v[i] = v[i].Neg()
	}
	return v
}
