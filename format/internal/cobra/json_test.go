package cobra_test

import (
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/cobra"
	"github.com/carom-mc/carom/format/internal/modeltest"
)

const plain = `{"id": "demo", "reactions": [
  {"id": "in", "metabolites": {"b": 1, "a": 2}, "lower_bound": 0, "upper_bound": "inf", "gene_reaction_rule": "g1 or g2"},
  {"id": "out", "metabolites": {"a": -1}, "lower_bound": -1, "upper_bound": 5, "objective_coefficient": 1, "notes": {}}
], "metabolites": [{"id": "a"}, {"id": "b", "_bound": 3, "_constraint_sense": "L"}], "genes": [{"id": "g1"}], "version": 1}`

func TestRead(t *testing.T) {
	const want = "in[0,+Inf]{g1 or g2} out[-1,5] | a: 2in -1out [0,0] | b: 1in [-Inf,3] | max 1out"
	modeltest.Reads(t, cobra.ReadJSON, plain, want)
	modeltest.Reads(t, cobra.ReadJSON, "\ufeff"+strings.ReplaceAll(plain, "\n", "\r\n"), want)
}

func TestDescriptions(t *testing.T) {
	for annotation, isExchange := range map[string]bool{
		`{}`:                                    true,
		`[["sbo", "SBO:0000628"]]`:              true,
		`{"note": "sbo", "x": "SBO:0000628"}`:   true,
		`{"sbo": null, "x": "SBO:0000628"}`:     true,
		`{"sbo": [], "x": "SBO:0000628"}`:       true,
		`{"x": ["y"], "sbo" : "SBO:0000628"}`:   false,
		"{\"SBO\": [\n \"SBO:0000628\", \"\"]}": false,
	} {
		s, err := cobra.ReadJSON(strings.NewReader(`{"metabolites": [{"id": "a", "compartment": "e"}], "reactions": [{"id": "r", "name": "\u03b1 \"x\"",
			"subsystem": ["β", "c"], "metabolites": {"a": -1}, "lower_bound": 0, "upper_bound": 1, "annotation": ` + annotation + `}]}`))
		if err != nil {
			t.Fatal(err)
		}
		if a := s.Annotation(0); a.Exchange != isExchange || a.LongName != `α "x"` || strings.Join(a.Subsystems, "+") != "β+c" {
			t.Errorf("%s: got %+v", annotation, a)
		}
	}
}

func TestPythonsConstants(t *testing.T) {
	modeltest.Reads(t, cobra.ReadJSON, `{"metabolites": [], "reactions": [{"id": "NaN \"Infinity\\", "metabolites": {}, "name": NaN,
		"lower_bound": -Infinity, "upper_bound": Infinity, "gene_reaction_rule": NaN, "notes": [NaN,Infinity]}]}`, `NaN "Infinity\[-Inf,+Inf]`)
}

func TestRepeatedIDs(t *testing.T) {
	entry := func(id string) string {
		return `{"id": "` + id + `", "metabolites": {"a": 1}, "lower_bound": 0, "upper_bound": 1}`
	}
	content := `{"metabolites": [{"id": "a"}, {"id": "a"}], "reactions": [` + entry("r") + "," + entry("r") + "," + entry("r_2") + "]}"
	notes := modeltest.Reads(t, cobra.ReadJSON, content, "r[0,1] r_3[0,1] r_2[0,1] | a: 1r 1r_3 1r_2 [0,0]")
	modeltest.Mentions(t, notes, "told apart by a number: r_3")
	modeltest.Mentions(t, notes, "count once: a")
}

const pooled = `{"enzyme_constraint": {"lowerbound": 0, "upperbound": 0.2, "kcat_MW": {"c": 4}}, "metabolites": [], "reactions": [
	{"id": "a", "metabolites": {}, "lower_bound": 0, "upper_bound": 9, "kcat_MW": 20},
	{"id": "b", "metabolites": {}, "lower_bound": -9, "upper_bound": 9, "kcat_MW": ""},
	{"id": "c", "metabolites": {}, "lower_bound": 0, "upper_bound": 9}]}`

func TestEnzymePool(t *testing.T) {
	modeltest.Reads(t, cobra.ReadJSON, pooled, "a[0,9] b[-9,9] c[0,9] | enzyme_pool: 0.05a 0.25c [0,0.2]")
	modeltest.Refuses(t, cobra.ReadJSON, map[string]string{
		strings.Replace(pooled, `""`, "3", 1):           "b is reversible",
		strings.Replace(pooled, "upperbound", "top", 1): `needs "lowerbound" and "upperbound"`,
	})
}

func TestRefusals(t *testing.T) {
	with := func(old, replacement string) string { return strings.Replace(plain, old, replacement, 1) }
	modeltest.Refuses(t, cobra.ReadJSON, map[string]string{
		"[]":                 "must start with {",
		"{}":                 "not a COBRA model",
		plain[:200]:          "ends before",
		plain + plain:        "more after the end",
		with(`"inf"`, `NaN`): "NaN is not a number",
		with(`"inf"`, `Inf`): "invalid character",
		with(`{"id": "a"}`, `{"id": "a"}, {"id": "a", "compartment": "e"}`): `two different metabolites have the id "a"`,
		with(`{"id": "a"}, `, ""):                                     "does not list: a",
		with(`"lower_bound": -1,`, ""):                                `reaction "out" needs`,
		with(`"inf"`, `"lots"`):                                       `reaction 1: "lots" is not a number`,
		with(`"notes": {}`, `"variable_kind": "integer"`):             "relax them",
		with(`"version": 1`, `"user_defined_constraints": [{}]`):      "not supported",
		with(`"version": 1`, `"deep": `+strings.Repeat("[", 100_000)): "max depth",
	})
}

func FuzzReadJSON(f *testing.F) { modeltest.Fuzz(f, cobra.ReadJSON, plain, pooled) }
