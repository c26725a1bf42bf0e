package expr

import (
	"fmt"
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/lazy"
	"github.com/carom-mc/carom/internal/suggest"
)

// loop is a clause such as `for r in rows("data.csv")` or `for v in variables("EX_*")`.
// Its body is compiled once for each item, so bounds and proofs see ordinary terms.
type loop struct {
	name string
	// Either variables or table is set.
	variables []int
	table     Table
	headings  []string
	path      string
	columns   map[string]int
	// item is the place in variables, or the row under the header, that is being compiled.
	item int
}

const quotedPattern = `"[^"]*"|'[^']*'`

const headPattern = `^for\s+([\pL_][\pL\d_]*)\s+in\s`

var (
	loopHead   = lazy.Regexp(headPattern)
	loopClause = lazy.Regexp(headPattern + `\s*(variables|rows)\s*\(((?:\s*(?:` + quotedPattern + `)\s*,?)*)\s*\)`)
	quoted     = lazy.Regexp(quotedPattern)
)

// loopNames returns the names that loops bind. A body comes before its clause, so
// they are needed before the scan gets there.
func loopNames(text string) map[string]bool {
	names := map[string]bool{}
	for at := strings.Index(text, "for"); at >= 0; at = strings.Index(text, "for") {
		if head := loopHead().FindStringSubmatch(text[at:]); head != nil {
			names[head[1]] = true
		}
		text = text[at+1:]
	}
	return names
}

func (s *source) scanLoop(at int) (token, int, error) {
	clause := loopClause().FindStringSubmatch(s.text[at:])
	if clause == nil {
		return token{}, 0, s.errorAt(at, `write for v in variables("PATTERN") or for r in rows("FILE")`)
	}
	l, words := &loop{name: clause[1]}, quoted().FindAllString(clause[3], -1)
	for i, word := range words {
		words[i] = word[1 : len(word)-1]
	}
	var err error
	switch {
	case clause[2] == "variables":
		l.variables, err = s.matching(at, words)
	case len(words) != 1:
		err = s.errorAt(at, "rows takes the name of one file")
	default:
		err = s.readRows(l, words[0])
	}
	return token{word: "for", loop: l}, len(clause[0]), err
}

// matching returns the variables whose names fit one of the patterns, in which * stands for any text.
func (s *source) matching(at int, patterns []string) (variables []int, err error) {
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for _, pattern := range patterns {
		if i, known := s.index[pattern]; known {
			variables = append(variables, i)
			continue
		}
		fits, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		before := len(variables)
		for i := 0; err == nil && i < len(s.names); i++ {
			if fits.MatchString(s.names[i]) {
				variables = append(variables, i)
			}
		}
		if len(variables) == before {
			return nil, s.errorAt(at, "no variable matches %q%s", shorten(pattern), suggest.Hint(pattern, s.names))
		}
	}
	slices.Sort(variables)
	return slices.Compact(variables), nil
}

func (s *source) readRows(l *loop, path string) (err error) {
	l.path, l.columns = path, map[string]int{}
	if s.files.Table == nil {
		return errNoFiles
	}
	if l.table, err = s.files.Table(path); err != nil {
		return err
	}
	if l.table.Height() < 2 {
		return fault.Invalid("%s: %w", path, l.table.Errorf(0, 0, "the table needs a header, and rows under it"))
	}
	l.headings, _ = l.table.Record(0)
	for row := range l.table.Height() {
		cells, _ := l.table.Record(row)
		s.noteContent(strings.Join(cells, ",") + "\n")
	}
	return nil
}

// noteContent adds what a file held to the checksum that the expression's name carries.
func (s *source) noteContent(content string) {
	s.checksum, s.readsFiles = crc32.Update(s.checksum, crc32.IEEETable, []byte(content)), true
}

// scanItem reads a loop's name, with the column after it if there is one.
func (s *source) scanItem(at int, name string) (token, int, error) {
	t, rest := token{word: name, isItem: true}, s.text[at+len(name):]
	if !strings.HasPrefix(rest, ".") {
		return t, len(name), nil
	}
	if t.column = leadingWord(rest[1:]); t.column != "" {
		return t, len(name) + 1 + len(t.column), nil
	}
	column, _, closed := strings.Cut(strings.TrimPrefix(rest, ".`"), "`")
	if t.column = column; !closed || !strings.HasPrefix(rest, ".`") {
		return t, 0, s.errorAt(at, "a column's name is missing after %q", name+".")
	}
	return t, len(name) + 3 + len(column), nil
}

