package model

import (
	"fmt"
	"math"
	"strings"

	"github.com/carom-mc/carom/internal/suggest"
)

// Some lists the first few names and counts the rest.
func Some(names []string) string { return suggest.Some(names, 4) }

// Unnamed returns the name of variable j of a file that gives none.
func Unnamed(j int) string { return fmt.Sprintf("x%d", j+1) }

// Relation says how a row's sum compares with its right-hand side.
type Relation int

// The relations.
const (
	AtMost Relation = iota - 1
	Equal
	AtLeast
)

// RelationOf decodes the letters L, E and G, which MPS and COBRA files use.
func RelationOf(letter string) (Relation, bool) {
	r, ok := relationLetters[strings.ToUpper(letter)]
	return r, ok
}

var relationLetters = map[string]Relation{"L": AtMost, "E": Equal, "G": AtLeast}

// Limits returns the interval of the sums that stand in this relation to rhs.
func (r Relation) Limits(rhs float64) (lower, upper float64) {
	lower, upper = math.Inf(-1), math.Inf(1)
	r.Set(&lower, &upper, rhs)
	return lower, upper
}

// Set replaces the limits that this relation speaks of.
func (r Relation) Set(lower, upper *float64, rhs float64) {
	if r != AtMost {
		*lower = rhs
	}
	if r != AtLeast {
		*upper = rhs
	}
}

// solverInfinity is the size from which LP and MPS files mean "no limit".
const solverInfinity = 1e20

// SolverLimit turns the large numbers of LP and MPS files into infinities.
func SolverLimit(x float64) float64 {
	if math.Abs(x) >= solverInfinity {
		return x * math.Inf(1)
	}
	return x
}
