// Package output writes files whole or not at all.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Write streams what write produces into a hidden file beside path, and gives
// it that name only once it is complete and on disk. A file that it replaces
// keeps its mode, and a symbolic link is written through.
func Write(path string, write func(io.Writer) error) error {
	p, err := begin(path)
	if err != nil {
		return err
	}
	defer p.release()
	err = errors.Join(fill(p.File, write), p.Close())
	if err == nil {
		err = os.Rename(p.Name(), p.target)
	}
	if err != nil {
		_ = os.Remove(p.Name())
		return fmt.Errorf("writing %s: %w", path, cause(err))
	}
	return nil
}

// Check reports whether path can be written, so that a command can refuse a
// mistyped name before it does the work.
func Check(path string) error {
	p, err := begin(path)
	if err != nil {
		return err
	}
	defer p.release()
	return errors.Join(p.Close(), os.Remove(p.Name()))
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
