package sheet

import (
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/internal/lazy"
)

// role is what a heading says that its row or column holds.
type role int

const (
	named role = iota // a variable or a constraint
	lowerLimit
	upperLimit
	relation
	total
	maximize
	minimize
	integer
	remark
	ofVariables
	ofConstraints
)

var roles = rolesByPhrase(map[role]string{
	lowerLimit: "min, minimum, lower, lb, lo, low, at least, floor",
	upperLimit: "max, maximum, upper, ub, hi, high, at most, cap",
	relation:   "relation, sense, sign, operator, op, comparison, direction, inequality",
	total:      "total, sum",
	maximize:   "maximize, maximise, objective max, max objective, objective maximize, objective maximise",
	minimize:   "minimize, minimise, objective min, min objective, objective minimize, objective minimise",
	integer:    "integer, whole",
	remark:     "note, comment, remark, description, unit",
	ofVariables: "variable, var, ingredient, component, material, raw material, asset, asset class, stock, ticker, " +
		"security, fund, holding, item, food, feed, product, criterion, criteria, factor",
	ofConstraints: "constraint, row, rule, requirement, restriction, condition, nutrient, property, properties, resource",
})

func rolesByPhrase(phrases map[role]string) map[string]role {
	byPhrase := map[string]role{}
	for r, list := range phrases {
		for phrase := range strings.SplitSeq(list, ", ") {
			byPhrase[phrase] = r
		}
	}
	return byPhrase
}

// fillers may stand beside a keyword, as in "Max. weight" or "lower_bound".
var fillers = strings.Fields("bound limit weight amount share value fraction proportion percent pct quantity qty " +
	"level allocation inclusion flux rate name id")

var (
	bracketed = lazy.Regexp(`\(.*\)|\[.*\]`)
	camelHump = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
)

// phrase reduces a heading to its telling words, without its unit.
func phrase(heading string) string {
	if len(heading) > 80 {
		return heading
	}
	words := table.Words(camelHump().ReplaceAllString(bracketed().ReplaceAllString(heading, ""), "$1 $2"))
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains(fillers, strings.TrimSuffix(word, "s"))
	}), " ")
}

func roleOf(heading string) role {
	if comparison, ok := comparisons[heading]; ok && strings.ContainsAny(heading, "<>≤≥") {
		return map[model.Relation]role{model.AtLeast: lowerLimit, model.AtMost: upperLimit}[comparison]
	}
	words := phrase(heading)
	if r, ok := roles[words]; ok {
		return r
	}
	// "Objective (max)" has its direction where others have a unit.
	if words == "objective" {
		return roles[strings.Join(table.Words(heading), " ")]
	}
	if singular, ok := strings.CutSuffix(words, "s"); ok && roles[singular] >= remark {
		return roles[singular]
	}
	return named
}

var comparisons = map[string]model.Relation{
	"<=": model.AtMost, "=<": model.AtMost, "<": model.AtMost, "≤": model.AtMost, "le": model.AtMost, "l": model.AtMost,
	"at most": model.AtMost, "max": model.AtMost,
	">=": model.AtLeast, "=>": model.AtLeast, ">": model.AtLeast, "≥": model.AtLeast, "ge": model.AtLeast, "g": model.AtLeast,
	"at least": model.AtLeast, "min": model.AtLeast,
	"=": model.Equal, "==": model.Equal, "eq": model.Equal, "e": model.Equal, "equal": model.Equal, "equals": model.Equal,
	"exactly": model.Equal,
}

// comparisonOf reads a cell such as "<=". An apostrophe keeps a spreadsheet from
// taking "=" for a formula, and sometimes reaches the file.
func comparisonOf(cell string) (model.Relation, bool) {
	if cell == "" || '0' <= cell[0] && cell[0] <= '9' {
		return 0, false
	}
	comparison, ok := comparisons[strings.ToLower(strings.TrimPrefix(cell, "'"))]
	return comparison, ok
}

func isPlainComparison(cell string) bool {
	_, ok := comparisonOf(cell)
	return ok && (len(cell) > 1 || strings.ContainsAny(cell, "<>="))
}

func meansNoLimit(cell string) bool {
	return slices.Contains([]string{"none", "free", "unlimited", "unbounded", "no limit"}, strings.ToLower(cell))
}

// limit reads a cell of limits. none is the value of "no limit", and an empty
// cell gives blank.
func limit(t *table.Table, i, j int, none, blank float64) (float64, error) {
	switch cell := t.Cell(i, j); {
	case cell == "":
		return blank, nil
	case meansNoLimit(cell):
		return none, nil
	}
	x, err := t.Number(i, j)
	if math.IsInf(x, 0) && x != none {
		err = t.Errorf(i, j, "this limit cannot be %v", x)
	}
	return x, err
}
