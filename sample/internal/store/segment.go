package store

import (
	"encoding/binary"
	"errors"
	"io"
)

// WriteSegment writes draws from..to-1 of every chain: their number, and then
// their values by chain, draw and coordinate, all little-endian in eight bytes.
func (s *Store) WriteSegment(w io.Writer, from, to int) error {
	buffer, reader := binary.LittleEndian.AppendUint64(nil, uint64(to-from)), s.NewReader()
	if _, err := w.Write(buffer); err != nil {
		return err
	}
	for chain := range s.chains {
		for index := from; index < to; index++ {
			draw, err := reader.Draw(chain, index)
			if err == nil {
				buffer, err = binary.Append(buffer[:0], binary.LittleEndian, draw)
			}
			if err == nil {
				_, err = w.Write(buffer)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadSegments adds the draws of every segment in r to count chains, from first on.
func (s *Store) ReadSegments(r io.Reader, first, count int) error {
	values, at := make([]float64, Chunk*s.coordinates), make([]int, s.coordinates)
	for i := range at {
		at[i] = i
	}
	buffer := make([]byte, 8*len(values))
	for {
		var length int64
		if err := binary.Read(r, binary.LittleEndian, &length); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for chain := first; chain < first+count; chain++ {
			for left := int(length); left > 0; {
				draws := min(Chunk-s.chains[chain].length%Chunk, left)
				_, err := io.ReadFull(r, buffer[:8*draws*s.coordinates])
				if err == nil {
					_, err = binary.Decode(buffer, binary.LittleEndian, values[:draws*s.coordinates])
				}
				if err == nil {
					err = s.Put(chain, 1, draws, values, s.coordinates, at)
				}
				if err != nil {
					return err
				}
				left -= draws
			}
		}
	}
}
