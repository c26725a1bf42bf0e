// Package sbml reads flux models from SBML: Level 3 with versions 1 to 3 of the
// Flux Balance Constraints package (FBC), and Level 2 with the bounds in
// kinetic laws, as the COBRA Toolbox and RAVEN 1 wrote it.
//
// Each reaction is a variable, and each species that is not on the boundary is
// a row that balances. Ids are given as COBRApy gives them.
package sbml

import (
	"cmp"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/polytope"
)

// Read reads an SBML document.
func Read(r io.Reader) (*polytope.System, error) {
	doc, err := decode(r)
	if err != nil {
		return nil, err
	}
	t := translator{Builder: model.New(), doc: doc, variableOf: map[string]int{}, values: map[string]float64{}}
	t.Name = doc.id
	if t.addReactions(); t.Err() != nil {
		return nil, t.Err()
	}
	t.addFluxBounds()
	t.closeIrreversible()
	t.addBalances()
	t.addUserConstraints()
	t.addObjective()
	return t.Finish()
}

// translator turns a document into a system.
type translator struct {
	*model.Builder
	doc *document
	// variableOf is keyed by SBML id. Reaction j is variable j.
	variableOf map[string]int
	// values holds the results of formulas, and steps and depth measure their evaluation.
	values       map[string]float64
	steps, depth int
}

// ambiguous stands for the variable of an id that several reactions have.
const ambiguous = -1

func (t *translator) addReactions() {
	for _, r := range t.doc.reactions {
		if t.Err() != nil {
			return
		}
		v := polytope.Variable{
			Name:  plainID(r.ID, "R_"),
			Lower: t.bound(r, r.LowerBound, "LOWER_BOUND", math.Inf(-1)),
			Upper: t.bound(r, r.UpperBound, "UPPER_BOUND", math.Inf(1)),
		}
		j := t.DeclareReaction(v)
		t.Annotate(j, t.doc.annotation(r))
		if _, repeated := t.variableOf[r.ID]; repeated {
			j = ambiguous
		}
		t.variableOf[r.ID] = j
	}
	declared := map[string]bool{}
	for _, gene := range slices.Concat(t.doc.genes, t.doc.mentionedGenes) {
		if !declared[gene.ID] {
			declared[gene.ID] = true
			t.AddGene(gene)
		}
	}
}

func (d *document) annotation(r *reaction) polytope.Annotation {
	subsystems := d.groups[r.ID]
	if subsystems == nil && r.MetaID != "" {
		subsystems = d.groups[r.MetaID]
	}
	if subsystems == nil {
		subsystems = []string{plainName(r.NotedSubsystem, "S_")}
	}
	return polytope.Annotation{
		LongName: plainName(r.Name, "R_"), Subsystems: subsystems, GeneRule: cmp.Or(r.GeneRule, d.geneRules[r.ID], r.NotedRule, d.modifierRule(r)),
	}
}

// bound finds a bound in the parameter that FBC names, or else in the kinetic law.
func (t *translator) bound(r *reaction, reference, local string, none float64) float64 {
	if reference != "" {
		return t.constant(reference, r.ID)
	}
	if value, ok := r.localValue(local); ok {
		return t.number(value, r.ID)
	}
	return none
}

func (t *translator) reaction(id, user string) (int, bool) {
	j, ok := t.variableOf[id]
	if !ok {
		t.Failf("%.80s refers to the reaction %.80q, which is not declared", user, id)
	} else if ok = j != ambiguous; !ok {
		t.Failf("%.80s refers to %.80q, which is the id of two reactions; rename one", user, id)
	}
	return j, ok
}

var operations = map[string]model.Relation{
	"lessEqual": model.AtMost, "less": model.AtMost, "equal": model.Equal,
	"greaterEqual": model.AtLeast, "greater": model.AtLeast,
}

// addFluxBounds applies the bounds of FBC version 1, all of which must hold.
func (t *translator) addFluxBounds() {
	for _, bound := range t.doc.fluxBounds {
		relation, known := operations[bound.Operation]
		if !known {
			t.Failf("a flux bound of %.80s has the unknown operation %.80q", bound.Reaction, bound.Operation)
		}
		if j, ok := t.reaction(bound.Reaction, "a flux bound"); ok {
			lower, upper := relation.Limits(t.value(bound.ID, bound.Value, "a flux bound of "+bound.Reaction))
			v := &t.Variables[j]
			v.Lower, v.Upper = max(v.Lower, lower), min(v.Upper, upper)
		}
	}
}

