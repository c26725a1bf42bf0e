// Package store keeps the draws of a run, in memory up to a budget and in a
// temporary file beyond it.
//
// Diagnostics read a few coordinates of every draw, and writers read every
// coordinate of a few draws. Tiles serve both: each holds a short stretch of one
// chain, coordinate by coordinate.
package store

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"
)

// Chunk is the most draws that one call of [Store.Put] takes.
const Chunk = 8

// Store holds equally long chains. Different chains may be written at the same
// time, and any may be read at the same time.
type Store struct {
	coordinates int
	span        int // draws in a tile
	resident    int // tiles of each chain that stay in memory
	chains      []chain

	create sync.Once
	file   *os.File
	err    error
}

type chain struct {
	length int
	// tiles holds the resident tiles, and then the one that is being filled.
	tiles [][]float64
}

// New returns an empty store that keeps about budget bytes in memory.
func New(chains, coordinates, budget int) *Store {
	// An odd number of cache lines keeps a row's entries in different cache sets.
	span := 7 * Chunk
	if 8*span*coordinates*chains > budget/4 {
		span = Chunk
	}
	return &Store{
		coordinates: coordinates,
		span:        span,
		resident:    budget / max(8*span*coordinates*chains, 1),
		chains:      make([]chain, chains),
	}
}

// Chains returns the number of chains.
func (s *Store) Chains() int { return len(s.chains) }

// Coordinates returns the number of values in a draw.
func (s *Store) Coordinates() int { return s.coordinates }

// Length returns the number of draws that every chain has.
func (s *Store) Length() int {
	length := s.chains[0].length
	for _, c := range s.chains {
		length = min(length, c.length)
	}
	return length
}

// Clear forgets the draws and keeps the space.
func (s *Store) Clear() {
	for i := range s.chains {
		s.chains[i].length = 0
	}
}

// Put adds count draws to each of several equally long chains, from first on. For
// the j-th of them, coordinate i of draw t is at index t*stride+at[i]+j of values.
// The draws must not reach across a multiple of [Chunk] in the chains' length.
func (s *Store) Put(first, chains, count int, values []float64, stride int, at []int) error {
	group := s.chains[first:][:chains]
	number, offset := group[0].length/s.span, group[0].length%s.span
	tile := min(number, s.resident)
	for j := range group {
		if c := &group[j]; tile == len(c.tiles) {
			c.tiles = append(c.tiles, make([]float64, s.span*s.coordinates))
		}
	}
	// The chains' values lie side by side, so a block of them is read from the cache.
	const block = 16
	for i := 0; i < len(at); i += block {
		for j := range group {
			transpose(group[j].tiles[tile][i*s.span+offset:], s.span, values[j:], stride, count, at[i:min(i+block, len(at))])
		}
	}
	for j := range group {
		if offset+count == s.span && number >= s.resident {
			if err := s.spill(first+j, number, group[j].tiles[tile]); err != nil {
				return fmt.Errorf("keeping the draws in a temporary file (TMPDIR chooses its folder): %w", err)
			}
		}
	}
	for j := range group {
		group[j].length += count
	}
	return nil
}

func transpose(tile []float64, span int, values []float64, stride, count int, at []int) {
	for i, index := range at {
		if count < Chunk {
			for t := range count {
				tile[i*span+t] = values[t*stride+index]
			}
			continue
		}
		v, line := values[index:][:7*stride+1], (*[Chunk]float64)(tile[i*span:])
		line[0], line[1], line[2], line[3] = v[0], v[stride], v[2*stride], v[3*stride]
		line[4], line[5], line[6], line[7] = v[4*stride], v[5*stride], v[6*stride], v[7*stride]
	}
}

func (s *Store) spill(chainIndex, number int, tile []float64) error {
	s.create.Do(func() {
		if s.file, s.err = os.CreateTemp("", "carom-draws-"); s.err == nil {
			// Where an open file can lose its name, not even a kill leaves it behind.
			_ = os.Remove(s.file.Name())
		}
	})
	if s.err != nil {
		return s.err
	}
	_, err := s.file.WriteAt(asBytes(tile), s.place(chainIndex, number))
	return err
}

// place returns where in the file a tile starts.
func (s *Store) place(chainIndex, number int) int64 {
	return int64((number-s.resident)*len(s.chains)+chainIndex) * int64(8*s.span*s.coordinates)
}

// part returns count coordinates of a tile, from first on. It reads them into
// scratch if they are not in memory.
func (s *Store) part(chainIndex, number, first, count int, scratch *[]float64) ([]float64, error) {
	c := &s.chains[chainIndex]
	if number < s.resident || number == c.length/s.span {
		return c.tiles[min(number, s.resident)][first*s.span:][:count*s.span], nil
	}
	if len(*scratch) < count*s.span {
		*scratch = make([]float64, count*s.span)
	}
	part := (*scratch)[:count*s.span]
	_, err := s.file.ReadAt(asBytes(part), s.place(chainIndex, number)+int64(8*first*s.span))
	return part, err
}

func asBytes(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
}

// Close removes the temporary file, if there is one.
func (s *Store) Close() error {
	if s.file == nil {
		return nil
	}
	file := s.file
	s.file = nil
	err := file.Close()
	if removed := os.Remove(file.Name()); !errors.Is(removed, os.ErrNotExist) {
		return errors.Join(err, removed)
	}
	return err
}
