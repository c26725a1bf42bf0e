package markov_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/carom-mc/carom/format/chains"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/markov"
)

func TestRealChains(t *testing.T) {
	var answers map[string]struct {
		Irreducible bool
		Gap         float64   `json:"absolute_gap"`
		Time        float64   `json:"t_mix"`
		Absorption  []float64 `json:"mean_steps_to_D"`
		Stationary  []float64
	}
	if err := json.Unmarshal(must(os.ReadFile(testkit.RealFile(t, "chains/answers.json"))), &answers); err != nil || len(answers) == 0 {
		t.Fatal("no answers: ", err)
	}
	for name, want := range answers {
		t.Run(name, func(t *testing.T) {
			c := must(chains.ReadFile(testkit.RealFile(t, "chains/"+name), chains.Options{})).Matrix
			r := must(markov.Analyze(t.Context(), c, quick))
			if (len(r.Classes) == 1) != want.Irreducible {
				t.Errorf("there are %d classes", len(r.Classes))
			}
			for i, mass := range lawOf(c, r.Classes) {
				near(t, "a mass", mass, want.Stationary[i], 1e-13)
			}
			if exact(t, "the absolute gap", r.AbsoluteGap, want.Gap); want.Time > 0 {
				exact(t, "the mixing time", r.Time, want.Time)
			}
			for i, time := range want.Absorption {
				near(t, "a time to absorption", r.Absorption.Time[i], time, 1e-12)
			}
		})
	}
}
