package bif_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/bif"
)

const (
	rows    = "(yes) 0.5, 0.25, 0.25;\n(no) 0, 0.25, 0.75;"
	network = `network lawn { property "made; by hand"; }
variable rain { type discrete [ 2 ] { yes, no }; property position = (1, 2); }
variable grass { type discrete[3] { "very wet", 5-12, Dry/Brown }; } // a comment
/* another
comment */ probability ( rain ) { table 0.25 0.75; }
probability ( grass | rain ) {
` + rows + "\n}\n"
)

func ExampleRead() {
	m, _ := bif.Read(strings.NewReader(network))
	fmt.Printf("%q %q\n%v\n", m.Names, m.Labels[1], m.Factors[1])
	// Output:
	// ["rain" "grass"] ["very wet" "5-12" "Dry/Brown"]
	// {[0 1] [0.5 0.25 0.25 0 0.25 0.75]}
}

func TestEveryFormOfATableAgrees(t *testing.T) {
	want, _ := bif.Read(strings.NewReader(network))
	for name, form := range map[string]string{
		"rows in another order": "(no) 0, 0.25, 0.75;\r\n(yes) 0.5, 0.25, 0.25;",
		"default":               "default 0, 0.25, 0.75; (yes) 0.5, 0.25, 0.25;",
		"whole table":           "TABLE 0.5 0 0.25 0.25 0.25 0.75;",
	} {
		got, err := bif.Read(strings.NewReader(strings.Replace(network, rows, form, 1)))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestNamesAsDataHaveThem(t *testing.T) {
	want, _ := bif.Read(strings.NewReader(network))
	for _, states := range [][2]string{{"very low", "very low indeed"}, {"(0_5]", "(5_10]"}, {"(0, 5]", "[5, 10)"}, {"a|b", ":-("}} {
		text := strings.NewReplacer("yes", states[0], "no)", states[1]+")", "no }", states[1]+" }", "rain", "rain (mm)").Replace(network)
		got, err := bif.Read(strings.NewReader(text))
		if err != nil || !reflect.DeepEqual(got.Factors, want.Factors) || [2]string(got.Labels[0]) != states || got.Names[0] != "rain (mm)" {
			t.Errorf("%q: got %v, %v", states, got, err)
		}
	}
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	for _, c := range []struct{ old, changed, want string }{
		{"(no) 0, 0.25, 0.75;", "", "the row (no) of grass is missing"},
		{"(no)", "(yes)", "the row (yes) of grass is given twice"},
		{"(no)", "(maybe)", `line 8: expected a state of rain, not "maybe"`},
		{"0, 0.25, 0.75", "0, 0.25, 0.5", "the row (no) of grass sums to 0.75"},
		{"0, 0.25, 0.75", "0.25, 0.75", "line 8: expected 3 probabilities, not 2"},
		{"grass | rain", "grass | snow", `line 6: expected a variable that has been declared, not "snow"`},
		{"[ 2 ]", "[ 3 ]", "should have 3 states, but lists 2"},
		{"( rain ) { table 0.25 0.75; }", "( rain | grass ) { default 0.5 0.5; }", "has a cycle"},
		{"probability ( rain ) { table 0.25 0.75; }", "", `"rain" has no probability block`},
		{"0.75;\n}", "0.75;", `the file ends where "}" should be`},
	} {
		_, err := bif.Read(strings.NewReader(strings.Replace(network, c.old, c.changed, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.changed, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(network)
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := bif.Read(strings.NewReader(text)); err == nil && m.Validate() != nil {
			t.Errorf("read a malformed model: %v", m.Validate())
		}
	})
}
