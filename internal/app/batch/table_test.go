package batch_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/batch"
)

func readTable(t *testing.T, content string) ([]batch.Row, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("table.csv", []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	rows, _, err := batch.ReadTable("table.csv")
	return rows, err
}

func TestRowsBecomeConditionsOnEachModel(t *testing.T) {
	rows, err := readTable(t, "Name,Knock-out,Knock-out,Fraction,Model,Note\nwild type,,,,,x\n,a; b,c,90%,,\n,d,,,own.xml.gz,\n")
	if err != nil {
		t.Fatal(err)
	}
	conditions, err := batch.Combine([]string{"data/one.xml", "all.mat:two"}, rows, []string{"--ess=5"}, 1)
	got, seeds := map[string]string{}, map[uint64]bool{}
	for _, c := range conditions {
		got[c.Name], seeds[c.Seed] = c.Model+" "+strings.Join(c.Flags, " "), true
	}
	const edits = " --ess=5 --knockout=a --knockout=b --knockout=c --fraction=0.9"
	want := map[string]string{
		"one_wild_type": "data/one.xml --ess=5", "all_two_wild_type": "all.mat:two --ess=5",
		"one_a_b_c_0.9": "data/one.xml" + edits, "all_two_a_b_c_0.9": "all.mat:two" + edits,
		"own_d": "own.xml.gz --ess=5 --knockout=d",
	}
	if err != nil || !reflect.DeepEqual(got, want) || len(seeds) != len(want) {
		t.Errorf("got %q with %d seeds (%v)", got, len(seeds), err)
	}
}

func FuzzNamesStayInsideTheFolder(f *testing.F) {
	for _, name := range []string{"../../etc", "..", "=1+1", "-rf", `a\b`, strings.Repeat("é", 200)} {
		f.Add("name,bound\n" + name + ",x=0:1\n," + name + "\n")
	}
	f.Fuzz(func(t *testing.T, content string) {
		rows, err := readTable(t, content)
		var conditions []batch.Condition
		if err == nil {
			conditions, err = batch.Combine([]string{"m.lp"}, rows, nil, 0)
		}
		if err != nil && !errors.Is(err, carom.ErrInvalid) {
			t.Fatal(err)
		}
		for _, c := range conditions {
			if !filepath.IsLocal(c.Name) || filepath.Base(c.Name) != c.Name || len(c.Name) > 200 || strings.ContainsAny(c.Name[:1], ".-+=@") {
				t.Fatalf("the name %q is not safe", c.Name)
			}
		}
	})
}

func TestNamesThatDifferInSignsStayApart(t *testing.T) {
	rows := []batch.Row{{Name: "+O2"}, {Name: "-O2"}, {Name: "O2"}, {Name: "+N"}, {Name: "a b"}, {Name: "a_b"}}
	conditions, err := batch.Combine([]string{"m.xml"}, rows, nil, 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"plus_O2", "minus_O2", "O2", "N", "a_b_806c5cd3", "a_b"} {
		if conditions[i].Name != want {
			t.Errorf("%s is called %s, want %s", rows[i].Name, conditions[i].Name, want)
		}
	}
}
