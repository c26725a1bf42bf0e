package uai_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/uai"
)

const pair = "MARKOV\n2\n2 3\n2\n1 0\n2 0 1\n\n2\n0.5 2\n6\n1 2 3\n4 5 0\n"

func ExampleRead() {
	m, _ := uai.Read(strings.NewReader(pair))
	fmt.Println(m.Sizes, m.Factors)
	// Output: [2 3] [{[0] [0.5 2]} {[0 1] [1 2 3 4 5 0]}]
}

func TestLayoutDoesNotMatter(t *testing.T) {
	want, _ := uai.Read(strings.NewReader(pair))
	for _, text := range []string{
		strings.ReplaceAll(pair, "\n", " "),
		strings.ReplaceAll(pair, "\n", " # note\r\n"),
		"\ufeffMarkov network of a pair\n" + strings.ToLower(pair),
	} {
		if got, err := uai.Read(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	for _, c := range []struct{ old, changed, want string }{
		{"MARKOV", "", "starts with MARKOV or BAYES"},
		{"2 0 1", "2 0 2", "line 6: a variable should be from 0 to 1"},
		{"2 0 1", "2 1 1", "line 6: variable 1 appears twice"},
		{"\n6\n", "\n5\n", "line 10: factor 1 has 5 entries, but its variables need 6"},
		{"0.5", "-0.5", "line 9: a table's entry cannot be negative"},
		{"0.5", "1e-400", "line 9: the entry 1e-400 is too small"},
		{"4 5 0", "4 5", "the file ends where a table's entry should be"},
		{"4 5 0", "4 5 0 7", `line 12: "7" follows the last table`},
		{"2 3\n", "60000 60000\n", "line 6: the table exceeds the limit"},
	} {
		_, err := uai.Read(strings.NewReader(strings.Replace(pair, c.old, c.changed, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.changed, err, c.want)
		}
	}
}

func TestDialectsOfBayes(t *testing.T) {
	const family = "BAYES\n3\n2 2 2\n3\n1 0 %[1]s\n1 1 %[1]s\n3 0 1 2 %[1]s\n2 .9 .1\n2 .2 .8\n8 %[2]s"
	for _, c := range []struct{ remark, table, want string }{
		{"", ".5 .5 .1 .9 .9 .1 0 0", "<nil>"},
		{"", ".5 .1 .9 .5 .5 .9 .1 .5", "row 1 of factor 2 sums to 0.6"},
		{"  # A", ".5 .5 .1 .9 .9 .1 .5 .5", "pyAgrum"},
	} {
		if _, err := uai.Read(strings.NewReader(fmt.Sprintf(family, c.remark, c.table))); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %s", c.table, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pair)
	f.Add("BAYES 1 2 2 1 0 # A\n0\n2 .5 .5 1 1")
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := uai.Read(strings.NewReader(text)); err == nil && m.Validate() != nil {
			t.Errorf("read a malformed model: %v", m.Validate())
		}
	})
}
