package replications_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom/internal/app/replications"
	"github.com/carom-mc/carom/selection"
)

func TestForms(t *testing.T) {
	const plain = "[a b] [[1.5 3] [2 4]] false"
	for name, c := range map[string][2]string{
		"long":            {"system,value\na,1.5\nb,2\na,3\nb,4\n", plain},
		"spreadsheet":     {"My runs\n\nValue;Note;System\r\n1,5;x;a\r\n3;;a\r\n;;\r\n2;;b\r\n4;;b\r\n", plain},
		"own headings":    {"layout,throughput\na,1.5\nb,2\na,3\nb,4\n", plain},
		"data frame":      {",system,cost\n0,a,1.5\n1,b,2\n2,a,3\n3,b,4\n", plain},
		"joined":          {"system,value\na,1.5\nb,2\nsystem,value\na,3\nb,4\n", plain},
		"shuffled":        {"system,rep,value\na,20,3\nb,10,2\nb,20,4\na,10,1.5\n", plain},
		"runs numbered":   {"system,run,value\na,1,1.5\na,2,3\nb,3,2\nb,4,4\n", plain},
		"no last break":   {"system,value\na,1.5\nb,2\na,3\nb,4", plain},
		"wide":            {"a,b\n1.5,2\n3,4\n", plain},
		"wide, indexed":   {",a,b\n0,1.5,2\n1,3,4\n", plain},
		"wide with gap":   {"1,2\n,2.5\n3.5,4\n", "[1 2] [[NaN 3.5] [2.5 4]] false"},
		"look-alikes":     {"system,value\na b,1\nc,2\na\u00a0b,3\n", "[a b c] [[1 3] [2]] false"},
		"numbered":        {"system,value\n10,1\n9,2\n", "[9 10] [[2] [1]] false"},
		"paired by seed":  {"system,seed,value\na,5,1\na,8,2\na,6,3\nb,6,30\nb,5,10\n", "[a b] [[1 2 3] [10 NaN 30]] true"},
		"own, with a gap": {"system,replication,seed,value,run_seed\na,1,5,1,9\na,3,6,2,\nb,1,7,,\n", "[a b] [[1 NaN 2] []] false"},
	} {
		log, err := replications.Read(strings.NewReader(c[0]), nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := fmt.Sprint(log.Names, log.Values, log.CommonSeeds); got != c[1] {
			t.Errorf("%s: got %s, want %s", name, got, c[1])
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, message := range map[string]string{
		"":                                        "empty",
		"1,3.5\n2,4.5\n":                          "a number where a heading belongs",
		"a,3.5\nb,4.5\n":                          "a number where a heading belongs",
		"config,cost\n1,3.5\n2,4.5\n1,3\n":        "like labels",
		"a,b\nNaN,1\n2.5,3\n4,5\n":                "line 2, column 1",
		"system,value\n":                          "at least 2",
		"system,value\na,1\nb,2\na,3\nTotal,6\n":  "sums up",
		"a,a\n1.5,2\n":                            "two columns",
		"system,cost,time\na,1,2\n":               `headed "value"`,
		"system,value\na,1\nb,oops\n":             "line 3, column 2",
		"system,value\na,inf\n":                   "not a finite number",
		"system,value\na,1\n,2\n":                 "no name",
		"system,seed,value\na,1.2E+09,2\n":        "plain digits",
		"system,rep,value\na,1,2\na,1,3\nb,1,2\n": "twice",
		"system,replication,value,run_seed\na,999999999,1,1\nb,1,1,\n": "missing before it",
	} {
		if _, err := replications.Read(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q: got %v, want %q", text, err, message)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	names := []string{"=1+1", `a "b", c`, "1,000"}
	// The larger file is read as a stream.
	for _, count := range []int{30, 120_000} {
		rows := make([]selection.Replication, count)
		for i := range rows {
			rows[i] = selection.Replication{System: i % 3, Number: i / 3, Seed: uint64(i) * 7919, Value: 1e3 * math.Sin(float64(i))}
		}
		var file bytes.Buffer
		if _, err := (&replications.Log{Names: names, Rows: rows}).Copy(&file, 42); err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(file.Bytes(), []byte("\n=")) {
			t.Error("a name was written as a formula")
		}
		log, err := replications.Read(&file, nil)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(log.Names, names) || !slices.Equal(log.Rows, rows) || log.RunSeed != 42 {
			t.Errorf("%d rows came back changed: %q, seed %d", count, log.Names, log.RunSeed)
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range [][3]string{
		{"cut.csv", "system\nplain\ns=5;S=30\n", `["plain" "s=5;S=30"]`},
		{"plain.txt", "\ufeff# plans\r\ns=1,S=2\r\n\r\n big one \r\n", `["s=1,S=2" "big one"]`},
		{"sheet.csv", "Cost;Name\n1;a\n2;b\n", `["a" "b"]`},
		{"settings.csv", "system\nplain\ns=5;S=30\n", `["plain" "s=5;S=30"]`},
		{"both.csv", "name,system\nx,a\nx,b\n", `["a" "b"]`},
		{"bare.csv", "a\nb\n", `["a" "b"]`},
		{"titled.csv", "Plans for May\n\nSystem\na\nb\n", `["a" "b"]`},
		{"pasted.txt", "```\na\nb\n```\n", "line 1: this line is a Markdown fence"},
		{"summed.csv", "system,cost\na,1\nb,2\nTotal,3\n", `line 4, column 1: the row "Total" sums up`},
		{"estimators.csv", "system\nmode\nmedian\nmean\n", `["mode" "median" "mean"] <nil>`},
		{"twice.txt", "a\nb\na\n", "listed twice"},
		{"one.txt", "a\n", "at least 2"},
		{"tab.txt", "a\nb\tc\n", "line 2"},
	} {
		path := filepath.Join(t.TempDir(), c[0])
		if err := os.WriteFile(path, []byte(c[1]), 0o600); err != nil {
			t.Fatal(err)
		}
		names, err := replications.ReadNames(path)
		if got := fmt.Sprintf("%q %v", names, err); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %s, want %s", c[0], got, c[2])
		}
	}
}

func copied(t *testing.T, text string) string {
	t.Helper()
	log, err := replications.Read(strings.NewReader(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	var file strings.Builder
	if _, err := log.Copy(&file, 9); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestTheUsersOwnTextIsKept(t *testing.T) {
	const mine = "Runs of May\n\nwho;system;value;hours\nAnn, Bo;a;1,5;2,25\n# Bo;b;9;1\n=Cy;b;2;-3\nto do;a;;\n;b;;\n"
	const want = `# Runs of May
# Bo;b;9;1
system,replication,seed,value,run_seed,who,hours
a,1,,1.5,9,"Ann, Bo","2,25"
b,1,,2,,'=Cy,-3
a,2,,,,to do,
`
	if got := copied(t, mine); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := copied(t, want); got != want {
		t.Errorf("a second copy is\n%s", got)
	}
	var large strings.Builder
	for n := range 200_000 {
		fmt.Fprintf(&large, "b,%d,,0.125,,night shift,\n", n+2)
	}
	if text := want + large.String(); copied(t, text) != text {
		t.Error("a large file came back changed")
	}
}

// Wherever a file is cut, it is refused or every value that is read is whole.
func TestATornValueIsNeverData(t *testing.T) {
	const text = "system,replication,seed,value,run_seed\na,1,5,1.25,9\n\"b,c\",1,6,1.25,\na,2,7,1.25,\n\"b,c\",2,8,1.25,\n"
	read := 0
	for end := range len(text) + 1 {
		log, err := replications.Read(strings.NewReader(text[:end]), nil)
		if err != nil {
			continue
		}
		if read++; len(log.Names) != 2 || slices.ContainsFunc(log.Rows, func(r selection.Replication) bool { return r.Value != 1.25 }) {
			t.Errorf("%q gives %q, %v", text[:end], log.Names, log.Values)
		}
	}
	if read != 6 {
		t.Errorf("%d cuts were read, but 3 lines can each end with or without a break", read)
	}
}

func TestGivenNamesMatchExactlyFirst(t *testing.T) {
	log, err := replications.Read(strings.NewReader("system,value\na b,1\na\u00a0b,2\n"), []string{"a b", "a\u00a0b"})
	if err != nil || fmt.Sprint(log.Values) != "[[1] [2]]" {
		t.Errorf("got %v, %v", log, err)
	}
}

// Whatever is read is written so that it reads the same.
func FuzzRead(f *testing.F) {
	f.Add("system,value,note\na,1.5,x\nb,2,\n")
	f.Add("Title\n\na;b\n1,5;2\n;4\n")
	f.Add("value,system\n1,# 1\n2,# 2\n")
	f.Add("system\tvalue\ns=1;S=4\t1\ns=2;S=4\t2\n")
	f.Add(",Title\n,system,value\n,a,1\n,b,2\n")
	f.Add("Title, \"unclosed\nsystem;value\na;1\nb;2\n")
	f.Add("system,replication,seed,value,run_seed\na,1,5,1,9\nb,3,6,2,\n")
	f.Fuzz(func(t *testing.T, text string) {
		log, err := replications.Read(strings.NewReader(text), nil)
		if err != nil || log.Made() == 0 {
			return
		}
		again, err := replications.Read(strings.NewReader(copied(t, text)), log.Names)
		if err != nil || fmt.Sprint(again.Values) != fmt.Sprint(log.Values) {
			t.Errorf("%v came back as %v, %v", log.Values, again, err)
		}
	})
}
