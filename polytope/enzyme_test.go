package polytope_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

// cell is a random flux model of known dimension. Its live part is built around a
// point strictly inside, and each of its equalities is the first to use some variable.
// Its blocked part draws on a metabolite that only it could make, at a loss.
type cell struct {
	planted
	live, blocked []int
	idle          float64 // the bound that stands for none
}

func (c *cell) add(value, upper float64) int {
	j := len(c.Variables)
	c.Variables = append(c.Variables, polytope.Variable{Name: fmt.Sprint("v", j), Upper: upper})
	c.point, c.units = append(c.point, value), append(c.units, 1)
	if value > 0 {
		c.live = append(c.live, j)
	} else {
		c.blocked = append(c.blocked, j)
	}
	return j
}

func (c *cell) balance(terms ...polytope.Term) { c.Rows = append(c.Rows, polytope.Row{Terms: terms}) }

// define adds a variable that is a positive sum of others, and returns it.
func (c *cell) define(terms []polytope.Term, upper func(value float64) float64) int {
	value := 0.0
	for _, term := range terms {
		value += term.Coefficient * c.point[term.Variable]
	}
	j := c.add(value, upper(value))
	c.balance(append(terms, polytope.Term{Variable: j, Coefficient: -1})...)
	return j
}

func (c *cell) some(count int, among []int, coefficient func() float64) (terms []polytope.Term) {
	for _, k := range c.stream.Perm(len(among))[:min(count, len(among))] {
		terms = append(terms, polytope.Term{Variable: among[k], Coefficient: coefficient()})
	}
	return terms
}

func (c *cell) stoichiometry() float64 {
	return []float64{1, 1, 1, 1, 2, 0.5, 0.3, 1.7}[c.stream.IntN(8)]
}

func (c *cell) loosely(value float64) float64 { return max(c.idle, 2*value) }

// network adds fluxes, and a conserved pool: a row that is the sum of two others.
func (c *cell) network(free, balances int) {
	for range free {
		c.add(math.Pow(10, c.between(-2, 0.5)), []float64{10, c.idle}[c.stream.IntN(2)])
	}
	c.dimension = free
	for range balances {
		c.define(c.some(3, c.live[:min(len(c.live), 2*free)], c.stoichiometry), c.loosely)
	}
	c.balance(slices.Concat(c.Rows[0].Terms, c.Rows[1].Terms)...)
}

// block adds a cycle that loses mass, and whose reactions also touch live balances.
func (c *cell) block(length, balances int) {
	first := len(c.Variables)
	for range length {
		row := &c.Rows[2+c.stream.IntN(balances-2)]
		row.Terms = append(row.Terms, polytope.Term{Variable: c.add(0, c.idle), Coefficient: 1})
	}
	for k := range length {
		leak := c.add(0, c.idle)
		c.balance(polytope.Term{Variable: first + k, Coefficient: 1},
			polytope.Term{Variable: first + (k+1)%length, Coefficient: -1.1}, polytope.Term{Variable: leak, Coefficient: -c.stoichiometry()})
	}
}

// enzymes adds the use of each, at rates down to 1e-13, and perhaps a pool that they share.
func (c *cell) enzymes(count int, pooled bool) {
	fluxes := slices.Concat(c.live, c.blocked)
	var pool []polytope.Term
	for range count {
		terms := c.some(1+c.stream.IntN(3), fluxes, func() float64 { return math.Pow(10, -c.between(3, 13)) })
		j := c.define(terms, func(use float64) float64 {
			if use > 0 && c.stream.IntN(4) == 0 { // a measured abundance
				return 2 * use
			}
			return c.idle
		})
		pool = append(pool, polytope.Term{Variable: j, Coefficient: c.between(10, 200)})
	}
	if pooled && count > 0 {
		c.define(pool, func(use float64) float64 { return 1.5*use + 1e-9 })
	}
}

// couple holds every flux within a multiple of the first, which stands for growth.
func (c *cell) couple(fluxes []int) {
	for _, j := range fluxes[1:] {
		ratio := max(400, 2*c.point[j]/c.point[0])
		c.Rows = append(c.Rows, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: 1}, {Coefficient: -ratio}}, Lower: -unlimited})
	}
}

// soil puts round-off in empty places of the live balances.
func (c *cell) soil(count, balances int, fluxes []int) (places int) {
	used := map[int]bool{}
	for _, i := range c.stream.Perm(balances + 1)[:count] {
		row, j := &c.Rows[i], fluxes[c.stream.IntN(len(fluxes))]
		has := func(row polytope.Row) bool {
			return slices.ContainsFunc(row.Terms, func(t polytope.Term) bool { return t.Variable == j })
		}
		if sharing := slices.DeleteFunc(slices.Clone(c.Rows[:balances]), func(r polytope.Row) bool { return !has(r) }); len(sharing) >= 3 && !has(*row) && !used[j] {
			row.Terms = append(row.Terms, polytope.Term{Variable: j, Coefficient: c.coefficient() * math.Pow(10, -c.between(15.5, 19))})
			places, used[j] = places+1, true
		}
	}
	return places
}

func (c *cell) check(t *rapid.T, residues int) {
	shape, err := c.Inspect(t.Context(), polytope.RoundOptions{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	if shape.Dimension != c.dimension || len(shape.Dropped) != residues {
		t.Fatalf("dimension %d with notes %q, want %d with %d entries dropped", shape.Dimension, shape.Notes, c.dimension, residues)
	}
	for j, varies := range shape.Varies {
		if varies != slices.Contains(c.live, j) || !varies && shape.Point[j] != 0 {
			t.Fatalf("v%d varies: %v, about %v", j, varies, shape.Point[j])
		}
	}
	if got := mustRound(t, &c.System, nil).Dimension(); got != c.dimension {
		t.Fatalf("rounded to dimension %d, want %d", got, c.dimension)
	}
}

func TestPlantedEnzymesCouplingAndRoundOff(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		c := &cell{idle: math.Pow(10, float64(rapid.IntRange(2, 6).Draw(t, "idle")))}
		c.stream = random.New(rapid.Uint64().Draw(t, "seed"))
		free, balances := rapid.IntRange(4, 10).Draw(t, "free"), rapid.IntRange(20, 40).Draw(t, "balances")
		c.network(free, balances)
		fluxes := slices.Clone(c.live)
		for _, length := range rapid.SliceOfN(rapid.IntRange(2, 5), 0, 3).Draw(t, "blocked") {
			c.block(length, balances)
		}
		residues := c.soil(rapid.IntRange(0, 5).Draw(t, "residues"), balances, fluxes)
		c.enzymes(rapid.IntRange(0, 12).Draw(t, "enzymes"), rapid.Bool().Draw(t, "pooled"))
		if rapid.Bool().Draw(t, "coupled") {
			c.couple(fluxes)
		}
		c.check(t, residues)
		c.rescale(8)
		c.check(t, residues)
	})
}
