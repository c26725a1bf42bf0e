package drawfile

import (
	"archive/zip"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// NPYMagic starts an .npy file of version 1.0.
const NPYMagic = "\x93NUMPY\x01\x00"

func writeNPZ(ctx context.Context, w io.Writer, j *job) error {
	archive := zip.NewWriter(w)
	array, err := startArray(archive, "draws", "<f8", fmt.Sprintf("%d, %d, %d", j.chains, j.length, len(j.names)))
	if err != nil {
		return err
	}
	err = j.stream(ctx, array, func() encoder {
		var encoded []byte
		return func(rows []float64) []byte {
			encoded = appendFloats(encoded[:0], rows)
			return encoded
		}
	})
	if err != nil {
		return err
	}
	if err := writeStrings(archive, "names", fmt.Sprintf("%d,", len(j.names)), j.names); err != nil {
		return err
	}
	if err := writeStrings(archive, "info", "", []string{j.info}); err != nil {
		return err
	}
	return archive.Close()
}

// startArray adds an .npy file and writes its header.
func startArray(archive *zip.Writer, name, dtype, shape string) (io.Writer, error) {
	// The date is the first that a zip file can hold, so that equal runs give equal files.
	epoch := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	w, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store, Modified: epoch})
	if err != nil {
		return nil, err
	}
	const prefix, alignment = len(NPYMagic) + 2, 64
	fields := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, shape)
	fields += strings.Repeat(" ", alignment-1-(prefix+len(fields))%alignment) + "\n"
	header := binary.LittleEndian.AppendUint16([]byte(NPYMagic), uint16(len(fields)))
	_, err = w.Write(append(header, fields...))
	return w, err
}

// writeStrings adds an array of fixed-width UTF-32, which loads without pickle.
func writeStrings(archive *zip.Writer, name, shape string, texts []string) error {
	width := 1
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(text))
	}
	w, err := startArray(archive, name, fmt.Sprintf("<U%d", width), shape)
	if err != nil {
		return err
	}
	item := make([]byte, 4*width)
	for _, text := range texts {
		clear(item)
		filled := item[:0]
		for _, r := range text {
			filled = binary.LittleEndian.AppendUint32(filled, uint32(r))
		}
		if _, err := w.Write(item); err != nil {
			return err
		}
	}
	return nil
}

func appendFloats(dst []byte, values []float64) []byte {
	start := len(dst)
	dst = slices.Grow(dst, 8*len(values))[:start+8*len(values)]
	for i, x := range values {
		binary.LittleEndian.PutUint64(dst[start+8*i:start+8*i+8], math.Float64bits(x))
	}
	return dst
}
