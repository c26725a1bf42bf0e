package matrices

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/suggest"
)

// areNames reports whether there are labels that do more than count.
func areNames(labels, names []string) bool {
	counts := func(format string, first int) bool {
		for k, label := range labels {
			if label != strings.Replace(format, "#", strconv.Itoa(first+k), 1) {
				return false
			}
		}
		return true
	}
	if !counts("#", 0) && !counts("#", 1) && !counts("V#", 1) && !counts("[#,]", 1) && !counts("[,#]", 1) {
		return true
	}
	return len(labels) > 0 && slices.Equal(slices.Sorted(slices.Values(labels)), slices.Sorted(slices.Values(names)))
}

// placesOf returns the variable that each of count entries belongs to.
func placesOf(labels []string, count int, what string, names []string) ([]int, error) {
	if !areNames(labels, names) {
		if count != len(names) {
			return nil, fmt.Errorf("there are %d %s, but the model has %d variables", count, what, len(names))
		}
		return sparse.All(count), nil
	}
	find := finder(names)
	places, given := make([]int, count), make([]bool, len(names))
	for k, label := range labels {
		switch places[k] = find(label); {
		case places[k] < 0:
			return nil, fmt.Errorf("the model has no variable %.60q%s", label, suggest.Hint(label, names))
		case given[places[k]]:
			return nil, fmt.Errorf("the label %.60q stands twice", label)
		}
		given[places[k]] = true
	}
	if j := slices.Index(given, false); j >= 0 {
		return nil, fmt.Errorf("there are %d %s for the model's %d variables, and none is labelled %.60q", count, what, len(names), names[j])
	}
	return places, nil
}

// finder looks a label up as it stands, or else in any letter case if only one name fits. It gives −1 for no name.
func finder(names []string) func(label string) int {
	fold := func(name string) string { return strings.ToLower(table.Spelling(name)) }
	exact, folded := make(map[string]int, len(names)), make(map[string]int, len(names))
	for j, name := range names {
		_, taken := folded[fold(name)]
		if exact[name], folded[fold(name)] = j, j; taken {
			folded[fold(name)] = -1
		}
	}
	return func(label string) int {
		if j, ok := exact[label]; ok {
			return j
		}
		if j, ok := folded[fold(label)]; ok {
			return j
		}
		return -1
	}
}

// dropCounting removes a first row or column that only counts, where that leaves a square.
func (g *grid) dropCounting() {
	counts := func(n, stride int) bool {
		for k := range n {
			if first := g.values[0]; first != 0 && first != 1 || g.values[k*stride] != first+float64(k) {
				return false
			}
		}
		return n > 1
	}
	top, left := 0, 0
	switch {
	case g.rows == g.columns+1 && g.rowNames == nil && g.columnNames == nil && counts(g.columns, 1):
		top = 1
	case g.columns == g.rows+1 && g.rowNames == nil && counts(g.rows, g.columns):
		if left = 1; g.columnNames != nil {
			g.columnNames = g.columnNames[1:]
		}
	default:
		return
	}
	var kept []float64
	for i := top; i < g.rows; i++ {
		kept = append(kept, g.values[i*g.columns+left:(i+1)*g.columns]...)
	}
	errorf := g.errorf
	g.errorf = func(i, j int, format string, args ...any) error { return errorf(i+top, j+left, format, args...) }
	g.rows, g.columns, g.values = g.rows-top, g.columns-left, kept
}
