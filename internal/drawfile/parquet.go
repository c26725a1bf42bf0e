package drawfile

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/carom-mc/carom/internal/run/parallel"
)

const parquetMagic = "PAR1"

// ParquetInfoKey is the key of the metadata that holds a run's [Info].
const ParquetInfoKey = "carom"

// parquetWriter lays out the file itself, on the library's structures. Draws are
// all doubles and do not compress, so a column chunk is one plain page, and a
// general writer would spend most of its time on boxing and buffers.
type parquetWriter struct {
	*job
	out    *countingWriter
	groups []rowGroup
	// columns holds the current group, column after column; blocks holds each worker's rows.
	columns []byte
	blocks  [][]float64
}

// rowGroup is what the footer needs to know of a group. It is kept small, since
// a long run has millions of column chunks.
type rowGroup struct {
	rows   int
	offset int64
	fixed  []bool
}

// groupRows returns the length of a group: 64 MiB of values, unless that would
// leave the chunks of a very wide table too short for their metadata.
func groupRows(variables int) int { return max(256, (8<<20)/variables&^7) }

func writeParquet(ctx context.Context, w io.Writer, j *job) error {
	step := min(groupRows(len(j.names)), j.rows())
	p := &parquetWriter{
		job:     j,
		out:     &countingWriter{w: w},
		columns: make([]byte, 8*step*len(j.names)),
		blocks:  make([][]float64, parallel.Workers(j.threads, step)),
	}
	p.out.put([]byte(parquetMagic))
	for first := 0; first < j.rows() && p.out.err == nil; first += step {
		rows := min(step, j.rows()-first)
		if err := p.gather(ctx, first, rows); err != nil {
			return err
		}
		p.writeGroup(rows)
	}
	footer := p.out.count
	if err := p.writeFooter(); err != nil {
		return err
	}
	if p.out.count-footer > math.MaxInt32 {
		return errors.New("the run is too large for Parquet's index; write .npz instead")
	}
	p.out.put(append(binary.LittleEndian.AppendUint32(nil, uint32(p.out.count-footer)), parquetMagic...))
	return p.out.err
}

// gather fetches the rows of a group and turns them into columns.
func (p *parquetWriter) gather(ctx context.Context, first, rows int) error {
	width, step := len(p.names), min(rows, BlockRows(len(p.names)))
	return parallel.For(ctx, len(p.blocks), (rows+step-1)/step, func(worker, task int) error {
		if p.blocks[worker] == nil {
			p.blocks[worker] = make([]float64, step*width)
		}
		start, count := task*step, min(step, rows-task*step)
		block := p.blocks[worker][:count*width]
		if err := p.source.Rows(first+start, block); err != nil {
			return err
		}
		for j := range width {
			column := p.columns[8*(j*rows+start):][:8*count]
			for i := j; len(column) >= 8; i, column = i+width, column[8:] {
				binary.LittleEndian.PutUint64(column, math.Float64bits(block[i]))
			}
		}
		return nil
	})
}

func (p *parquetWriter) writeGroup(rows int) {
	group := rowGroup{rows: rows, offset: p.out.count, fixed: make([]bool, len(p.names))}
	frames := framesFor(rows)
	for j := range group.fixed {
		column := p.columns[8*j*rows:][:8*rows]
		if group.fixed[j] = bytes.Equal(column[8:], column[:len(column)-8]); group.fixed[j] {
			p.out.put(frames.dictionary, column[:8], frames.indices)
		} else {
			p.out.put(frames.plain, column)
		}
	}
	p.groups = append(p.groups, group)
}

// frames holds the bytes around the values of a column chunk. A column that
// varies is a plain page. A fixed one is a dictionary of its value, and a page
// with one run of the index 0.
type frames struct{ plain, dictionary, indices []byte }

