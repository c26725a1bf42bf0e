package bif

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/internal/words"
)

// conditional is a table being filled: one row for each value of the parents.
type conditional struct {
	child    int
	parents  []int
	width    int
	entries  []float64
	given    []bool
	fallback []float64
}

func (c *conditional) row(i int) []float64 { return c.entries[i*c.width:][:c.width] }

func (p *parser) probability() {
	c := p.heading()
	for p.expect("{"); p.until("}"); {
		switch {
		case p.accept("("):
			i := p.rowIndex(c)
			p.setRow(c, i, p.numbers(c.width))
		case p.accept("table"):
			p.wholeTable(c)
		case p.accept("default"):
			c.fallback = p.numbers(c.width)
		default:
			p.skipProperty()
		}
	}
	for i := 0; p.err == nil && i < len(c.given); i++ {
		if c.given[i] {
			continue
		}
		if c.fallback == nil {
			p.failf("%s is missing", p.describeRow(c, i))
		}
		p.setRow(c, i, c.fallback)
	}
	if p.err == nil {
		p.model.Factors[c.child] = discrete.Factor{Scope: append(c.parents, c.child), Table: c.entries}
	}
}

// heading parses "( child | parent, parent )". It returns nil after an error.
func (p *parser) heading() *conditional {
	var family []int
	for p.expect("("); p.until(")"); p.accept("|") {
		v, known := p.takeKnown(p.variables)
		if !known {
			p.unexpected("a variable that has been declared")
		}
		family = append(family, v)
	}
	size, err := p.model.TableSize(family)
	p.entries += size
	switch {
	case err != nil:
		p.failf("%w", err)
	case len(family) == 0:
		p.failf("a probability block names no variable")
	case p.entries > discrete.MaxTable:
		p.failf("the tables exceed the limit of %d entries", discrete.MaxTable)
	case p.model.Factors[family[0]].Scope != nil:
		p.failf("variable %.40q has a second probability block", p.model.Names[family[0]])
	}
	if p.err != nil {
		return nil
	}
	width := p.model.Sizes[family[0]]
	return &conditional{
		child: family[0], parents: family[1:], width: width,
		entries: make([]float64, size), given: make([]bool, size/width),
	}
}

func (p *parser) rowIndex(c *conditional) (i int) {
	for _, parent := range c.parents {
		value, known := p.takeKnown(p.values[parent])
		if !known {
			p.unexpected("a state of " + p.model.Names[parent])
		}
		i = i*p.model.Sizes[parent] + value
	}
	p.expect(")")
	return i
}

func (p *parser) wholeTable(c *conditional) {
	rows := len(c.given)
	table, row := p.numbers(len(c.entries)), make([]float64, c.width)
	for i := 0; i < rows && p.err == nil; i++ {
		for value := range row {
			row[value] = table[value*rows+i]
		}
		p.setRow(c, i, row)
	}
}

// numbers parses n probabilities and their semicolon.
func (p *parser) numbers(n int) (list []float64) {
	for p.err == nil && !p.at(";") {
		x, err := words.Weight(p.token)
		if p.atEnd() || p.at("}") || p.at("(") {
			p.unexpected(`";"`)
		} else if err != nil {
			p.failf("%w", err)
		}
		p.take()
		list = append(list, x)
	}
	if len(list) != n {
		p.failf("expected %d probabilities, not %d", n, len(list))
	}
	p.take()
	return list
}

func (p *parser) setRow(c *conditional, i int, row []float64) {
	switch sum := floats.Sum(row); {
	case p.err != nil:
	case c.given[i]:
		p.failf("%s is given twice", p.describeRow(c, i))
	case math.Abs(sum-1) > words.RowTolerance:
		p.failf("%s sums to %.6g, not 1", p.describeRow(c, i), sum)
	default:
		floats.ScaleTo(c.row(i), 1/sum, row)
		c.given[i] = true
	}
}

func (p *parser) describeRow(c *conditional, i int) string {
	labels := make([]string, len(c.parents))
	for k := len(labels) - 1; k >= 0; k-- {
		states := p.model.Labels[c.parents[k]]
		labels[k], i = states[i%len(states)], i/len(states)
	}
	return "the row (" + strings.Join(labels, ", ") + ") of " + p.model.Names[c.child]
}
