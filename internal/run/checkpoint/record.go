// Package checkpoint keeps the state of long runs in a folder, so that a kill at
// any moment loses only the last stretch of work.
//
// A record is a file that is replaced whole or not at all. It holds a line with
// the format's version, the settings of its run and a value in Go's gob
// encoding, and a CRC-32C of all that. Data that only grows goes in a log, of
// which a record vouches for a prefix.
package checkpoint

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
)

const (
	header    = "carom checkpoint %d\n"
	version   = 1
	extension = ".ckpt"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Record names a stored value, and the settings that it depends on.
type Record struct {
	Folder, Name string
	Settings     []Setting
}

// Path returns the record's file.
func (r Record) Path() string { return filepath.Join(r.Folder, r.Name+extension) }

// Save replaces the stored value.
func (r Record) Save(value any) error {
	if err := makeFolder(r.Folder); err != nil {
		return err
	}
	return output.Write(r.Path(), func(w io.Writer) error {
		sum := crc32.New(castagnoli)
		summed := io.MultiWriter(w, sum)
		_, err := fmt.Fprintf(summed, header, version)
		encoder := gob.NewEncoder(summed)
		if err := cmp.Or(err, encoder.Encode(r.Settings), encoder.Encode(value)); err != nil {
			return err
		}
		return binary.Write(w, binary.LittleEndian, sum.Sum32())
	})
}

// Load reads the stored value, if there is one, into a pointer. A file that is
// damaged, or that was saved under other settings, is an error that says so.
func (r Record) Load(value any) (found bool, err error) {
	decoder, saved, err := open(r.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if change := difference(saved, r.Settings); change != "" {
		return false, fault.Invalid("%s belongs to another run: %s; use another folder, or remove this one to start again", r.Path(), change)
	}
	if err := decoder.Decode(value); err != nil {
		return false, damaged(r.Path(), err.Error())
	}
	return true, nil
}

// Reuse returns the record's value, which it first computes and saves if need be.
// A record with no folder is always computed.
func Reuse[T any](r Record, compute func() (T, error)) (value T, err error) {
	if r.Folder == "" {
		return compute()
	}
	if found, err := r.Load(&value); found || err != nil {
		return value, err
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	return value, r.Save(value)
}

// open checks a record's file, and returns its settings and a decoder of its value.
func open(path string) (*gob.Decoder, []Setting, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, fault.Invalid("%w", err)
	}
	content, stated := data[:max(len(data)-crc32.Size, 0)], 0
	reader := bytes.NewReader(content)
	if _, err := fmt.Fscanf(reader, header, &stated); err != nil {
		return nil, nil, damaged(path, "it does not begin as a checkpoint does")
	}
	if stated != version {
		return nil, nil, fault.Invalid("%s has format version %d, and this release of Carom reads version %d", path, stated, version)
	}
	if crc32.Checksum(content, castagnoli) != binary.LittleEndian.Uint32(data[len(content):]) {
		return nil, nil, damaged(path, "its checksum is wrong")
	}
	var settings []Setting
	decoder := gob.NewDecoder(reader)
	if err := decoder.Decode(&settings); err != nil {
		return nil, nil, damaged(path, err.Error())
	}
	return decoder, settings, nil
}

func damaged(path, how string) error {
	return fault.Invalid("%s is damaged: %s; restore it, or remove its folder to start again", path, how)
}