// closeIrreversible gives the lower bound 0 to irreversible reactions that have none.
func (t *translator) closeIrreversible() {
	stated := map[string]bool{}
	for _, bound := range t.doc.fluxBounds {
		stated[bound.Reaction] = stated[bound.Reaction] || operations[bound.Operation] != model.AtMost
	}
	var open []string
	for j, r := range t.doc.reactions {
		if _, local := r.localValue("LOWER_BOUND"); local || r.LowerBound != "" || stated[r.ID] {
			continue
		}
		open = append(open, t.Variables[j].Name)
		if !r.Reversible {
			t.Variables[j].Lower = 0
		}
	}
	if len(open) > 0 {
		t.Notef("reactions with no lower bound get 0 if irreversible and none otherwise: %s", model.Some(open))
	}
}

func (t *translator) addUserConstraints() {
	for _, c := range t.doc.constraints {
		user := "the user-defined constraint " + c.Name
		row := t.AddRow(c.Name, t.constant(c.LowerBound, user), t.constant(c.UpperBound, user))
		for _, part := range c.Components {
			if part.IsQuadratic {
				t.Failf("%.120s is quadratic; only linear constraints are supported, so remove it", user)
			}
			t.addComponent(row, part, user)
		}
	}
}

func (t *translator) addComponent(row int, part component, user string) {
	// The specification has a parameter's id here; its drafts had a number.
	coefficient, err := strconv.ParseFloat(part.Coefficient, 64)
	if _, named := t.doc.parameters[part.Coefficient]; named || err != nil {
		coefficient = t.constant(part.Coefficient, user)
	}
	if p, isParameter := t.doc.parameters[part.Variable]; isParameter {
		if p.Constant || t.doc.assigned[p.ID] != nil || t.doc.changing[p.ID] != "" {
			shift := coefficient * t.constant(p.ID, user)
			t.Rows[row].Lower -= shift
			t.Rows[row].Upper -= shift
			return
		}
		if _, declared := t.variableOf[p.ID]; !declared {
			t.variableOf[p.ID] = t.Declare(polytope.Variable{Name: p.ID, Lower: math.Inf(-1), Upper: math.Inf(1)})
		}
	}
	if j, ok := t.reaction(part.Variable, user); ok {
		t.AddTerm(row, j, coefficient)
	}
}

func (t *translator) addObjective() {
	t.Objective.Maximize = true
	active := t.doc.activeObjective()
	if active == nil {
		for j, r := range t.doc.reactions {
			if value, ok := r.localValue("OBJECTIVE_COEFFICIENT"); ok {
				t.AddTerm(model.Objective, j, t.number(value, r.ID))
			}
		}
		return
	}
	t.Objective.Maximize = !strings.HasPrefix(strings.ToLower(active.Type), "min")
	for _, part := range active.Terms {
		if part.IsQuadratic {
			t.DropQuadraticObjective()
			return
		}
		if j, ok := t.reaction(part.Variable, "the objective"); ok {
			t.AddTerm(model.Objective, j, t.number(part.Coefficient, "the objective"))
		}
	}
}

var escapedCharacter = regexp.MustCompile(`__\d+__`)

// plainID undoes what exporters do to fit an id to SBML: a prefix for its kind,
// and __45__ for the character with that code.
func plainID(id, prefix string) string {
	if strings.Contains(id, "__") {
		id = escapedCharacter.ReplaceAllStringFunc(id, func(escape string) string {
			code, err := strconv.ParseUint(strings.Trim(escape, "_"), 10, 20)
			if err != nil {
				return escape
			}
			return string(rune(code))
		})
	}
	return strings.TrimPrefix(id, prefix)
}

// plainName gives back the spaces of a name that an exporter wrote as if it were an id.
func plainName(name, prefix string) string {
	if words, ok := strings.CutPrefix(name, prefix); ok && !strings.Contains(name, " ") {
		return strings.Join(strings.Fields(strings.ReplaceAll(words, "_", " ")), " ")
	}
	return name
}
