package graphs_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/graphs"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func ExampleRead() {
	g, _ := graphs.Read(strings.NewReader("ann bob 2\nbob cy\n"))
	fmt.Println(g.Names, g.Edges)
	// Output: [ann bob cy] [{0 1 2} {1 2 1}]
}

var pathsOfFour = map[string]string{
	"DIMACS":             "c a path\np edge 4 3\ne 1 2\ne 2 3\ne 3 4\n",
	"DIMACS, both ways":  "P COL 4 6\r\nE 1 2\r\nE 2 1\r\nE 2 3\r\nE 3 2\r\nE 3 4\r\nE 4 3",
	"Gset":               "\ufeff4 3 \r\n1 2 1\r\n2 3 1\r\n\r\n3 4 1",
	"Gset under a title": "My graph\n4\t3\n1\t2\t1.0\n2\t3\t1\n3\t4\t1\n",
	"Gset, no weights":   "4 3\n1 2\n2 3\n3 4\n",
	"list from 0":        "# comment\n0 1\n1 2\n2 3\n",
	"list with gaps":     "10 20\r20 30\r30 100\r20 10\r",
	"CSV":                "Source,Target\n\"New York\",b\nb,c\n,\nc,d\n",
	"CSV with a title":   "My own graph\nu;v;w\n1;2;1\n2;3;1\n3;4;1\n",
	"labels like titles": "node1 node2\nnode2 node3\nnode3 node4\n",
	"Matrix Market":      "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3\n2 1\n3 2\n4 3\n",
	"NetworkX":           "1 2 {}\n2 3 {'weight': 1.0}\n3 4 {}\n",
}

func TestEveryFormGivesTheSameGraph(t *testing.T) {
	want := graph.Path(4)
	for name, text := range pathsOfFour {
		g, err := graphs.Read(strings.NewReader(text))
		if err != nil || g.Vertices != 4 || !reflect.DeepEqual(g.Edges, want.Edges) {
			t.Errorf("%s: got %v, %v", name, g, err)
		}
	}
}

func TestOtherFormatsAreNoEdgeLists(t *testing.T) {
	for text, want := range map[string]string{
		"<?xml version='1.0'?>\n<graphml>": "XML",
		"Creator yEd\ngraph\n[\nnode [\n":  "GML",
		"strict digraph G {\na b\n}":       "DOT",
		"*Vertices 2\n*Edges\n1 2\n":       "Pajek",
		"[[1,2],\n[2,3]]":                  "JSON",
		"MARKOV\n2\n2 2\n":                 "UAI",
		"0 1 1\n1 0 1\n1 1 0\n":            "adjacency matrix",
		"a b\nh\xe4r fox\n":                "line 2 is not UTF-8",
		"graph dot\n[1] [2]\n":             "<nil>",
	} {
		if _, err := graphs.Read(strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	if _, err := graphs.ReadFile("star.adjlist"); !strings.Contains(fmt.Sprint(err), "adjacency list") {
		t.Errorf("got %v", err)
	}
}

var tablesOfAPath = map[string]string{
	"blanks in labels":   "New York,Room 1\nRoom 1,3\n3,São Paulo\n",
	"columns in any way": ",Weight,Target,Type,Source\n0,1,b,Undirected,a\n1,1,c,Undirected,b\n2,1,d,Undirected,c\n",
	"decimal commas":     "Roads\n\nstart;end;length\na;b;1,0\nb;c;1\n;;\nc;d;1\n",
	"unknown headings":   "# FromNodeId\tToNodeId\n0\t1\n1\t2\n2\t3\n",
	"labels like titles": "node1,node2\nnode2,node3\nnode3,node4\n",
	"accents two ways":   "a,\u00e9\ne\u0301,c\nc,d\n",
	"one column":         "a b\nb c\nc d\n",
}

func TestEveryTableGivesTheSameGraph(t *testing.T) {
	for name, text := range tablesOfAPath {
		g, err := graphs.ReadTable(strings.NewReader(text))
		if err != nil || g.Vertices != 4 || !reflect.DeepEqual(g.Edges, graph.Path(4).Edges) {
			t.Errorf("%s: got %v, %v", name, g, err)
		}
	}
}

func TestDoubtfulTablesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"a,b,1\nb,c,2\nTotal,,3\n":  "line 3, column 2: a vertex is missing",
		"```csv\na,b\nb,c\n```\n":   "is a Markdown fence",
		"a,b,1\nb,c,\n":             "line 2, column 3: a number is missing",
		"a,b,1\nb,c,2,5\n":          "line 2, column 4: an edge is two vertices",
		"from,to,weight\na,b,2,5\n": "a weight with a decimal comma",
		"from,to,year\na,b,1999\n":  `if "year" holds the weights`,
	} {
		if _, err := graphs.ReadTable(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "no graph",
		"p edge 3 1\ne 1 4\n":     "line 2: a vertex should be from 1 to 3, not 4",
		"p edge 3 3\ne 1 2\n":     "promises 3 edges, but 1",
		"p edge 99999999999 0\n":  "line 1: the number of vertices should be from 1 to",
		"3 2\n1 2 1\n":            "promises 2 edges, but 1",
		"3 1\n1 2 1,5\n":          "line 2: an edge is two vertices",
		"a b 1\nb a 2\n":          "line 2: this edge was listed before",
		"a b 1\nb c NaN\n":        "line 2: a weight should be a finite number",
		"p edge 2 1\nedge 1 2\n":  `line 2: expected "e U V"`,
		"3 2\n0 1 1\n1 2 1\n":     "line 2: a vertex should be from 1 to 3, not 0",
		"e 1 2\np edge 2 1\ne 12": "line 1: an edge comes before",
	} {
		if _, err := graphs.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestRealFiles(t *testing.T) {
	for name, want := range map[string][2]int{
		"dimacs/anna.col": {138, 493}, "dimacs/queen5_5.col": {25, 160}, "dimacs/le450_15a.col": {450, 8168},
		"gset/G11.txt": {800, 1600}, "gset/G22.txt": {2000, 19990}, "gset/G70.txt": {10000, 9999},
	} {
		g, err := graphs.ReadFile(testkit.RealFile(t, name))
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]int{g.Vertices, len(g.Edges)}; got != want {
			t.Errorf("%s: got %v vertices and edges, want %v", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range pathsOfFour {
		f.Add(text)
	}
	for _, text := range tablesOfAPath {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = graphs.ReadTable(strings.NewReader(text))
		_, _ = graphs.ReadDIMACS(strings.NewReader(text))
		_, _ = graphs.ReadEdgeList(strings.NewReader(text))
		if g, err := graphs.Read(strings.NewReader(text)); err == nil && g.Validate() != nil {
			t.Errorf("read a malformed graph: %v", g.Validate())
		}
	})
}
