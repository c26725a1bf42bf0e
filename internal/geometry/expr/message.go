package expr

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/carom-mc/carom/internal/fault"
)

func shorten(text string) string {
	if shown := fmt.Sprintf("%.*s", mostShown, text); len(shown) < len(text) {
		return shown + "…"
	}
	return text
}

func (s *source) errorAt(offset int, format string, args ...any) error {
	problem, before := fmt.Sprintf(format, args...), s.text[:offset]
	if s.path == "" {
		return fault.Invalid("%q, column %d: %s", shorten(s.text), utf8.RuneCountInString(before)+1, problem)
	}
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fault.Invalid("%s: line %d, column %d: %s", s.path, strings.Count(before, "\n")+1, column, problem)
}

func (s *source) tooDeep() error {
	return fault.Invalid("%q is nested too deeply; the limit is %d levels", s.name(), maxNesting)
}

func (s *source) tooLarge() error {
	return fault.Invalid("%q is too large; the limit is %d numbers, names and operations, over all its rows", s.name(), maxNodes)
}
