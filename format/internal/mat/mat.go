// Package mat reads the models of the COBRA Toolbox and RAVEN from MATLAB
// files of versions 5 to 7.
//
// A model is a struct of any name that states
//
//	[S E] [v]     [b]
//	[C D] [w]  ⋚  [d]     lb ≤ v ≤ ub,  evarlb ≤ w ≤ evarub,
//
// with the senses of the rows in csense and dsense. Only S, lb and ub must be
// there. The file is read as a stream, so a dense S costs no more memory than a
// sparse one.
package mat

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/polytope"
)

var usedFields = map[string]bool{
	"S": true, "b": true, "dxdt": true, "csense": true, "mets": true, "unconstrained": true,
	"lb": true, "ub": true, "c": true, "rxns": true, "vartype": true, "osense": true, "osenseStr": true,
	"C": true, "d": true, "dsense": true, "ctrs": true, "A": true, "F": true,
	"E": true, "D": true, "evars": true, "evarlb": true, "evarub": true, "evarc": true,
	"grRules": true, "rules": true, "genes": true, "geneNames": true, "geneShortNames": true,
	"rxnNames": true, "subSystems": true, "rxnSBOTerms": true, "metNames": true, "metComps": true, "comps": true,
}

// Read reads the model of a MAT-file that its path names, or else the first.
func Read(r io.Reader) (*polytope.System, error) { return ReadNamed(r, input.Part(r)) }

// ReadNamed reads the model that a MAT-file holds in the variable of that name.
func ReadNamed(r io.Reader, variable string) (*polytope.System, error) {
	f := file{wanted: variable}
	found, err := f.findModel(r)
	if err != nil {
		return nil, err
	}
	t := translator{Builder: model.New(), record: found}
	if len(f.others) > 0 && variable == "" {
		t.Notef("%s, the first of the file's models, was read; for another (%s) add its name to the file's, as in .mat:%s",
			found.name, model.Some(f.others), f.others[0])
	}
	steps := []func(){t.addVariables, t.annotate, t.addBalances, t.addCoupling, t.dropBoundary, t.setSense}
	for _, step := range steps {
		if step(); t.Err() != nil {
			return nil, t.Err()
		}
	}
	return t.Finish()
}

// translator turns a struct into a system.
type translator struct {
	*model.Builder
	record
	metabolites, reactions, extras int
}

func (t *translator) addVariables() {
	s := t.fields["S"]
	t.metabolites, t.reactions = s.rows, s.columns
	if t.has("evarlb") || t.has("evars") {
		t.extras = t.required("evarlb").length()
	}
	t.Limit(t.reactions+t.extras, model.MaxVariables, "variables")
	t.Limit(t.metabolites, model.MaxRows, "rows")
	t.addColumns(t.reactions, "rxns", "lb", "ub", "c")
	if t.extras > 0 {
		t.addColumns(t.extras, "evars", "evarlb", "evarub", "evarc")
	}
	for j, kind := range t.letters("vartype", len(t.Variables), "C") {
		if v := &t.Variables[j]; kind == "B" {
			v.Lower, v.Upper = max(v.Lower, 0), min(v.Upper, 1)
		}
		if kind != "C" {
			t.MarkInteger(j)
		}
	}
}

func (t *translator) addColumns(n int, namesField, lowerField, upperField, costField string) {
	t.required(lowerField)
	t.required(upperField)
	names, costs := t.texts(namesField, n), t.vector(costField, n)
	lower, upper := t.vector(lowerField, n), t.vector(upperField, n)
	for k := 0; k < n && t.Err() == nil; k++ {
		name := cmp.Or(names[k], model.Unnamed(len(t.Variables)))
		t.AddTerm(model.Objective, t.DeclareReaction(polytope.Variable{Name: name, Lower: lower[k], Upper: upper[k]}), costs[k])
	}
}

func (t *translator) addBalances() {
	matrix, rhs := "S", "b"
	if t.has("dxdt") {
		rhs = "dxdt"
	}
	// Before C existed, coupled models kept all their rows in A.
	if a := t.fields["A"]; t.has("A") && a.rows > t.metabolites && a.columns == t.reactions && !t.has("C") {
		matrix, t.metabolites = "A", a.rows
		t.Notef("the rows are those of A, which has more than S")
	}
	t.addRows(t.metabolites, matrix, "E", "mets", rhs, "csense")
}

