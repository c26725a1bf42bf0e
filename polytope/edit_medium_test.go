package polytope_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom/polytope"
)

// reacting builds a network from lines such as "id lower upper metabolite:coefficient".
func reacting(lines ...string) *polytope.System {
	s := new(polytope.System)
	for j, line := range lines {
		var v polytope.Variable
		_, _ = fmt.Sscan(line, &v.Name, &v.Lower, &v.Upper)
		s.Variables = append(s.Variables, v)
		for _, word := range strings.Fields(line)[3:] {
			name, coefficient, _ := strings.Cut(word, ":")
			i := slices.IndexFunc(s.Rows, func(row polytope.Row) bool { return row.Name == name })
			if i < 0 {
				i, s.Rows = len(s.Rows), append(s.Rows, polytope.Row{Name: name})
			}
			term := polytope.Term{Variable: j}
			_, _ = fmt.Sscan(coefficient, &term.Coefficient)
			s.Rows[i].Terms = append(s.Rows[i].Terms, term)
		}
	}
	return s
}

func TestMedium(t *testing.T) {
	s := reacting("EX_a -9 9 a:-1", "EX_b -9 9 b:1", "EX_c 1 9 c:-1", "SK_c -9 9 c:-1", "r -9 9 a:-1 b:-1 c:1")
	const rest = " {EX_c 1 9} {SK_c -9 9} {r -9 9}]"
	for want, uptakes := range map[string]map[string]float64{
		"[{EX_a 0 9} {EX_b -9 0}" + rest:   nil,
		"[{EX_a -20 9} {EX_b -9 0}" + rest: {"R_EX_a": 20},
		"[{EX_a -9 9} {EX_b -9 3}" + rest:  {"EX_a": math.NaN(), "EX_b": 3},
		"r is no exchange":                 {"r": 1},
		`no exchange "a"`:                  {"a": 1},
		"positive number":                  {"EX_a": -1},
		"EX_a is listed twice":             {"EX_a": 1, "R_EX_a": 2},
	} {
		edited, err := s.WithMedium(uptakes)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(edited.Variables)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", uptakes, got, want)
		}
	}
	s.Annotations = []polytope.Annotation{3: {Exchange: true}}
	if edited, _ := s.WithMedium(nil); edited.Variables[0].Lower != -9 || edited.Variables[3].Lower != 0 {
		t.Errorf("the model's own marks were not followed: %v", edited.Variables)
	}
}

func TestAMediumKeepsTheLimitOfASplitExchange(t *testing.T) {
	s := reacting("EX_a 0 9 a:-1", "EX_a_REV 0 2 a:1", "EX_b 0 9 b:-1", "EX_b_REV 0 3 b:1")
	edited, err := s.WithMedium(map[string]float64{"EX_a": math.NaN()})
	if err != nil || edited.Variables[1].Upper != 2 || edited.Variables[3].Upper != 0 {
		t.Errorf("got %v (%v)", edited, err)
	}
}

func TestNetFluxes(t *testing.T) {
	s := reacting("EX 0 9 a:-1", "EX_REV 0 9 a:1",
		"arm_R 0 9 a:-1 pmet_R:1", "RNo1 0 9 pmet_R:-1 b:1 prot_P:-0.1", "RNo2 0 9 pmet_R:-1 b:1 prot_Q:-0.2", "R_REVNo1 0 9 b:-1 a:1 prot_P:-0.3",
		"T_REV_EXP_1 0 9 c:-1 b:1", "T_EXP_1 0 9 b:-1 c:1", "U_f 0 9 c:-1", "U_b 0 9 c:1", "V_num1 0 9 c:-1", "V_reverse 0 9 c:1",
		"DM_x_b 0 9 b:-1", "W 0 9 a:-1", "W_REV 0 9 b:1", "draw_P 0 inf prot_P:1")
	edited, err := s.WithNetFluxes()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for j := len(s.Variables); j < len(edited.Variables); j++ {
		got = append(got, edited.Variables[j].Name+" = "+edited.Annotation(j).Equation)
	}
	want := []string{
		"EX_net = EX − EX_REV", "R_net = RNo1 + RNo2 − R_REVNo1", "T_net = T_EXP_1 − T_REV_EXP_1", "U_net = U_f − U_b", "V_net = V_num1 − V_reverse",
	}
	if !slices.Equal(got, want) || !strings.HasSuffix(edited.Notes[1], ": W") {
		t.Errorf("got %q and %q", got, edited.Notes)
	}
	if signs := edited.UptakeSigns(); signs[0] != -1 || signs[1] != 1 {
		t.Errorf("the net rows hide the exchanges: %v", signs)
	}
	// A clip of 1 would stop the net flux at −1, though its parts allow −9.
	edited, _ = edited.WithClip(1)
	edited, _ = edited.WithObjective(polytope.Objective{Terms: []polytope.Term{{Variable: len(s.Variables), Coefficient: 1}}})
	if least, _, err := edited.Optimize(t.Context()); err != nil || math.Abs(least+9) > 1e-9 {
		t.Errorf("the least net exchange is %v (%v), want -9", least, err)
	}
	if _, err := reacting("a 0 1 m:1", "a_b 0 1 n:1").WithNetFluxes(); err == nil {
		t.Error("a net flux was made of different reactions")
	}
}

func TestAKnockoutTakesEveryPartOfASplitReaction(t *testing.T) {
	s := reacting("P 0 9 a:-1 b:1", "P_reverse 0 9 a:1 b:-1", "Q_EXP_1 0 9 b:-1 prot_A:-1", "Q_EXP_2 0 9 b:-1 prot_B:-2", "W 0 9 a:-1", "W_REV 0 9 b:1")
	withNets, _ := s.WithNetFluxes()
	withRow, _ := s.WithRow(polytope.Row{Terms: []polytope.Term{{Variable: 1, Coefficient: 1}}})
	for _, c := range []struct {
		system   *polytope.System
		id, want string
	}{
		{s, "P", "P P_reverse"}, {s, "P_reverse", "P_reverse"}, {s, "R_Q", "Q_EXP_1 Q_EXP_2"}, {s, "Q_EXP_2", "Q_EXP_2"}, {s, "W", "W"},
		{withNets, "P", "P P_reverse"}, {withNets, "Q_net", "Q_EXP_1 Q_EXP_2"}, {withRow, "P", "P P_reverse"},
	} {
		edited, err := c.system.WithKnockout(c.id)
		if err != nil {
			t.Fatal(err)
		}
		var stopped []string
		for _, v := range edited.Variables {
			if v.Upper == 0 {
				stopped = append(stopped, v.Name)
			}
		}
		if got := strings.Join(stopped, " "); got != c.want {
			t.Errorf("%s stops %s, want %s", c.id, got, c.want)
		}
	}
}

func TestAKnockoutSaysWhenGenesHaveNoNames(t *testing.T) {
	s := reacting("P 0 9 a:-1")
	s.Annotations = []polytope.Annotation{{GeneRule: "ENSG1"}}
	if _, err := s.WithKnockout("LDHA"); err == nil || !strings.Contains(err.Error(), "only ids such as ENSG1") {
		t.Errorf("got %v", err)
	}
}
