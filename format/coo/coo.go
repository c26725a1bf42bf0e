// Package coo reads Ising and QUBO problems from coordinate files, which have a
// row "i j weight" for each term.
package coo

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/lazy"
)

// Kind says which values the variables take.
type Kind string

// The kinds. Unstated is that of a file which does not say.
const (
	Unstated Kind = ""
	Ising    Kind = "ising" // -1 and +1
	QUBO     Kind = "qubo"  // 0 and 1
)

// Problem is the content of a coordinate file.
type Problem struct {
	Kind Kind
	// Terms has an edge for each product and a loop for each linear term. Its
	// vertices are the numbers from 0, or from 1 if the file has no 0, to the last.
	Terms *graph.Graph
}

// ReadFile reads the problem in a file, which may be gzipped. The extensions
// .ising and .qubo give the kind if the content does not.
func ReadFile(path string) (Problem, error) {
	p, err := input.Read(path, Read)
	if named := Kind(strings.TrimPrefix(input.Extension(path), ".")); p.Kind == Unstated && (named == Ising || named == QUBO) {
		p.Kind = named
	}
	return p, err
}

var vartype = lazy.Regexp(`(?im)^\s*#.*vartype\s*[:=]\s*(spin|binary)`)

// Read reads a problem. Above the terms there may be titles, dimod's comment
// "# vartype=SPIN" or "# vartype=BINARY", qbsolv's line "p qubo 0 variables
// diagonal others", or a row "variables terms". Repeated terms add up.
func Read(r io.Reader) (Problem, error) {
	text, err := words.Read(r)
	if err != nil {
		return Problem{}, err
	}
	if text.IsMatrixMarket() {
		return Problem{}, errors.New("this is a Matrix Market file; list each term once, as two variables and a weight, without its header")
	}
	p := parser{promised: -1, first: 1}
	for row := range text.Rows() {
		if err := p.row(row); err != nil {
			return Problem{}, row.Errorf("%w", err)
		}
	}
	head := string(text[:min(len(text), 1<<16)])
	if stated := vartype().FindStringSubmatch(head); stated != nil {
		p.kind = map[string]Kind{"spin": Ising, "binary": QUBO}[strings.ToLower(stated[1])]
	}
	return p.finish()
}

type parser struct {
	kind  Kind
	terms []graph.Edge
	// variables and promised are what a header counts, and first and last are the
	// ends of the numbering.
	variables, promised int
	first, last         int
}

func (p *parser) row(row words.Row) (err error) {
	fields, inHeader := row.Words, len(p.terms) == 0
	switch {
	case row.Starts("c"):
	case inHeader && row.Starts("p") && len(fields) == 6:
		p.kind, p.first = QUBO, 0
		err = p.header(fields[3], fields[4:])
	case inHeader && !words.IsNumber(fields[0]) && (len(fields) != 3 || !words.IsNumber(fields[2])):
		// A title.
	case inHeader && len(fields) == 2 && p.promised < 0:
		err = p.header(fields[0], fields[1:])
	case len(fields) == 3:
		err = p.term(fields)
	default:
		err = errors.New("a term is two variables and a weight, with a decimal point rather than a comma")
	}
	return err
}

func (p *parser) header(variables string, counts []string) (err error) {
	p.promised = 0
	for _, word := range counts {
		n, err := words.Integer(word, "the number of terms", 0, input.MaxBytes)
		if err != nil {
			return err
		}
		p.promised += n
	}
	p.variables, err = words.Integer(variables, "the number of variables", 1, graph.MaxVertices)
	return err
}

func (p *parser) term(fields []string) error {
	var ends [2]int
	for k := range ends {
		var err error
		if ends[k], err = words.Integer(fields[k], "a variable", 0, graph.MaxVertices-1); err != nil {
			return err
		}
		p.first, p.last = min(p.first, ends[k]), max(p.last, ends[k])
	}
	weight, err := words.Number(fields[2], "a weight")
	p.terms = append(p.terms, graph.Edge{U: ends[0], V: ends[1], Weight: weight})
	return err
}

func (p *parser) finish() (Problem, error) {
	used := p.last - p.first + 1
	switch {
	case p.promised >= 0 && p.promised != len(p.terms):
		return Problem{}, fmt.Errorf("the header promises %d terms, but %d are listed", p.promised, len(p.terms))
	case len(p.terms) == 0:
		return Problem{}, errors.New("the file holds no terms")
	case p.variables > 0 && used > p.variables:
		return Problem{}, fmt.Errorf("the header promises %d variables, but they are numbered %d to %d", p.variables, p.first, p.last)
	}
	g := &graph.Graph{Vertices: max(used, p.variables), Edges: p.terms}
	for i := range g.Edges {
		g.Edges[i].U -= p.first
		g.Edges[i].V -= p.first
	}
	for v := 0; p.first == 0 && v < g.Vertices; v++ {
		g.Names = append(g.Names, strconv.Itoa(v))
	}
	return Problem{p.kind, g}, nil
}
