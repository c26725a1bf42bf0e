package polytope_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

// planted is a random system around a known point, of known dimension. Each
// equality, open or hidden, is the first to use some variable, which keeps
// them independent.
type planted struct {
	polytope.System
	point     []float64 // before rescaling
	units     []float64
	dimension int
	used      int // variables that equalities may use so far
	stream    *rand.Rand
}

func (p *planted) between(low, high float64) float64 { return low + (high-low)*p.stream.Float64() }

func (p *planted) coefficient() float64 {
	return math.Copysign(p.between(0.5, 2), p.stream.NormFloat64())
}

func (p *planted) terms(count, among int) (terms []polytope.Term) {
	for _, j := range p.stream.Perm(among)[:min(count, among)] {
		terms = append(terms, polytope.Term{Variable: j, Coefficient: p.coefficient()})
	}
	return terms
}

// addRow adds a row with the given room below and above its value at the point.
func (p *planted) addRow(terms []polytope.Term, below, above float64) {
	value := 0.0
	for _, term := range terms {
		value += term.Coefficient * p.point[term.Variable]
	}
	p.Rows = append(p.Rows, polytope.Row{Terms: terms, Lower: value - below, Upper: value + above})
}

// nextEquality returns terms that are independent of all the earlier ones.
func (p *planted) nextEquality(others int) []polytope.Term {
	terms := append(p.terms(others, p.used), polytope.Term{Variable: p.used, Coefficient: 1})
	p.used, p.dimension = p.used+1, p.dimension-1
	return terms
}

// hide adds inequalities, some of them bounds, and one more that opposes a
// positive combination of them and misses it by the given amount.
func (p *planted) hide(count int, miss float64) {
	var sum []polytope.Term
	for range count {
		terms := p.nextEquality(p.stream.IntN(3))
		if j := terms[0].Variable; len(terms) == 1 {
			p.Variables[j].Lower = p.point[j]
		} else {
			p.addRow(terms, 0, unlimited)
		}
		weight := p.between(0.5, 2)
		for _, term := range terms {
			sum = append(sum, polytope.Term{Variable: term.Variable, Coefficient: weight * term.Coefficient})
		}
	}
	p.addRow(sum, unlimited, -miss)
}

// rescale changes the unit of every variable and row by up to some powers of ten.
func (p *planted) rescale(powers float64) {
	units := p.units
	for j := range units {
		units[j] = math.Pow(10, p.between(-powers, powers))
		p.Variables[j].Lower *= units[j]
		p.Variables[j].Upper *= units[j]
	}
	for i := range p.Rows {
		row, unit := &p.Rows[i], math.Pow(10, p.between(-powers, powers))
		row.Lower, row.Upper = row.Lower*unit, row.Upper*unit
		for k, term := range row.Terms {
			row.Terms[k].Coefficient *= unit / units[term.Variable]
		}
	}
}

// plant draws a system, which is empty if miss is positive. Loose inequalities
// are few and sparse, or many and dense, so that both cores are tried.
func plant(t *rapid.T, miss float64) *planted {
	p := &planted{stream: random.New(rapid.Uint64().Draw(t, "seed"))}
	free, open := rapid.IntRange(0, 15).Draw(t, "free"), rapid.IntRange(0, 10).Draw(t, "equalities")
	groups := rapid.SliceOfN(rapid.IntRange(1, 5), 1, 5).Draw(t, "hidden")
	p.used, p.dimension = free, free+open
	for _, count := range groups {
		p.dimension += count
	}
	for j := range p.dimension {
		p.point = append(p.point, p.stream.NormFloat64()*float64(p.stream.IntN(3)))
		p.units = append(p.units, 1)
		width := math.Pow(10, p.between(-1, 3))
		p.Variables = append(p.Variables, polytope.Variable{Name: fmt.Sprint("v", j), Lower: p.point[j] - p.between(0.1, 3), Upper: p.point[j] + width})
	}
	for _, count := range groups {
		for ; open > 0 && p.stream.IntN(3) > 0; open-- {
			p.addRow(p.nextEquality(2), 0, 0)
		}
		p.hide(count, miss)
	}
	loose, length := free, 3
	if rapid.IntRange(0, 3).Draw(t, "dense") == 0 {
		loose, length = 300, len(p.point)
	}
	for range loose {
		p.addRow(p.terms(length, len(p.point)), unlimited, p.between(0.1, 3))
	}
	if rapid.Bool().Draw(t, "rescaled") {
		p.rescale(8)
	}
	return p
}

func TestPlantedDimensionIsRecovered(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		p := plant(t, 0)
		if got := mustRound(t, &p.System, nil).Dimension(); got != p.dimension {
			t.Fatalf("dimension %d, want %d", got, p.dimension)
		}
	})
}

func TestPlantedClashIsIrreducible(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		miss := math.Pow(10, float64(rapid.IntRange(-7, 1).Draw(t, "miss")))
		_ = mustClash(t, &plant(t, miss).System)
	})
}

// Opening the bounds of a body leaves it bounded, or gives a true direction.
// Either way its dimension stays, since no bound that holds with equality opens.
func TestPlantedBodyWithOpenBounds(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		p := plant(t, 0)
		for j := range p.Variables {
			p.Variables[j].Upper = unlimited
		}
		shape, err := p.Inspect(t.Context(), polytope.RoundOptions{})
		if shape == nil || shape.Dimension != p.dimension {
			t.Fatalf("got %+v and %v, want dimension %d", shape, err, p.dimension)
		}
		if err != nil {
			mustEscape(t, &p.System, nil)
		} else {
			mustRound(t, &p.System, nil)
		}
	})
}

// No point of the body beats the optimum, and holding the objective to it
// leaves a body whose points all attain it.
func TestPlantedOptimumLeavesAFace(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		p := plant(t, 0)
		body := mustRound(t, &p.System, nil)
		j := p.stream.IntN(len(p.point))
		p.Objective = polytope.Objective{Terms: []polytope.Term{{Variable: j, Coefficient: 1}}, Maximize: true}
		best, point, err := p.Optimize(t.Context())
		if err != nil {
			t.Fatalf("%v", err)
		}
		checkPoint(t, &p.System, point)
		p.Variables[j].Lower = best
		face := mustRound(t, &p.System, nil)
		if face.Variables[j].Wall >= 0 || body.Variables[j].Wall >= 0 && face.Dimension() >= body.Dimension() {
			t.Fatalf("v%d is not at its greatest: the face has %d of %d dimensions", j, face.Dimension(), body.Dimension())
		}
	})
}
