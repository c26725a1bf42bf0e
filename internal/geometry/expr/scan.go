package expr

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/suggest"
)

const (
	maxLength  = 1 << 20 // bytes of text
	maxNesting = 200
	maxNodes   = 2 * maxLength // a chain of comparisons repeats its middle terms
)

// source is the user's text beside a plain form of it for expr-lang's parser,
// whose own lexer would refuse the names that real models have. In the plain
// form every operand and function is "v" and every comparison "<", so that all
// comparisons chain; the tokens say what each stands for.
type source struct {
	text   string
	plain  strings.Builder
	tokens map[int]token // by offset in plain

	names      []string
	index      map[string]int
	oddLengths []int // of the names that are not one word, longest first

	nodes int
}

type token struct {
	offset  int    // in the user's text
	word    string // an operator or a function
	operand *node
}

func parse(text string, names []string) (*source, ast.Node, error) {
	s := &source{text: text, names: names, index: make(map[string]int, len(names))}
	lengths := map[int]bool{}
	for i, name := range slices.Backward(names) {
		s.index[name] = i
		if leadingWord(name) != name {
			lengths[len(name)] = true
		}
	}
	s.oddLengths = slices.Sorted(maps.Keys(lengths))
	slices.Reverse(s.oddLengths)
	tree, err := s.parse()
	return s, tree, err
}

func (s *source) parse() (ast.Node, error) {
	if len(s.text) > maxLength {
		return nil, fault.Invalid("the expression is longer than the limit of %d bytes", maxLength)
	}
	if err := s.scan(); err != nil {
		return nil, err
	}
	config := conf.CreateNew()
	config.MaxNodes = maxNodes
	tree, err := parser.ParseWithConfig(s.plain.String(), config)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		if strings.Contains(syntax.Message, "nesting") {
			return nil, s.tooDeep()
		}
		if t, ok := s.tokens[syntax.From]; ok && !strings.Contains(syntax.Message, "EOF") {
			return nil, s.errorAt(t.offset, "%q is out of place", t.word)
		}
		return nil, s.errorAt(len(s.text), "it ends too soon; is a bracket left open?")
	}
	return tree.Node, err
}

// scan writes the plain form. Whether an operand or an operator is due tells a
// variable called "or" from the operator.
func (s *source) scan() error {
	s.tokens = map[int]token{}
	operandDue := true
	for at := skipSpace(s.text, 0); at < len(s.text); at = skipSpace(s.text, at) {
		next := s.scanOperator
		if operandDue {
			next = s.scanOperand
		}
		t, length, err := next(at)
		if err != nil {
			return err
		}
		t.offset = at
		s.tokens[s.plain.Len()] = t
		s.plain.WriteString(t.plain() + " ")
		operandDue = t.operand == nil && t.word != ")"
		at += length
	}
	if operandDue {
		return s.errorAt(len(s.text), "a number or a name is missing")
	}
	return nil
}

func (t token) plain() string {
	switch {
	case t.operand != nil || isFunction(t.word):
		return "v"
	case comparisons[t.word] != nil:
		return "<"
	default:
		return t.word
	}
}

// operators pairs each spelling with its meaning; longer spellings come first.
var operators = [][2]string{
	{"**", "^"}, {"<=", "<="}, {">=", ">="}, {"=<", "<="}, {"=>", ">="}, {"==", "=="}, {"!=", "!="},
	{"&&", "and"}, {"||", "or"}, {"≤", "<="}, {"≥", ">="}, {"−", "-"}, {"×", "*"}, {"=", "=="},
	{"<", "<"}, {">", ">"}, {"+", "+"}, {"-", "-"}, {"*", "*"}, {"/", "/"}, {"^", "^"},
	{"(", "("}, {")", ")"}, {",", ","}, {"?", "?"}, {":", ":"},
}

func leadingOperator(text string) (meaning string, length int) {
	for _, op := range operators {
		if strings.HasPrefix(text, op[0]) {
			return op[1], len(op[0])
		}
	}
	if word := strings.ToLower(leadingWord(text)); word == "and" || word == "or" {
		return word, len(word)
	}
	return "", 0
}