// compileItem returns what a loop's name stands for now.
func (s *source) compileItem(t token) (*node, error) {
	for _, l := range slices.Backward(s.loops) {
		switch {
		case l.name != t.word:
		case l.table == nil && t.column == "":
			return s.variableNode(l.variables[l.item]), nil
		case l.table == nil:
			return nil, s.errorAt(t.offset, "%s is a variable, and has no columns", t.word)
		case t.column == "":
			return nil, s.errorAt(t.offset, "%s is a row; name a column, as in %[1]s.%s", t.word, l.headings[0])
		default:
			return s.cell(l, t)
		}
	}
	if i, known := s.index[t.word]; known && t.column == "" {
		return s.variableNode(i), nil
	}
	return nil, s.errorAt(t.offset, "%s is used outside the brackets that hold its \"for\"", t.word)
}

// cell returns the number in a cell, or the variable that it names.
func (s *source) cell(l *loop, t token) (*node, error) {
	row := l.item + 1
	column, known := l.columns[t.column]
	if !known {
		headings := l.headings
		if column = l.table.Column(t.column); column < 0 {
			return nil, s.errorAt(t.offset, "%s has no column %q%s", l.path, t.column, suggest.Hint(t.column, headings))
		}
		if slices.Contains(headings[column+1:], headings[column]) {
			return nil, s.errorAt(t.offset, "%s has two columns %q", l.path, t.column)
		}
		l.columns[t.column] = column
	}
	value, err := l.table.Number(row, column)
	if err == nil && !math.IsInf(value, 0) {
		return constant(value), nil
	}
	cells, _ := l.table.Record(row)
	text := cells[column]
	if i, known := s.index[text]; known {
		return s.variableNode(i), nil
	}
	if truth, known := map[string]float64{"true": 1, "false": 0}[strings.ToLower(text)]; known {
		return constant(truth), nil
	}
	problem := fmt.Sprintf("%q is neither a finite number nor a variable%s", shorten(text), suggest.Hint(text, s.names))
	if text == "" {
		problem = "the cell is empty"
	}
	return nil, s.errorAt(t.offset, "%s: %v", l.path, l.table.Errorf(row, column, "%s", problem))
}

// compileLoop returns the arguments of a call whose last is a loop: its body, for each item.
func (s *source) compileLoop(call *ast.CallNode, l *loop, depth int) ([]*node, error) {
	if t := s.token(call); functions[t.word].arity > 0 || len(call.Arguments) != 2 {
		return nil, s.errorAt(t.offset, "a \"for\" follows the only argument of sum, min, max, norm or logsumexp")
	}
	items := len(l.variables)
	if l.table != nil {
		items = l.table.Height() - 1
	}
	s.loops = append(s.loops, l)
	defer func() { s.loops = s.loops[:len(s.loops)-1] }()
	args := make([]*node, items)
	for l.item = range items {
		before := s.nodes
		var err error
		if args[l.item], err = s.compileAt(call.Arguments[0], depth+1); err != nil {
			return nil, err
		}
		if l.item == 0 && s.nodes+(s.nodes-before)*(items-1) > maxNodes {
			return nil, s.tooLarge()
		}
	}
	return args, nil
}

// place says which rows are being compiled, for a message.
func (s *source) place() (place string) {
	for _, l := range s.loops {
		if l.table != nil {
			_, line := l.table.Record(l.item + 1)
			place += fmt.Sprintf(" for line %d of %s", line, l.path)
		}
	}
	return place
}

// total is a sum of many like terms. It has each variable once, and no term that data have switched off.
func total(args []*node) *node {
	value, weights, terms := sum(args, make([]bool, len(args))).summands()
	var plain Linear
	var keptWeights []float64
	var kept []*node
	for i, term := range terms {
		if term.kind == variableNode {
			plain.Terms = append(plain.Terms, Term{term.variable, weights[i]})
		} else if weights[i] != 0 {
			keptWeights, kept = append(keptWeights, weights[i]), append(kept, term)
		}
	}
	plain.tidy()
	return sum([]*node{plain.node(), weightedSum(value, keptWeights, kept)}, []bool{false, false})
}
