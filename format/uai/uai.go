// Package uai reads Markov and Bayesian networks in the format of the UAI
// inference competitions.
package uai

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/internal/fileio/input"
)

// ReadFile reads the network in a file, which may be gzipped.
func ReadFile(path string) (*discrete.Model, error) { return input.Read(path, Read) }

// Read reads a network: MARKOV or BAYES, the number of variables and their
// sizes, the number of factors and their scopes, and then their tables.
// It refuses the dialects of BAYES that order a table in another way.
func Read(r io.Reader) (*discrete.Model, error) {
	text, err := words.Read(r)
	if err != nil {
		return nil, err
	}
	p := &parser{unread: string(text)}
	if !p.skipToKind() {
		return nil, errors.New("a UAI file starts with MARKOV or BAYES")
	}
	m := p.model()
	if word := p.next(); word != "" {
		p.check(fmt.Errorf("%.40q follows the last table", word))
	}
	if p.err != nil {
		return nil, p.err
	}
	if err := m.Validate(); err != nil || !p.isBayes {
		return m, err
	}
	return m, cmp.Or(checkRows(m), checkRemarks(m, p.remarked))
}

// parser hands out words. It keeps the first error, and gives zeros after it.
type parser struct {
	line, unread string
	lineNumber   int
	err          error
	isBayes      bool
	// remarked counts the scopes that end in a comment.
	remarked int
}

func (p *parser) next() (word string) {
	for p.err == nil {
		if word, p.line = words.Cut(p.line); word != "" || p.unread == "" {
			return word
		}
		p.line, p.unread, _ = strings.Cut(p.unread, "\n")
		p.lineNumber++
	}
	return ""
}

func (p *parser) need(what string) string {
	word := p.next()
	if word == "" {
		p.check(fmt.Errorf("the file ends where %s should be", what))
	}
	return word
}

func (p *parser) check(err error) {
	if p.err == nil && err != nil {
		p.err = fmt.Errorf("line %d: %w", p.lineNumber, err)
	}
}

func (p *parser) integer(what string, low, high int) int {
	n, err := words.Integer(p.need(what), what, low, high)
	p.check(err)
	return n
}

// skipToKind passes over any title, up to the line that starts the network.
func (p *parser) skipToKind() bool {
	for word := p.next(); word != ""; word = p.next() {
		following, _ := words.Cut(p.line)
		isKind := strings.EqualFold(word, "MARKOV") || strings.EqualFold(word, "BAYES")
		if isKind && (following == "" || words.IsNumber(following)) {
			p.isBayes = strings.EqualFold(word, "BAYES")
			return true
		}
		p.line = ""
	}
	return false
}

// model grows every list as its items arrive, so a false count costs no memory.
func (p *parser) model() *discrete.Model {
	m := &discrete.Model{}
	for n := p.integer("the number of variables", 1, discrete.MaxTotalStates); n > 0 && p.err == nil; n-- {
		m.Sizes = append(m.Sizes, p.integer("a variable's number of states", 1, discrete.MaxStates))
	}
	for n := p.integer("the number of factors", 0, discrete.MaxTotalStates); n > 0 && p.err == nil; n-- {
		m.Factors = append(m.Factors, discrete.Factor{Scope: p.scope(m)})
	}
	for i := 0; i < len(m.Factors) && p.err == nil; i++ {
		size, _ := m.TableSize(m.Factors[i].Scope) // scope has checked it
		m.Factors[i].Table = p.table(i, size)
	}
	return m
}

func (p *parser) scope(m *discrete.Model) (scope []int) {
	for n := p.integer("the size of a scope", 0, len(m.Sizes)); n > 0 && p.err == nil; n-- {
		scope = append(scope, p.integer("a variable", 0, len(m.Sizes)-1))
	}
	if strings.HasPrefix(strings.TrimSpace(p.line), "#") {
		p.remarked++
	}
	_, err := m.TableSize(scope)
	p.check(err)
	return scope
}

func (p *parser) table(factor, size int) []float64 {
	if n := p.integer("the size of a table", 0, discrete.MaxTable); n != size {
		p.check(fmt.Errorf("factor %d has %d entries, but its variables need %d", factor, n, size))
	}
	table := make([]float64, 0, min(size, 1<<12))
	for len(table) < size && p.err == nil {
		weight, err := words.Weight(p.need("a table's entry"))
		p.check(err)
		table = append(table, weight)
	}
	return table
}
