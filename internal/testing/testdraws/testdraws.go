// Package testdraws makes runs with known laws for tests.
package testdraws

import (
	"math"

	"github.com/carom-mc/carom/internal/run/random"
)

// Run is a draws.Source whose variables are functions of normal processes.
type Run struct {
	seed           uint64
	chains, length int
	tau            float64
	names          []string
	columns        [][]float64
}

// New returns a run without variables, whose processes have correlation time tau.
func New(seed uint64, chains, length int, tau float64) *Run {
	return &Run{seed: seed, chains: chains, length: length, tau: tau}
}

// Add appends a variable that is f of a standard normal process of its own.
func (r *Run) Add(name string, f func(z float64) float64) *Run {
	stream, keep := random.New(r.seed, len(r.names)), (r.tau-1)/(r.tau+1)
	var z float64
	return r.Derive(name, func(row int) float64 {
		if row%r.length == 0 {
			z = stream.NormFloat64()
		}
		z = keep*z + math.Sqrt(1-keep*keep)*stream.NormFloat64()
		return f(z)
	})
}

// Derive appends a variable with the given value in each row.
func (r *Run) Derive(name string, value func(row int) float64) *Run {
	column := make([]float64, r.chains*r.length)
	for row := range column {
		column[row] = value(row)
	}
	r.names, r.columns = append(r.names, name), append(r.columns, column)
	return r
}

// At returns a draw of one variable.
func (r *Run) At(row, variable int) float64 { return r.columns[variable][row] }

// Names returns the names of the variables.
func (r *Run) Names() []string { return r.names }

// Shape returns the number of chains and their length.
func (r *Run) Shape() (chains, length int) { return r.chains, r.length }

// Rows fills dst with whole rows.
func (r *Run) Rows(first int, dst []float64) error {
	for i := range dst {
		dst[i] = r.At(first+i/len(r.names), i%len(r.names))
	}
	return nil
}

// Normal returns the function that gives a normal law.
func Normal(mean, sd float64) func(float64) float64 {
	return func(z float64) float64 { return mean + sd*z }
}
