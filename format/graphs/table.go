package graphs

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fileio/table"
)

// parseTable leaves to parseEdgeList what has one column, or is too long for a
// spreadsheet to have written.
func parseTable(text words.Text) (*graph.Graph, error) {
	if strings.Count(string(text), "\n") >= table.MaxRows {
		return parseEdgeList(text)
	}
	t, err := table.Read(strings.NewReader(string(text)))
	if err != nil {
		return nil, err
	}
	if t.Width() == 1 {
		return parseEdgeList(text)
	}
	return edgesOf(t)
}

func readWorkbook(r io.Reader) (*graph.Graph, error) {
	t, err := table.Read(r)
	if err != nil {
		return nil, err
	}
	if t.Width() == 1 {
		return nil, t.Errorf(0, 0, "an edge needs a column for each of its ends")
	}
	return checked(edgesOf(t))
}

func edgesOf(t *table.Table) (*graph.Graph, error) {
	c, err := findColumns(t)
	if err != nil {
		return nil, err
	}
	b := newLabelled()
	for i := c.firstRow; i < len(t.Rows); i++ {
		if err := c.addRow(b, t, i); err != nil {
			return nil, err
		}
	}
	return b.finish(), nil
}

// columns says where a table holds its edges. Without weights, weight is -1.
type columns struct{ firstRow, source, target, weight int }

func (c columns) addRow(b *labelled, t *table.Table, i int) (err error) {
	source, target, weight := t.Cell(i, c.source), t.Cell(i, c.target), 1.0
	switch {
	case source == "":
		return t.Errorf(i, c.source, "a vertex is missing")
	case target == "" && (c.weight < 0 || t.Cell(i, c.weight) == ""):
		if err := b.lone(source); err != nil {
			return t.Errorf(i, c.source, "%w", err)
		}
		return nil
	case target == "":
		return t.Errorf(i, c.target, "a vertex is missing")
	case c.weight >= 0:
		if weight, err = t.Number(i, c.weight); err != nil {
			return err
		}
		if math.IsInf(weight, 0) {
			return t.Errorf(i, c.weight, "a weight should be finite")
		}
	}
	if err := b.edge(source, target, weight); err != nil {
		return t.Errorf(i, c.source, "%w", err)
	}
	return nil
}

func findColumns(t *table.Table) (columns, error) {
	for _, titles := range endTitles {
		c := columns{1, t.Column(titles[0]), t.Column(titles[1]), t.Column("weight", "w", "value", "cost")}
		if min(c.source, c.target) >= 0 && !c.titleRecurs(t) {
			return c, c.checkOthers(t)
		}
	}
	c := columns{0, 0, 1, -1}
	if t.Width() > 3 {
		i := slices.IndexFunc(t.Rows, func(row table.Row) bool { return row.Cells[3] != "" })
		return c, t.Errorf(i, 3, `an edge is two vertices and at most one weight, unless the columns are headed "source", "target" and "weight"`)
	}
	if t.Width() == 3 {
		c.weight = 2
	}
	numbered := len(t.Rows) > 1
	for i := 1; i < len(t.Rows) && numbered; i++ {
		numbered = !t.IsText(i, 0) && !t.IsText(i, 1)
	}
	if t.IsText(0, 0) && t.IsText(0, 1) && (numbered || c.weight >= 0 && t.IsText(0, c.weight)) {
		c.firstRow = 1
	}
	return c, nil
}

// titleRecurs reports whether what looks like a header names a vertex.
func (c columns) titleRecurs(t *table.Table) bool {
	titles := []string{t.Cell(0, c.source), t.Cell(0, c.target)}
	return slices.ContainsFunc(t.Rows[1:], func(row table.Row) bool {
		return slices.Contains(titles, row.Cells[c.source]) || slices.Contains(titles, row.Cells[c.target])
	})
}

// checkOthers refuses a column that it would be unsafe to pass over.
func (c columns) checkOthers(t *table.Table) error {
	for j, title := range t.Rows[0].Cells {
		switch {
		case j == c.source, j == c.target, j == 0 && title == "":
		case title == "":
			return t.Errorf(0, j, "the column has no heading; a weight with a decimal comma needs quotes")
		case c.weight < 0 && len(t.Rows) > 1 && t.Cell(1, j) != "" && !t.IsText(1, j):
			return t.Errorf(0, j, `if %.40q holds the weights, head it "weight"; if not, remove it`, title)
		}
	}
	return nil
}
