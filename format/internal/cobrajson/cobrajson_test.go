package cobrajson_test

import (
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/cobrajson"
	"github.com/carom-mc/carom/format/internal/modeltest"
)

const plain = `{"id": "demo", "reactions": [
  {"id": "in", "metabolites": {"b": 1, "a": 2}, "lower_bound": 0, "upper_bound": "inf", "gene_reaction_rule": "g1 or g2"},
  {"id": "out", "metabolites": {"a": -1}, "lower_bound": -1, "upper_bound": 5, "objective_coefficient": 1, "notes": {}}
], "metabolites": [{"id": "a"}, {"id": "b", "_bound": 3, "_constraint_sense": "L"}], "genes": [{"id": "g1"}], "version": 1}`

func TestRead(t *testing.T) {
	const want = "in[0,+Inf]{g1 or g2} out[-1,5] | a: 2in -1out [0,0] | b: 1in [-Inf,3] | max 1out"
	modeltest.Reads(t, cobrajson.Read, plain, want)
	modeltest.Reads(t, cobrajson.Read, "\ufeff"+strings.ReplaceAll(plain, "\n", "\r\n"), want)
}

func TestRefusals(t *testing.T) {
	with := func(old, replacement string) string { return strings.Replace(plain, old, replacement, 1) }
	modeltest.Refuses(t, cobrajson.Read, map[string]string{
		"[]":                           "must start with {",
		"{}":                           "not a COBRA model",
		plain[:200]:                    "ends before",
		plain + plain:                  "more after the end",
		with(`"out"`, `"in"`):          `two variables are named "in"`,
		with(`{"id": "a"}, `, ""):      "does not list: a",
		with(`"lower_bound": -1,`, ""): `reaction "out" needs`,
		with(`"inf"`, `"lots"`):        `reaction 1: "lots" is not a number`,
		with(`"notes": {}`, `"variable_kind": "integer"`):             "--relax",
		with(`"version": 1`, `"user_defined_constraints": [{}]`):      "not supported",
		with(`"version": 1`, `"deep": `+strings.Repeat("[", 100_000)): "max depth",
	})
}

func FuzzRead(f *testing.F) { modeltest.Fuzz(f, cobrajson.Read, plain) }
