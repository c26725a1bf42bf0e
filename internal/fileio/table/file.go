package table

import "github.com/carom-mc/carom/internal/fileio/input"

// ReadFile reads the table at path.
func ReadFile(path string) (*Table, error) { return input.Read(path, Read) }

// Height returns the number of rows, any header included.
func (t *Table) Height() int { return len(t.Rows) }

// Record returns a row's cells and its line in the file.
func (t *Table) Record(row int) (cells []string, line int) {
	return t.Rows[row].Cells, t.Rows[row].Line
}
