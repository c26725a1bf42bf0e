package expr

import (
	"errors"
	"maps"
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
	"github.com/carom-mc/carom/internal/lazy"
	"github.com/carom-mc/carom/internal/suggest"
)

const (
	maxLength  = 64 << 20 // bytes of text
	maxNesting = 200
	// maxNodes counts a loop's body for each item. Each takes about 100 bytes.
	maxNodes = 20_000_000
	// tokenWidth is the room that each token has in the plain form.
	tokenWidth = 4
	mostShown  = 80 // characters of a text, in a message
)

// source is the user's text beside a plain form of it for expr-lang's parser,
// whose own lexer would refuse the names that real models have. In the plain
// form every operand and function is "v" and every comparison "<", so that all
// comparisons chain; the tokens say what each stands for.
type source struct {
	files  Files
	text   string
	plain  strings.Builder
	tokens []token
	// path is the file that the text is from, if any. In a file of constraints, each has its own line.
	path          string
	isConstraints bool
	readsFiles    bool
	checksum      uint32
	label         string // of the constraints

	names      []string
	index      map[string]int
	oddLengths []int // of the names that are not one word, longest first

	bound     map[string]bool // the names of loops
	loops     []*loop         // those that are being compiled
	variables map[int]*node
	nodes     int
}

type token struct {
	offset  int    // in the user's text
	word    string // an operator or a function
	operand *node
	loop    *loop
	// isItem says that word is the name of a loop, perhaps with a column.
	isItem bool
	column string
}

func (t token) isOperand() bool { return t.operand != nil || t.isItem || t.loop != nil }

func (f Files) parse(text string, names []string, isConstraints bool) (*source, ast.Node, error) {
	s := &source{files: f, text: text, names: names, index: make(map[string]int, len(names)), isConstraints: isConstraints}
	lengths := map[int]bool{}
	for i, name := range slices.Backward(names) {
		s.index[name] = i
		if leadingWord(name) != name {
			lengths[len(name)] = true
		}
	}
	s.oddLengths = slices.Sorted(maps.Keys(lengths))
	slices.Reverse(s.oddLengths)
	if err := s.load(); err != nil {
		return nil, nil, err
	}
	tree, err := s.parse()
	return s, tree, err
}

func (s *source) parse() (ast.Node, error) {
	if len(s.text) > maxLength {
		return nil, fault.Invalid("the expression is longer than the limit of %d MiB", maxLength>>20)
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
		if strings.Contains(syntax.Message, "nodes") {
			return nil, s.tooLarge()
		}
		if i := syntax.From / tokenWidth; i < len(s.tokens) && !strings.Contains(syntax.Message, "EOF") {
			return nil, s.errorAt(s.tokens[i].offset, "%q is out of place", s.tokens[i].word)
		}
		return nil, s.errorAt(len(s.text), "it ends too soon; is a bracket left open?")
	}
	return tree.Node, err
}

// scan writes the plain form. Whether an operand or an operator is due tells a
// variable called "or" from the operator.
func (s *source) scan() error {
	s.bound, s.variables = loopNames(s.text), map[int]*node{}
	operandDue, compared, brackets := true, false, 0
	for end, at := 0, s.skip(0); at < len(s.text); at = s.skip(end) {
		next := s.scanOperator
		if s.path != "" && s.isConstraints && !operandDue && compared && brackets == 0 && s.startsConstraint(end, at) {
			s.emit(token{word: "and"}, at)
			operandDue, compared = true, false
		}
		if operandDue {
			next = s.scanOperand
		}
		t, length, err := next(at)
		if err != nil {
			return err
		}
		s.emit(t, at)
		switch t.word {
		case "(":
			brackets++
		case ")":
			brackets--
		}
		operandDue, end = !t.isOperand() && t.word != ")", at+length
		compared = t.word != "and" && (compared || brackets == 0 && comparisons[t.word] != nil)
	}
	if operandDue {
		return s.errorAt(len(s.text), "a number or a name is missing")
	}
	return nil
}

// startsConstraint reports whether a token, which follows a whole comparison, is on a new line and does not carry that on.
func (s *source) startsConstraint(lastEnd, at int) bool {
	meaning, _ := leadingOperator(s.text[at:])
	return strings.Contains(s.text[lastEnd:at], "\n") && meaning != "and" && comparisons[meaning] == nil
}

// emit adds a token to the plain form. A loop becomes its call's last argument.
func (s *source) emit(t token, at int) {
	if t.loop != nil {
		s.emit(token{word: ","}, at)
	}
	t.offset = at
	s.tokens = append(s.tokens, t)
	s.plain.WriteString(t.plain())
	s.plain.WriteString("    "[len(t.plain()):tokenWidth])
}

func (t token) plain() string {
	switch {
	case t.isOperand() || isFunction(t.word):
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
	if leadingWord(s.text[at:]) == "for" {
		return s.scanLoop(at)
	}
	if meaning == "" || meaning == "(" {
		return token{}, 0, s.errorAt(at, "an operator such as * or + is missing before %q", leadingPiece(s.text[at:]))
	}
	return token{word: meaning}, length, nil
}

var numberPattern = lazy.Regexp(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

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
	number, odd := numberPattern().FindString(rest), s.leadingOddName(rest)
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
	if word := number + leadingWord(rest[len(number):]); s.bound[word] {
		return s.scanItem(at, word)
	} else if word != "" {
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
	return token{operand: s.variableNode(i)}, nil
}

func (s *source) variableNode(i int) *node {
	if s.variables[i] == nil {
		s.variables[i] = variable(i)
	}
	return s.variables[i]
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