func (t *translator) addCoupling() {
	if !t.has("C") && !t.has("d") {
		return
	}
	n := t.required("C").rows
	t.required("d")
	t.required("dsense")
	if t.addRows(n, "C", "D", "ctrs", "d", "dsense"); t.Err() == nil {
		t.Notef("coupling rows from C, d and dsense: %d", n)
	}
}

func (t *translator) addRows(n int, matrix, extraMatrix, namesField, rhsField, senseField string) {
	if t.Limit(n, model.MaxRows, "rows"); t.Err() != nil {
		return
	}
	if a := t.fields[namesField]; matrix == "A" && a != nil && len(a.texts) < n {
		a.texts = append(a.texts, make([]string, n-len(a.texts))...)
	}
	first := len(t.Rows)
	names, senses := t.texts(namesField, n), t.letters(senseField, n, "E")
	lower, upper := t.limits(rhsField, n)
	for i := 0; i < n && t.Err() == nil; i++ {
		relation, ok := model.RelationOf(senses[i])
		if !ok {
			t.Failf("%s(%d) is %q, not E, L or G", senseField, i+1, senses[i])
		}
		low, _ := relation.Limits(lower[i])
		_, high := relation.Limits(upper[i])
		t.AddRow(names[i], low, high)
	}
	t.addBlock(matrix, first, n, 0, t.reactions)
	if t.extras > 0 && t.has(extraMatrix) {
		t.addBlock(extraMatrix, first, n, t.reactions, t.extras)
	} else if a := t.fields[extraMatrix]; t.has(extraMatrix) && a.rows == n {
		t.Failf("%s gives the coefficients of extra variables, but evarlb and evarub are missing", extraMatrix)
	}
}

// limits reads a right-hand side, which in RAVEN may have a column for each limit.
func (t *translator) limits(field string, n int) (lower, upper []float64) {
	if t.has(field) && t.fields[field].rows == n && t.fields[field].columns == 2 {
		both := t.numbers(field, 2*n)
		if both == nil {
			return nil, nil
		}
		return both[:n], both[n:]
	}
	lower = t.vector(field, n)
	return lower, lower
}

func (t *translator) addBlock(field string, firstRow, rows, firstColumn, columns int) {
	a := t.fields[field]
	if !a.isNumeric || a.rows != rows || a.columns != columns {
		t.Failf("%s must be a real matrix of %d × %d, and is %d × %d", field, rows, columns, a.rows, a.columns)
	}
	for k := 0; k < len(a.entries) && t.Err() == nil; k++ {
		e := a.entries[k]
		t.AddTerm(firstRow+int(e.row), firstColumn+int(e.column), e.value)
	}
}

// dropBoundary removes the balances of the metabolites that RAVEN calls
// unconstrained, and describes the network that is left.
func (t *translator) dropBoundary() {
	isBoundary := t.vector("unconstrained", t.metabolites)
	metabolites := t.describeMetabolites()
	var kept []polytope.Row
	var balanced []*model.Metabolite
	for i, row := range t.Rows {
		if i >= len(isBoundary) || isBoundary[i] == 0 {
			kept = append(kept, row)
			if i < len(metabolites) {
				balanced = append(balanced, &metabolites[i])
			}
		}
	}
	if dropped := len(t.Rows) - len(kept); dropped > 0 {
		t.Notef("metabolites marked unconstrained, which need not balance: %d", dropped)
	}
	t.Rows = kept
	t.DescribeReactions(balanced, t.remarks("rxnSBOTerms", t.reactions))
}

func (t *translator) setSense() {
	if sense := t.firstText("osenseStr"); sense != "" {
		t.Objective.Maximize = !strings.HasPrefix(strings.ToLower(sense), "min")
	} else {
		t.Objective.Maximize = !slices.Equal(t.vector("osense", 1), []float64{1})
	}
	if f := t.fields["F"]; f != nil && len(f.entries) > 0 && f.rows == f.columns && f.rows >= t.reactions {
		t.DropQuadraticObjective()
	}
}
