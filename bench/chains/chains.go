//go:build unix

package main

import (
	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/markov"
)

// problem is a transition matrix with its known stationary law.
type problem struct {
	name   string
	matrix markov.Matrix
	law    []float64
}

// fromFlows makes a problem of flows that balance at every state, so that each
// row's sum is its stationary weight. The entries come out in order of rows.
func fromFlows(name string, rows [][]int, flows [][]float64) problem {
	p := problem{name: name, matrix: markov.Matrix{Order: len(flows)}}
	for i, row := range flows {
		total := floats.Sum(row)
		p.law = append(p.law, total)
		for k, flow := range row {
			if p.matrix.Values = append(p.matrix.Values, flow/total); rows != nil {
				p.matrix.Rows, p.matrix.Columns = append(p.matrix.Rows, i), append(p.matrix.Columns, rows[i][k])
			}
		}
	}
	floats.Scale(1/floats.SumCompensated(p.law), p.law)
	return p
}

// walkOn gives a graph's edges random weights from 0.5 to 1.5.
func walkOn(name string, g *graph.Graph, lazy bool) problem {
	rng := random.New(1)
	rows, flows := make([][]int, g.Vertices), make([][]float64, g.Vertices)
	for _, e := range g.Edges {
		weight := 0.5 + rng.Float64()
		rows[e.U], flows[e.U] = append(rows[e.U], e.V), append(flows[e.U], weight)
		rows[e.V], flows[e.V] = append(rows[e.V], e.U), append(flows[e.V], weight)
	}
	for i := 0; lazy && i < g.Vertices; i++ {
		rows[i], flows[i] = append(rows[i], i), append(flows[i], floats.Sum(flows[i]))
	}
	return fromFlows(name, rows, flows)
}

// expander is three random cycles through all vertices, so of degree 6.
func expander(n int) *graph.Graph {
	g, rng := &graph.Graph{Vertices: n}, random.New(2)
	for range 3 {
		order := rng.Perm(n)
		for k, v := range order {
			g.Edges = append(g.Edges, graph.Edge{U: v, V: order[(k+1)%n]})
		}
	}
	return g
}

// circulation sends a flow of random size around each of five random cycles through all states.
func circulation(name string, n int) problem {
	rng := random.New(4)
	rows, flows := make([][]int, n), make([][]float64, n)
	for range 5 {
		order, flow := rng.Perm(n), 0.5+rng.Float64()
		for k, v := range order {
			rows[v], flows[v] = append(rows[v], order[(k+1)%n]), append(flows[v], flow)
		}
	}
	for v := range n {
		rows[v], flows[v] = append(rows[v], v), append(flows[v], rng.Float64())
	}
	return fromFlows(name, rows, flows)
}

// eddies is a lazy chain on a grid, with a clockwise flow of random size around each square.
func eddies(name string, side int) problem {
	rng := random.New(5)
	rows, flows := make([][]int, side*side), make([][]float64, side*side)
	for corner := range side * (side - 1) {
		if corner%side == side-1 {
			continue
		}
		square, flow := []int{corner, corner + 1, corner + side + 1, corner + side}, 0.5+rng.Float64()
		for k, v := range square {
			rows[v], flows[v] = append(rows[v], square[(k+1)%4]), append(flows[v], flow)
		}
	}
	for v := range rows {
		rows[v], flows[v] = append(rows[v], v), append(flows[v], floats.Sum(flows[v]))
	}
	return fromFlows(name, rows, flows)
}

// twoBlocks is a dense chain of two equal blocks, with a gap of about the one
// given. A flow around random triangles makes it not reversible.
func twoBlocks(name string, gap float64, triangles int) problem {
	const n = 1000
	rng, flows := random.New(3), make([][]float64, n)
	for i := range flows {
		flows[i] = make([]float64, n)
		for j := range i + 1 {
			weight := rng.Float64()
			if 2*i/n != 2*j/n {
				weight *= gap / 2
			}
			flows[i][j], flows[j][i] = weight, weight
		}
	}
	for range triangles {
		first := rng.IntN(2) * n / 2
		a, b, c := first+rng.IntN(n/2), first+rng.IntN(n/2), first+rng.IntN(n/2)
		flows[a][b]++
		flows[b][c]++
		flows[c][a]++
	}
	return fromFlows(name, nil, flows)
}
