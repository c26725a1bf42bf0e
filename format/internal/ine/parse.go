package ine

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
	"github.com/carom-mc/carom/internal/lazy"
)

// file is the content of either representation.
type file struct {
	lines *text.Lines
	matrix

	listsPoints, nonnegative bool
	// lateNonnegative says that the option follows the matrix, where cdd and lrs ignore it.
	lateNonnegative bool
	// linear marks the rows, from 0, that are equalities or lines.
	linear    map[int]bool
	objective row
	// remarked is the match of the comment that holds the objective, if any does.
	remarked                []string
	maximize                bool
	variableNames, rowNames map[int]string
}

func parse(r io.Reader) (*file, error) {
	f := &file{lines: text.NewLines(r), linear: map[int]bool{}, variableNames: map[int]string{}, rowNames: map[int]string{}}
	if err := f.lines.Wrap(f.read()); err != nil {
		return nil, err
	}
	for i := range f.linear {
		if i >= len(f.rows) {
			return nil, fmt.Errorf("linearity lists a row past the last, which is row %d", len(f.rows))
		}
	}
	return f, nil
}

// next returns the words of the next line.
func (f *file) next() ([]string, bool) {
	line, ok := f.nextLine()
	return strings.Fields(line), ok
}

// nextLine passes over comments.
func (f *file) nextLine() (string, bool) {
	for {
		line, ok := f.lines.Next()
		line = strings.TrimSpace(line)
		// lrs writes a row of stars where it does not know the number of rows.
		if !ok || !strings.ContainsAny(line[:1], "*#%") || unknownRows().MatchString(line) {
			return line, ok
		}
		f.comment(line)
	}
}

var (
	unknownRows   = lazy.Regexp(`^\*{3,}\s+\d+\s+(?i:integer|rational|real)$`)
	namingLine    = lazy.Regexp(`^\* (variable|row) (\d{1,6}) is (".*")$`)
	objectiveLine = lazy.Regexp(`^\* objective \((max|min)\)(.*)`)
)

// comment reads the names and the objective that [Write] leaves in comments.
func (f *file) comment(line string) {
	if match := objectiveLine().FindStringSubmatch(line); match != nil {
		f.remarked = match
	}
	match := namingLine().FindStringSubmatch(line)
	if match == nil {
		return
	}
	number, _ := strconv.Atoi(match[2])
	if name, err := strconv.Unquote(match[3]); err == nil && match[1] == "row" {
		f.rowNames[number-1] = name
	} else if err == nil {
		f.variableNames[number-1] = name
	}
}

func (f *file) read() error {
	for {
		words, ok := f.next()
		var err error
		switch {
		case !ok && f.columns == 0:
			return errors.New(`not a file of cdd or lrs: no line says "begin"`)
		case !ok && f.remarked != nil && f.objective.terms == nil:
			f.maximize = f.remarked[1] == "max"
			return f.readObjective(strings.Fields(f.remarked[2]))
		case !ok:
			return nil
		case strings.EqualFold(words[0], "begin") && f.columns > 0:
			return errors.New("a second matrix begins here; keep only the one that you want")
		case strings.EqualFold(words[0], "begin"):
			err = f.readMatrix(words[1:])
		default:
			err = f.option(words)
		}
		if err != nil {
			return err
		}
	}
}

// option reads a line outside the matrix. Most only tell cdd or lrs what to do.
func (f *file) option(words []string) error {
	beforeMatrix := f.columns == 0
	switch keyword := strings.ToLower(words[0]); {
	case keyword == "linearity" || keyword == "equality" || keyword == "partial_enum":
		return f.linearity(words[1:])
	case keyword == "nonnegative":
		f.nonnegative, f.lateNonnegative = f.nonnegative || beforeMatrix, !beforeMatrix
	case keyword == "h-representation":
	case (keyword == "v-representation" || keyword == "hull") && beforeMatrix:
		f.listsPoints = true
	case (keyword == "maximize" || keyword == "minimize") && !beforeMatrix:
		f.maximize = keyword == "maximize"
		return f.readObjective(words[1:])
	case (keyword == "project" || keyword == "eliminate") && len(words) > 1 && !isNotNumber(words[1]):
		return fmt.Errorf("the option %s asks for a projection, which is not supported; remove it to use the whole body", keyword)
	case !beforeMatrix && len(words) == f.columns && !slices.ContainsFunc(words, isNotNumber):
		return errors.New(`a row stands after "end"; move it into the matrix, or make it a comment`)
	}
	return nil
}

// atLeast adds the words of later lines until there are n.
func (f *file) atLeast(n int, words []string) []string {
	for len(words) < n {
		more, ok := f.next()
		if !ok {
			break
		}
		words = append(words, more...)
	}
	return words
}

func (f *file) linearity(words []string) error {
	wrong := errors.New("linearity needs a count, and then that many numbers of rows")
	if words = f.atLeast(1, words); len(words) == 0 {
		return wrong
	}
	count, err := strconv.Atoi(words[0])
	if err != nil || count > model.MaxRows {
		return wrong
	}
	if words = f.atLeast(count+1, words); len(words) != count+1 {
		return wrong
	}
	for _, word := range words[1:] {
		i, err := strconv.Atoi(word)
		if err != nil || i < 1 || i > model.MaxRows {
			return wrong
		}
		f.linear[i-1] = true
	}
	return nil
}

func (f *file) readObjective(words []string) error {
	if words = f.atLeast(f.columns, words); len(words) != f.columns {
		return fmt.Errorf("the objective has %d numbers where %d are needed", len(words), f.columns)
	}
	objective := matrix{columns: f.columns}
	for _, word := range words {
		if err := objective.add(word); err != nil {
			return err
		}
	}
	f.objective = objective.rows[0]
	return nil
}
