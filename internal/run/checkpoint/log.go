package checkpoint

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const logPattern = "draws-%d.ckptlog"

// Log stands for a prefix of a file that only grows. Whatever follows the prefix
// was cut off by a kill, and is overwritten.
type Log struct {
	// Generation tells apart the files of a run that starts its log again, since
	// the old one must stay whole until a record names the new.
	Generation int
	Size       int64
	Checksum   uint32
}

func (l Log) path(folder string) string {
	return filepath.Join(folder, fmt.Sprintf(logPattern, l.Generation))
}

// Append returns the log with what write produces at its end, once that is on disk.
func (l Log) Append(folder string, write func(io.Writer) error) (Log, error) {
	file, err := os.OpenFile(l.path(folder), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return l, err
	}
	longer := &logWriter{file, l}
	buffered := bufio.NewWriterSize(longer, 1<<20)
	if err := cmp.Or(write(buffered), buffered.Flush(), file.Sync(), file.Close()); err != nil {
		// On a full disk, this gives back what the attempt took.
		_ = os.Truncate(file.Name(), l.Size)
		return l, err
	}
	return longer.Log, nil
}

type logWriter struct {
	file *os.File
	Log
}

func (w *logWriter) Write(p []byte) (int, error) {
	n, err := w.file.WriteAt(p, w.Size)
	w.Size, w.Checksum = w.Size+int64(n), crc32.Update(w.Checksum, castagnoli, p[:n])
	return n, err
}

// Replay checks the log and then gives its content to read.
func (l Log) Replay(folder string, read func(io.Reader) error) error {
	file, err := os.Open(l.path(folder))
	if errors.Is(err, os.ErrNotExist) {
		return damaged(folder, filepath.Base(l.path(folder))+" is missing")
	}
	if err != nil {
		return err
	}
	defer file.Close()
	content := func() io.Reader { return bufio.NewReaderSize(io.NewSectionReader(file, 0, l.Size), 1<<20) }
	sum := crc32.New(castagnoli)
	switch size, err := io.Copy(sum, content()); {
	case err != nil:
		return err
	case size < l.Size:
		return damaged(file.Name(), fmt.Sprintf("it has %d of its %d bytes", size, l.Size))
	case sum.Sum32() != l.Checksum:
		return damaged(file.Name(), "its checksum is wrong")
	}
	return read(content())
}

// RemoveOthers deletes the files of the folder's other generations.
func (l Log) RemoveOthers(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); strings.HasSuffix(path, filepath.Ext(logPattern)) && path != l.path(folder) {
			_ = os.Remove(path)
		}
	}
}
