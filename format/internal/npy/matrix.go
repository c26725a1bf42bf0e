package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

var decoders = map[string]func([]byte) float64{
	"<f8": func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) },
	"<f4": func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) },
	"<i8": func(b []byte) float64 { return float64(int64(binary.LittleEndian.Uint64(b))) },
	"<i4": func(b []byte) float64 { return float64(int32(binary.LittleEndian.Uint32(b))) },
}

// Matrix holds its rows one after another, or with ColumnMajor its columns.
type Matrix struct {
	Rows, Columns int
	Values        []float64
	ColumnMajor   bool
}

// ReadMatrix reads an array of finite numbers. A vector is read as a column.
func ReadMatrix(r io.Reader) (m Matrix, err error) {
	h, ok := ReadHeader(r)
	if !ok {
		return m, errors.New("not a plain NumPy array")
	}
	decode := decoders[fmt.Sprint(h.Kind, h.Size)]
	if decode == nil {
		return m, fmt.Errorf("the array is of type %s%d; save it as float64", h.Kind, h.Size)
	}
	if len(h.Shape) > 2 {
		return m, fmt.Errorf("the array has shape %v, and is no vector or matrix", h.Shape)
	}
	shape := [2]int{1, 1}
	copy(shape[:], h.Shape)
	data, err := io.ReadAll(r)
	if err != nil {
		return m, err
	}
	if int64(shape[0])*int64(shape[1])*int64(h.Size) != int64(len(data)) || len(data) == 0 {
		return m, fmt.Errorf("the array is empty, damaged or cut short: it has shape %v and %d bytes", h.Shape, len(data))
	}
	m = Matrix{shape[0], shape[1], make([]float64, len(data)/h.Size), h.ColumnMajor}
	for e := range m.Values {
		if m.Values[e] = decode(data[e*h.Size:]); math.IsNaN(m.Values[e] - m.Values[e]) {
			return m, fmt.Errorf("entry %d of the array is %v", e+1, m.Values[e])
		}
	}
	return m, nil
}
