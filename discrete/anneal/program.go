package anneal

import (
	"math"

	"github.com/carom-mc/carom/internal/simd"
)

// The largest local field, in units, that is swept in each width of integer.
// They leave room to sum the costs of many flips before the sum is carried over.
const (
	narrowReach = 1 << 11
	wideReach   = 1 << 24
)

// unitOf returns the weight that the integer 1 stands for, and whether 16 bits
// will do. Weights with no large enough common divisor are rounded.
func unitOf(s *system) (unit float64, narrow bool) {
	reach := 0.0
	for v := range s.links {
		reach = max(reach, s.reach(v))
	}
	for weight := range s.weights {
		for weight != 0 && weight != unit {
			unit, weight = weight, math.Mod(unit, weight)
		}
		if reach/unit > wideReach {
			return max(reach/wideReach, math.SmallestNonzeroFloat64), false
		}
	}
	if unit == 0 {
		return 1, true
	}
	return unit, reach/unit <= narrowReach
}

// program is a system in the integer form that [simd.SweepSpins] reads.
type program[F simd.Field] struct {
	unit  float64
	order []int // the system's number for each spin of the program
	// parts holds stretches of spins whose flips cannot cost more than F holds.
	parts []simd.SpinRows
	// allDown is the energy, in units, with every spin down.
	allDown int64
	// largest is the largest value of F.
	largest F
}

func compile[F simd.Field](s *system, unit float64, largest F) *program[F] {
	p := &program[F]{unit: unit, order: s.sweepOrder(), largest: largest}
	place, terms := make([]int, len(p.order)), 0
	for i, v := range p.order {
		place[v], terms = i, terms+1+len(s.links[v])
	}
	round := func(weight float64) int64 { return int64(math.Round(weight / unit)) }
	part, room := simd.SpinRows{Terms: make([]simd.SpinTerm, 0, terms)}, int64(largest)
	var fields, couplings int64
	for i, v := range p.order {
		field := round(s.fields[v].Hi)
		bias, reach := field, max(field, -field)
		for _, l := range s.links[v] {
			weight := round(l.weight)
			bias, reach = bias-weight, reach+max(weight, -weight)
		}
		// A few hubs, which come last, should not slow the spins whose fields fit in a byte.
		const leastWorthAPart = 1024
		outgrows := reach > math.MaxInt8 && part.Reach <= math.MaxInt8 && len(part.Terms) >= leastWorthAPart
		if room < reach || outgrows {
			p.parts = append(p.parts, part)
			part, room = simd.SpinRows{First: i, Terms: part.Terms[len(part.Terms):]}, int64(largest)
		}
		room, part.Reach = room-reach, max(part.Reach, int(reach))
		fields, couplings = fields+field, couplings+field-bias
		part.Terms = append(part.Terms, simd.NewSpinTerm(len(s.links[v]), F(bias)))
		for _, l := range s.links[v] {
			part.Terms = append(part.Terms, simd.NewSpinTerm(place[l.spin], F(2*round(l.weight))))
		}
	}
	p.parts, p.allDown = append(p.parts, part), couplings/2-fields
	return p
}
