package format_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

func saved(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// oneNetwork is the same model in several formats.
var oneNetwork = map[string]string{
	"cell.json": `{"metabolites": [{"id": "a", "name": "sugar", "compartment": "e"}, {"id": "b", "name": "acid", "compartment": "c"}],
		"reactions": [
		{"id": "in", "metabolites": {"a": -1}, "lower_bound": -9, "upper_bound": 9},
		{"id": "split", "name": "Sugar lyase", "subsystem": "Glycolysis", "gene_reaction_rule": "b1",
		 "metabolites": {"a": -1, "b": 2}, "lower_bound": 0, "upper_bound": 9},
		{"id": "out", "metabolites": {"b": -1}, "lower_bound": 0, "upper_bound": 9}],
		"genes": [{"id": "b1", "name": "lyaA"}]}`,
	"cell.yml": `
metabolites: [{id: a, name: sugar, compartment: e}, {id: b, name: acid, compartment: c}]
genes: [{id: b1, name: lyaA}]
reactions:
- {id: in, metabolites: {a: -1}, lower_bound: -9, upper_bound: 9}
- {id: split, name: Sugar lyase, subsystem: [Glycolysis], gene_reaction_rule: b1, metabolites: {a: -1, b: 2}, lower_bound: 0, upper_bound: 9}
- {id: out, metabolites: {b: -1}, lower_bound: 0, upper_bound: 9}`,
	"cell.xml": `<sbml xmlns:fbc="http://www.sbml.org/sbml/level3/version1/fbc/version2"><model>
		<listOfSpecies><species id="M_a" name="sugar" compartment="e"/><species id="M_b" name="acid" compartment="c"/></listOfSpecies>
		<listOfParameters><parameter id="low" value="-9"/><parameter id="high" value="9"/></listOfParameters>
		<listOfReactions>
		<reaction id="R_in" fbc:lowerFluxBound="low" fbc:upperFluxBound="high">
		 <listOfReactants><speciesReference species="M_a"/></listOfReactants></reaction>
		<reaction id="R_split" name="Sugar lyase" reversible="false" fbc:upperFluxBound="high">
		 <listOfReactants><speciesReference species="M_a"/></listOfReactants>
		 <listOfProducts><speciesReference species="M_b" stoichiometry="2"/></listOfProducts>
		 <fbc:geneProductAssociation><fbc:geneProductRef fbc:geneProduct="G_b1"/></fbc:geneProductAssociation></reaction>
		<reaction id="R_out" reversible="false" fbc:upperFluxBound="high">
		 <listOfReactants><speciesReference species="M_b"/></listOfReactants></reaction></listOfReactions>
		<fbc:listOfGeneProducts><fbc:geneProduct fbc:id="G_b1" fbc:label="b1" fbc:name="lyaA"/></fbc:listOfGeneProducts>
		<groups:listOfGroups><groups:group groups:id="g1" groups:name="Glycolysis">
		 <groups:listOfMembers><groups:member groups:idRef="R_split"/></groups:listOfMembers></groups:group></groups:listOfGroups>
		</model></sbml>`,
}

func TestAnnotations(t *testing.T) {
	want := []polytope.Annotation{
		{Equation: "sugar [e] ⇌", Exchange: true},
		{LongName: "Sugar lyase", Subsystems: []string{"Glycolysis"}, GeneRule: "b1", Equation: "sugar [e] → 2 acid [c]"},
		{Equation: "acid [c] →"},
	}
	for name, content := range oneNetwork {
		system := read(t, saved(t, name, content))
		if !reflect.DeepEqual(system.Annotations, want) || !slices.Equal(system.Genes, []polytope.Gene{{ID: "b1", Name: "lyaA"}}) {
			t.Errorf("%s: got %+v and %+v", name, system.Annotations, system.Genes)
		}
	}
}

// The counts of exchanges are those of COBRApy's model.exchanges.
func TestRealAnnotations(t *testing.T) {
	for _, c := range []struct {
		file, id, subsystem string
		exchanges           int
	}{
		{"iML1515.json.gz", "PGI", "Glycolysis/Gluconeogenesis", 331},
		{"e_coli_core.mat", "PGI", "Glycolysis/Gluconeogenesis", 20},
		{"Ec_iAF1260_flux1_L2.xml.gz", "PGI", "GlycolysisGluconeogenesis", 299},
		{"yeast-GEM.mat", "r_0467", "Glycolysis / gluconeogenesis", 271},
	} {
		system, exchanges := read(t, testkit.RealFile(t, "models/"+c.file)), 0
		for j, a := range system.Annotations {
			if a.Exchange {
				exchanges++
			}
			if system.Variables[j].Name == c.id && (a.LongName == "" || a.Equation == "" || !slices.Contains(a.Subsystems, c.subsystem)) {
				t.Errorf("%s: %+v", c.file, a)
			}
		}
		if exchanges != c.exchanges {
			t.Errorf("%s has %d exchanges, want %d", c.file, exchanges, c.exchanges)
		}
	}
}

func TestRealSplitModels(t *testing.T) {
	for _, path := range []string{"hard/ecYeastGEM_batch.mat", "hard/eciML1515_batch.mat", "hard/ecHumanGEM_batch.mat", "models/recon2_2_irr.mat"} {
		system := read(t, testkit.RealFile(t, path))
		net, err := system.WithNetFluxes()
		if err != nil {
			t.Fatal(err)
		}
		if notes := net.Notes[len(system.Notes):]; len(notes) != 1 {
			t.Errorf("%s: %q", path, notes)
		}
	}
}
