package chains

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/transitions"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/markov"
)

// ErrWide is for a table of sequences that may run along its rows or down its columns.
var ErrWide = transitions.ErrWide

// ReadSequences fits a chain to the sequences of states in some files. A file has a state on
// each line and an empty line between sequences; or a sequence on each line, or if byColumns
// is set in each column; or a column headed "state", perhaps beside "sequence" and "time".
func ReadSequences(paths []string, byColumns bool) (*markov.Chain, error) {
	var all transitions.Sequences
	for _, path := range paths {
		if err := readSequences(&all, path, byColumns); err != nil {
			return nil, err
		}
	}
	all.Finish()
	chain, err := markov.FromSequences(all.Names, all.Runs...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	return chain.WithNotes(all.Notes...), nil
}

func readSequences(all *transitions.Sequences, path string, byColumns bool) error {
	_, err := input.Read(path, func(r io.Reader) (any, error) {
		if input.Extension(path) == ".xlsx" {
			return nil, all.ReadTable(r, byColumns)
		}
		return nil, all.Read(r, table.HasExtension(path), byColumns)
	})
	return err
}

// holdsSequences reports whether a file has a shape that only sequences of states have: one
// line or one column, or lines that are all longer than they are many, with states that recur.
func holdsSequences(path string) bool {
	var s transitions.Sequences
	if readSequences(&s, path, false) != nil || len(s.Runs) == 0 {
		return false
	}
	states := 0
	for _, run := range s.Runs {
		states += len(run)
	}
	short := func(run []int) bool { return len(run) <= len(s.Runs)+3 }
	return states > len(s.Names) && (s.OneColumn || !slices.ContainsFunc(s.Runs, short) && states > 2*len(s.Names))
}
