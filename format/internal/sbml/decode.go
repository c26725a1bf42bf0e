package sbml

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/polytope"
)

// maxHeld limits the memory of a document. Each text counts as its length and
// textOverhead, so that the limit is one of entries too.
const (
	maxHeld      = 384 << 20
	textOverhead = 24
)

// decoder picks out of a file what bears on fluxes.
type decoder struct {
	*tags
	doc  document
	held int
}

func decode(r io.Reader) (*document, error) {
	content, stop := text.Ahead(input.Text(r))
	defer stop()
	d := &decoder{tags: newTags(content)}
	d.doc = document{
		parameters: map[string]parameter{}, geneRules: map[string]string{}, changing: map[string]string{},
		assigned: map[string]*formula{}, functions: map[string]*formula{}, sizes: map[string]string{}, enzymes: map[string]string{},
		groups: map[string][]string{},
	}
	roots := 0
	for name := range d.children {
		switch roots++; {
		case name != "sbml":
			d.failf("not SBML: the outermost element is <%.80s>, not <sbml>", name)
		case roots > 1:
			d.failf("the file holds more than one SBML document")
		case d.attribute("level") == "1":
			d.failf("SBML Level 1 is not supported; convert it to Level 3 with libSBML or COBRApy")
		}
		d.doc.usesFBC = bytes.Contains(d.attributes, []byte("/fbc/version"))
		d.search()
	}
	if roots == 0 && d.err == nil {
		return nil, errors.New("not SBML: there is no <sbml> element")
	}
	return &d.doc, d.err
}

// search reads the entries below an element, through any lists that hold them.
func (d *decoder) search() {
	for name := range d.children {
		switch name {
		case "model":
			d.doc.id = cmp.Or(d.keep("id"), d.keep("name"))
			d.search()
		case "listOfObjectives":
			d.doc.activeID = d.keep("activeObjective")
			d.search()
		case "annotation", "event", "listOfSpecies", "listOfParameters", "listOfReactions", "listOfFluxBounds",
			"listOfUserDefinedConstraints", "listOfGeneAssociations", "listOfInitialAssignments", "listOfRules",
			"listOfConstraints", "listOfEvents", "listOfEventAssignments", "listOfSubmodels", "listOfGeneProducts", "listOfGroups",
			"listOfCompartments", "listOfFunctionDefinitions":
			d.search()
		default:
			d.entry(name)
		}
	}
}

func (d *decoder) entry(name string) {
	doc := &d.doc
	switch name {
	case "species":
		s := species{d.keep("id"), d.keep("name"), d.keep("compartment"), d.flag("boundaryCondition", false)}
		if doc.species = append(doc.species, s); enzymeID.MatchString(s.ID) {
			doc.enzymes[s.ID] = s.Name
		}
	case "parameter":
		p := parameter{ID: d.keep("id"), Value: d.keep("value"), Constant: d.flag("constant", true)}
		doc.parameters[p.ID] = p
	case "reaction":
		doc.reactions = append(doc.reactions, d.reaction())
	case "fluxBound":
		doc.fluxBounds = append(doc.fluxBounds, fluxBound{d.keep("id"), d.keep("reaction"), d.keep("operation"), d.keep("value")})
	case "objective":
		doc.objectives = append(doc.objectives, objective{d.keep("id"), d.keep("type"), d.components("reaction")})
	case "userDefinedConstraint":
		doc.constraints = append(doc.constraints, userConstraint{
			cmp.Or(d.keep("id"), d.keep("name")), d.keep("lowerBound"), d.keep("upperBound"), d.components("variable"),
		})
	case "geneProduct":
		doc.genes = append(doc.genes, polytope.Gene{ID: geneID(d.keep("id")), Name: d.keep("name"), Label: geneID(d.keep("label"))})
	case "group":
		d.group()
	case "geneAssociation":
		id := d.keep("reaction")
		doc.geneRules[id] = d.geneRule()
	case "compartment":
		doc.sizes[d.keep("id")] = d.keep("size")
	case "functionDefinition":
		id := d.keep("id")
		doc.functions[id] = d.math()
	case "initialAssignment", "assignmentRule":
		id := cmp.Or(d.keep("symbol"), d.keep("variable"), "?")
		doc.assigned[id] = cmp.Or(d.math(), doc.assigned[id])
	case "rateRule", "eventAssignment":
		doc.changing[cmp.Or(d.keep("variable"), "?")] = name
	case "algebraicRule", "constraint":
		d.failf("<%s> is not supported; remove it, and if it limits fluxes, %s", name, fault.AddAsEdit)
	case "submodel":
		d.failf("submodels (the comp package) are not supported; flatten the model with libSBML")
	}
	if len(doc.reactions) > model.MaxVariables || len(doc.species) > model.MaxRows {
		d.failf("the model has more than the limit of %d reactions or %d species", model.MaxVariables, model.MaxRows)
	}
}

