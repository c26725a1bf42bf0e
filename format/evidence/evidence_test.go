package evidence_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/evidence"
)

var lawn = &discrete.Model{
	Sizes:  []int{2, 2, 3},
	Names:  []string{"rain", "hose", "depth"},
	Labels: [][]string{{"yes", "no"}, {"True", "False"}, {"<5", "5-12", ">=12"}},
}

func ExampleRead() {
	fmt.Println(evidence.Read(strings.NewReader("rain = no"), lawn))
	// Output: map[0:1] <nil>
}

var forms = []string{
	"2 1 0 2 2",
	"1\n2\n1 0\n2 2\n",
	`{"hose": true, "depth": ">=12"}`,
	`{"evidence": {"hose": "True", "depth": ">=12"}, "other": 1}`,
	"hose=True, depth=>=12",
	"# seen\r\nHose : true\r\n\r\ndepth = >=12\r\n",
	"Seen today\n\nvalue,note,variable\nTrue,by the gate,hose\n>=12,,depth\n",
	"variable;state\nhose;True\n\"depth\";\">=12\"\n",
}

func TestEveryFormAgrees(t *testing.T) {
	for _, text := range forms {
		got, err := evidence.Read(strings.NewReader(text), lawn)
		if err != nil || !maps.Equal(got, discrete.Evidence{1: 0, 2: 2}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestStatesWithSpacesAndCommas(t *testing.T) {
	m := &discrete.Model{Sizes: []int{2}, Names: []string{"rain (mm)"}, Labels: [][]string{{"(0, 5]", "(5, 10]"}}}
	if got, err := evidence.Read(strings.NewReader("rain (mm) = (5, 10]\n"), m); err != nil || got[0] != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestNoEvidence(t *testing.T) {
	for _, text := range []string{"", "0\n", "1\n0\n", "{}"} {
		if got, err := evidence.Read(strings.NewReader(text), lawn); err != nil || len(got) != 0 {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"2 1 0":             "promises 2 pairs",
		"1 3 0":             "there is no variable 3",
		"1 0 2":             "variable 0 has no value 2",
		"snow=yes":          `line 1: the network has no variable "snow"`,
		"rain=maybe":        "its states are yes, no",
		"rain=yes\nrain=no": "line 2: variable rain is observed as both yes and no",
		"rain":              `expected "name = value"`,
		`{"rain": [1, 0]}`:  "one state",
	} {
		if _, err := evidence.Read(strings.NewReader(text), lawn); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range []*discrete.Model{lawn, {Sizes: lawn.Sizes}} {
			observed, _ := evidence.Read(strings.NewReader(text), m)
			for v, value := range observed {
				if value < 0 || value >= m.Sizes[v] {
					t.Errorf("variable %d has the value %d", v, value)
				}
			}
		}
	})
}
