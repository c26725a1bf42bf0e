package polytope_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carom-mc/carom/polytope"
)

func ruled(genes []polytope.Gene, rules ...string) *polytope.System {
	s := &polytope.System{Genes: genes}
	for _, rule := range rules {
		name, rule, _ := strings.Cut(rule, ": ")
		s.Variables = append(s.Variables, polytope.Variable{Name: name, Upper: 1})
		s.Annotations = append(s.Annotations, polytope.Annotation{GeneRule: rule})
	}
	return s
}

// stopped makes the knock-outs one after another, and lists what they stop.
func stopped(s *polytope.System, ids string) string {
	var names []string
	for id := range strings.SplitSeq(ids, ",") {
		var err error
		if s, err = s.WithKnockout(id); err != nil {
			return err.Error()
		}
	}
	for _, v := range s.Variables {
		if v.Upper == 0 {
			names = append(names, v.Name)
		}
	}
	return fmt.Sprint(names)
}

func TestKnockoutByCommonName(t *testing.T) {
	s := ruled([]polytope.Gene{
		{ID: "b1", Name: "zwf"}, {ID: "b2", Name: "pgi", Label: "YBR196C"}, {ID: "b3", Name: "b1"}, {ID: "idle", Name: "idl"},
		{ID: "7_AT1", Name: "LDHA"}, {ID: "7_AT2", Name: "LDHA"}, {ID: "b4", Name: "arg"}, {ID: "b5", Name: "ARG"},
	}, "G6PD: b1", "PGI: ", "ISO: b2", "X: b3", "LDH: 7_AT1 or 7_AT2", "A4: b4", "A5: b5")
	for id, want := range map[string]string{
		"zwf": "[G6PD]", "ZWF": "[G6PD]", "b1": "[G6PD]", "B2": "[ISO]", "PGI": "[PGI]", "pgi": "[ISO]", "G_PGI": "[ISO]",
		"ybr196c": "[ISO]", "LDHA": "[LDH]", "arg": "[A4]", "ARG": "[A5]", "idl": "[]",
		"Arg": "any of ARG, arg", "Pgi": "any of pgi, the reaction PGI", "zwg": "zwf",
	} {
		if got := stopped(s, id); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
	}
}

func TestGeneIDsThatLookLikeFormulas(t *testing.T) {
	s := ruled([]polytope.Gene{{ID: "x|1"}, {ID: "x|12"}, {ID: "tM(CAU)J1"}, {ID: "orf (2)"}, {ID: "(a"}},
		"bar: a and x|1", "other: (x|12)", "trna: (tM(CAU)J1 or orf (2)) and b", "seed: (a and fig|83333.1.peg.5)", "either: a|b")
	for ids, want := range map[string]string{
		"a": "[bar seed]", "x|1": "[bar]", "tM(CAU)J1": "[]", "tM(CAU)J1,orf (2)": "[trna]", "fig|83333.1.peg.5": "[seed]",
		"x|12,a,b": "[bar other trna seed either]",
	} {
		if got := stopped(s, ids); got != want {
			t.Errorf("%s: got %s, want %s", ids, got, want)
		}
	}
}

func FuzzGeneRules(f *testing.F) {
	f.Add("x(1)", "(x(1) and kb|2) || \u00a0c")
	f.Fuzz(func(t *testing.T, gene, rule string) {
		s := ruled([]polytope.Gene{{ID: gene}}, "r: "+rule)
		if edited, err := s.WithKnockout(s.GeneIDs()...); err == nil && edited.Variables[0].Lower != 0 {
			t.Error("a knock-out moved a bound off 0")
		}
	})
}
