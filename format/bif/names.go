package bif

import "strings"

// The format has only single words, but pgmpy and bnlearn write names and states
// as their data have them: "very low", or "(0, 5]".

// longestPhrase limits the bytes of a name that is more than one token.
const longestPhrase = 200

// takeText moves past the next n bytes, counted from the start of the token.
func (s *scanner) takeText(n int) {
	s.unread = s.ahead
	s.skip(n)
	s.take()
}

func (s *scanner) variableName() string {
	phrase, _, found := strings.Cut(s.ahead[:min(len(s.ahead), longestPhrase)], "{")
	if phrase = strings.TrimSpace(phrase); !found || len(phrase) <= len(s.token) || strings.ContainsAny(phrase, "\"\n;}") ||
		strings.Contains(phrase, "//") || strings.Contains(phrase, "/*") {
		return s.name()
	}
	s.takeText(len(phrase))
	return phrase
}

// labels parses a list of states and its closing brace. Each is one token if that
// gives the size that is declared, and otherwise runs from comma to comma.
func (s *scanner) labels(size int) (labels []string) {
	start := *s
	for s.until("}") {
		labels = append(labels, s.name())
	}
	list, _, closed := strings.Cut(start.ahead, "}")
	if s.err == nil && len(labels) == size || !closed {
		return labels
	}
	for _, phrases := range [][]string{splitOutsideBrackets(list), strings.Split(list, ",")} {
		if len(phrases) == size && trimPhrases(phrases) {
			*s = start
			s.takeText(len(list) + 1)
			return phrases
		}
	}
	return labels
}

// trimPhrases reports whether each, without its blanks and quotes, could be a name.
func trimPhrases(phrases []string) bool {
	for k, phrase := range phrases {
		phrases[k] = strings.Trim(strings.TrimSpace(phrase), `"`)
		if phrases[k] == "" || len(phrases[k]) > longestPhrase || strings.ContainsAny(phrases[k], "\n{") {
			return false
		}
	}
	return true
}

func splitOutsideBrackets(list string) (parts []string) {
	start, depth := 0, 0
	for at, c := range list {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, list[start:at]), at+1
		}
	}
	return append(parts, list[start:])
}

// takeKnown takes the longest of the names that comes next, and returns its number.
func (s *scanner) takeKnown(names map[string]int) (number int, known bool) {
	window, _, _ := strings.Cut(s.ahead[:min(len(s.ahead), longestPhrase+1)], "\n")
	for end := len(window) - 1; end > len(s.token) && !s.quoted; end-- {
		if strings.IndexByte(" \t,)|", window[end]) < 0 {
			continue
		}
		if number, known = names[window[:end]]; known {
			s.takeText(end)
			return number, true
		}
	}
	if number, known = names[s.token]; known {
		s.take()
	}
	return number, known
}
