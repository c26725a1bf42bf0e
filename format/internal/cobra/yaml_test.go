package cobra_test

import (
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/cobra"
	"github.com/carom-mc/carom/format/internal/modeltest"
)

const raven = `---
!!omap
- metaData:
    id: "demo"
    defaultLB: "-1000"
- metabolites:
    - !!omap
      - id: "a"
      - annotation: !!omap
          - sbo: "SBO:0000247"
- reactions:
    - !!omap
      - id: "1"
      - metabolites: !!omap
          - a: 2
      - lower_bound: 0
      - upper_bound: .inf
      - gene_reaction_rule: "g1 or g2"
      - subsystem:
          - "Uptake"
    - !!omap
      - id: "no"
      - metabolites: !!omap
          - a: -1e-3
      - upper_bound: 5
      - objective_coefficient: 1
    - !!omap
      - id: "idle"
      - metabolites: !!omap
      - upper_bound: 0
- ec-rxns:
    - !!omap
      - id: "1"
`

const mapped = `metabolites: [{id: a}]
low: &low -1000
reactions:
- {id: 1, metabolites: {a: 2}, lower_bound: 0, upper_bound: inf, gene_reaction_rule: g1 or g2, annotation: [x]}
- {id: no, metabolites: {a: -0.001}, lower_bound: *low, upper_bound: 5, objective_coefficient: 1.0, gene_reaction_rule: null}
- {id: idle, metabolites: {}, lower_bound: *low, upper_bound: 0}
`

func TestYAML(t *testing.T) {
	const want = "1[0,+Inf]{g1 or g2} no[-1000,5] idle[-1000,0] | a: 21 -0.001no [0,0] | max 1no"
	for _, content := range []string{raven, mapped, "\ufeff" + strings.ReplaceAll(raven, "\n", "\r\n") + "---\n"} {
		modeltest.Reads(t, cobra.ReadYAML, content, want)
	}
}

func TestRAVENDoesNotEscapeItsTexts(t *testing.T) {
	const name = `the "so-called" C/C=C\C \`
	content := strings.NewReplacer(`- id: "1"`, `- id: "1"`+"\n      - name: \""+name+`"`, `"Uptake"`, `"5" ends"`, `"demo"`, `"a "demo""`).Replace(raven)
	for _, lineEnd := range []string{"\n", "\r\n"} {
		s, err := cobra.ReadYAML(strings.NewReader(strings.ReplaceAll(content, "\n", lineEnd)))
		if err != nil {
			t.Fatal(err)
		}
		if a := s.Annotation(0); a.LongName != name || a.Subsystems[0] != `5" ends` || s.Name != `a "demo"` {
			t.Errorf("got %+v in %s", a, s.Name)
		}
	}
}

func TestYAMLRefusals(t *testing.T) {
	with := func(old, replacement string) string { return strings.Replace(raven, old, replacement, 1) }
	modeltest.Refuses(t, cobra.ReadYAML, map[string]string{
		"":                               "empty",
		"name: tests":                    "not a COBRA model",
		"reactions: 3":                   "line 1: expected a list",
		raven + raven:                    "more after the end",
		with(`"no"`, `"no`):              "not valid YAML",
		with("5\n", "1,5\n"):             `line 25: "1,5" is not a number`,
		with("- a: 2", "- b: 2"):         "does not list: b",
		with("- a: 2", "- {a: 2, a: 1}"): `line 15: the key "a" repeats`,
		with("- upper_bound: 0", ""):     `line 27: reaction "idle" needs`,
		with("ec-rxns", "constraints"):   "not supported",
		strings.Repeat("[", 100_000):     "depth",
		strings.Repeat("- a\n", 1<<22):   "limit",
	})
}

func FuzzReadYAML(f *testing.F) { modeltest.Fuzz(f, cobra.ReadYAML, raven, mapped) }
