// Package evidence reads the observed values of a discrete model's variables.
package evidence

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/suggest"
)

// ReadFile reads the evidence in a file, which may be gzipped.
func ReadFile(path string, m *discrete.Model) (discrete.Evidence, error) {
	read := Read
	if input.Extension(path) == ".xlsx" {
		read = readWorkbook
	}
	return input.Read(path, func(r io.Reader) (discrete.Evidence, error) { return read(r, m) })
}

// Read reads evidence about m in any of four forms:
//
//   - the UAI form: a count, then that many pairs of a variable's number and its value's;
//   - a JSON object from names to values, alone or under the key "evidence";
//   - a table with the columns "variable" and "value";
//   - lines of "name = value", "name: value" or "name,value".
//
// Letter case is ignored in a name or value that has no exact match.
func Read(r io.Reader, m *discrete.Model) (discrete.Evidence, error) {
	text, err := words.Read(r)
	if err != nil {
		return nil, err
	}
	o := newObserver(m)
	if strings.HasPrefix(strings.TrimSpace(string(text)), "{") {
		err = o.readJSON([]byte(text))
	} else if numbers, ok := uaiNumbers(text); ok {
		err = o.readUAI(numbers)
	} else if t := headedTable(text); t != nil {
		err = o.readTable(t)
	} else {
		err = o.readLines(text)
	}
	if err != nil {
		return nil, err
	}
	return o.evidence, nil
}

// Observe adds one observation, given by name, to the evidence.
func Observe(evidence discrete.Evidence, m *discrete.Model, name, value string) error {
	o := observer{m, map[string]int{}, evidence}
	return o.observe(name, value)
}

// observer gathers evidence and checks it against the model.
type observer struct {
	model     *discrete.Model
	variables map[string]int
	evidence  discrete.Evidence
}

func newObserver(m *discrete.Model) *observer {
	o := &observer{m, map[string]int{}, discrete.Evidence{}}
	for v, name := range m.Names {
		o.variables[name] = v
	}
	return o
}

func (o *observer) observe(name, label string) error {
	v, err := o.variable(name)
	if err != nil {
		return err
	}
	if o.model.Labels == nil {
		value, err := words.Integer(label, "the value of variable "+name, 0, o.model.Sizes[v]-1)
		if err != nil {
			return err
		}
		return o.set(v, value)
	}
	value := find(o.model.Labels[v], label)
	if value < 0 {
		return fmt.Errorf("%s has no state %.40q; its states are %.200s", name, label, strings.Join(o.model.Labels[v], ", "))
	}
	return o.set(v, value)
}

func (o *observer) variable(name string) (int, error) {
	if o.model.Names == nil {
		return words.Integer(name, "a variable", 0, len(o.model.Sizes)-1)
	}
	v, known := o.variables[name]
	if !known {
		if v = find(o.model.Names, name); v < 0 {
			return 0, fmt.Errorf("the network has no variable %.40q%s", name, suggest.Hint(name, o.model.Names))
		}
		o.variables[name] = v
	}
	return v, nil
}

// find returns the place of a name or, failing that, of the only one that
// differs from it in case alone. It returns -1 if there is neither.
func find(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	alike := func(other string) bool { return strings.EqualFold(other, name) }
	i := slices.IndexFunc(names, alike)
	if slices.ContainsFunc(names[i+1:], alike) {
		return -1
	}
	return i
}

func (o *observer) set(v, value int) error {
	if before, seen := o.evidence[v]; seen && before != value {
		return fmt.Errorf("variable %s is observed as both %s and %s", o.model.Name(v), o.model.Label(v, before), o.model.Label(v, value))
	}
	o.evidence[v] = value
	return nil
}

// uaiNumbers returns the file's words if all are whole numbers, unless they
// stand two to a line and so are pairs with no count.
func uaiNumbers(text words.Text) (numbers []int, ok bool) {
	for row := range text.Rows() {
		ok = ok || len(row.Words) != 2
		for _, word := range row.Words {
			n, err := strconv.Atoi(word)
			if err != nil {
				return nil, false
			}
			numbers = append(numbers, n)
		}
	}
	return numbers, ok
}

func (o *observer) readUAI(numbers []int) error {
	// The older form starts with the number of cases, which makes the length even.
	if len(numbers)%2 == 0 && numbers[0] == 1 {
		numbers = numbers[1:]
	}
	count, pairs := numbers[0], numbers[1:]
	if len(pairs)%2 != 0 || len(pairs)/2 != count {
		return fmt.Errorf("the count promises %d pairs of a variable and its value, but %d numbers follow", count, len(pairs))
	}
	for pair := range slices.Chunk(pairs, 2) {
		v, value := pair[0], pair[1]
		if v < 0 || v >= len(o.model.Sizes) {
			return fmt.Errorf("there is no variable %d: they are numbered 0 to %d", v, len(o.model.Sizes)-1)
		}
		if value < 0 || value >= o.model.Sizes[v] {
			return fmt.Errorf("variable %d has no value %d: its values are 0 to %d", v, value, o.model.Sizes[v]-1)
		}
		if err := o.set(v, value); err != nil {
			return err
		}
	}
	return nil
}

func (o *observer) readLines(text words.Text) error {
	for row := range text.Rows() {
		if name, label, ok := strings.Cut(row.Text, "="); ok && o.observe(strings.TrimSpace(name), strings.TrimSpace(label)) == nil {
			continue // names and states may hold spaces and commas
		}
		for fields := row.Words; len(fields) > 0; {
			name, label, rest := cutPair(fields)
			err := errors.New(`expected "name = value"`)
			if label != "" {
				err = o.observe(name, label)
			}
			isHeading := len(o.evidence) == 0 && find(nameTitles, name) >= 0 && find(valueTitles, label) >= 0
			if err != nil && !isHeading {
				return row.Errorf("%w", err)
			}
			fields = rest
		}
	}
	return nil
}

// cutPair takes a name and a value from the front of a row, wherever the blanks
// fall around an equals sign or colon between them.
func cutPair(fields []string) (name, label string, rest []string) {
	const signs = "=:"
	name, rest = fields[0], fields[1:]
	signed := false
	if i := strings.IndexAny(name, signs); i > 0 {
		name, label, signed = name[:i], name[i+1:], true
	}
	for label == "" && len(rest) > 0 {
		label, rest = rest[0], rest[1:]
		if !signed && strings.ContainsAny(label[:1], signs) {
			label, signed = label[1:], true
		}
	}
	return name, strings.Trim(label, `"`), rest
}
