package lp

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/lazy"
	"github.com/carom-mc/carom/polytope"
)

// Write writes system in the subset of the format that all solvers read, and
// from which [Read] gives back the same variables, rows and objective.
func Write(w io.Writer, system *polytope.System) error {
	if err := system.Validate(); err != nil {
		return err
	}
	out := &writer{Writer: bufio.NewWriter(w), system: system}
	fmt.Fprintf(out, "\\%s %s\n", titleRemark, strings.Join(strings.FieldsFunc(system.Name, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	out.nameVariables()
	out.objective()
	out.rows()
	out.bounds()
	fmt.Fprintln(out, end)
	if out.err != nil {
		return out.err
	}
	return out.Flush()
}

type writer struct {
	*bufio.Writer
	system *polytope.System
	names  []string
	err    error
}

// legalNames hands out names that the format allows, each once.
type legalNames struct {
	taken map[string]bool
	made  int
}

var (
	illegalCharacter = lazy.Regexp(`[^A-Za-z0-9_.()]`)
	// Some readers take such a start for a number, or the name for a keyword.
	riskyName = lazy.Regexp(`(?i)^([0-9.(]|e[0-9e]|e$|inf|nan|free$|subject$|such$|lazy$|user$|int$|$)`)
)

func (l *legalNames) of(name string) string {
	legal := illegalCharacter().ReplaceAllString(name[:min(len(name), 200)], "_")
	if riskyName().MatchString(legal) || sections[strings.ToLower(legal)] != "" {
		legal = "_" + legal
	}
	for stem := legal; l.taken[legal]; {
		l.made++
		legal = fmt.Sprintf("%s_%d", stem, l.made)
	}
	l.taken[legal] = true
	return legal
}

func (w *writer) nameVariables() {
	legal := legalNames{taken: map[string]bool{}}
	for j, v := range w.system.Variables {
		v.Name = cmp.Or(v.Name, model.Unnamed(j))
		name := legal.of(v.Name)
		w.names = append(w.names, name)
		if name != v.Name {
			fmt.Fprint(w, remark(variableRemark, name, v.Name))
		}
		if rule := w.system.Annotation(j).GeneRule; rule != "" {
			fmt.Fprint(w, remark(genesRemark, name, rule))
		}
	}
	for k, gene := range w.system.Genes {
		if model.NeedsDeclaring(gene.ID) {
			fmt.Fprint(w, remark(geneRemark, strconv.Itoa(k+1), gene.ID))
		}
	}
}

// objective lists every variable, since their order is that of first mention.
func (w *writer) objective() {
	objective := w.system.Objective
	terms := make([]polytope.Term, len(w.names))
	for j := range terms {
		terms[j].Variable = j
	}
	for _, term := range objective.Terms {
		terms[term.Variable].Coefficient += term.Coefficient
	}
	section := minimize
	if objective.Maximize {
		section = maximize
	}
	fmt.Fprintf(w, "%s\n _objective:", section)
	w.sum(terms)
	fmt.Fprintln(w)
	if objective.Constant != 0 {
		fmt.Fprintf(w, "\\"+constantRemark+"\n", objective.Constant)
	}
}

func (w *writer) rows() {
	fmt.Fprintln(w, subjectTo)
	legal := legalNames{taken: map[string]bool{"_objective": true, fillerRow: true}}
	if len(w.system.Rows) == 0 {
		w.row(fillerRow, nil, ">=", 0)
	}
	for i, row := range w.system.Rows {
		name := legal.of(cmp.Or(row.Name, fmt.Sprint("r", i+1)))
		if name != row.Name {
			fmt.Fprint(w, remark(rowRemark, name, row.Name))
		}
		switch {
		case row.Lower == row.Upper:
			w.row(name, row.Terms, "=", row.Lower)
		case math.IsInf(row.Upper, 1):
			w.row(name, row.Terms, ">=", row.Lower)
		case math.IsInf(row.Lower, -1):
			w.row(name, row.Terms, "<=", row.Upper)
		default: // solvers do not agree on how to write a range
			w.row(name, row.Terms, ">=", row.Lower)
			upper := legal.of(name + "_upper")
			fmt.Fprint(w, remark(upperRemark, upper, name))
			w.row(upper, row.Terms, "<=", row.Upper)
		}
	}
}

func (w *writer) row(name string, terms []polytope.Term, relation string, limit float64) {
	fmt.Fprintf(w, " %s:", name)
	// Solvers refuse a variable that stands twice in a row.
	if terms = model.Summed(slices.Clone(terms)); len(terms) == 0 {
		terms = []polytope.Term{{}}
	}
	w.sum(terms)
	if math.IsInf(limit, -1) {
		fmt.Fprintln(w, " >= -1e30") // a row that limits nothing
		return
	}
	fmt.Fprintf(w, " %s %s\n", relation, w.limit(limit, name))
}

// sum keeps lines short, as some readers need.
func (w *writer) sum(terms []polytope.Term) {
	width := 0
	for _, term := range terms {
		text := signed(term.Coefficient) + " " + w.names[term.Variable]
		if math.Abs(term.Coefficient) == 1 {
			text = text[:3] + w.names[term.Variable]
		}
		if width += len(text); width > 100 {
			fmt.Fprint(w, "\n  ")
			width = len(text)
		}
		fmt.Fprint(w, text)
	}
}

func (w *writer) bounds() {
	fmt.Fprintln(w, bounds)
	for j, v := range w.system.Variables {
		switch name := w.names[j]; {
		case v.Lower == v.Upper:
			fmt.Fprintf(w, " %s = %s\n", name, w.limit(v.Lower, name))
		case v.Lower != 0 || !math.IsInf(v.Upper, 1):
			fmt.Fprintf(w, " %s <= %s <= %s\n", w.limit(v.Lower, name), name, w.limit(v.Upper, name))
		}
	}
}

func (w *writer) limit(x float64, owner string) string {
	if model.SolverLimit(x) != x {
		w.err = fault.Invalid("the limit %g of %s would mean infinity in an LP file; write .ine instead", x, owner)
	}
	return strings.ToLower(strconv.FormatFloat(x, 'g', -1, 64))
}

func signed(x float64) string {
	if x < 0 {
		return " - " + strconv.FormatFloat(-x, 'g', -1, 64)
	}
	return " + " + strconv.FormatFloat(math.Abs(x), 'g', -1, 64)
}
