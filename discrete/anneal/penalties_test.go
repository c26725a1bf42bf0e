package anneal_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom/discrete/anneal"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/run/random"
)

// penalised is a problem with constraints, and its optimum as found another way.
type penalised struct {
	graph.Graph
	spins bool
	// The optimum is the sum of constant, which the penalties give, and cost.
	constant, cost float64
	terms          map[[2]int]int
}

// add sums the parts of a term, as a user's modelling tool does.
func (p *penalised) add(u, v int, weight float64) {
	key := [2]int{min(u, v), max(u, v)}
	if p.terms == nil {
		p.terms = map[[2]int]int{}
	}
	if _, known := p.terms[key]; !known {
		p.terms[key], p.Edges = len(p.Edges), append(p.Edges, graph.Edge{U: u, V: v})
	}
	p.Edges[p.terms[key]].Weight += weight
	p.Vertices = max(p.Vertices, u+1, v+1)
}

// equate adds penalty × (Σ size x − total)², over count bits that lie stride apart.
func (p *penalised) equate(penalty float64, first, stride int, sizes []float64, total float64) {
	p.constant -= penalty * total * total
	for i, size := range sizes {
		p.add(first+i*stride, first+i*stride, penalty*size*(size-2*total))
		for j := range i {
			p.add(first+i*stride, first+j*stride, 2*penalty*size*sizes[j])
		}
	}
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

func whole(rng *rand.Rand, n, most int) (values []float64) {
	for range n {
		values = append(values, float64(1+rng.IntN(most)))
	}
	return values
}

func permutation(n int, rows, columns float64) *penalised {
	p := &penalised{}
	for i := range n {
		p.equate(rows, i*n, 1, ones(n), 1)
		p.equate(columns, i, n, ones(n), 1)
	}
	return p
}

// assignment gives n jobs to n workers. Rows and columns have penalties of their own.
func assignment(n int, rows, columns float64, rng *rand.Rand) *penalised {
	p, costs := permutation(n, rows, columns), whole(rng, n*n, 100)
	for v, cost := range costs {
		p.add(v, v, cost)
	}
	least := make([]float64, 1<<n)
	for set := 1; set < len(least); set++ {
		least[set] = math.Inf(1)
		for j := range n {
			if set>>j&1 == 1 {
				least[set] = min(least[set], least[set^1<<j]+costs[(bits.OnesCount(uint(set))-1)*n+j])
			}
		}
	}
	p.cost = least[len(least)-1]
	return p
}

// tour visits n towns, and is solved by Held and Karp's recursion.
func tour(n int, penalty float64, rng *rand.Rand) *penalised {
	p, x, y := permutation(n, penalty, penalty), whole(rng, n, 70), whole(rng, n, 70)
	distance := func(a, b int) float64 { return math.Round(math.Hypot(x[a]-x[b], y[a]-y[b])) }
	for v := range n * n {
		for next := range n {
			p.add(v, (v/n+1)%n*n+next, distance(v%n, next))
		}
	}
	least := slices.Repeat([]float64{math.Inf(1)}, n<<n)
	least[0] = 0
	for state, length := range least {
		for set, next := state/n, 0; next < n; next++ {
			if to := (set|1<<next)*n + next; set>>next&1 == 0 {
				least[to] = min(least[to], length+distance(state%n, next))
			}
		}
	}
	p.cost = least[len(least)-n]
	return p
}

// knapsack packs n items, with slack bits for the room that is left.
func knapsack(n int, penalty float64, rng *rand.Rand) *penalised {
	const room = 63
	p, sizes, values := &penalised{}, whole(rng, n, 15), whole(rng, n, 100)
	p.equate(penalty, 0, 1, append(sizes, 1, 2, 4, 8, 16, 32), room)
	var most [room + 1]float64
	for v, value := range values {
		p.add(v, v, -value)
		for left, size := room, int(sizes[v]); left >= size; left-- {
			most[left] = max(most[left], most[left-size]+value)
		}
	}
	p.cost = -most[room]
	return p
}

// portfolio picks half of n assets, with a cost on every pair.
func portfolio(n int, penalty float64, rng *rand.Rand) *penalised {
	p, costs := &penalised{cost: math.Inf(1)}, whole(rng, n*n, 100)
	p.equate(penalty, 0, 1, ones(n), float64(n/2))
	for k, cost := range costs {
		p.add(k/n, k%n, cost-50)
	}
	for set := range uint(1) << n {
		if bits.OnesCount(set) == n/2 {
			total := 0.0
			for k, cost := range costs {
				total += (cost - 50) * float64(set>>(k/n)&(set>>(k%n))&1)
			}
			p.cost = min(p.cost, total)
		}
	}
	return p
}

// tied spreads each spin of a glass over a chain of some length, as an embedding does.
// The glass is planted: it is a sum of frustrated loops that share a ground state.
func tied(n, length int, penalty float64, rng *rand.Rand) *penalised {
	p, planted := &penalised{spins: true}, make([]float64, n)
	for v := range planted {
		planted[v] = float64(2*rng.IntN(2) - 1)
		for k := 1; k < length; k++ {
			strength := math.Round(penalty * (1 + rng.Float64()))
			p.add(v*length+k-1, v*length+k, -strength)
			p.constant -= strength
		}
	}
	for range n {
		loop, weight := rng.Perm(n)[:5], float64(1+rng.IntN(9))
		for k, u := range loop {
			v, sign := loop[(k+1)%len(loop)], float64(1-2*min(k, 1))
			p.add(u*length+rng.IntN(length), v*length+rng.IntN(length), sign*weight*planted[u]*planted[v])
			p.cost += sign * weight
		}
	}
	return p
}

// pinned is such a glass with one spin held by a huge field.
func pinned(n int, penalty float64, rng *rand.Rand) *penalised {
	p := tied(n, 1, penalty, rng)
	p.add(0, 0, penalty)
	p.constant -= penalty
	return p
}

func TestPenaltiesThatDwarfCosts(t *testing.T) {
	for _, penalty := range []float64{1e3, 1e6, 1e9, 1e12} {
		rng := random.New(1)
		for name, p := range map[string]*penalised{
			"assignment": assignment(12, penalty, math.Round(penalty*math.Pi/4), rng), "tour": tour(10, penalty, rng), "knapsack": knapsack(30, penalty, rng),
			"portfolio": portfolio(14, penalty, rng), "pairs": tied(100, 2, penalty, rng), "chains": tied(24, 9, penalty, rng),
			"pinned": pinned(200, penalty, rng), "two scales": assignment(8, penalty, 1e5, rng),
		} {
			solve, want := anneal.QUBO, p.constant+p.cost
			if p.spins {
				solve = anneal.Ising
			}
			if got, err := solve(t.Context(), &p.Graph, anneal.Options{Seed: 1, Target: &want}); got.Value != want {
				t.Errorf("%s with a penalty of %g ends %g above the optimum: %v", name, penalty, got.Value-want, err)
			}
		}
	}
}

func TestRigidGroupsCostNoMoreThanSingleSpins(t *testing.T) {
	p := tied(1000, 8, 1e9, random.New(1))
	// Turning every third spin over makes some ties negative, and keeps the optimum.
	for i, e := range p.Edges {
		if (e.U%3 == 0) != (e.V%3 == 0) {
			p.Edges[i].Weight *= -1
		}
	}
	want := p.constant + p.cost
	got, err := anneal.Ising(t.Context(), &p.Graph, anneal.Options{Seed: 1, Target: &want})
	if err != nil || got.Value != want || len(got.Assignment) != p.Vertices {
		t.Errorf("it ends %g above the optimum: %v", got.Value-want, err)
	}
}
