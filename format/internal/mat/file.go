package mat

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/carom-mc/carom/format/internal/model"
)

// maxInflated limits what a file's variables may inflate to. It is MATLAB's own
// limit for one variable; dense matrices of zeros do come to hundreds of MiB.
const maxInflated = 2 << 30

// maxArrays limits the variables of a file and the fields of a struct.
const maxArrays = 100_000

// record holds those fields of a struct that can bear on the body.
type record struct {
	name   string
	fields map[string]*array
}

// file looks for the struct that is wanted: the first model, unless one is named.
type file struct {
	wanted string
	chosen *record
	// others names the models that were passed over.
	others []string
	// loose holds the top-level variables, for a model saved field by field.
	loose    record
	names    []string
	held     budget
	inflated int64
}

func (f *file) findModel(r io.Reader) (record, error) {
	s := newStream(r, nil)
	if err := readHeader(s); err != nil {
		return record{}, err
	}
	f.loose.fields = map[string]*array{}
	for s.err == nil {
		if _, err := s.source.Peek(1); errors.Is(err, io.EOF) {
			return f.outcome()
		}
		f.topLevel(s)
	}
	return record{}, s.err
}

func readHeader(s *stream) error {
	const wayOut = "in MATLAB, save it again with save(file, 'model', '-v7')"
	header := s.take(128)
	switch {
	case bytes.HasSuffix(header, []byte("IM")):
		s.order = binary.LittleEndian
	case bytes.HasSuffix(header, []byte("MI")):
		s.order = binary.BigEndian
	case s.err != nil && !errors.Is(s.err, errDamaged):
		return s.err
	default:
		return errors.New("not a MAT-file of version 5 to 7; " + wayOut)
	}
	if s.order.Uint16(header[124:]) != 0x0100 {
		return errors.New("MAT-files of version 7.3 (HDF5) are not supported; " + wayOut)
	}
	return nil
}

func (f *file) topLevel(s *stream) {
	e := s.element()
	if e.kind != miCompressed {
		f.variable(s, e)
		return
	}
	// Compressed elements are not padded.
	packed := &io.LimitedReader{R: s.source, N: e.size}
	inflater, err := zlib.NewReader(packed)
	if err != nil {
		s.fail(errDamaged)
		return
	}
	inner := newStream(inflater, s.order)
	f.variable(inner, inner.element())
	// Reading to the end is what checks the checksum.
	if _, err := inner.source.Peek(1); inner.err == nil && !errors.Is(err, io.EOF) {
		inner.fail(errDamaged)
	}
	if inner.err != nil {
		s.fail(inner.err)
	}
	s.offset += e.size - packed.N
	s.skipTo(s.offset + packed.N)
}

func (f *file) variable(s *stream, e element) {
	if f.inflated += e.size; f.inflated > maxInflated || len(f.names) == maxArrays {
		s.fail(fmt.Errorf("the content is larger than the limit of %d GiB or %d variables", maxInflated>>30, maxArrays))
	}
	a := new(s.head(e))
	f.names = append(f.names, a.name)
	switch {
	case a.class == mxStruct && a.length() > 0:
		f.structure(s, a)
	case usedFields[a.name]:
		s.content(a, &f.held)
		f.loose.fields[a.name] = a
	}
	s.skipTo(a.end)
}

func (f *file) structure(s *stream, a *array) {
	names := s.fieldNames()
	if !slices.Contains(names, "S") || !slices.Contains(names, "lb") {
		return
	}
	if f.chosen != nil || f.wanted != "" && f.wanted != a.name {
		f.others = append(f.others, a.name)
		return
	}
	if a.length() > 1 {
		s.fail(fmt.Errorf("%s is an array of %d models; save the one that you want on its own", a.name, a.length()))
	}
	found := record{name: a.name, fields: map[string]*array{}}
	for _, name := range names {
		e := s.element()
		if usedFields[name] {
			found.fields[name] = new(s.head(e))
			s.content(found.fields[name], &f.held)
		}
		if s.skipTo(e.end); s.err != nil {
			s.err = fmt.Errorf("%s.%s: %w", a.name, name, s.err)
			return
		}
	}
	f.chosen = &found
}

func (s *stream) fieldNames() []string {
	width := slices.Clone(s.integers(s.element(), 1))
	packed := s.bytes(maxArrays * 64)
	if len(width) != 1 || width[0] <= 0 {
		return nil
	}
	var names []string
	for name := range slices.Chunk(packed, int(width[0])) {
		names = append(names, strings.TrimRight(string(name), "\x00"))
	}
	return names
}

func (f *file) outcome() (record, error) {
	switch {
	case f.chosen != nil:
		return *f.chosen, nil
	case len(f.others) > 0:
		return record{}, fmt.Errorf("the file has no model named %.80q, only %s", f.wanted, model.Some(f.others))
	case f.loose.fields["S"] != nil:
		return f.loose, nil
	}
	return record{}, fmt.Errorf("none of the file's variables (%s) is a COBRA model, a struct with S, lb and ub", model.Some(f.names))
}
