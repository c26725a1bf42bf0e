// Package graphs reads graphs from DIMACS files, Gset files and edge lists.
package graphs

import (
	"errors"
	"io"

	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
)

// ReadFile reads a graph in the format that the file's extension names:
// DIMACS for .col, .clq and .dimacs, an edge list for .edges, .edgelist and .el,
// and a table for .csv, .tsv and .xlsx. Any other file, such as a .txt, goes to
// [Read]. Whatever its extension, a Matrix Market file is an adjacency matrix,
// and a file of another known format is refused.
func ReadFile(path string) (*graph.Graph, error) {
	switch extension := input.Extension(path); extension {
	case ".col", ".clq", ".dimacs":
		return input.Read(path, ReadDIMACS)
	case ".edges", ".edgelist", ".el":
		return input.Read(path, ReadEdgeList)
	case ".csv", ".tsv":
		return input.Read(path, ReadTable)
	case ".xlsx":
		return input.Read(path, readWorkbook)
	case ".mtx":
		return input.Read(path, func(r io.Reader) (*graph.Graph, error) { return read(r, parseMatrixMarket) })
	default:
		if format, ok := foreignExtensions[extension]; ok {
			return nil, fault.Invalid("%s: %w", path, foreignError(format))
		}
		return input.Read(path, Read)
	}
}

// Read reads a DIMACS file if there is a "p" line, a Gset file if the first row
// of numbers counts the vertices and edges, and otherwise an edge list.
//
// A Gset file has the row "vertices edges", then a row "u v weight" for each
// edge, with vertices numbered from 1.
func Read(r io.Reader) (*graph.Graph, error) {
	return read(r, func(text words.Text) (*graph.Graph, error) {
		switch {
		case isDIMACS(text):
			return parseDIMACS(text)
		case isGset(text):
			return parseGset(text)
		default:
			return parseEdgeList(text)
		}
	})
}

// ReadDIMACS reads the line "p edge vertices edges" and a line "e u v" for each
// edge, which may end in a weight. An edge that is listed twice counts once.
func ReadDIMACS(r io.Reader) (*graph.Graph, error) { return read(r, parseDIMACS) }

// ReadEdgeList reads rows "u v" or "u v weight" with any labels; a label alone
// is a vertex. An edge that is listed twice counts once. Vertices are ordered
// by number if every label is one, and otherwise by first appearance.
func ReadEdgeList(r io.Reader) (*graph.Graph, error) { return read(r, parseEdgeList) }

// ReadTable reads an edge list as a spreadsheet saves it, where labels may hold
// blanks. Under the headings "source", "target" and "weight" the columns may
// come in any order, among others.
func ReadTable(r io.Reader) (*graph.Graph, error) { return read(r, parseTable) }

func read(r io.Reader, parse func(words.Text) (*graph.Graph, error)) (*graph.Graph, error) {
	text, err := words.Read(r)
	if err != nil {
		return nil, err
	}
	if text.IsMatrixMarket() {
		parse = parseMatrixMarket
	} else if err := refuseForeign(text); err != nil {
		return nil, err
	}
	return checked(parse(text))
}

func checked(g *graph.Graph, err error) (*graph.Graph, error) {
	if err != nil {
		return nil, err
	}
	if g.Vertices == 0 {
		return nil, errors.New("the file holds no graph")
	}
	return g, g.Validate()
}

// parseCounts parses the two words of a header that count vertices and edges.
func parseCounts(counts []string) (vertices, edges int, err error) {
	vertices, err = words.Integer(counts[0], "the number of vertices", 1, graph.MaxVertices)
	if err == nil {
		edges, err = words.Integer(counts[1], "the number of edges", 0, input.MaxBytes)
	}
	return vertices, edges, err
}

// parseEdge parses "u v" or "u v weight" with vertices numbered from 1.
func parseEdge(fields []string, vertices int) (graph.Edge, error) {
	if len(fields) != 2 && len(fields) != 3 {
		return graph.Edge{}, errEdgeShape
	}
	u, err := words.Integer(fields[0], "a vertex", 1, vertices)
	if err != nil {
		return graph.Edge{}, err
	}
	v, err := words.Integer(fields[1], "a vertex", 1, vertices)
	if err != nil {
		return graph.Edge{}, err
	}
	weight, err := parseWeight(fields[2:])
	return graph.Edge{U: u - 1, V: v - 1, Weight: weight}, err
}

var errEdgeShape = errors.New("an edge is two vertices and at most one weight, with a decimal point rather than a comma")

// edgeSet holds the weight of each edge that has been added to a graph.
type edgeSet map[[2]int32]float64

// add appends e to g unless it is there already.
func (s edgeSet) add(g *graph.Graph, e graph.Edge) error {
	ends := [2]int32{int32(min(e.U, e.V)), int32(max(e.U, e.V))}
	weight, seen := s[ends]
	if !seen {
		s[ends] = e.Weight
		g.Edges = append(g.Edges, e)
	} else if weight != e.Weight {
		return errors.New("this edge was listed before with another weight")
	}
	return nil
}
