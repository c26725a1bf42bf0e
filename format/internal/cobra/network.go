// Package cobra reads flux models in the JSON of COBRApy, BiGG and ECMpy, and in
// the YAML of COBRApy and RAVEN. All hold the same lists of metabolites,
// reactions and genes.
package cobra

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
)

type reaction struct {
	ID           string            `json:"id"`
	Metabolites  map[string]number `json:"metabolites"`
	Lower        *number           `json:"lower_bound"`
	Upper        *number           `json:"upper_bound"`
	GeneRule     geneRule          `json:"gene_reaction_rule"`
	Objective    number            `json:"objective_coefficient"`
	VariableKind string            `json:"variable_kind"`
	Name         words             `json:"name"`
	Subsystem    words             `json:"subsystem"`
	Annotation   annotation        `json:"annotation"`
	Turnover     turnover          `json:"kcat_MW"`
}

type metabolite struct {
	ID          string `json:"id"`
	Bound       number `json:"_bound"`
	Sense       string `json:"_constraint_sense"`
	Name        words  `json:"name"`
	Compartment words  `json:"compartment"`
}

type gene struct {
	ID   words `json:"id"`
	Name words `json:"name"`
}

// words is a description: one text or a list of them. Anything else counts as none.
type words []string

func (w words) String() string { return strings.Join(w, "; ") }

// network takes one entry at a time. Reactions may come before the metabolites
// that they use, so rows are made on first mention and put in order at the end.
type network struct {
	*model.Builder
	rowOf map[string]int
	// listed holds the rows in the order of the list of metabolites, and placeOf
	// the place of each in it.
	listed      []int
	placeOf     map[int]int
	metabolites []*model.Metabolite
	sboTerms    []string
	turnovers   []turnover
	pool        *enzymePool
}

func newNetwork() *network {
	n := &network{Builder: model.New(), rowOf: map[string]int{}, placeOf: map[int]int{}}
	n.Objective.Maximize = true
	return n
}

func (n *network) addReaction(r reaction) error {
	if r.Lower == nil || r.Upper == nil || r.Metabolites == nil {
		return fmt.Errorf(`reaction %.80q needs "metabolites", "lower_bound" and "upper_bound"`, r.ID)
	}
	j := n.DeclareReaction(polytope.Variable{Name: r.ID, Lower: float64(*r.Lower), Upper: float64(*r.Upper)})
	n.Annotate(j, polytope.Annotation{LongName: r.Name.String(), Subsystems: r.Subsystem, GeneRule: string(r.GeneRule)})
	n.sboTerms, n.turnovers = append(n.sboTerms, n.Keep(r.Annotation.sbo)), append(n.turnovers, r.Turnover)
	if r.VariableKind != "" && r.VariableKind != "continuous" {
		n.MarkInteger(j)
	}
	n.AddTerm(model.Objective, j, float64(r.Objective))
	for id, coefficient := range r.Metabolites {
		n.AddTerm(n.row(id), j, float64(coefficient))
	}
	return n.Err()
}

func (n *network) addMetabolite(m metabolite) error {
	relation, ok := model.RelationOf(cmp.Or(m.Sense, "E"))
	if !ok {
		return fmt.Errorf("metabolite %.80q has the sense %.20q, not E, L or G", m.ID, m.Sense)
	}
	i := n.row(m.ID)
	row, described := &n.Rows[i], model.Metabolite{Name: n.Keep(m.Name.String()), Compartment: n.Keep(m.Compartment.String())}
	lower, upper := relation.Limits(float64(m.Bound))
	if place, repeated := n.placeOf[i]; repeated {
		return n.RepeatMetabolite(m.ID, *n.metabolites[place] == described && row.Lower == lower && row.Upper == upper)
	}
	row.Lower, row.Upper, n.placeOf[i] = lower, upper, len(n.listed)
	n.listed, n.metabolites = append(n.listed, i), append(n.metabolites, &described)
	return n.Err()
}

func (n *network) addGene(g gene) error {
	n.AddGene(polytope.Gene{ID: g.ID.String(), Name: g.Name.String()})
	return n.Err()
}

func (n *network) row(id string) int {
	i, ok := n.rowOf[id]
	if !ok {
		i = n.AddRow(id, 0, 0)
		n.rowOf[id] = i
	}
	return i
}

func unsupported(key string) error {
	return fmt.Errorf("%q is not supported; save the model as SBML or LP, or %s", key, fault.AddAsEdit)
}

func (n *network) finish() (*polytope.System, error) {
	if len(n.Variables) == 0 {
		return nil, errors.New(`not a COBRA model: it lists no "reactions"`)
	}
	n.orderRows()
	n.DescribeReactions(n.metabolites, n.sboTerms)
	if n.pool != nil {
		n.addPool()
	}
	return n.Finish()
}

func (n *network) orderRows() {
	var unlisted []string
	for i, row := range n.Rows {
		if _, isListed := n.placeOf[i]; !isListed {
			unlisted = append(unlisted, row.Name)
		}
	}
	if len(unlisted) > 0 {
		slices.Sort(unlisted)
		n.Failf(`reactions use metabolites that "metabolites" does not list: %s`, model.Some(unlisted))
	}
	rows := make([]polytope.Row, len(n.listed))
	for at, i := range n.listed {
		rows[at] = n.Rows[i]
	}
	n.Rows = rows
}
