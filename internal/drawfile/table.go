package drawfile

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
)

// tableWriter writes CSV or TSV.
type tableWriter struct {
	separator byte
	gzipped   bool
}

func (t tableWriter) write(ctx context.Context, w io.Writer, j *job) error {
	header, err := t.header(j.names)
	if err != nil {
		return err
	}
	if _, err := w.Write(t.newPacker()(header)); err != nil {
		return err
	}
	return j.stream(ctx, w, func() encoder {
		formatter, pack := newRowFormatter(len(j.names), t.separator), t.newPacker()
		return func(rows []float64) []byte { return pack(formatter.format(rows)) }
	})
}

// newPacker returns a function that makes a block of text a member of a gzip file,
// if the table is gzipped. Members can be made in parallel.
func (t tableWriter) newPacker() func(text []byte) []byte {
	if !t.gzipped {
		return func(text []byte) []byte { return text }
	}
	var packed bytes.Buffer
	// Digits hardly repeat, so a search for matches would be wasted.
	member, _ := gzip.NewWriterLevel(&packed, gzip.HuffmanOnly)
	return func(text []byte) []byte {
		packed.Reset()
		member.Reset(&packed)
		_, _ = member.Write(text) // a buffer cannot fail
		_ = member.Close()
		return packed.Bytes()
	}
}

func (t tableWriter) header(names []string) ([]byte, error) {
	guarded := make([]string, len(names))
	for i, name := range names {
		guarded[i] = spreadsheet.Guard(name)
	}
	var line bytes.Buffer
	table := csv.NewWriter(&line)
	table.Comma = rune(t.separator)
	err := table.WriteAll([][]string{guarded})
	return line.Bytes(), err
}
