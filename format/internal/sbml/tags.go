package sbml

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
)

// tags walks the elements of an XML text without copying them. Most of a
// published model is annotation, which encoding/xml would take longer to parse
// than Carom takes to sample. Prefixes of namespaces are ignored. It keeps its
// first failure, after which there are no more elements.
type tags struct {
	scanner *bufio.Scanner
	// name and attributes are those of the start tag last read.
	name, attributes []byte
	// parsed and unparsed divide the attributes, which are parsed only when asked for.
	parsed   []attribute
	unparsed []byte
	// open holds the names of the open elements, end to end, and starts where each begins.
	open   []byte
	starts []int
	// isEmpty says that the last tag, as in <a/>, has an end still to be reported.
	isEmpty bool
	// onText, if set, receives the text that is passed.
	onText func(string)
	line   int
	err    error
}

type attribute struct{ key, value []byte }

const maxAttributes = 10_000

func newTags(r io.Reader) *tags {
	t := &tags{scanner: bufio.NewScanner(text.Full(r)), line: 1}
	t.scanner.Buffer(make([]byte, 64<<10), text.MaxPiece)
	t.scanner.Split(splitAfterMarkup)
	return t
}

func (t *tags) failf(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf("line %d: %w", t.line, fmt.Errorf(format, args...))
	}
}

// children yields the name of each child of the element last yielded, or of the
// document. Whatever of a child the loop's body leaves unread is skipped.
func (t *tags) children(yield func(name string) bool) {
	depth := len(t.starts)
	for len(t.starts) >= depth {
		isStart, ok := t.next()
		if !ok || isStart && len(t.starts) == depth+1 && !yield(string(localName(t.name))) {
			return
		}
	}
}

// next moves past the next start or end of an element.
func (t *tags) next() (isStart, ok bool) {
	if t.isEmpty {
		t.isEmpty = false
		t.close(t.name)
		return false, true
	}
	for t.err == nil && t.scanner.Scan() {
		piece := t.scanner.Bytes()
		t.line += bytes.Count(piece, []byte{'\n'})
		at := bytes.IndexByte(piece, '<')
		if t.onText != nil {
			t.onText(html.UnescapeString(string(piece[:at])))
		}
		switch inside := piece[at+1 : len(piece)-1]; piece[at+1] {
		case '!', '?':
			t.declaration(inside)
		case '/':
			t.close(bytes.TrimSpace(inside[1:]))
			return false, true
		default:
			t.start(inside)
			return true, true
		}
	}
	t.finish()
	return false, false
}

func (t *tags) start(inside []byte) {
	inside, t.isEmpty = bytes.CutSuffix(inside, []byte{'/'})
	end := 0
	for end < len(inside) && inside[end] > ' ' {
		end++
	}
	t.name, t.attributes = inside[:end], inside[end:]
	t.parsed, t.unparsed = t.parsed[:0], t.attributes
	t.starts, t.open = append(t.starts, len(t.open)), append(t.open, t.name...)
	if len(t.starts) > model.MaxNesting || len(t.open) > text.MaxPiece {
		t.failf("elements are nested deeper than the limit of %d", model.MaxNesting)
	}
}

func (t *tags) close(name []byte) {
	last := len(t.starts) - 1
	switch {
	case last < 0:
		t.failf("</%.80s> closes nothing", name)
	case !bytes.Equal(t.open[t.starts[last]:], name):
		t.failf("<%.80s> is closed by </%.80s>", t.open[t.starts[last]:], name)
	default:
		t.open, t.starts = t.open[:t.starts[last]], t.starts[:last]
	}
}

func (t *tags) declaration(inside []byte) {
	if content, ok := bytes.CutPrefix(inside, []byte("![CDATA[")); ok && t.onText != nil {
		t.onText(strings.TrimSuffix(string(content), "]]"))
	} else if bytes.HasPrefix(inside, []byte("!DOCTYPE")) && bytes.Contains(inside, []byte("[")) {
		t.failf("a DOCTYPE with definitions is not supported; expand it with xmllint --noent --dropdtd")
	}
}

func (t *tags) finish() {
	switch err := t.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		t.failf("%w", text.ErrLongPiece)
	case err != nil:
		t.failf("%w", err)
	case len(t.starts) > 0:
		t.failf("the file ends inside <%.80s>", t.open[t.starts[len(t.starts)-1]:])
	}
}

// attribute returns a value of the start tag last read, or "" if it has none.
func (t *tags) attribute(name string) string {
	for k := 0; k < len(t.parsed) || t.parseAttribute(); k++ {
		if string(t.parsed[k].key) == name {
			return html.UnescapeString(string(t.parsed[k].value))
		}
	}
	return ""
}

// parseAttribute parses one more, if there is one.
func (t *tags) parseAttribute() bool {
	key, value, found := bytes.Cut(t.unparsed, []byte{'='})
	if key, value = bytes.TrimSpace(key), bytes.TrimSpace(value); !found && len(key) == 0 {
		return false
	}
	if len(value) < 2 || value[0] != '"' && value[0] != '\'' {
		t.failf("<%.80s> has an attribute with no quoted value", t.name)
		return false
	}
	if len(t.parsed) == maxAttributes {
		t.failf("<%.80s> has more than the limit of %d attributes", t.name, maxAttributes)
		return false
	}
	value, t.unparsed, _ = bytes.Cut(value[1:], value[:1])
	t.parsed = append(t.parsed, attribute{localName(key), value})
	return true
}

func localName(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

// enclosures are the kinds of markup that may hold a ">" outside quotes.
var enclosures = [][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}}

// splitAfterMarkup yields each tag or comment together with the text before it.
func splitAfterMarkup(data []byte, _ bool) (advance int, piece []byte, err error) {
	at := bytes.IndexByte(data, '<')
	if at < 0 || at+1 == len(data) {
		return 0, nil, nil
	}
	length := markupLength(data[at:])
	if length == 0 {
		return 0, nil, nil
	}
	return at + length, data[:at+length], nil
}

// markupLength returns the length of the markup that starts data, or 0 if it
// does not end there.
func markupLength(data []byte) int {
	if data[1] == '!' || data[1] == '?' {
		for _, e := range enclosures {
			if rest, ok := bytes.CutPrefix(data, []byte(e[0])); ok {
				if end := bytes.Index(rest, []byte(e[1])); end >= 0 {
					return len(e[0]) + end + len(e[1])
				}
				return 0
			}
		}
	}
	for at := 1; at < len(data); at++ {
		switch data[at] {
		case '>':
			return at + 1
		case '"', '\'':
			quoted := bytes.IndexByte(data[at+1:], data[at])
			if quoted < 0 {
				return 0
			}
			at += quoted + 1
		}
	}
	return 0
}
