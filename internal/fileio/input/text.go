package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes r as UTF-8, or as UTF-16 where a byte-order mark says so. Every
// reader of text goes through it. Bytes that are neither end the text with an
// error that names their line, since a stand-in for them could make two names one.
func Text(r io.Reader) io.Reader {
	return &text{source: transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))}
}

type text struct {
	source io.Reader
	// Whichever of these ends the lines of a file is the more frequent.
	feeds, returns int
	failure        error
}

func (t *text) Read(p []byte) (int, error) {
	if t.failure != nil {
		return 0, t.failure
	}
	n, err := t.source.Read(p)
	if zero := bytes.IndexByte(p[:n], 0); zero >= 0 {
		n, err = zero, encoding.ErrInvalidUTF8
	}
	t.feeds += bytes.Count(p[:n], []byte{'\n'})
	t.returns += bytes.Count(p[:n], []byte{'\r'})
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		t.failure = &notTextError{line: 1 + max(t.feeds, t.returns)}
		return n, t.failure
	}
	return n, err
}

type notTextError struct{ line int }

func (e *notTextError) Error() string {
	return fmt.Sprintf(`line %d is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8")`, e.line)
}

// ReadText returns the start of a file's text, up to a length in bytes.
func ReadText(path string, length int64) (string, error) {
	return Read(path, func(r io.Reader) (string, error) {
		text, err := io.ReadAll(io.LimitReader(Text(r), length))
		return string(text), err
	})
}
