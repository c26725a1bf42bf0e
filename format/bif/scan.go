package bif

import (
	"fmt"
	"strings"
	"unicode"
)

// scanner hands out the tokens of a BIF file: names, numbers and punctuation.
// Commas count as blanks. It keeps the first error, and is at its end after it.
type scanner struct {
	unread string
	line   int
	token  string
	// ahead is the text from the start of the token on.
	ahead  string
	quoted bool
	err    error
}

const punctuation = "{}()[];|"

func isBlank(r rune) bool { return r == ',' || unicode.IsSpace(r) }

func (s *scanner) failf(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %w", s.line, fmt.Errorf(format, args...))
	}
	s.unread, s.ahead, s.token, s.quoted = "", "", "", false
}

func (s *scanner) atEnd() bool { return s.token == "" && !s.quoted }

// take returns the current token and moves to the next.
func (s *scanner) take() string {
	taken := s.token
	s.skipBlanks()
	s.ahead, s.quoted = s.unread, strings.HasPrefix(s.unread, `"`)
	if s.quoted {
		s.skip(1)
		s.token = s.skipPast(`"`)
		return taken
	}
	end := strings.IndexFunc(s.unread, func(r rune) bool { return isBlank(r) || strings.ContainsRune(punctuation, r) })
	if end < 0 {
		end = len(s.unread)
	} else if end == 0 {
		end = 1
	}
	s.token, s.unread = s.unread[:end], s.unread[end:]
	return taken
}

func (s *scanner) skipBlanks() {
	for {
		s.skip(len(s.unread) - len(strings.TrimLeftFunc(s.unread, isBlank)))
		switch {
		case strings.HasPrefix(s.unread, "//"):
			s.skipPast("\n")
		case strings.HasPrefix(s.unread, "/*"):
			s.skipPast("*/")
		default:
			return
		}
	}
}

func (s *scanner) skip(n int) {
	s.line += strings.Count(s.unread[:n], "\n")
	s.unread = s.unread[n:]
}

// skipPast moves beyond the next mark, or to the end, and returns what it passed.
func (s *scanner) skipPast(mark string) string {
	before, after, _ := strings.Cut(s.unread, mark)
	s.skip(len(s.unread) - len(after))
	return before
}

func (s *scanner) at(keyword string) bool { return !s.quoted && strings.EqualFold(s.token, keyword) }

// accept takes the current token if it is the keyword.
func (s *scanner) accept(keyword string) bool {
	found := s.at(keyword)
	if found {
		s.take()
	}
	return found
}

func (s *scanner) expect(keyword string) {
	if !s.accept(keyword) {
		s.unexpected(`"` + keyword + `"`)
	}
}

func (s *scanner) unexpected(wanted string) {
	if s.atEnd() {
		s.failf("the file ends where %s should be", wanted)
	}
	s.failf("expected %s, not %.40q", wanted, s.token)
}

// until reports whether a list goes on, and takes its closing mark if not.
func (s *scanner) until(closer string) bool {
	if s.atEnd() {
		s.unexpected(`"` + closer + `"`)
	}
	return s.err == nil && !s.accept(closer)
}

func (s *scanner) name() string {
	if s.token == "" || !s.quoted && strings.Contains(punctuation, s.token) {
		s.unexpected("a name")
	}
	return s.take()
}

// skipProperty passes over a property, which is free text up to a semicolon.
func (s *scanner) skipProperty() {
	if !s.at("property") {
		s.unexpected(`a statement or "}"`)
	}
	for s.until(";") {
		s.take()
	}
}
