// Package bif reads Bayesian networks in the Bayesian Interchange Format.
package bif

import (
	"errors"
	"fmt"
	"io"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/internal/fileio/input"
)

// ReadFile reads the network in a file, which may be gzipped.
func ReadFile(path string) (*discrete.Model, error) { return input.Read(path, Read) }

// Read reads a network. Factor v of the model is the table of variable v given
// its parents, with v last in the scope.
//
// Rows are matched by their labels, in any order. Each must sum to 1 within
// rounding, and is rescaled to do so exactly. In a "table" statement the
// child's value changes slowest and the last parent's fastest.
func Read(r io.Reader) (*discrete.Model, error) {
	text, err := words.Read(r)
	if err != nil {
		return nil, err
	}
	p := &parser{scanner: scanner{unread: string(text), line: 1}, variables: map[string]int{}}
	p.take()
	for !p.atEnd() {
		p.block()
	}
	if p.err != nil {
		return nil, p.err
	}
	if err := checkNetwork(&p.model); err != nil {
		return nil, err
	}
	return &p.model, p.model.Validate()
}

type parser struct {
	scanner
	model     discrete.Model
	variables map[string]int
	values    []map[string]int // of each variable, by label
	entries   int              // in all tables so far
}

func (p *parser) block() {
	switch {
	case p.accept("network"):
		for p.until("{") {
			p.take()
		}
		for p.until("}") {
			p.skipProperty()
		}
	case p.accept("variable"):
		p.variable()
	case p.accept("probability"):
		p.probability()
	case p.accept(";"):
	default:
		p.unexpected(`"network", "variable" or "probability"`)
	}
}

func (p *parser) variable() {
	name := p.variableName()
	if _, seen := p.variables[name]; seen {
		p.failf("variable %.40q is declared twice", name)
	}
	var labels []string
	var values map[string]int
	for p.expect("{"); p.until("}"); {
		if p.accept("type") {
			labels, values = p.states(name)
		} else {
			p.skipProperty()
		}
	}
	if labels == nil {
		p.failf("variable %.40q has no states", name)
	}
	m := &p.model
	p.variables[name] = len(m.Names)
	p.values = append(p.values, values)
	m.Names, m.Labels = append(m.Names, name), append(m.Labels, labels)
	m.Sizes, m.Factors = append(m.Sizes, len(labels)), append(m.Factors, discrete.Factor{})
}

// states parses "discrete [ 2 ] { yes, no };".
func (p *parser) states(variable string) (labels []string, values map[string]int) {
	p.expect("discrete")
	p.expect("[")
	size, err := words.Integer(p.token, "the number of states", 1, discrete.MaxStates)
	if err != nil {
		p.failf("%w", err)
	}
	p.take()
	p.expect("]")
	p.expect("{")
	labels, values = p.labels(size), map[string]int{}
	for value, label := range labels {
		if _, seen := values[label]; seen {
			p.failf("variable %.40q has the state %.40q twice", variable, label)
		}
		values[label] = value
	}
	if len(labels) != size {
		p.failf("variable %.40q should have %d states, but lists %d", variable, size, len(labels))
	}
	p.accept(";")
	return labels, values
}

// checkNetwork makes sure that every variable has a table and that none is its
// own ancestor.
func checkNetwork(m *discrete.Model) error {
	if len(m.Sizes) == 0 {
		return errors.New("the file declares no variables")
	}
	children := make([]int, len(m.Sizes))
	for v, f := range m.Factors {
		if f.Scope == nil {
			return fmt.Errorf("variable %.40q has no probability block", m.Names[v])
		}
		for _, parent := range f.Scope[:len(f.Scope)-1] {
			children[parent]++
		}
	}
	var leaves []int
	for v, n := range children {
		if n == 0 {
			leaves = append(leaves, v)
		}
	}
	for i := 0; i < len(leaves); i++ {
		scope := m.Factors[leaves[i]].Scope
		for _, parent := range scope[:len(scope)-1] {
			if children[parent]--; children[parent] == 0 {
				leaves = append(leaves, parent)
			}
		}
	}
	for v, n := range children {
		if n > 0 {
			return fmt.Errorf("the network has a cycle at or below variable %.40q", m.Names[v])
		}
	}
	return nil
}
