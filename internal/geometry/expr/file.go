package expr

import (
	"fmt"
	"io"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/input"
)

// load replaces a text of the form @FILE by what that file holds.
func (s *source) load() (err error) {
	path, isFile := strings.CutPrefix(strings.TrimSpace(s.text), "@")
	if !isFile || s.leadingOddName(strings.TrimSpace(s.text)) != "" {
		return nil
	}
	s.path = path
	s.text, err = input.Read(path, func(r io.Reader) (string, error) {
		text, err := io.ReadAll(io.LimitReader(input.Text(r), maxLength+1))
		return string(text), err
	})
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
