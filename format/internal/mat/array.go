package mat

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
)

// The classes of arrays. Those from mxDouble to mxUint64 are numeric.
const (
	mxCell   = 1
	mxStruct = 2
	mxChar   = 4
	mxSparse = 5
	mxDouble = 6
	mxUint64 = 15
	mxOpaque = 17

	complexFlag = 0x800
)

// array is a MATLAB value: numbers, of which it keeps those that are not zero,
// or a list of texts. It has neither if it is of a class that models do not use.
type array struct {
	class         int
	name          string
	rows, columns int
	isNumeric     bool
	entries       []entry
	isText        bool
	texts         []string
	// lists holds the texts of each cell, which may be several.
	lists [][]string

	isComplex bool
	end       int64
}

type entry struct {
	row, column int32
	value       float64
}

func (a *array) length() int { return a.rows * a.columns }

// head reads an array up to its content.
func (s *stream) head(e element) array {
	a := array{class: mxDouble, end: e.end}
	if e.kind != miMatrix {
		s.fail(errDamaged)
	}
	if e.size == 0 {
		return a
	}
	flags := s.integers(s.element(), 2)
	if len(flags) != 2 {
		s.fail(errDamaged)
		return a
	}
	a.class, a.isComplex = int(flags[0]&0xff), flags[0]&complexFlag != 0
	a.rows, a.columns = 1, 1
	if a.class != mxOpaque {
		s.dimensions(&a)
	}
	a.name = string(s.bytes(1 << 10))
	return a
}

// dimensions reads an array's sizes, and folds any past the second into it.
func (s *stream) dimensions(a *array) {
	for k, size := range s.integers(s.element(), 64) {
		switch {
		case size < 0 || a.columns*int(size) > 1<<31:
			s.fail(errDamaged)
		case k == 0:
			a.rows = int(size)
		default:
			a.columns *= int(size)
		}
	}
}

// content reads what follows an array's head, and charges it to the budget.
func (s *stream) content(a *array, b *budget) {
	switch {
	case a.length() == 0:
		a.isNumeric, a.isText = true, true
	case a.isComplex:
	case a.class == mxCell:
		s.cells(a, b)
	case a.class == mxChar:
		a.isText, a.texts = true, s.lines(a, b)
	case a.class == mxSparse:
		s.sparse(a, b)
	case mxDouble <= a.class && a.class <= mxUint64:
		s.dense(a, b)
	}
	s.skipTo(a.end)
}

// budget counts the bytes that a file's arrays hold in memory.
type budget int

const (
	entryBytes = 16
	maxHeld    = model.MaxTerms * entryBytes
)

func (s *stream) charge(b *budget, bytes int) {
	if *b += budget(bytes); *b > maxHeld {
		s.fail(fmt.Errorf("the model has more than the limit of %d non-zero numbers and names", model.MaxTerms))
	}
}

func (s *stream) dense(a *array, b *budget) {
	e := s.element()
	if s.count(e) != a.length() {
		s.fail(errDamaged)
	}
	a.isNumeric = true
	s.nonzeros(e, func(k int, x float64) {
		s.charge(b, entryBytes)
		a.entries = append(a.entries, entry{int32(k % a.rows), int32(k / a.rows), x})
	})
}

func (s *stream) sparse(a *array, b *budget) {
	rows := slices.Clone(s.integers(s.element(), model.MaxTerms))
	starts := s.integers(s.element(), model.MaxVariables+1)
	values := s.element()
	if len(starts) != a.columns+1 || int(starts[a.columns]) > min(len(rows), s.count(values)) {
		s.fail(errDamaged)
		return
	}
	a.isNumeric = true
	column := 0
	s.nonzeros(values, func(k int, x float64) {
		if k >= int(starts[a.columns]) {
			return // spare room
		}
		for int(starts[column+1]) <= k {
			column++
		}
		if rows[k] < 0 || int(rows[k]) >= a.rows {
			s.fail(errDamaged)
		}
		s.charge(b, entryBytes)
		a.entries = append(a.entries, entry{rows[k], int32(column), x})
	})
}

// lines reads the rows of a character array, which is stored by columns.
func (s *stream) lines(a *array, b *budget) []string {
	e := s.element()
	characters := decodeCharacters(e.kind, s.integers(e, text.MaxPiece))
	if a.rows > 1 && len(characters) != a.length() {
		s.fail(errDamaged)
	}
	if s.charge(b, a.rows*entryBytes+len(characters)); s.err != nil {
		return nil
	}
	lines := make([]string, a.rows)
	for i := range lines {
		line := make([]byte, 0, 128)
		for k := i; k < len(characters); k += a.rows {
			line = utf8.AppendRune(line, characters[k])
		}
		lines[i] = strings.Trim(string(line), " \x00")
	}
	return lines
}

func decodeCharacters(kind uint32, codes []int32) []rune {
	switch {
	case !slices.ContainsFunc(codes, func(code int32) bool { return code >= utf8.RuneSelf }):
	case kind == miUTF8:
		return []rune(string(narrowed[byte](codes)))
	case kind == miUint16, kind == miUTF16:
		return utf16.Decode(narrowed[uint16](codes))
	}
	return codes
}

func narrowed[T byte | uint16](codes []int32) []T {
	units := make([]T, len(codes))
	for k, code := range codes {
		units[k] = T(code)
	}
	return units
}

// cells reads a cell array in which each cell is a text or a cell array of texts.
func (s *stream) cells(a *array, b *budget) {
	s.charge(b, min(a.length(), maxHeld)*entryBytes)
	isPlain, likely := true, min(a.length(), 1<<14) // whatever the head claims
	a.lists, a.texts = make([][]string, 0, likely), make([]string, 0, likely)
	for k := 0; k < a.length() && s.err == nil; k++ {
		cell := s.head(s.element())
		texts, ok := s.cellTexts(cell, b)
		if !ok {
			return
		}
		isPlain = isPlain && len(texts) <= 1
		a.lists, a.texts = append(a.lists, texts), append(a.texts, strings.Join(texts, " "))
		s.skipTo(cell.end)
	}
	a.isText = isPlain
}

func (s *stream) cellTexts(cell array, b *budget) (texts []string, ok bool) {
	if cell.class != mxCell {
		return s.text(cell, b)
	}
	for k := 0; k < cell.length() && s.err == nil; k++ {
		s.charge(b, entryBytes)
		text, ok := s.text(s.head(s.element()), b)
		if !ok {
			return nil, false
		}
		texts = append(texts, text...)
	}
	return texts, true
}

// text reads an array that is empty or of characters, as a list of one text.
func (s *stream) text(a array, b *budget) (one []string, ok bool) {
	if a.length() > 0 && a.class != mxChar {
		return nil, false
	}
	if a.length() > 0 && !a.isComplex {
		one = s.lines(&a, b)
	}
	if s.skipTo(a.end); len(one) != 1 {
		one = []string{strings.Join(one, " ")}
	}
	return one, true
}
