// Package input opens users' files: it inflates, limits and decodes them, and
// puts the file's name on every error.
package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/carom-mc/carom/internal/fault"
)

// MaxBytes is the size limit of an input after it is inflated.
const MaxBytes = 512 << 20

// ErrTooLarge reports an input of more than [MaxBytes].
var ErrTooLarge = fmt.Errorf("the content is larger than the limit of %d MiB", MaxBytes>>20)

// Extension returns the lower-case extension that names a file's format,
// looking through a final ".gz" and the name of a part.
func Extension(path string) string {
	file, _ := Split(path)
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz"))
}

var withPart = regexp.MustCompile(`(?i)^(.*\.(?:mat|xlsx)(?:\.gz)?):([^/\\]+)$`)

// Split takes apart a path such as "models.mat:liver" or "diet.xlsx:Week 2",
// which names one part of a file. Any other path is the file's own.
func Split(path string) (file, part string) {
	if match := withPart.FindStringSubmatch(path); match != nil {
		return match[1], match[2]
	}
	return path, ""
}

// Part returns the part that the path named, for a reader that [Read] gave.
func Part(r io.Reader) string {
	named, _ := r.(partReader)
	return named.part
}

// WithPart returns r as a reader for which [Part] gives part.
func WithPart(r io.Reader, part string) io.Reader { return partReader{r, part} }

type partReader struct {
	io.Reader
	part string
}

// Read gives the content of the file at path to parse. Any failure comes back
// as an invalid-input error that starts with the path.
func Read[T any](path string, parse func(io.Reader) (T, error)) (T, error) {
	path, part := Split(path)
	value, err := read(path, func(r io.Reader) (T, error) { return parse(partReader{r, part}) })
	// Text is decoded ahead of its parser, whose own place would mislead.
	if notText, ok := errors.AsType[*notTextError](err); ok {
		err = notText
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return value, fault.Invalid("%s: %w", path, err)
	}
	return value, nil
}

func read[T any](path string, parse func(io.Reader) (T, error)) (none T, err error) {
	file, err := Open(path)
	if err != nil {
		return none, err
	}
	defer file.Close()
	buffered := bufio.NewReaderSize(file, 64<<10)
	// The content decides, since browsers inflate a download and keep its name.
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return parse(Limit(buffered))
	}
	inflater, err := gzip.NewReader(buffered)
	if err != nil {
		return none, errDamaged
	}
	content := Limit(inflating{inflater})
	value, err := parse(content)
	if err != nil {
		return none, err
	}
	// A parser may stop at its format's last line, before the checksum.
	_, err = io.Copy(io.Discard, content)
	return value, err
}

var errDamaged = errors.New("the gzip file is damaged or cut short")

// inflating keeps a parser from taking a damaged archive for the end of its text.
type inflating struct{ source io.Reader }

func (i inflating) Read(p []byte) (int, error) {
	n, err := i.source.Read(p)
	if _, isSystem := errors.AsType[*fs.PathError](err); err != nil && !errors.Is(err, io.EOF) && !isSystem {
		err = errDamaged
	}
	return n, err
}

// Limit returns a reader that fails with [ErrTooLarge] once r has given more
// than [MaxBytes].
func Limit(r io.Reader) io.Reader {
	return &limited{io.LimitedReader{R: r, N: MaxBytes + 1}}
}

type limited struct{ io.LimitedReader }

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.LimitedReader.Read(p)
	if l.N == 0 {
		return 0, ErrTooLarge
	}
	return n, err
}
