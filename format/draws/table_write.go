package draws

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"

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
	// A gzip file may be a series of members, so blocks are compressed in parallel.
	pack := func(_, text []byte) []byte { return text }
	if t.gzipped {
		pack = newDigitGzip(t.separator).pack
	}
	if _, err := w.Write(pack(nil, header)); err != nil {
		return err
	}
	return j.stream(ctx, w, func() encoder {
		formatter := newRowFormatter(len(j.names), t.separator)
		var packed []byte
		return func(rows []float64) []byte {
			packed = pack(packed, formatter.format(rows))
			return packed
		}
	})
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