func framesFor(rows int) frames {
	data := func(encoding format.Encoding, size int) []byte {
		return pageHeader(size, format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(rows), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		})})
	}
	const indexBits = 1
	run := append(binary.AppendUvarint([]byte{indexBits}, uint64(rows)<<1), 0)
	return frames{
		plain: data(format.Plain, 8*rows),
		dictionary: pageHeader(8, format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{
			NumValues: 1, Encoding: format.Plain,
		})}),
		indices: append(data(format.RLEDictionary, len(run)), run...),
	}
}

func pageHeader(size int, header format.PageHeader) []byte {
	header.UncompressedPageSize, header.CompressedPageSize = int32(size), int32(size)
	encoded, _ := thrift.Marshal(new(thrift.CompactProtocol), &header) // writing to memory cannot fail
	return encoded
}

// writeFooter writes the first five fields of a format.FileMetaData in turn, so
// that only one group's chunks are spelled out at a time.
func (p *parquetWriter) writeFooter() error {
	w := new(thrift.CompactProtocol).NewWriter(p.out)
	encoder := thrift.NewEncoder(w)
	next := func(kind thrift.Type) error { return w.WriteField(thrift.Field{ID: 1, Delta: true, Type: kind}) }
	field := func(kind thrift.Type, value any) error {
		return errors.Join(next(kind), encoder.Encode(value))
	}
	err := errors.Join(
		field(thrift.I32, int32(2)),
		field(thrift.LIST, p.schema()),
		field(thrift.I64, int64(p.rows())),
		next(thrift.LIST),
		w.WriteList(thrift.List{Size: int32(len(p.groups)), Type: thrift.STRUCT}))
	chunks := make([]format.ColumnChunk, len(p.names))
	for i := 0; i < len(p.groups) && err == nil; i++ {
		err = encoder.Encode(p.describe(p.groups[i], chunks))
	}
	return errors.Join(err,
		field(thrift.LIST, []format.KeyValue{{Key: ParquetInfoKey, Value: p.info}}),
		w.WriteField(thrift.Field{Type: thrift.STOP}))
}

func (p *parquetWriter) schema() []format.SchemaElement {
	elements := make([]format.SchemaElement, 1, 1+len(p.names))
	elements[0] = format.SchemaElement{Name: "draws", NumChildren: thrift.New(int32(len(p.names)))}
	for _, name := range p.names {
		elements = append(elements, format.SchemaElement{Name: name, Type: thrift.New(format.Double), RepetitionType: thrift.New(format.Required)})
	}
	return elements
}

var (
	plainEncodings = []format.Encoding{format.Plain}
	fixedEncodings = []format.Encoding{format.Plain, format.RLEDictionary}
)

func (p *parquetWriter) describe(group rowGroup, chunks []format.ColumnChunk) *format.RowGroup {
	frames, offset := framesFor(group.rows), group.offset
	for j, fixed := range group.fixed {
		chunk := &chunks[j].MetaData
		*chunk = format.ColumnMetaData{
			Type: format.Double, Encoding: plainEncodings, PathInSchema: p.names[j : j+1], NumValues: int64(group.rows), DataPageOffset: offset,
		}
		size := int64(len(frames.plain) + 8*group.rows)
		if fixed {
			dictionary := int64(len(frames.dictionary) + 8)
			chunk.Encoding, chunk.DictionaryPageOffset, chunk.DataPageOffset = fixedEncodings, offset, offset+dictionary
			size = dictionary + int64(len(frames.indices))
		}
		chunk.TotalUncompressedSize, chunk.TotalCompressedSize = size, size
		offset += size
	}
	return &format.RowGroup{Columns: chunks, TotalByteSize: offset - group.offset, NumRows: int64(group.rows)}
}

// countingWriter counts what it writes, and keeps the first error.
type countingWriter struct {
	w     io.Writer
	count int64
	err   error
}

func (c *countingWriter) Write(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.w.Write(p)
		c.count += int64(n)
	}
	return n, c.err
}

func (c *countingWriter) put(pieces ...[]byte) {
	for _, piece := range pieces {
		_, _ = c.Write(piece) // kept in c.err
	}
}
