package evidence

import (
	"strings"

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

func (o *observer) readTable(t *table.Table) error {
	names, values := t.Column(nameTitles...), t.Column(valueTitles...)
	for i := 1; i < len(t.Rows); i++ {
		if err := o.observe(t.Cell(i, names), t.Cell(i, values)); err != nil {
			return t.Errorf(i, names, "%w", err)
		}
	}
	return nil
}
