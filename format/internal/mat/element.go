package mat

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// The data types of elements, as "MAT-File Format" numbers them.
const (
	miInt8       = 1
	miUint8      = 2
	miInt16      = 3
	miUint16     = 4
	miInt32      = 5
	miUint32     = 6
	miSingle     = 7
	miDouble     = 9
	miInt64      = 12
	miUint64     = 13
	miMatrix     = 14
	miCompressed = 15
	miUTF8       = 16
	miUTF16      = 17
	miUTF32      = 18
)

var widths = [...]int{
	miInt8: 1, miUint8: 1, miInt16: 2, miUint16: 2, miInt32: 4, miUint32: 4, miSingle: 4,
	miDouble: 8, miInt64: 8, miUint64: 8, miUTF8: 1, miUTF16: 2, miUTF32: 4,
}

var errDamaged = errors.New("the file is damaged or cut short")

// stream reads elements in order, and holds nothing but buffers. It keeps its
// first failure, after which every read gives nothing.
type stream struct {
	source *bufio.Reader
	order  binary.ByteOrder
	offset int64
	err    error
	whole  []int32 // the integers last read
}

const bufferSize = 64 << 10

func newStream(r io.Reader, order binary.ByteOrder) *stream {
	return &stream{source: bufio.NewReaderSize(r, bufferSize), order: order}
}

func (s *stream) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errDamaged
	}
	if s.err == nil {
		s.err = err
	}
}

// take returns the next n ≤ bufferSize bytes, valid until the next read.
func (s *stream) take(n int) []byte {
	if s.err != nil {
		return nil
	}
	data, err := s.source.Peek(n)
	if err != nil {
		s.fail(err)
		return nil
	}
	_, _ = s.source.Discard(n) // the bytes are in the buffer
	s.offset += int64(n)
	return data
}

func (s *stream) skipTo(offset int64) {
	if offset < s.offset {
		s.fail(errDamaged)
	}
	for s.err == nil && s.offset < offset {
		s.take(int(min(offset-s.offset, bufferSize)))
	}
}

func (s *stream) word() uint32 {
	if data := s.take(4); data != nil {
		return s.order.Uint32(data)
	}
	return 0
}

// element is the tag of a piece of data.
type element struct {
	kind uint32
	size int64
	// end is the offset of the next element, past the padding.
	end int64
}

func (s *stream) element() element {
	first := s.word()
	if size := int64(first >> 16); size != 0 { // up to four bytes may share the tag
		if size > 4 {
			s.fail(errDamaged)
		}
		return element{first & 0xffff, size, s.offset + 4}
	}
	size := int64(s.word())
	return element{first, size, s.offset + (size+7)&^7}
}

// width returns the bytes in each number, or 0 for an element of anything else.
func (e element) width() int {
	if e.kind >= uint32(len(widths)) {
		return 0
	}
	return widths[e.kind]
}

// count returns how many numbers an element holds.
func (s *stream) count(e element) int {
	width := e.width()
	if width == 0 || e.size%int64(width) != 0 {
		s.fail(errDamaged)
		return 0
	}
	return int(e.size / int64(width))
}

// nonzeros calls visit with the position and value of each non-zero number in
// an element. MATLAB stores numbers in the narrowest type that holds them.
func (s *stream) nonzeros(e element, visit func(k int, x float64)) {
	width := e.width()
	for k, n := 0, s.count(e); k < n && s.err == nil; {
		block := s.take(min(n-k, 4096/width) * width)
		if isZero(block) {
			k += len(block) / width
			continue
		}
		for ; len(block) > 0; block, k = block[width:], k+1 {
			if x := s.decode(e.kind, block); x != 0 {
				visit(k, x)
			}
		}
	}
	s.skipTo(e.end)
}

var zeros [4096]byte

func isZero(block []byte) bool { return string(block) == string(zeros[:len(block)]) }

func (s *stream) decode(kind uint32, data []byte) float64 {
	switch kind {
	case miDouble:
		return math.Float64frombits(s.order.Uint64(data))
	case miSingle:
		return float64(math.Float32frombits(s.order.Uint32(data)))
	case miInt8:
		return float64(int8(data[0]))
	case miInt16:
		return float64(int16(s.order.Uint16(data)))
	case miUint16, miUTF16:
		return float64(s.order.Uint16(data))
	case miInt32:
		return float64(int32(s.order.Uint32(data)))
	case miUint32, miUTF32:
		return float64(s.order.Uint32(data))
	case miInt64:
		return float64(int64(s.order.Uint64(data)))
	case miUint64:
		return float64(s.order.Uint64(data))
	}
	return float64(data[0])
}

// integers reads an element of at most limit sizes, indices or characters. They are
// valid until the next call.
func (s *stream) integers(e element, limit int) []int32 {
	n, width := s.count(e), e.width()
	if n > limit {
		s.fail(fmt.Errorf("an array claims %d entries, past the limit of %d", n, limit))
	}
	values := s.whole[:0] // grown as the data comes, whatever the tag claims
	for len(values) < n && s.err == nil {
		for block := s.take(min((n-len(values))*width, bufferSize)); len(block) > 0; block = block[width:] {
			if e.kind == miUTF8 {
				values = append(values, int32(block[0]))
			} else {
				values = append(values, int32(int64(s.decode(e.kind, block))))
			}
		}
	}
	if s.skipTo(e.end); s.err != nil {
		return nil
	}
	s.whole = values
	return values
}

// bytes reads an element of at most limit bytes.
func (s *stream) bytes(limit int) []byte {
	return narrowed[byte](s.integers(s.element(), limit))
}
