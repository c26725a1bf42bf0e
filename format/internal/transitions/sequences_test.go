package transitions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/transitions"
	"github.com/carom-mc/carom/markov"
)

func sequences(text string, sheet, byColumns bool) string {
	var s transitions.Sequences
	if err := s.Read(strings.NewReader(text), sheet, byColumns); err != nil {
		return err.Error()
	}
	s.Finish()
	return fmt.Sprintf("%q %v", s.Names, s.Runs)
}

func TestFormsOfSequences(t *testing.T) {
	const one, two, numbers = `["a" "b"] [[0 1 0 0]]`, `["a" "b"] [[0 1 0] [1 1]]`, `["2" "10"] [[1 0 1]]`
	for text, want := range map[string]string{
		"a\nb\na\na":                     one,
		"a b a a\n":                      one,
		"# seen\r\na, b, a, a\r\n":       one,
		"a\n\nb\n\na\n\na\n":             one,
		"My walk\n\nState\na\nb\na\na\n": one,
		"a;\nb;\na;\na;\n":               one,
		"\"a\",\"b\",\"a\",\"a\"\n":      one,
		",0\n0,a\n1,b\n2,a\n3,a\n":       one,
		"date,state\n2020-01-04,a\n2020-01-03,a\n2020-01-02,b\n2020-01-01,a\n": one,
		"a\nb\na\n\nb\nb\n":   two,
		"a\nb\na\nNA\nb\nb\n": two,
		"a b a\n\nb b\n":      two,
		"a\tb\ta\nb\tb\t\n":   two,
		"id;State;time;note\n7;a;1;\n8;b;2;x\n7;a;3;\n7;b;2;\n8;b;1;\n": two,
		"10\n2\n10\n":                    numbers,
		"1.0e+01\n2.0e+00\n10\n":         numbers,
		"regime\n10\n2\n10\n":            numbers,
		"sun\nlight rain\nsun\nSun\n":    `["sun" "light rain" "Sun"] [[0 1 0 2]]`,
		"customer,state\nx,a\nx,b\n":     `head it "sequence"`,
		"t,state\n1,a\n2,b\n1,a\n":       "comes twice",
		"run1,run2\na,b\nb,b\na,\n":      "holds no state that the others do",
		"1,a\n2,b\n3,a\n4,a\n5,b\n6,b\n": "a label of its own",
	} {
		if got := sequences(text, false, false); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
	if got := sequences("run1,run2\na,b\nb,b\na,\n", true, true); got != two {
		t.Errorf("columns give %s", got)
	}
	if got := sequences("weather\na\nb\na\na\n", true, false); got != one {
		t.Errorf("a sheet's heading gives %s", got)
	}
}

func FuzzSequences(f *testing.F) {
	f.Add("state\na\nb\n\na\nNA\nb\n", false, false)
	f.Add("id,time,state\n1,2,a\n1,1,b\n", true, false)
	f.Add(",x,y\n0,1.0,2\n1,2,\n2,1,1\n", true, true)
	f.Fuzz(func(t *testing.T, text string, sheet, byColumns bool) {
		var s transitions.Sequences
		if s.Read(strings.NewReader(text), sheet, byColumns) != nil {
			return
		}
		s.Finish()
		if c, err := markov.FromSequences(s.Names, s.Runs...); err == nil && c.Observed() > float64(len(text)) {
			t.Errorf("%v moves in %d bytes", c.Observed(), len(text))
		}
	})
}
