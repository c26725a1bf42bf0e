package evidence

import (
	"io"
	"strings"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/internal/fileio/table"
)

var (
	nameTitles  = []string{"variable", "name", "node"}
	valueTitles = []string{"value", "state"}
)

// headedTable returns the text as a table with a column of names and one of
// values, or nil if it is no such table.
func headedTable(text words.Text) *table.Table {
	t, err := table.Read(strings.NewReader(string(text)))
	if err != nil || t.Column(nameTitles...) < 0 || t.Column(valueTitles...) < 0 {
		return nil
	}
	return t
}

func readWorkbook(r io.Reader, m *discrete.Model) (discrete.Evidence, error) {
	t, err := table.Read(r)
	if err != nil {
		return nil, err
	}
	o := newObserver(m)
	return o.evidence, o.readTable(t)
}

func (o *observer) readTable(t *table.Table) error {
	names, values := t.Column(nameTitles...), t.Column(valueTitles...)
	first := 1
	if names < 0 || values < 0 {
		if names, values, first = 0, 1, 0; t.Width() != 2 {
			return t.Errorf(0, 0, `evidence needs the columns "variable" and "value"`)
		}
	}
	for i := first; i < len(t.Rows); i++ {
		if err := o.observe(t.Cell(i, names), t.Cell(i, values)); err != nil {
			return t.Errorf(i, names, "%w", err)
		}
	}
	return nil
}
