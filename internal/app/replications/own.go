package replications

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
	"github.com/carom-mc/carom/selection"
)

// header starts the files that Carom writes. Only the first row fills in run_seed.
const header = "system,replication,seed,value,run_seed\n"

// Writer appends replications to a file.
type Writer struct {
	file    io.Writer
	names   []string
	runSeed string
	pending bytes.Buffer
	rows    *csv.Writer
}

// NewWriter returns a writer of the replications of the run with this seed.
func NewWriter(file io.Writer, names []string, runSeed uint64) *Writer {
	w := &Writer{file: file, names: names, runSeed: strconv.FormatUint(runSeed, 10)}
	w.pending.WriteString(header)
	w.rows = csv.NewWriter(&w.pending)
	return w
}

// Write appends rows, with an empty cell for a value of NaN. It passes on only
// whole lines, so that a program that is killed leaves a readable file.
func (w *Writer) Write(rows []selection.Replication) error {
	for some := range slices.Chunk(rows, 4096) {
		for _, r := range some {
			cells := [...]string{spreadsheet.Guard(w.names[r.System]), strconv.Itoa(r.Number + 1), "", "", w.runSeed}
			if r.Seed != NoSeed {
				cells[2] = strconv.FormatUint(r.Seed, 10)
			}
			if !math.IsNaN(r.Value) {
				cells[3] = strconv.FormatFloat(r.Value, 'g', -1, 64)
			}
			_ = w.rows.Write(cells[:]) // a buffer takes everything
			w.runSeed = ""
		}
		w.rows.Flush()
		if _, err := w.pending.WriteTo(w.file); err != nil {
			return err
		}
	}
	return nil
}

// readOwn reads what Writer wrote.
func (b *builder) readOwn(r io.Reader) error {
	rows := csv.NewReader(r)
	rows.ReuseRecord = true
	for first := true; ; first = false {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if first {
			continue
		}
		if err := b.addOwn(cells); err != nil {
			line, _ := rows.FieldPos(0)
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func (b *builder) addOwn(cells []string) (err error) {
	var whole [3]uint64
	for k, j := range []int{1, 2, 4} {
		if whole[k], err = parseWhole(cells[j]); err != nil {
			return err
		}
	}
	r := b.replication(whole)
	if r.System, err = b.system(spreadsheet.Restore(cells[0])); err != nil {
		return err
	}
	if r.Value = math.NaN(); cells[3] != "" {
		if r.Value, err = strconv.ParseFloat(cells[3], 64); err != nil || math.IsNaN(r.Value) || math.IsInf(r.Value, 0) {
			return fmt.Errorf("%.60q is not a finite number", cells[3])
		}
	}
	b.Rows = append(b.Rows, r)
	return nil
}