func (s *source) scanOperator(at int) (token, int, error) {
	meaning, length := leadingOperator(s.text[at:])
	if meaning == "" || meaning == "(" {
		return token{}, 0, s.errorAt(at, "an operator such as * or + is missing before %q", leadingPiece(s.text[at:]))
	}
	return token{word: meaning}, length, nil
}

var numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

func (s *source) scanOperand(at int) (token, int, error) {
	rest := s.text[at:]
	if rest[0] == '`' {
		name, _, closed := strings.Cut(rest[1:], "`")
		if !closed {
			return token{}, 0, s.errorAt(at, "a backquote is left open")
		}
		t, err := s.variable(at, name)
		return t, len(name) + 2, err
	}
	number, odd := numberPattern.FindString(rest), s.leadingOddName(rest)
	if len(odd) > len(number) {
		if s.isFormula(odd) {
			return token{}, 0, s.errorAt(at, "%q is both a name and a formula; put the name or its parts in backquotes", odd)
		}
		t, err := s.variable(at, odd)
		return t, len(odd), err
	}
	if number != "" && leadingWord(rest[len(number):]) == "" {
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return token{}, 0, s.errorAt(at, "the number %s is too large", shorten(number))
		}
		return token{operand: constant(value)}, len(number), nil
	}
	if word := number + leadingWord(rest[len(number):]); word != "" {
		t, err := s.scanWord(at, word, number)
		return t, len(word), err
	}
	meaning, length := leadingOperator(rest)
	if meaning != "(" && meaning != "-" && meaning != "+" {
		return token{}, 0, s.errorAt(at, "a number or a name is missing before %q", leadingPiece(rest))
	}
	return token{word: meaning}, length, nil
}

// scanWord reads a function, a variable or a constant. The word starts with
// the given digits, if any.
func (s *source) scanWord(at int, word, digits string) (token, error) {
	after := s.text[skipSpace(s.text, at+len(word)):]
	called, lower := strings.HasPrefix(after, "("), strings.ToLower(word)
	_, isVariable := s.index[word]
	value, isConstant := constants[word]
	_, endsInVariable := s.index[word[len(digits):]]
	switch {
	case called && isFunction(lower):
		return token{word: lower}, nil
	case isVariable:
		return s.variable(at, word)
	case isConstant:
		return token{operand: constant(value)}, nil
	case isFunction(word):
		return token{}, s.errorAt(at, "%s needs brackets, as in %[1]s(…)", word)
	case endsInVariable:
		return token{}, s.errorAt(at, "write %s*%s for a product", digits, word[len(digits):])
	case called:
		return token{}, s.errorAt(at, "%q is not a function or a variable%s", shorten(word), suggest.Hint(word, slices.Concat(functionNames(), s.names)))
	default:
		return s.variable(at, word)
	}
}

func (s *source) variable(at int, name string) (token, error) {
	i, known := s.index[name]
	if !known {
		return token{}, s.errorAt(at, "there is no variable %q%s", shorten(name), suggest.Hint(name, s.names))
	}
	return token{operand: variable(i)}, nil
}

// leadingOddName returns the longest name of more than one word that text starts with.
func (s *source) leadingOddName(text string) string {
	for _, length := range s.oddLengths {
		if length > len(text) || length <= len(leadingWord(text)) {
			continue
		}
		if _, known := s.index[text[:length]]; known && leadingWord(text[length:]) == "" {
			return text[:length]
		}
	}
	return ""
}

// isFormula reports whether a name such as a-b is also a formula in other names.
func (s *source) isFormula(name string) bool {
	_, err := (&source{text: name, index: s.index}).parse()
	return err == nil
}

func leadingWord(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return text[:len(text)-len(rest)]
}

// leadingPiece returns the word or the character that text starts with.
func leadingPiece(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return shorten(text[:max(size, len(leadingWord(text)))])
}

func skipSpace(text string, at int) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
}

func shorten(text string) string {
	const most = 80
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}

func (s *source) errorAt(offset int, format string, args ...any) error {
	column := utf8.RuneCountInString(s.text[:offset]) + 1
	return fault.Invalid("%q, column %d: %s", shorten(s.text), column, fmt.Sprintf(format, args...))
}

func (s *source) tooDeep() error {
	return fault.Invalid("%q is nested too deeply; the limit is %d levels", shorten(s.text), maxNesting)
}
