package replications

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/selection"
)

// The headings by which columns are known.
var (
	systemHeadings = []string{"system", "systems", "system id", "system name", "name", "names", "design", "alternative", "scenario", "policy"}
	valueHeadings  = []string{"value", "output", "result", "response", "observation"}
	numberHeadings = []string{"replication", "replicate", "rep", "run"}
)

// largeFile is the size from which a file of Carom's own is read row by row,
// free of the limits of a spreadsheet's table.
const largeFile = 4 << 20

// ReadFile reads replications. If names is not nil, it fixes the systems and
// their order.
func ReadFile(path string, names []string) (*Log, error) {
	return input.Read(path, func(r io.Reader) (*Log, error) { return Read(r, names) })
}

// Read is [ReadFile] for a stream.
func Read(r io.Reader, names []string) (*Log, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	b := newBuilder(names)
	if len(content) >= largeFile && isOwn(content) {
		err = b.readOwn(content)
	} else {
		err = b.readTable(content, input.Part(r))
	}
	if err != nil {
		return nil, err
	}
	return b.finish()
}

// layout holds the place of each column, or -1.
type layout struct {
	system, number, seed, runSeed int
	// own lists the columns that mean nothing here, and are only kept.
	values, own []int
}

func (b *builder) readTable(content []byte, part string) error {
	read := table.Read
	if isOwn(content) { // whose names may all hold semicolons
		read = table.ReadCommas
	}
	t, err := read(input.WithPart(bytes.NewReader(content), part))
	if err != nil {
		return err
	}
	// A workbook is no text, and has no lines to tear.
	if text, err := io.ReadAll(input.Text(bytes.NewReader(content))); err == nil {
		var header string
		header, b.remarks = aroundRows(text, t.Rows[0].Line)
		if err := checkWhole(text, header); err != nil {
			return err
		}
	}
	l, err := findLayout(t)
	if err != nil {
		return err
	}
	for j := range t.Width() {
		if !slices.Contains([]int{l.system, l.number, l.seed, l.runSeed}, j) && !slices.Contains(l.values, j) {
			l.own = append(l.own, j)
		}
	}
	b.Notes, b.ownHeadings = t.Notes(), ownCells(t, l, 0)
	for i := 1; i < len(t.Rows); i++ {
		// Files that were joined end to end repeat their header.
		if slices.Equal(t.Rows[i].Cells, t.Rows[0].Cells) && t.IsText(0, l.values[0]) {
			continue
		}
		if err := b.addRow(t, l, i); err != nil {
			return err
		}
	}
	return b.checkLastRow(t, l)
}

// checkLastRow refuses a spreadsheet's summary, which would pass for a system.
func (b *builder) checkLastRow(t *table.Table, l layout) error {
	if l.system < 0 || b.fixed || len(b.Rows) <= len(b.Names) {
		return nil
	}
	system := b.Rows[len(b.Rows)-1].System
	isNew := slices.IndexFunc(b.Rows, func(r selection.Replication) bool { return r.System == system }) == len(b.Rows)-1
	if !isNew {
		return nil
	}
	return refuseTotal(t, l.system)
}

// refuseTotal fails if the last row, by its name in a column, is no system.
func refuseTotal(t *table.Table, column int) error {
	last := len(t.Rows) - 1
	if name := t.Cell(last, column); slices.Contains([]string{"total", "grand total", "sum", "mean", "average"}, strings.ToLower(name)) {
		return t.Errorf(last, column, "the row %q sums up the others: remove it", name)
	}
	return nil
}

// ownCells returns the user's own cells of a row, as they are to be written.
func ownCells(t *table.Table, l layout, i int) (cells []string) {
	for _, j := range l.own {
		cell := t.Cell(i, j)
		if t.IsText(i, j) {
			cell = spreadsheet.Guard(spreadsheet.Restore(cell))
		}
		cells = append(cells, cell)
	}
	return cells
}

// column finds the first of the headings that a table has, so that a column "system"
// goes before one called "name".
func column(t *table.Table, headings []string) int {
	for _, heading := range headings {
		if j := t.Column(heading); j >= 0 {
			return j
		}
	}
	return -1
}

