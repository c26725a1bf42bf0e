package lp

import (
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
	"github.com/carom-mc/carom/internal/lazy"
)

type kind int

const (
	endOfFile kind = iota
	heading        // the keyword of a section, in its standard spelling
	label          // a name with its colon
	name
	number
	sign
	comparison
	other
)

type token struct {
	kind       kind
	text       string
	startsLine bool
}

func (t token) String() string {
	if t.kind == endOfFile {
		return "the end of the file"
	}
	return `"` + t.text[:min(len(t.text), 80)] + `"`
}

func (t token) relation() model.Relation {
	switch {
	case strings.Contains(t.text, "<"):
		return model.AtMost
	case strings.Contains(t.text, ">"):
		return model.AtLeast
	}
	return model.Equal
}

func (t token) isInfinity() bool {
	return t.kind == name && (strings.EqualFold(t.text, "inf") || strings.EqualFold(t.text, "infinity"))
}

// scanner splits a file into tokens.
type scanner struct {
	lines *text.Lines
	// comment receives each comment, without its backslash.
	comment func(string)
	token   token
	rest    string
	// isGurobi says that Gurobi wrote the file, whose names may hold signs.
	isGurobi bool
	// hyphenated is the first word with a hyphen after a name, and hasSpacedSign
	// says that some sign after a name stands apart.
	hyphenated    string
	hasSpacedSign bool
}

// advance moves to the next token.
func (s *scanner) advance() {
	startsLine := false
	for s.rest = strings.TrimSpace(s.rest); s.rest == ""; startsLine = true {
		line, ok := s.lines.Next()
		if !ok {
			s.token = token{startsLine: true}
			return
		}
		code, comment, _ := strings.Cut(line, `\`)
		s.comment(comment)
		s.isGurobi = s.isGurobi || s.token.kind == endOfFile && gurobiOpening().MatchString(comment)
		s.rest = strings.TrimSpace(code)
	}
	// A word that follows a sign is a variable, whatever it spells.
	if startsLine && s.token.kind != sign {
		if section, length := headingOf(s.rest); length > 0 {
			s.token, s.rest = token{heading, section, true}, s.rest[length:]
			return
		}
	}
	kind, length := nextToken(s.rest)
	if kind == name {
		length = s.nameLength(length)
	}
	s.token, s.rest = token{kind, s.rest[:length], startsLine}, s.rest[length:]
	if after, ok := strings.CutPrefix(strings.TrimLeft(s.rest, " \t"), ":"); ok && (kind == name || kind == number) {
		s.token.kind, s.rest = label, after
	}
}

var gurobiOpening = lazy.Regexp(`LP.format.+for.model.browsing`)

// nameLength decides whether a name goes on past a sign that follows it at once.
func (s *scanner) nameLength(plain int) int {
	after := s.rest[plain:]
	s.hasSpacedSign = s.hasSpacedSign || strings.HasPrefix(after, " + ") || strings.HasPrefix(after, " - ")
	if after == "" || after[0] != '-' && after[0] != '+' || !s.isGurobi && (s.hyphenated != "" || after[0] == '+') {
		return plain
	}
	word := s.rest
	if end := strings.IndexAny(word, " \t<>=:"); end >= 0 {
		word = word[:end]
	}
	if s.hyphenated == "" {
		s.hyphenated = word
	}
	if s.isGurobi {
		return len(word)
	}
	return plain
}

const delimiters = " \t\f\v+-<>=:*^"

func nextToken(line string) (kind, int) {
	switch c := line[0]; {
	case strings.HasPrefix(line, "->"):
		return other, 2
	case c == '+' || c == '-':
		return sign, 1
	case c == '<' || c == '>' || c == '=':
		if len(line) > 1 && (line[1] == '=' || c == '=' && (line[1] == '<' || line[1] == '>')) {
			return comparison, 2
		}
		return comparison, 1
	case isDigit(c) || c == '.':
		return number, numberLength(line)
	case strings.IndexByte("[]:*^", c) >= 0:
		return other, 1
	}
	length := strings.IndexAny(line, delimiters)
	if length < 0 {
		length = len(line)
	}
	// Brackets may index a name, as in x[1], but also close a quadratic part.
	if word := line[:length]; !strings.Contains(word, "[") && strings.Contains(word, "]") {
		length = strings.IndexByte(word, ']')
	}
	return name, length
}

func numberLength(line string) int {
	n := len(line) - len(strings.TrimLeft(line, "0123456789."))
	if n+1 < len(line) && line[n]|0x20 == 'e' {
		exponent := line[n+1:]
		if exponent[0] == '+' || exponent[0] == '-' {
			exponent = exponent[1:]
		}
		if exponent != "" && isDigit(exponent[0]) {
			return len(line) - len(strings.TrimLeft(exponent, "0123456789"))
		}
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// The sections, in their standard spelling.
const (
	minimize  = "Minimize"
	maximize  = "Maximize"
	subjectTo = "Subject To"
	bounds    = "Bounds"
	general   = "General"
	binary    = "Binary"
	end       = "End"
)

var sections = map[string]string{
	"minimize": minimize, "minimise": minimize, "minimum": minimize, "min": minimize,
	"maximize": maximize, "maximise": maximize, "maximum": maximize, "max": maximize,
	"subject to": subjectTo, "such that": subjectTo, "st": subjectTo, "s.t.": subjectTo, "st.": subjectTo,
	"lazy constraints": subjectTo, "bounds": bounds, "bound": bounds,
	"general": general, "generals": general, "gen": general, "integer": general, "integers": general,
	"binary": binary, "binaries": binary, "bin": binary, "end": end,
	"semi-continuous": "Semi-Continuous", "semis": "Semi-Continuous", "semi": "Semi-Continuous",
	"sos": "SOS", "user cuts": "User Cuts", "general constraints": "General Constraints",
	"pwl": "PWL", "pwlobj": "PWLObj",
}

// usedAsName matches what follows a keyword that is only a variable or a label.
var usedAsName = lazy.Regexp(`(?i)^\s*([<>=:]|free\s*$)`)

// headingOf returns the section that line opens, and the length of its keyword.
func headingOf(line string) (section string, length int) {
	var words []string
	for word := range strings.FieldsSeq(line) {
		if words = append(words, word); len(words) == 2 {
			break
		}
	}
	if section = sections[strings.ToLower(strings.TrimSuffix(strings.Join(words, " "), ":"))]; section != "" && len(words) == 2 {
		return section, len(words[0]) + strings.Index(line[len(words[0]):], words[1]) + len(words[1])
	}
	section, length = sections[strings.ToLower(words[0])], len(words[0])
	rest := strings.TrimSpace(line[length:])
	if section == "" || usedAsName().MatchString(rest) {
		return "", 0
	}
	if startsSum := rest != "" && (rest[0] == '+' || rest[0] == '-'); startsSum && section != minimize && section != maximize {
		return "", 0
	}
	return section, length
}
