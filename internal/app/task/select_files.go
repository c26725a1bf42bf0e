package task

import (
	"errors"
	"io"
	"iter"
	"math"
	"os"
	"path/filepath"

	"github.com/carom-mc/carom/internal/app/replications"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/selection"
)

// openJournal comes before the first replication, so that none is paid for that could not be kept.
func (t *Select) openJournal(log *replications.Log) (*replications.Journal, error) {
	journal, err := replications.OpenJournal(filepath.Dir(t.Output), log, t.Seed)
	if err != nil && t.Output == "" {
		return replications.OpenJournal(os.TempDir(), log, t.Seed)
	}
	return journal, err
}

// closeJournal returns the file that now holds the new replications, or "" if there is
// none. A finished run keeps them only on request. An unfinished one always does, and
// replaces no file but the one that it has extended.
func (t *Select) closeJournal(journal *replications.Journal, inputs []string, finished bool) (kept string, err error) {
	switch {
	case finished && t.Output == "", !finished && !journal.Grown():
		return "", journal.Discard()
	case t.Output == "", !finished && t.outputIsAnothersFile(inputs):
		return journal.Name(), journal.Close()
	}
	if err := journal.CopyTo(t.Output); err != nil {
		return journal.Name(), errors.Join(err, journal.Close())
	}
	return t.Output, journal.Discard()
}

func (t *Select) outputIsAnothersFile(inputs []string) bool {
	_, err := os.Stat(t.Output)
	return err == nil && (len(inputs) == 0 || !input.Same(inputs[0], t.Output))
}

// writeWorksheet writes the replications so far, and a row with a seed and no value
// for each one to run next.
func (t *Select) writeWorksheet(log *replications.Log, found selection.Result) error {
	if there := madeIn(t.Output); there > log.Made() {
		return fault.Invalid("-o %s: that file holds %d replications, and would be left with %d; go on from it, or choose another name",
			t.Output, there, log.Made())
	}
	seeds := selection.NewSeeds(t.Seed, t.Problem.Systems, t.Options.CommonSeeds)
	asked := map[[2]int]bool{} // by the empty rows that were kept for the user's own cells
	for i, r := range log.Rows {
		if math.IsNaN(r.Value) {
			if asked[[2]int{r.System, r.Number}] = true; r.Seed == replications.NoSeed {
				log.Rows[i].Seed = seeds.Of(r.System, r.Number)
			}
		}
	}
	return output.Write(t.Output, func(w io.Writer) error {
		rows, err := log.Copy(w, t.Seed)
		for i := 0; i < len(found.Systems) && err == nil; i++ {
			var blanks []selection.Replication
			for n := range t.missing(found, i) {
				if !asked[[2]int{i, n}] {
					blanks = append(blanks, selection.Replication{System: i, Number: n, Seed: seeds.Of(i, n), Value: math.NaN()})
				}
			}
			_, err = rows.Write(blanks)
		}
		return err
	})
}

// madeIn counts the replications in a file that may be of any kind, or absent.
func madeIn(path string) int {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	log, err := replications.Read(input.Limit(file), nil)
	if err != nil {
		return 0
	}
	return log.Made()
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