func findLayout(t *table.Table) (layout, error) {
	l := layout{system: column(t, systemHeadings), seed: t.Column("seed"), runSeed: t.Column("run_seed")}
	// A column without a heading is a data frame's index, and yields to a named one.
	if l.number = column(t, numberHeadings); l.number < 0 && l.system < 0 {
		l.number = t.Column("")
	}
	for j := range t.Width() {
		if t.Cell(0, j) != "" && !slices.Contains([]int{l.system, l.number, l.seed, l.runSeed}, j) {
			l.values = append(l.values, j)
		}
	}
	if l.system < 0 && len(l.values) > 1 && t.IsText(0, l.values[1]) && holdsNames(t, l.values[0]) {
		l.system, l.values = l.values[0], l.values[1:]
	}
	if l.system < 0 {
		return l, checkWide(t, l.values)
	}
	if named := column(t, valueHeadings); named >= 0 {
		l.values = []int{named}
	}
	if len(l.values) != 1 {
		return l, t.Errorf(0, l.system, `the systems are named here, so one other column must be headed "value"`)
	}
	return l, nil
}

func holdsNames(t *table.Table, j int) bool {
	texts := 0
	for i := 1; i < len(t.Rows); i++ {
		if t.IsText(i, j) && t.Cell(i, j) != "NA" {
			texts++
		}
	}
	return 2*texts >= len(t.Rows)
}

// checkWide refuses what only looks like a table with a column for each system.
func checkWide(t *table.Table, columns []int) error {
	const forms = `head the columns "system" and "value", or give each system a column under its name`
	if len(columns) < 2 {
		return errors.New("there is nothing to compare: " + forms)
	}
	var seen []string
	for place, j := range columns {
		heading := t.Cell(0, j)
		if !t.IsText(0, j) && heading != strconv.Itoa(place+1) && heading != strconv.Itoa(place) {
			return t.Errorf(0, j, "%.60q is a number where a heading belongs: %s", heading, forms)
		}
		seen = append(seen, heading)
	}
	if name, found := repeated(seen); found {
		return t.Errorf(0, columns[0], "two columns are headed %.60q", name)
	}
	if top := counts(t, columns[0]); top > 0 && exceeds(t, columns[1], top) {
		return t.Errorf(0, columns[0], `column %.60q counts from 0 or 1, like labels and unlike outcomes: head it "system" or "replication"`, seen[0])
	}
	return nil
}

// counts returns n if a column holds just the whole numbers from 0 or 1 to n, and
// otherwise 0.
func counts(t *table.Table, j int) int {
	seen, top := map[int]bool{0: true}, 0
	for i := 1; i < len(t.Rows); i++ {
		n, err := strconv.Atoi(t.Cell(i, j))
		if err != nil || n < 0 {
			return 0
		}
		seen[n], top = true, max(top, n)
	}
	if len(seen) != top+1 {
		return 0
	}
	return top
}

// exceeds reports whether a column holds anything but counts of about that size.
func exceeds(t *table.Table, j, top int) bool {
	return slices.ContainsFunc(t.Rows[1:], func(row table.Row) bool {
		n, err := strconv.Atoi(row.Cells[j])
		return row.Cells[j] != "" && (err != nil || n < 0 || n > 3*top+3)
	})
}

func (b *builder) addRow(t *table.Table, l layout, i int) error {
	var whole [3]uint64
	for k, j := range []int{l.number, l.seed, l.runSeed} {
		var err error
		if whole[k] = NoSeed; j >= 0 {
			if whole[k], err = parseWhole(t.Cell(i, j)); err != nil {
				return t.Errorf(i, j, "%w", err)
			}
		}
	}
	r := b.replication(whole)
	if l.system < 0 && r.Number < 0 {
		r.Number = i
	}
	for _, j := range l.values {
		nameRow, nameColumn := 0, j
		if l.system >= 0 {
			nameRow, nameColumn = i, l.system
		}
		var err error
		if r.System, err = b.system(nameIn(t.Cell(nameRow, nameColumn))); err != nil {
			return t.Errorf(nameRow, nameColumn, "%w", err)
		}
		if r.Value, err = value(t, i, j); err != nil {
			return err
		}
		b.add(r, ownCells(t, l, i))
	}
	return nil
}

// replication starts a row from its replication number, seed and run's seed.
func (b *builder) replication(whole [3]uint64) selection.Replication {
	if b.RunSeed == NoSeed {
		b.RunSeed = whole[2]
	}
	r := selection.Replication{Number: -1, Seed: whole[1]}
	if whole[0] != NoSeed {
		r.Number = int(min(whole[0], math.MaxInt32))
	}
	return r
}

// value is NaN for a replication that has not been made.
func value(t *table.Table, i, j int) (float64, error) {
	if t.Cell(i, j) == "NA" {
		return math.NaN(), nil
	}
	return t.Finite(i, j)
}

// parseWhole reads a whole number, or an empty cell as NoSeed.
func parseWhole(cell string) (uint64, error) {
	if cell == "" {
		return NoSeed, nil
	}
	n, err := strconv.ParseUint(strings.TrimSuffix(cell, ".0"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%.60q is not a whole number in plain digits", cell)
	}
	return n, nil
}
