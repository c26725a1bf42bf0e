package mat

import (
	"slices"
	"strings"
)

// The methods here give a field in the shape that the model needs. A field that
// is absent gives zero values; once anything has failed, they give nil.

func (t *translator) has(field string) bool {
	return t.fields[field] != nil && t.fields[field].length() > 0
}

func (t *translator) required(field string) *array {
	if !t.has(field) {
		t.Failf("the model has no %s", field)
		return new(array)
	}
	return t.fields[field]
}

func (t *translator) vector(field string, n int) []float64 {
	if a := t.fields[field]; t.has(field) && a.rows > 1 && a.columns > 1 {
		t.Failf("%s must be a vector, and is %d × %d", field, a.rows, a.columns)
	}
	return t.numbers(field, n)
}

// numbers returns the n numbers of a field, column after column.
func (t *translator) numbers(field string, n int) []float64 {
	a := new(array)
	if t.has(field) {
		if a = t.fields[field]; !a.isNumeric {
			t.Failf("%s must hold real numbers", field)
		}
		t.checkLength(field, a.length(), n)
	}
	if t.Err() != nil {
		return nil
	}
	values := make([]float64, n)
	for _, e := range a.entries {
		values[int(e.column)*a.rows+int(e.row)] = e.value
	}
	return values
}

func (t *translator) texts(field string, n int) []string {
	if t.has(field) {
		t.checkLength(field, len(t.allTexts(field)), n)
	}
	switch {
	case t.Err() != nil:
		return nil
	case t.has(field):
		return t.fields[field].texts
	}
	return make([]string, n)
}

// letters returns a field of one letter an item, stored as a row, a column or cells.
func (t *translator) letters(field string, n int, absent string) []string {
	if !t.has(field) {
		return slices.Repeat([]string{absent}, len(t.texts(field, n)))
	}
	joined := strings.ToUpper(strings.Join(t.allTexts(field), ""))
	if t.checkLength(field, len(joined), n); t.Err() != nil {
		return nil
	}
	return strings.Split(joined, "")
}

func (t *translator) allTexts(field string) []string {
	if !t.fields[field].isText {
		t.Failf("%s must be characters or a cell array of them; in MATLAB, convert strings with cellstr", field)
	}
	return t.fields[field].texts
}

func (t *translator) firstText(field string) string {
	if t.has(field) && len(t.fields[field].texts) > 0 {
		return t.fields[field].texts[0]
	}
	return ""
}

func (t *translator) checkLength(field string, got, want int) {
	if got != want {
		t.Failf("%s has %d entries where %d are needed", field, got, want)
	}
}
