package sbml

import (
	"slices"
	"strings"

	"github.com/carom-mc/carom/polytope"
)

// document is what an SBML file says that bears on fluxes.
type document struct {
	id          string
	usesFBC     bool
	species     []species
	parameters  map[string]parameter
	reactions   []*reaction
	fluxBounds  []fluxBound
	constraints []userConstraint
	objectives  []objective
	activeID    string
	// geneRules holds FBC version 1's gene associations, by reaction.
	geneRules map[string]string
	// genes are declared, and mentionedGenes stand in trees of associations.
	genes, mentionedGenes []polytope.Gene
	// enzymes holds the names of the species by which RAVEN 1 stands for genes.
	enzymes map[string]string
	// groups holds the names of the groups that each reaction is in, by its id or metaid.
	groups map[string][]string
	// sizes holds the stated values of compartments and stoichiometries, by id.
	sizes map[string]string
	// assigned holds the formulas of initial assignments and assignment rules.
	assigned, functions map[string]*formula
	// changing names the kind of element that changes an id over time.
	changing map[string]string
}

type species struct {
	ID, Name, Compartment string
	Boundary              bool
}

type parameter struct {
	ID, Name, Value string
	Constant        bool
}

type reaction struct {
	ID, MetaID, Name, SBOTerm string
	Reversible                bool
	// LowerBound and UpperBound are ids of parameters.
	LowerBound, UpperBound string
	Participants           []participant
	GeneRule               string
	// NotedRule and NotedSubsystem come from the notes.
	NotedRule, NotedSubsystem string
	Modifiers                 []string
	// Local holds the parameters of the kinetic law.
	Local []parameter
}

// participant is a reactant, with the sign -1, or a product, with +1.
type participant struct {
	ID, Species, Stoichiometry string
	Sign                       float64
	Formula                    *formula
}

// localValue returns the value of a parameter of the reaction's kinetic law.
// RAVEN 1 makes each id unique, and puts the usual one in the name.
func (r *reaction) localValue(id string) (string, bool) {
	for _, p := range r.Local {
		if strings.EqualFold(p.ID, id) || strings.EqualFold(p.Name, id) {
			return p.Value, true
		}
	}
	return "", false
}

type fluxBound struct{ ID, Reaction, Operation, Value string }

type userConstraint struct {
	Name, LowerBound, UpperBound string
	Components                   []component
}

// component is a term of a user-defined constraint or of an objective.
type component struct {
	Variable, Coefficient string
	IsQuadratic           bool
}

type objective struct {
	ID, Type string
	Terms    []component
}

// activeObjective returns the objective that the file singles out, or else its first.
func (d *document) activeObjective() *objective {
	if len(d.objectives) == 0 {
		return nil
	}
	i := slices.IndexFunc(d.objectives, func(o objective) bool { return o.ID == d.activeID })
	return &d.objectives[max(i, 0)]
}
