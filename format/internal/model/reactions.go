package model

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/polytope"
)

// Annotate records what is known of a variable.
func (b *Builder) Annotate(variable int, a polytope.Annotation) {
	b.padAnnotations()
	var subsystems []string
	for _, name := range a.Subsystems {
		if name = strings.TrimSpace(name); name != "" {
			subsystems = append(subsystems, b.Keep(name))
		}
	}
	a.LongName, a.GeneRule, a.Subsystems = b.Keep(strings.TrimSpace(a.LongName)), b.Keep(strings.TrimSpace(a.GeneRule)), subsystems
	b.Annotations[variable] = a
}

func (b *Builder) padAnnotations() {
	b.Annotations = append(b.Annotations, make([]polytope.Annotation, len(b.Variables)-len(b.Annotations))...)
}

// AddGene records a gene's other names.
func (b *Builder) AddGene(gene polytope.Gene) {
	b.Limit(len(b.Genes)+1, MaxVariables, "genes")
	other := func(name string) string {
		if name = strings.TrimSpace(name); name != gene.ID {
			return b.Keep(name)
		}
		return ""
	}
	b.Genes = append(b.Genes, polytope.Gene{ID: b.Keep(gene.ID), Name: other(gene.Name), Label: other(gene.Label)})
}

// NeedsDeclaring reports whether a gene's id would be taken for a formula in a
// rule, unless the model lists it among its genes.
func NeedsDeclaring(geneID string) bool { return strings.ContainsAny(geneID, "()|& ") }

// Metabolite describes the row that balances one.
type Metabolite struct {
	Name        string `json:"name"`
	Compartment string `json:"compartment"`
}

// participant is a metabolite, by its row, with its coefficient in a reaction.
type participant struct {
	row         int
	coefficient float64
}

// maxEquations limits the bytes of all equations. They are a convenience, so
// past it the remaining reactions have none, and the model is still read.
const maxEquations = 64 << 20

// DescribeReactions writes the equations and marks the exchanges of a network
// whose first rows balance the given metabolites, where they are not nil. sboTerms
// holds the terms of the Systems Biology Ontology for the first variables.
func (b *Builder) DescribeReactions(metabolites []*Metabolite, sboTerms []string) {
	if b.err != nil {
		return
	}
	b.padAnnotations()
	reactions, labels := make([][]participant, len(b.Variables)), make([]string, len(metabolites))
	for i, m := range metabolites {
		if m == nil {
			continue
		}
		labels[i] = m.label(b.Rows[i].Name)
		for _, term := range b.Rows[i].Terms {
			reactions[term.Variable] = append(reactions[term.Variable], participant{i, term.Coefficient})
		}
	}
	outside, room := externalCompartment(metabolites, reactions), maxEquations
	for j, parts := range reactions {
		a, term := &b.Annotations[j], ""
		if j < len(sboTerms) {
			term = sboTerms[j]
		}
		a.Equation = equation(b.Variables[j], parts, labels, room)
		room -= len(a.Equation)
		a.Exchange = len(parts) == 1 && isExchange(b.Variables[j].Name, term, metabolites[parts[0].row].Compartment == outside)
	}
}

func (m Metabolite) label(id string) string {
	name := strings.TrimSpace(m.Name)
	if name == "" || name == id || m.Compartment == "" || strings.HasSuffix(name, "["+m.Compartment+"]") {
		return cmp.Or(name, id)
	}
	return name + " [" + m.Compartment + "]"
}

// equation returns "" for a reaction that has no metabolite, or needs more than room bytes.
func equation(v polytope.Variable, parts []participant, labels []string, room int) string {
	var used, made []string
	for _, part := range parts {
		text := labels[part.row]
		if room -= len(text); room < 0 {
			return ""
		}
		if size := math.Abs(part.coefficient); size != 1 {
			text = strconv.FormatFloat(size, 'g', 6, 64) + " " + text
		}
		if part.coefficient < 0 {
			used = append(used, text)
		} else {
			made = append(made, text)
		}
	}
	arrow := " → "
	switch {
	case len(parts) == 0:
		return ""
	case v.Lower < 0 && v.Upper > 0:
		arrow = " ⇌ "
	case v.Lower < 0:
		arrow = " ← "
	}
	return strings.TrimSpace(strings.Join(used, " + ") + arrow + strings.Join(made, " + "))
}

// isExchange tells an exchange from the other reactions of one metabolite, as
// COBRApy does: by its SBO term, or else by its place and its id.
func isExchange(id, sboTerm string, isOutside bool) bool {
	if strings.HasPrefix(id, "prot_") || strings.HasPrefix(id, "usage_prot_") {
		return false // GECKO's supply of enzymes is no part of a medium
	}
	switch strings.ToUpper(sboTerm) {
	case "SBO:0000627":
		return true
	case "SBO:0000628", "SBO:0000629", "SBO:0000631", "SBO:0000632": // demand, biomass, pseudoreaction, sink
		return false
	}
	otherKinds := []string{"demand", "DM_", "biosynthesis", "transcription", "replication", "SN_", "SK_", "sink"}
	return isOutside && !slices.ContainsFunc(otherKinds, func(word string) bool { return strings.Contains(id, word) })
}

// externalCompartment returns the compartment with the most reactions of one
// metabolite, among those that are named as the outside if any is.
func externalCompartment(metabolites []*Metabolite, reactions [][]participant) (outside string) {
	scores := map[string]int{}
	for _, parts := range reactions {
		if len(parts) != 1 {
			continue
		}
		compartment := metabolites[parts[0].row].Compartment
		name := strings.ToLower(compartment)
		if scores[compartment] == 0 && (name == "e" || name == "e0" || name == "c_e" || strings.HasPrefix(name, "extra")) {
			scores[compartment] = len(reactions)
		}
		if scores[compartment]++; scores[compartment] > scores[outside] {
			outside = compartment
		}
	}
	return outside
}
