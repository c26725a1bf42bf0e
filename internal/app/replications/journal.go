package replications

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/selection"
)

// Journal writes replications to a file of its own as they are made, so that they
// outlive even a run that is killed. The file only ever holds whole lines.
type Journal struct {
	file *os.File
	rows *Writer
	size int64
	// grown is set once the file holds a replication that the log did not.
	grown bool
}

// OpenJournal starts a file in a folder, under a name that is not taken, with all that
// a log holds.
func OpenJournal(folder string, log *Log, runSeed uint64) (*Journal, error) {
	file, err := createUnique(filepath.Join(folder, fmt.Sprintf("carom-replications-%d", runSeed)))
	if err != nil {
		return nil, fmt.Errorf("making a file for the replications: %w", err)
	}
	j := &Journal{file: file}
	if j.rows, err = log.Copy(wholeLines{j}, runSeed); err != nil {
		return nil, errors.Join(fmt.Errorf("copying the replications so far: %w", err), j.Discard())
	}
	return j, nil
}

func createUnique(stem string) (*os.File, error) {
	name := stem + ".csv"
	for attempt := 2; ; attempt++ {
		file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s-%d.csv", stem, attempt)
	}
}

// wholeLines appends to a journal, and takes back a write that fails part way.
type wholeLines struct{ *Journal }

func (w wholeLines) Write(lines []byte) (int, error) {
	if _, err := w.file.WriteAt(lines, w.size); err != nil {
		return 0, errors.Join(err, w.file.Truncate(w.size))
	}
	w.size += int64(len(lines))
	return len(lines), nil
}

// Name returns the file's path.
func (j *Journal) Name() string { return j.file.Name() }

// Grown reports whether the journal holds more than the log that it began with.
func (j *Journal) Grown() bool { return j.grown }

// Append adds replications. Those that the disk will not take are in the error, as lines
// to add to the file.
func (j *Journal) Append(made []selection.Replication) error {
	stored, err := j.rows.Write(made)
	if j.grown = j.grown || stored > 0; err == nil {
		return nil
	}
	var lost bytes.Buffer
	rescue := *j.rows
	rescue.file = &lost
	_, _ = rescue.Write(made[stored:]) // a buffer takes everything
	return fmt.Errorf("%w\nThese replications were made but not stored. Add them to the end of the file:\n%s", err, bytes.TrimSpace(lost.Bytes()))
}

// Close keeps the file where it is.
func (j *Journal) Close() error { return errors.Join(j.file.Sync(), j.file.Close()) }

// Discard removes the file.
func (j *Journal) Discard() error { return errors.Join(j.file.Close(), os.Remove(j.Name())) }

// CopyTo replaces the file at path with the journal's content, whole or not at all.
func (j *Journal) CopyTo(path string) error {
	return output.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(j.file, 0, j.size))
		return err
	})
}
