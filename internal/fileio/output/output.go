// Package output writes files whole or not at all.
package output

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
)

// Write streams what write produces into a hidden file beside path, and gives
// it that name only once it is complete and on disk.
func Write(path string, write func(io.Writer) error) error {
	removeLeftovers(path)
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	err = errors.Join(fill(file, write), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return fmt.Errorf("writing %s: %w", path, cause(err))
	}
	return nil
}

// Check reports whether path can be written, so that a command can refuse a
// mistyped name before it does the work.
func Check(path string) error {
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// partialPrefix starts the name of each unfinished version of a file.
func partialPrefix(path string) string {
	return fmt.Sprintf(".carom-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(path))))
}

// removeLeftovers clears away what killed writers of the same file left behind.
func removeLeftovers(path string) {
	folder, prefix := filepath.Dir(path), partialPrefix(path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

func createBeside(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fault.Invalid("cannot write %s: it is not a regular file", path)
	}
	name := filepath.Join(filepath.Dir(path), partialPrefix(path)+rand.Text()+".partial")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return nil, fault.Invalid("cannot write %s: %w", path, cause(err))
	case err != nil:
		return nil, fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return file, nil
}

func fill(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(streamTo(file), 1<<20)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.Sync()
}

// cause drops the hidden file's name, which would mean nothing to the user.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
