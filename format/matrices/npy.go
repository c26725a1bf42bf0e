package matrices

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/carom-mc/carom/format/internal/npy"
)

var npyTypes = map[string]func([]byte) float64{
	"<f8": func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) },
	"<f4": func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) },
	"<i8": func(b []byte) float64 { return float64(int64(binary.LittleEndian.Uint64(b))) },
	"<i4": func(b []byte) float64 { return float64(int32(binary.LittleEndian.Uint32(b))) },
}

// readNPY reads a vector as a column. Fortran's order gives the transpose, which
// is as good for a vector or a symmetric matrix.
func readNPY(r io.Reader) (*grid, error) {
	h, ok := npy.ReadHeader(r)
	if !ok {
		return nil, errors.New("not a plain NumPy array")
	}
	decode := npyTypes[fmt.Sprint(h.Kind, h.Size)]
	if decode == nil {
		return nil, fmt.Errorf("the array is of type %s%d; save it as float64", h.Kind, h.Size)
	}
	if len(h.Shape) > 2 {
		return nil, fmt.Errorf("the array has shape %v, and is no vector or matrix", h.Shape)
	}
	shape := [2]int{1, 1}
	copy(shape[:], h.Shape)
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if int64(shape[0])*int64(shape[1])*int64(h.Size) != int64(len(data)) || len(data) == 0 {
		return nil, fmt.Errorf("the array is empty, damaged or cut short: it has shape %v and %d bytes", h.Shape, len(data))
	}
	g := &grid{rows: shape[0], columns: shape[1], values: make([]float64, len(data)/h.Size)}
	for e := range g.values {
		if g.values[e] = decode(data[e*h.Size:]); math.IsNaN(g.values[e] - g.values[e]) {
			return nil, fmt.Errorf("entry %d of the array is %v", e+1, g.values[e])
		}
	}
	return g, nil
}
