package sbml_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/carom-mc/carom/format/internal/modeltest"
	"github.com/carom-mc/carom/format/internal/sbml"
	"github.com/carom-mc/carom/polytope"
)

func level3(version, body string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1"
  xmlns:fbc="http://www.sbml.org/sbml/level3/version1/fbc/version` + version + `"><model id="demo">
<listOfSpecies><species id="M_a"/><species id="M_x" boundaryCondition="true"/></listOfSpecies>
<listOfParameters><parameter id="zero" value="0" constant="true"/><parameter id="two" value="2" constant="true"/>
<parameter id="top" value="INF" constant="true"/><parameter id="slack" constant="false"/></listOfParameters>
` + body + "</model></sbml>"
}

const reactions = `<listOfReactions>
<reaction id="R_in__40__e__41__" fbc:lowerFluxBound="zero" fbc:upperFluxBound="two">
  <annotation><rdf:RDF><rdf:li>
  </rdf:li></rdf:RDF><rdf:RDF/></annotation><!-- <rdf:RDF> -->
  <listOfReactants><speciesReference species="M_x"/><speciesReference id="used" species="M_a" stoichiometry="1"/></listOfReactants>
  <listOfProducts><speciesReference species="M_a" stoichiometry="3"/></listOfProducts>
  <fbc:geneProductAssociation><fbc:or><fbc:geneProductRef fbc:geneProduct="G_1__SBML_DOT__2"/>
    <fbc:and><fbc:geneProductRef fbc:geneProduct="G_b"/><fbc:geneProductRef fbc:geneProduct="G_c__45__A"/></fbc:and>
  </fbc:or></fbc:geneProductAssociation>
</reaction>
<reaction id="R_out" fbc:lowerFluxBound="zero" fbc:upperFluxBound="top">
  <listOfReactants><speciesReference species="M_a"/></listOfReactants>
</reaction></listOfReactions>
<fbc:listOfObjectives fbc:activeObjective="second"><fbc:objective fbc:id="first" fbc:type="maximize"/>
<fbc:objective fbc:id="second" fbc:type="minimize"><fbc:listOfFluxObjectives>
  <fbc:fluxObjective fbc:reaction="R_out" fbc:coefficient="4"/>
</fbc:listOfFluxObjectives></fbc:objective></fbc:listOfObjectives>`

const userConstraint = `<fbc:listOfUserDefinedConstraints>
<fbc:userDefinedConstraint fbc:id="mine" fbc:lowerBound="zero" fbc:upperBound="two"><fbc:listOfUserDefinedConstraintComponents>
  <fbc:userDefinedConstraintComponent fbc:coefficient="two" fbc:variable="R_out" fbc:variableType="linear"/>
  <fbc:userDefinedConstraintComponent fbc:coefficient="-1" fbc:variable="slack" fbc:variableType="linear"/>
</fbc:listOfUserDefinedConstraintComponents></fbc:userDefinedConstraint></fbc:listOfUserDefinedConstraints>`

const level2 = `<sbml level="2" version="1"><model>
<listOfSpecies><species id="M_a_e"/><species id="M_a_b"/></listOfSpecies>
<listOfReactions><reaction id="R_EX">
  <notes><html:p>GENE_ASSOCIATION: (b1 or b2)</html:p><html:p>SUBSYSTEM: none</html:p></notes>
  <listOfReactants><speciesReference species="M_a_e"/></listOfReactants>
  <listOfProducts><speciesReference species="M_a_b"/></listOfProducts>
  <kineticLaw><listOfParameters><parameter id="LOWER_BOUND" value="-10"/><parameter id="UPPER_BOUND" value="1000"/>
  <parameter id="OBJECTIVE_COEFFICIENT" value="1"/></listOfParameters></kineticLaw>
</reaction><reaction id="R_use" reversible="false">
  <listOfReactants><speciesReference species="M_a_e"/></listOfReactants>
</reaction></listOfReactions></model></sbml>`

func TestVersion2(t *testing.T) {
	const want = "in(e)[0,2]{1.2 or (b and c-A)} out[0,+Inf] | a: 2in(e) -1out [0,0] | min 4out"
	modeltest.Reads(t, sbml.Read, level3("2", reactions), want)
	bytewise := func(r io.Reader) (*polytope.System, error) { return sbml.Read(iotest.OneByteReader(r)) }
	modeltest.Reads(t, bytewise, level3("2", reactions), want)
}

func TestVersion3(t *testing.T) {
	modeltest.Reads(t, sbml.Read, level3("3", reactions+userConstraint),
		"in(e)[0,2]{1.2 or (b and c-A)} out[0,+Inf] slack[-Inf,+Inf] | a: 2in(e) -1out [0,0] | mine: 2out -1slack [0,2] | min 4out")
}

func TestVersion1(t *testing.T) {
	modeltest.Reads(t, sbml.Read, level3("1", `
<annotation><fbc:listOfGeneAssociations><fbc:geneAssociation fbc:reaction="r">
  <fbc:and><fbc:gene fbc:reference="g"/><fbc:gene fbc:reference="h"/></fbc:and>
</fbc:geneAssociation></fbc:listOfGeneAssociations></annotation>
<listOfReactions><reaction id="r" reversible="false"/><reaction id="s"/></listOfReactions>
<fbc:listOfFluxBounds>
  <fbc:fluxBound fbc:reaction="r" fbc:operation="lessEqual" fbc:value="5"/>
  <fbc:fluxBound fbc:reaction="s" fbc:operation="equal" fbc:value="-2"/>
</fbc:listOfFluxBounds>`), "r[0,5]{g and h} s[-2,-2] | a: [0,0]")
}

func TestLevel2(t *testing.T) {
	notes := modeltest.Reads(t, sbml.Read, level2, "EX[-10,1000]{(b1 or b2)} use[0,+Inf] | a_e: -1EX -1use [0,0] | max 1EX")
	modeltest.Mentions(t, notes, "taken as boundary species")
	modeltest.Mentions(t, notes, "no lower bound")
}

func TestCompartmentNamedBIsNoBoundary(t *testing.T) {
	content := strings.Replace(level2, `"M_a_e"/></listOfReactants>
</reaction>`, `"M_a_b"/></listOfReactants></reaction>`, 1)
	modeltest.Reads(t, sbml.Read, content, "EX[-10,1000]{(b1 or b2)} use[0,+Inf] | a_e: -1EX [0,0] | a_b: 1EX -1use [0,0] | max 1EX")
}

func assigning(id, formula string) string {
	return `<listOfInitialAssignments><initialAssignment symbol="` + id + `"><math>` + formula + `</math></initialAssignment></listOfInitialAssignments>`
}

const definitions = `<listOfCompartments><compartment id="cell" size="3"/></listOfCompartments>
<listOfRules><assignmentRule variable="slack"><math><cn type="rational">1<sep/>2</cn></math></assignmentRule></listOfRules>
<listOfFunctionDefinitions><functionDefinition id="less"><math><lambda><bvar><ci>two</ci></bvar><bvar><ci>y</ci></bvar>
<apply><minus/><ci>two</ci><ci>y</ci></apply></lambda></math></functionDefinition></listOfFunctionDefinitions>`

func TestFormulas(t *testing.T) {
	const describe = "in(e)[0,%s]{1.2 or (b and c-A)} out[0,+Inf] | a: %sin(e) -1out [0,0] | min 4out"
	for formula, want := range map[string]string{
		"":            "2",
		"<infinity/>": "+Inf",
		`<cn type="e-notation"> 1.5 <sep/> 2 </cn>`:                                                                            "150",
		"<apply><times/><ci> cell </ci><ci>slack</ci><ci>used</ci></apply>":                                                    "1.5",
		"<apply><root/><degree><cn>2</cn></degree><cn>4</cn></apply>":                                                          "2",
		"<apply><ci>less</ci><cn>9</cn><apply><minus/><cn>1</cn></apply></apply>":                                              "10",
		"<piecewise><piece><cn>5</cn><apply><lt/><pi/><cn>3</cn></apply></piece><otherwise><cn>6</cn></otherwise></piecewise>": "6",
	} {
		modeltest.Reads(t, sbml.Read, level3("2", reactions+definitions+assigning("two", formula)), fmt.Sprintf(describe, want, "2"))
	}
	modeltest.Reads(t, sbml.Read, level3("2", reactions+assigning("used", "<cn>7</cn>")), fmt.Sprintf(describe, "2", "-4"))
	nine := strings.Replace(reactions, `"3"/>`, `"3"><stoichiometryMath><math><cn>9</cn></math></stoichiometryMath></speciesReference>`, 1)
	modeltest.Reads(t, sbml.Read, level3("2", nine), fmt.Sprintf(describe, "2", "8"))
}

func TestRAVEN1(t *testing.T) {
	modeltest.Reads(t, sbml.Read, `<sbml level="2"><model><listOfSpecies>
<species id="E_1" name="g" boundaryCondition="true"/><species id="Cx_1" name="h:i" boundaryCondition="true"/></listOfSpecies>
<listOfReactions><reaction id="R_r"><listOfModifiers><modifierSpeciesReference species="E_1"/><modifierSpeciesReference species="Cx_1"/></listOfModifiers>
<kineticLaw><listOfParameters><parameter id="LB_R_r" name="LOWER_BOUND" value=" 1.0"/><parameter id="UB_R_r" name="UPPER_BOUND" value="5"/>
<parameter id="OBJ_R_r" name="OBJECTIVE_COEFFICIENT" value="1"/></listOfParameters></kineticLaw></reaction>
<reaction id="R_r"><notes><p>GPR_ASSOCIATION: j</p></notes></reaction></listOfReactions></model></sbml>`,
		"r[1,5]{g or (h and i)} r_2[-Inf,+Inf]{j} | max 1r")
}

func TestRefusals(t *testing.T) {
	with := func(old, replacement string) string {
		return level3("3", strings.Replace(reactions+userConstraint, old, replacement, 1))
	}
	plus := func(more string) string { return level3("2", reactions+more) }
	modeltest.Refuses(t, sbml.Read, map[string]string{
		"":                                 "no <sbml> element",
		"<html/>":                          "not SBML",
		`<sbml level="1"/>`:                "Level 1",
		plus("")[:700]:                     "ends inside",
		with("</reaction>", "</reactoin>"): "line 16",
		with(`"top"`, `"tip"`):             `parameter "tip", which is not declared`,
		with(`"M_x"`, `"M_y"`):             `species "M_y", which is not declared`,
		with(`"3"`, `"3,5"`):               `"3,5" where a number is needed`,
		with(`"linear"`, `"quadratic"`):    "mine is quadratic",
		with("<fbc:or>", strings.Repeat("<fbc:or>", 2000)):                                               "nested deeper",
		plus(assigning("two", "<ci>two</ci>")):                                                           "two depends on itself",
		plus(assigning("two", "<csymbol>t</csymbol>")):                                                   "two uses <csymbol>",
		plus(assigning("used", "<apply><divide/><cn>0</cn><cn>0</cn></apply>")):                          "used does not come to a number",
		plus(assigning("two", "<ci>top</ci>") + `<listOfRules><rateRule variable="top"/></listOfRules>`): "top is changed by <rateRule>",
		plus(`<listOfReactions><reaction id="R_out"/></listOfReactions>`):                                "the id of two reactions",
		plus(`<listOfRules><algebraicRule/></listOfRules>`):                                              "<algebraicRule> is not supported",
		plus(`<comp:listOfSubmodels><comp:submodel/></comp:listOfSubmodels>`):                            "flatten",
	})
}

func FuzzRead(f *testing.F) {
	modeltest.Fuzz(f, sbml.Read, level2, level3("3", reactions+userConstraint),
		level3("2", reactions+definitions+assigning("two", "<apply><ci>less</ci><cn>9</cn><ci>slack</ci></apply>")))
}
