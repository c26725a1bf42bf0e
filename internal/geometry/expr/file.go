package expr

import (
	"fmt"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
)

// Files reads the files that expressions name. They are handed in so that a program
// which reads none links no reader. The zero value refuses them.
type Files struct {
	// Text returns the start of a file's text, up to a length.
	Text  func(path string, length int64) (string, error)
	Table func(path string) (Table, error)
}

// Table is a sheet whose first row is its header.
type Table interface {
	Height() int
	// Record returns a row's cells and its line in the file.
	Record(row int) (cells []string, line int)
	Column(headings ...string) int
	Number(row, column int) (float64, error)
	Errorf(row, column int, format string, args ...any) error
}

var errNoFiles = fault.Invalid("this expression cannot name a file")

// load replaces a text of the form @FILE by what that file holds.
func (s *source) load() (err error) {
	path, isFile := strings.CutPrefix(strings.TrimSpace(s.text), "@")
	if !isFile || s.leadingOddName(strings.TrimSpace(s.text)) != "" {
		return nil
	}
	s.path = path
	if s.files.Text == nil {
		return errNoFiles
	}
	s.text, err = s.files.Text(path, maxLength+1)
	s.text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s.text)
	s.noteContent(s.text)
	return err
}

// skip returns the offset of the next token. A # starts a comment, unless it starts a name.
func (s *source) skip(at int) int {
	for at = skipSpace(s.text, at); strings.HasPrefix(s.text[at:], "#") && s.leadingOddName(s.text[at:]) == ""; {
		comment, _, _ := strings.Cut(s.text[at:], "\n")
		at = skipSpace(s.text, at+len(comment))
	}
	return at
}

// name returns how results refer to the expression. A checksum of the files that
// it read keeps a run on other data from passing for the same.
func (s *source) name() string {
	text := s.text
	if s.path != "" || len(text) > mostShown {
		text = strings.ReplaceAll(text[s.skip(0):], "\n", " ")
	}
	if !s.readsFiles {
		return shorten(text)
	}
	return fmt.Sprintf("%s [checksum %08x]", shorten(strings.TrimSpace(text)), s.checksum)
}
