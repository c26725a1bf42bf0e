// Package text hands a reader its file in pieces of bounded size, so that no
// input can make it hold much more than the model itself.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/carom-mc/carom/internal/fileio/input"
)

const (
	// MaxPiece is the size limit in bytes of one line or one element.
	MaxPiece = 16 << 20
	// MaxLines is the limit on the number of lines.
	MaxLines = 20_000_000
)

// ErrLongPiece reports a line or element of more than [MaxPiece].
var ErrLongPiece = fmt.Errorf("a single entry is larger than the limit of %d MiB", MaxPiece>>20)

// Lines reads text line by line, whichever system's line ends it has.
type Lines struct {
	// Number is that of the line last read, from 1.
	Number int

	scanner *bufio.Scanner
}

// NewLines decodes r and returns its lines.
func NewLines(r io.Reader) *Lines {
	scanner := bufio.NewScanner(Full(input.Text(r)))
	scanner.Buffer(make([]byte, 64<<10), MaxPiece)
	scanner.Split(splitLine)
	return &Lines{scanner: scanner}
}

// Next returns the next line that is not blank, and false after the last.
func (l *Lines) Next() (string, bool) {
	for l.Number <= MaxLines && l.scanner.Scan() && l.scanner.Err() == nil {
		l.Number++
		if len(bytes.TrimSpace(l.scanner.Bytes())) > 0 {
			return l.scanner.Text(), true
		}
	}
	return "", false
}

// Wrap returns what ended the lines early, if anything did, and otherwise err
// with the number of the current line.
func (l *Lines) Wrap(err error) error {
	switch failure := l.scanner.Err(); {
	case errors.Is(failure, bufio.ErrTooLong):
		return fmt.Errorf("line %d: %w", l.Number+1, ErrLongPiece)
	case failure != nil:
		return failure
	case l.Number > MaxLines:
		return fmt.Errorf("the file has more than the limit of %d lines", MaxLines)
	case err != nil:
		return fmt.Errorf("line %d: %w", max(l.Number, 1), err)
	}
	return nil
}

func splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for i, c := range data {
		switch {
		case c > '\r':
		case c == '\r' && i+1 == len(data) && !atEOF:
			return 0, nil, nil
		case c == '\r' && i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i], nil
		case c == '\r' || c == '\n':
			return i + 1, data[:i], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// Pieces is a reader for decoders that buffer a whole element. It fails with
// [ErrLongPiece] once it has given [MaxPiece] bytes since the last Next.
type Pieces struct {
	Source io.Reader

	given int
}

// Next starts a new piece.
func (p *Pieces) Next() { p.given = 0 }

func (p *Pieces) Read(buffer []byte) (int, error) {
	if p.given > MaxPiece {
		return 0, ErrLongPiece
	}
	n, err := Full(p.Source).Read(buffer[:min(len(buffer), MaxPiece+1-p.given)])
	p.given += n
	return n, err
}
