package replications

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/selection"
)

// longestName bounds a system's name, in bytes.
const longestName = 1000

// ReadNames reads a list of systems. A table gives them in its only
// column, or in the one headed "system" or "name". Any other file has a name on
// each line, and may have empty lines and remarks that start with #.
func ReadNames(path string) ([]string, error) {
	read := namesOfLines
	if table.HasExtension(path) {
		read = namesOfTable
	}
	return input.Read(path, func(r io.Reader) ([]string, error) {
		names, err := read(r)
		if name, found := repeated(names); found {
			return nil, fmt.Errorf("the system %.60q is listed twice", name)
		}
		if err == nil && len(names) < 2 {
			err = fmt.Errorf("a selection needs at least 2 systems, and this lists %d", len(names))
		}
		return names, err
	})
}

func namesOfLines(r io.Reader) (names []string, err error) {
	text, err := io.ReadAll(input.Text(r))
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range strings.Lines(unixLines.Replace(string(text))) {
		number++
		name := strings.TrimSpace(line)
		if name == "" || name[0] == '#' {
			continue
		}
		if err := checkName(name); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if names = append(names, name); len(names) > selection.MaxSystems {
			return nil, fmt.Errorf("there are more than the limit of %d systems", selection.MaxSystems)
		}
	}
	return names, nil
}

func namesOfTable(r io.Reader) (names []string, err error) {
	t, err := table.ReadList(r, systemHeadings...)
	if err != nil {
		return nil, err
	}
	top, j := 1, column(t, systemHeadings)
	if j < 0 {
		if top, j = belowHeading(t), 0; t.Width() > 1 {
			return nil, errors.New(`head the column of names "system"`)
		}
	}
	for i := top; i < len(t.Rows); i++ {
		if err := checkName(t.Cell(i, j)); err != nil {
			return nil, t.Errorf(i, j, "%w", err)
		}
		names = append(names, t.Cell(i, j))
	}
	// Only figures can be summed up, so in a bare list "mean" is a name like any other.
	if t.Width() > 1 && len(names) > 2 {
		return names, refuseTotal(t, j)
	}
	return names, nil
}

// belowHeading returns the first row of names in a lone column. Its heading, if it
// has one, may stand under a few lines of title.
func belowHeading(t *table.Table) int {
	const mostTitles = 4
	for i := range min(len(t.Rows), mostTitles+1) {
		if slices.Contains([]string{"system", "systems", "name", "names"}, strings.ToLower(t.Cell(i, 0))) {
			return i + 1
		}
	}
	return 0
}

// checkName refuses what cannot be sent to a simulator as a part of one line.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("the system has no name")
	case table.IsFence(name):
		return table.ErrFence
	case len(name) > longestName:
		return fmt.Errorf("a system's name is longer than the limit of %d bytes", longestName)
	case strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError }):
		return fmt.Errorf("the name %.60q holds a tab, a control character or bytes that are not UTF-8", name)
	}
	return nil
}

func repeated(names []string) (name string, found bool) {
	sorted := slices.Sorted(slices.Values(names))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return sorted[i], true
		}
	}
	return "", false
}