func (d *decoder) reaction() *reaction {
	r := &reaction{
		ID: d.keep("id"), MetaID: d.keep("metaid"), Name: d.keep("name"), SBOTerm: d.keep("sboTerm"), Reversible: d.flag("reversible", true),
		LowerBound: d.keep("lowerFluxBound"), UpperBound: d.keep("upperFluxBound"),
	}
	for name := range d.children {
		switch name {
		case "listOfReactants":
			d.participants(r, -1)
		case "listOfProducts":
			d.participants(r, +1)
		case "listOfModifiers":
			for range d.children {
				r.Modifiers = append(r.Modifiers, d.keep("species"))
			}
		case "geneProductAssociation":
			r.GeneRule = d.geneRule()
		case "notes":
			d.notes(r)
		case "kineticLaw":
			d.kineticLaw(r)
		case "listOfDimensions":
			d.failf("the arrays package is not supported; flatten the model first")
		}
	}
	return r
}

func (d *decoder) group() {
	name := cmp.Or(d.keep("name"), d.keep("id"))
	for list := range d.children {
		if list != "listOfMembers" {
			continue
		}
		for range d.children {
			member := cmp.Or(d.keep("idRef"), d.keep("metaIdRef"))
			d.doc.groups[member] = append(d.doc.groups[member], name)
		}
	}
}

func (d *decoder) participants(r *reaction, sign float64) {
	for name := range d.children {
		if name != "speciesReference" {
			continue
		}
		part := participant{ID: d.keep("id"), Species: d.keep("species"), Stoichiometry: d.keep("stoichiometry"), Sign: sign}
		if part.ID != "" {
			d.doc.sizes[part.ID] = part.Stoichiometry
		}
		for name := range d.children {
			if name == "stoichiometryMath" {
				part.Formula = d.math()
			}
		}
		if r.Participants = append(r.Participants, part); len(r.Participants) > model.MaxRows {
			d.failf("%.80s has more than the limit of %d species", r.ID, model.MaxRows)
		}
	}
}

func (d *decoder) kineticLaw(r *reaction) {
	for name := range d.children {
		if name == "listOfParameters" || name == "listOfLocalParameters" {
			for range d.children {
				r.Local = append(r.Local, parameter{ID: d.keep("id"), Name: d.keep("name"), Value: d.keep("value")})
			}
		}
	}
}

// components reads the terms of an objective or a constraint, which name their
// variables in the given attribute.
func (d *decoder) components(variable string) (terms []component) {
	for list := range d.children {
		if !strings.HasPrefix(list, "listOf") {
			continue
		}
		for name := range d.children {
			if name == "fluxObjective" || name == "userDefinedConstraintComponent" {
				isQuadratic := d.attribute("variableType") == "quadratic" || d.attribute(variable+"2") != ""
				terms = append(terms, component{d.keep(variable), d.keep("coefficient"), isQuadratic})
			}
		}
	}
	return terms
}

// keep returns an attribute that the document will hold.
func (d *decoder) keep(attribute string) string { return d.hold(d.attribute(attribute)) }

func (d *decoder) hold(text string) string {
	if d.held += len(text) + textOverhead; d.held > maxHeld {
		d.failf("the model is larger than the limit of %d MiB in memory", maxHeld>>20)
	}
	return text
}

func (d *decoder) flag(attribute string, absent bool) bool {
	value := strings.ToLower(strings.TrimSpace(d.attribute(attribute)))
	switch value {
	case "true", "1":
		return true
	case "false", "0":
		return false
	case "":
	default:
		d.failf("%s is %.40q, not true or false", attribute, value)
	}
	return absent
}
