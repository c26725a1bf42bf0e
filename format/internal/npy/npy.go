// Package npy reads NumPy's file of one array.
package npy

import (
	"encoding/binary"
	"io"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/internal/lazy"
)

// Header describes the data that follow it.
type Header struct {
	Kind        string // such as "<f", without the size
	Size        int    // of an item: bytes for numbers, characters for text
	ColumnMajor bool
	Shape       []int
}

var header = lazy.Regexp(`^\{'descr': '([<>|][a-zA-Z])(\d{0,9})', 'fortran_order': (True|False), 'shape': \(((?:\d{1,9}(?:, ?|\b))*)\)`)

// ReadHeader reports whether r starts with the header of a plain array. NumPy writes
// later versions than 1.0 only for the headers of huge records.
func ReadHeader(r io.Reader) (h Header, ok bool) {
	text := make([]byte, len(drawfile.NPYMagic)+2)
	if _, err := io.ReadFull(r, text); err != nil || !strings.HasPrefix(string(text), drawfile.NPYMagic) {
		return h, false
	}
	text = make([]byte, binary.LittleEndian.Uint16(text[len(drawfile.NPYMagic):]))
	_, err := io.ReadFull(r, text)
	fields := header().FindStringSubmatch(string(text))
	if err != nil || fields == nil {
		return h, false
	}
	h.Kind, h.ColumnMajor = fields[1], fields[3] == "True"
	h.Size, _ = strconv.Atoi(fields[2])
	for digits := range strings.FieldsSeq(strings.ReplaceAll(fields[4], ",", " ")) {
		extent, _ := strconv.Atoi(digits) // the pattern has checked it
		h.Shape = append(h.Shape, extent)
	}
	return h, true
}
