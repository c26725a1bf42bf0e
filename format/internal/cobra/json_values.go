package cobra

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// What stands for the constants that Python's json module writes and JSON lacks.
// Each is as long as its constant, so that messages count bytes rightly.
const (
	infinity   = "1e999   "
	notANumber = "[ ]"
)

// pythonConstants replaces Infinity and NaN wherever they stand outside a string.
type pythonConstants struct {
	source              io.Reader
	inString, isEscaped bool
	// expected is the rest of the constant that has begun, and written its replacement.
	expected, written string
}

var matters = [256]bool{'"': true, '\\': true, 'I': true, 'N': true}

func (c *pythonConstants) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	for k, b := range p[:n] {
		if !c.isEscaped && c.expected == "" && !matters[b] {
			continue
		}
		switch {
		case c.inString:
			c.inString, c.isEscaped = b != '"' || c.isEscaped, b == '\\' && !c.isEscaped
		case c.expected != "":
		case b == '"':
			c.inString = true
		case b == 'I':
			c.expected, c.written = "Infinity", infinity
		case b == 'N':
			c.expected, c.written = "NaN", notANumber
		}
		if c.expected == "" {
			continue
		}
		if b != c.expected[0] {
			p[k], c.expected = '?', "" // the decoder stops at this, as it would have at the word
			return k + 1, nil
		}
		p[k], c.expected, c.written = c.written[0], c.expected[1:], c.written[1:]
	}
	return n, err
}

// number may be quoted, which is how COBRApy writes an infinite bound.
type number float64

func (n *number) UnmarshalJSON(data []byte) error {
	x, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) || math.IsNaN(x) {
		return fmt.Errorf("%.40s is not a number", strings.Replace(string(data), notANumber, "NaN", 1))
	}
	*n = number(x)
	return nil
}

// geneRule is a text, or NaN where the model came from a table with an empty cell.
type geneRule string

func (r *geneRule) UnmarshalJSON(data []byte) error {
	if string(data) == notANumber {
		return nil
	}
	return unquote(data, (*string)(r))
}

func (w *words) UnmarshalJSON(data []byte) error {
	if *w = make(words, 1); unquote(data, &(*w)[0]) != nil && json.Unmarshal(data, (*[]string)(w)) != nil {
		*w = nil
	}
	return nil
}

// unquote spares a text with no escapes a second pass through the decoder.
func unquote(data []byte, text *string) error {
	if data[0] != '"' || bytes.IndexByte(data, '\\') >= 0 {
		return json.Unmarshal(data, text)
	}
	*text = string(data[1 : len(data)-1])
	return nil
}

// annotation keeps the first SBO term. It is most of a published model, so it is
// searched and not decoded.
type annotation struct{ sbo string }

func (a *annotation) UnmarshalJSON(data []byte) error {
	const space = " \t\r\n"
	for _, key := range []string{`"sbo"`, `"SBO"`} {
		_, rest, _ := bytes.Cut(data, []byte(key))
		rest, isKey := bytes.CutPrefix(bytes.TrimLeft(rest, space), []byte(":"))
		if rest, isText := bytes.CutPrefix(bytes.TrimLeft(rest, space+"["), []byte(`"`)); isKey && isText {
			term, _, _ := bytes.Cut(rest, []byte(`"`))
			a.sbo = string(term)
		}
	}
	return nil
}
