package graphs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/matrixmarket"
	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/graph"
)

// Nearly any text passes for a list of edges, so other formats must be told first.

var foreignExtensions = map[string]string{
	".graphml": "GraphML", ".gexf": "GEXF", ".xml": "XML", ".json": "JSON", ".gml": "GML", ".dot": "DOT", ".gv": "DOT",
	".net": "Pajek", ".paj": "Pajek", ".g6": "graph6", ".s6": "sparse6", ".metis": "METIS", ".graph": "METIS",
	".adjlist": "adjacency list", ".tgf": "TGF", ".gdf": "GDF", ".sif": "SIF", ".lgl": "LGL", ".tsp": "TSPLIB", ".cnf": "CNF",
	".uai": "UAI", ".bif": "BIF", ".lp": "LP", ".mps": "MPS", ".ine": "cdd", ".ext": "cdd",
	".ising": "Ising", ".qubo": "QUBO",
}

// foreignOpenings match a line among the first of a file.
var foreignOpenings = []struct{ format, pattern string }{
	{"XML", `<(\?xml|graphml|gexf|!DOCTYPE|html|sbml)`},
	{"JSON", `\A\s*(\{\s*"|\[\s*[\[{"]|[\[{]\s*$)`},
	{"GML", `graph\s*(\[|\n\s*\[)`},
	{"DOT", `(strict\s+)?(di)?graph\b[^\n{]*\s*\{(\s|\w|"|$)`},
	{"Pajek", `(?i:\*(vertices|edges|arcs))`},
	{"graph6", `>>(di)?(graph|sparse)6<<`},
	{"LEDA", `LEDA\.GRAPH`},
	{"UCINET", `(?i:dl\s+n\s*=)`},
	{"GDF", `nodedef>`},
	{"TSPLIB", `DIMENSION\s*:`},
	{"CNF", `p\s+w?cnf\s+\d+\s+\d`},
	{"UAI", `(MARKOV|BAYES)\s*\n\s*\d+\s*$`},
}

func foreignError(format string) error {
	return fmt.Errorf("this is a file of the %s format, which is not read as a graph; write the graph as an edge list "+
		"named .edges, as NetworkX's write_edgelist does", format)
}

func refuseForeign(text words.Text) error {
	opening := text[:min(len(text), 2000)]
	for _, foreign := range foreignOpenings {
		if regexp.MustCompile(`(?m)^\s*` + foreign.pattern).MatchString(string(opening)) {
			return foreignError(foreign.format)
		}
	}
	if len(text) == len(opening) && isSmallAdjacencyMatrix(text) {
		return errors.New("this looks like an adjacency matrix; list the edges, or save it in Matrix Market's format")
	}
	return nil
}

// isSmallAdjacencyMatrix knows that of three vertices, whose rows pass for weighted edges.
func isSmallAdjacencyMatrix(text words.Text) bool {
	var a []float64
	for row := range text.Rows() {
		for _, word := range row.Words {
			x, err := words.Number(word, "")
			if a = append(a, x); err != nil || len(row.Words) != 3 {
				return false
			}
		}
	}
	return len(a) == 9 && slices.Equal(a, []float64{0, a[3], a[6], a[1], 0, a[7], a[2], a[5], 0})
}

// parseMatrixMarket takes each entry for the weight of an edge.
func parseMatrixMarket(text words.Text) (*graph.Graph, error) {
	m, err := matrixmarket.Read(strings.NewReader(string(text)))
	if err != nil {
		return nil, err
	}
	g, seen := &graph.Graph{Vertices: m.Order}, edgeSet{}
	for k, weight := range m.Values {
		ends := []int{m.Rows[k], m.Columns[k]}
		if err := seen.add(g, graph.Edge{U: slices.Min(ends), V: slices.Max(ends), Weight: weight}); err != nil {
			return nil, fmt.Errorf("row %d, column %d: %w", m.Rows[k]+1, m.Columns[k]+1, err)
		}
	}
	return g, nil
}
