package table_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/carom-mc/carom/internal/fileio/table"
)

func matrix(r io.Reader) (*table.Matrix, error) {
	t, err := table.Read(r)
	if err != nil {
		return nil, err
	}
	return t.Matrix()
}

func describe(text string) string { return describeFrom(strings.NewReader(text)) }

func describeFrom(r io.Reader) string {
	m, err := matrix(r)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(m.RowNames, m.ColumnNames, m.Columns, m.Values)
}

func TestWaysOfSavingOneTable(t *testing.T) {
	const want = "[a b] [a b] 2 [0.25 0.75 -1 1500]"
	for name, text := range map[string]string{
		"plain":            ",a,b\na,0.25,0.75\nb,-1,1500\n",
		"named corner":     "from,a,b\na,0.25,0.75\nb,-1,1500",
		"semicolons":       ";a;b\r\na;0,25;0,75\r\nb;-1;1.500,0\r\n",
		"tabs":             "\ta\tb\ra\t0.25\t0.75\rb\t-1\t1,500\r",
		"mark and hint":    "\ufeffsep=;\n;a;b\na;.25;.75\nb;-1;1.5e3\n",
		"UTF-16":           "\xff\xfe" + strings.Join(strings.Split(",a,b\na,.25,.75\nb,-1,1500\n", ""), "\x00") + "\x00",
		"titles":           "Weather, 2020\nAuthor,Kim\n\n,a,b\na,0.25,0.75\nb,-1,1500\n",
		"padded title":     "Weather,,\n,a,b\na,0.25,0.75\nb,-1,1500\n",
		"gaps":             ",,,,\n,,a,,b\n,a,0.25,,0.75\n\n,b,-1,,1500,\n,,,,\n",
		"comments":         "# made by hand, in a hurry, twice, at least\n,a,b\na,0.25,0.75\n# more\nb,-1,1500\n",
		"typed":            " , a , b\na, 25%, 3/4\nb, −1, \"1,500.0\"\n",
		"prices":           ";a;b\na;0,25 €;0,75 €\nb;-€1;\"1.500,00 €\"\n",
		"R's short header": "\"a\",\"b\"\n\"a\",0.25,0.75\n\"b\",-1,1500\n",
	} {
		if got := describe(text); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestLabelsAndRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"1,2\n3,4":                   "[] [] 2 [1 2 3 4]",
		"1  2\n 3 4":                 "[] [] 2 [1 2 3 4]",
		"# a,b\n1,2\n3,4":            "[] [a b] 2 [1 2 3 4]",
		"a,b\n1,2\n3,":               "[] [a b] 2 [1 2 3 NaN]",
		"a,b\n\n1,2\n3,4":            "[] [a b] 2 [1 2 3 4]",
		"a,1,2\nb,3,4":               "[a b] [] 2 [1 2 3 4]",
		",0,1\n0,5,6\n1,7,8":         "[0 1] [0 1] 2 [5 6 7 8]",
		"from,1,2\n1,5,6\n2,7,8":     "[1 2] [1 2] 2 [5 6 7 8]",
		",.4,.6\n.3,,.7\n.1,.9,":     "[] [] 3 [NaN 0.4 0.6 0.3 NaN 0.7 0.1 0.9 NaN]",
		"cost\n1\n2":                 "[] [cost] 1 [1 2]",
		"1,125;0,5":                  "[] [] 2 [1.125 0.5]",
		"1,2,x\n3,4,5\n6,7,8":        `line 1, column 3: "x" is not a number`,
		"x,2,3\n3,4,5\n6,7,8":        `line 1, column 1: "x" is not a number`,
		"1,2\n\n3,NaN":               `line 3, column 2: "NaN" is not a number`,
		"1,2\n3,inf":                 `line 2, column 2: "inf" is not a finite number`,
		"1;2\n3;1,500":               `line 2, column 2: "1,500" could mean 1500 or 1.5000; write it as one of these`,
		"0,5;1.500":                  `line 1, column 2: "1.500" could mean 1500 or 1.5000; write it as one of these`,
		"a,b\n\"1,2\n3,4\n":          "line 2: a quotation mark is never closed",
		"a,b\n1,2\ncaf\xe9,3":        `line 3 is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8")`,
		" \n,,\n":                    "the table is empty",
		strings.Repeat(",", 1<<24):   "the table has more than the limit of 10000000 cells or 1000000 rows",
		"PK\x03\x04xl/workbook.xml,": "this is not an .xlsx workbook, or it is damaged or has a password; save it again as .xlsx or CSV",
	} {
		if got := describe(text); got != want {
			t.Errorf("%.40q: got %s, want %s", text, got, want)
		}
	}
}

func TestColumnIgnoresCaseAndPunctuation(t *testing.T) {
	found, err := table.Read(strings.NewReader("Id, Lower-Bound \nx,1"))
	if err != nil {
		t.Fatal(err)
	}
	if lower, upper := found.Column("lb", "lower_bound"), found.Column("upper"); lower != 1 || upper != -1 {
		t.Errorf("got columns %d and %d", lower, upper)
	}
}

func TestExactHeadingComesFirst(t *testing.T) {
	if found, _ := table.Read(strings.NewReader("W,w\n1,2")); found.Column("w") != 1 {
		t.Errorf("got column %d", found.Column("w"))
	}
}

func TestListsKeepTheirSeparators(t *testing.T) {
	for text, want := range map[string]string{
		"system\nplain\ns=5;S=30\nother":     "system|plain|s=5;S=30|other",
		"System\ns=5,S=30\n\"s=6,S=40\"":     "System|s=5,S=30|s=6,S=40",
		"system\nsystem;cost\na;1\nb;2\nc;3": "system|a|b|c",
	} {
		list, err := table.ReadList(strings.NewReader(text), "system")
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for i := range list.Rows {
			names = append(names, list.Cell(i, 0))
		}
		if got := strings.Join(names, "|"); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestCommentedRowsAreNamed(t *testing.T) {
	found, _ := table.Read(strings.NewReader("# by hand\nname,min,max\n# 2 oil,0\nwax,0,1\n# tar,none,none\nsoot,0,1"))
	const want = `[rows that start with "# " are skipped as comments: "# 2 oil" on line 3, "# tar" on line 5]`
	if got := fmt.Sprint(found.Notes()); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzMatrix(f *testing.F) {
	f.Add("Title\n\n;a;b\na;0,25;75%\nb;\"1/3\";1.500,0\n# end")
	f.Add("1 2\n3 4")
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := matrix(strings.NewReader(text)); err == nil && len(m.Values) != m.Rows*m.Columns {
			t.Errorf("%d values in %d × %d", len(m.Values), m.Rows, m.Columns)
		}
	})
}

func BenchmarkMillionNumbers(b *testing.B) {
	var text strings.Builder
	for k := range 1000 * 1000 {
		fmt.Fprint(&text, rand.Float64())
		_, _ = io.WriteString(&text, map[bool]string{false: ",", true: "\n"}[k%1000 == 999])
	}
	for b.Loop() {
		if _, err := matrix(strings.NewReader(text.String())); err != nil {
			b.Fatal(err)
		}
	}
}
