package transitions_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/chaintest"
	"github.com/carom-mc/carom/format/internal/transitions"
	"github.com/carom-mc/carom/markov"
)

func TestSpreadsheetsReadAsACleanFile(t *testing.T) {
	for name, text := range map[string]string{
		"clean":            ",wet,dry\nwet,0.75,0.25\ndry,1,0\n",
		"German":           "\ufeffWetter, 2020;;\r\n;;\r\n;wet;dry\r\nwet;0,75;0,25\r\n;;\r\ndry;1;0\r\n;;\r\n",
		"header only":      "wet\tdry\n0.75\t0.25\n1\t0\n",
		"side only":        "wet,0.75,0.25\ndry,1,0\n",
		"swapped columns":  "from/to,Dry,Wet\nwet,25%,75%\ndry,,1\n",
		"other headings":   "state,to wet,to dry\nwet,3/4,1/4\ndry,1,0\n",
		"margins":          ",wet,dry,All\nwet,0.75,0.25,1\ndry,1,0,1\nAll,1.75,0.25,2\n",
		"a column of sums": ",wet,dry,Total\nwet,0.75,0.25,1\ndry,1,0,1\n",
		"noted moves":      "Count,From,To,Note\n0.75,wet,wet,\n0.25,wet,dry,checked\n1,dry,wet,\n",
		"R's headings":     ",wet,dry.\nwet,0.75,0.25\ndry,1,0\n",
		"footnote":         ",wet,dry\nwet,0.75,0.25\ndry,1,0\n\nSource: the harbour log\n",
		"turned headings":  "state,to dry,to wet\nwet,1/4,3/4\ndry,0,1\n",
		"moves":            "From,To,Share\nwet,wet,0.75\nwet,dry,0.25\ndry,wet,1\n",
	} {
		m, err := transitions.Read(strings.NewReader(text))
		got := m.Values
		if m.Rows != nil {
			got = make([]float64, 4)
			for k, value := range m.Values {
				got[2*m.Rows[k]+m.Columns[k]] += value
			}
		}
		if err != nil || !slices.Equal(got, []float64{0.75, 0.25, 1, 0}) || !slices.Equal(m.Names, []string{"wet", "dry"}) {
			t.Errorf("%s: got %v and %v", name, m, err)
		}
	}
}

func TestStatesThatLookLikeSomethingElse(t *testing.T) {
	for text, want := range map[string][]float64{
		",A,D,B\nA,5,1,2\nB,3,4,6\n":     {5, 2, 1, 3, 6, 4, 0, 0, 0},
		",B\nA,5\nB,3\n":                 {0, 5, 0, 3},
		",B.,A.\nA+,1,5\nB-,4,3\n":       {5, 1, 3, 4},
		",a,A\nA,1,5\na,4,3\n":           {5, 1, 3, 4},
		"0,1\n5,1\n3,4\n":                {5, 1, 3, 4},
		",some,all\nsome,5,1\nall,3,4\n": {5, 1, 3, 4},
	} {
		if m, err := transitions.Read(strings.NewReader(text)); err != nil || !slices.Equal(m.Values, want) {
			t.Errorf("%q gives %v and %v", text, m, err)
		}
	}
}

func TestMovesKnowAStateInEitherUnicodeForm(t *testing.T) {
	m, err := transitions.Read(strings.NewReader("from,to\ncaf\u00e9,home\nhome,cafe\u0301\n"))
	if err != nil || m.Order != 2 {
		t.Errorf("got the states %q and %v", m.Names, err)
	}
}

func TestHeadingsSayWhatTheEntriesAre(t *testing.T) {
	for text, want := range map[string]markov.Kind{
		"from,to,rate\na,b,1\nb,a,10\n":                      markov.Rates,
		"To;From;Note;Failure rate (1/h)\na;b;x;1\nb;a;;1\n": markov.Rates,
		"rates,a,b\na,0,1\nb,10,0\n":                         markov.Rates,
		"from,to,probability\na,b,1\nb,a,1\n":                markov.Transitions,
		"from,to\na,b\na,c\nb,a\n":                           markov.Counts,
		"year,from,to\n2020,a,b\n2021,b,a\n":                 markov.Counts,
		"from,to,share\na,b,1\nb,a,1\n":                      markov.Detect,
		"rating,a,b\na,0,1\nb,10,0\n":                        markov.Detect,
	} {
		if m, err := transitions.Read(strings.NewReader(text)); err != nil || m.Kind != want || slices.Max(m.Values) > 10 {
			t.Errorf("%q gives %+v and %v", text, m, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"1,2,3\n4,5,6\n":                    "2 rows and 3 columns",
		"x,a,b\na,1,0\na,0,1\n":             `two states are labelled "a"`,
		"x,a,a\na,1,0\nb,0,1\n":             `two columns are labelled "a"`,
		",b,c\na,1,0\nb,0,1\n":              `row "a" has no column, and column "c" has no row`,
		",a,d\na,1,2\nc,3,4\n":              `row "c" has no column, and column "d" has no row`,
		",A+,B\nA-,1,9\nB,5,5\n":            `row "A-" has no column`,
		",A+,B+\nA-,1,9\nB-,5,5\n":          `row "A-" has no column`,
		",AA,B\nAA+,1,9\nB,5,5\n":           `row "AA+" has no column`,
		",AA,aa\nAa,1,9\naa,5,5\n":          `row "Aa" has no column`,
		",30,5\n45,10,6\n7,8,9\n":           "put 0 in the empty corner",
		"from,to,year,cost\na,b,1,2\n":      "must be headed",
		",a,b,c\na,1,0,0\nb,0,x,0\nc,0,0,1": "line 3, column 3",
		"from,to\na,\n":                     "line 2",
	} {
		if _, err := transitions.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Title\n\n;a;b;Total\na;0,25;75%;1\nb;1/3;2/3;1\n")
	f.Add(",A,D,B\nA,5,1,2\nB,3,4,6\n")
	f.Add("from,to,rate\na,a,-1\na,b,1\nb,a,2\nb,b,-2\n")
	f.Add("0 1 0\n0 0 1\n1 0 1e-9\n")
	f.Fuzz(func(t *testing.T, text string) { chaintest.Check(t, transitions.Read, text) })
}
