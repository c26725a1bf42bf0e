package task

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"

	"github.com/carom-mc/carom/internal/app/replications"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/selection"
)

// journal writes replications to a new file as they are made, so that they outlive
// even a run that is killed.
type journal struct {
	target  string   // the name that the user asked for, or empty
	source  []string // the file that earlier came from, if any
	earlier []selection.Replication
	names   []string
	seed    uint64

	file *os.File
	rows *replications.Writer
}

func (j *journal) append(made []selection.Replication) error {
	if len(made) == 0 {
		return nil
	}
	if err := j.open(); err != nil {
		return err
	}
	return j.rows.Write(made)
}

func (j *journal) open() (err error) {
	if j.file != nil {
		return nil
	}
	if j.file, err = j.create(filepath.Dir(j.target)); err != nil && j.target == "" {
		j.file, err = j.create(os.TempDir())
	}
	if err != nil {
		return fmt.Errorf("making a file for the replications: %w", err)
	}
	j.rows = replications.NewWriter(j.file, j.names, j.seed)
	return j.rows.Write(j.earlier)
}

// create makes a file under a name that is not taken.
func (j *journal) create(folder string) (*os.File, error) {
	name := fmt.Sprintf("carom-replications-%d.csv", j.seed)
	for attempt := 2; ; attempt++ {
		file, err := os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("carom-replications-%d-%d.csv", j.seed, attempt)
	}
}

// close returns the file that now holds the replications, or "" if there is none.
// A finished run keeps them only on request. An unfinished one always does, and
// replaces no file but the one that it has extended.
func (j *journal) close(finished bool) (string, error) {
	if finished && j.target != "" {
		if err := j.open(); err != nil {
			return "", err
		}
	}
	if j.file == nil {
		return "", nil
	}
	name := j.file.Name()
	if finished && j.target == "" {
		return "", errors.Join(j.file.Close(), os.Remove(name))
	}
	if err := errors.Join(j.file.Sync(), j.file.Close()); err != nil || j.target == "" || !finished && j.targetIsTaken() {
		return name, err
	}
	if err := os.Rename(name, j.target); err != nil {
		return name, err
	}
	return j.target, nil
}

func (j *journal) targetIsTaken() bool {
	target, err := os.Stat(j.target)
	if err != nil || len(j.source) == 0 {
		return err == nil
	}
	source, err := os.Stat(j.source[0])
	return err != nil || !os.SameFile(source, target)
}

// setAside closes a journal that cannot be trusted, and says so.
func (j *journal) setAside() error {
	if j.file == nil {
		return nil
	}
	return errors.Join(fmt.Errorf("do not resume from %s: its values may stand beside the wrong systems", j.file.Name()), j.file.Close())
}

// writeWorksheet writes the replications so far, and a row with a seed and no value
// for each one to run next.
func (t *Select) writeWorksheet(earlier []selection.Replication, found selection.Result) error {
	seeds := selection.NewSeeds(t.Seed, t.Problem.Systems, t.Options.CommonSeeds)
	return output.Write(t.Output, func(w io.Writer) error {
		rows := replications.NewWriter(w, t.Problem.Names, t.Seed)
		err := rows.Write(earlier)
		for i := 0; i < len(found.Systems) && err == nil; i++ {
			var blanks []selection.Replication
			for n := range t.missing(found, i) {
				blanks = append(blanks, selection.Replication{System: i, Number: n, Seed: seeds.Of(i, n), Value: math.NaN()})
			}
			err = rows.Write(blanks)
		}
		return err
	})
}

// missing yields the numbers of the replications that a system should make next.
func (t *Select) missing(found selection.Result, system int) iter.Seq[int] {
	return func(yield func(int) bool) {
		standing, recorded := found.Systems[system], t.Problem.Recorded[system]
		for n := standing.Replications; n < standing.Wanted; n++ {
			if (n >= len(recorded) || math.IsNaN(recorded[n])) && !yield(n) {
				return
			}
		}
	}
}
