package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format/internal/modeltest"
	"github.com/carom-mc/carom/format/internal/sheet"
	"github.com/carom-mc/carom/polytope"
)

const (
	down   = "ingredient,min,max,total,cost\na,0.1,,1,2\nb,,0.8,1,3\nmin,,,1,\nmax,,,1,2.5"
	across = "constraint,a,b,relation,value\ntotal,1,1,=,1\ncost,2,3,<=,2.5\nmin,0.1,\nmax,,0.8"
)

func TestLayouts(t *testing.T) {
	const want = "a[0.1,+Inf] b[0,0.8] | total: 1a 1b [1,1] | cost: 2a 3b [-Inf,2.5]"
	for _, content := range []string{
		down,
		across,
		"value,relation,a,b,constraint\n1,=,1,1,total\n2.5,<=,2,3,cost\n,,0.1,,min\n,,,0.8,max",
		"min,max,ingredient,total,cost\n0.1,,a,1,2\n,0.8,b,1,3\n,,min,1,\n,,max,1,2.5",
		strings.Replace(down, "ingredient", "", 1),
		strings.Replace(down, "\n", "\n,,,g,g\n", 1),
		strings.Replace(across, "\n", "\n,kg,kg,,kg\n", 1),
		"ingredient,min,max,total,cost,Remarks\na,0.1,,1,$2.00,dry\nb,,0.8,1,$3.00\nmin,,,1,,exact\nmax,,,1,$2.50,budget",
		"constraint,a,b,sense,value\ntotal,1,1,E,1\ncost,2,3,L,2.5\nmin,0.1,\nmax,,0.8",
		strings.Replace(across, "constraint,a,b,relation,value", ",a,b,,", 1),
		"name,min,a,b,max,notes\ntotal,1,1,1,1,all of it\ncost,,2,3,2.5\nLower bound,,0.1\nUpper bound,,none,0.8",
		"name,a,b,sum,sign,limit\ntotal,,,0,'=,100%\ncost,2,3,0,≤,2.5\n>=,10%,0\n<=,inf,80%",
		"Assets;Min. weight (%);MaxWeight;cost\r\na;10%;;2\r\nb;0;0,8;3\r\ntotal;1;1;\r\nmax;;;2,5",
		"My mix\n\nname\tlb\tub\ttotal\tcost\na\t0.1\t\t1\t2\nb\t\t0.8\t1\t3\n\nrelation\t\t\texactly\tat most\nvalue\t\t\t1\t2.5",
	} {
		modeltest.Reads(t, sheet.Read, content, want)
	}
}

func TestSmallSheets(t *testing.T) {
	for content, want := range map[string]string{
		"name,min,max\na,free,2\nb,1,3":                 "a[-Inf,2] b[1,3]",
		"name,max\nLow fat milk,2\nb,3\nSum,4":          "Low fat milk[0,2] b[0,3] | Sum: 1Low fat milk 1b [-Inf,4]",
		"x,y,op,rhs\n1,2,<=,3":                          "x[0,+Inf] y[0,+Inf] | : 1x 2y [-Inf,3]",
		",x,y,,\nprofit,5,4,max,\nuse,1,2,max,3":        "x[0,+Inf] y[0,+Inf] | use: 1x 2y [-Inf,3] | max 5x 4y",
		"row,x,max\nminimise,5,\nunit,kg\nresource,1,3": "x[0,+Inf] | resource: 1x [-Inf,3] | min 5x",
	} {
		modeltest.Reads(t, sheet.Read, content, want)
	}
	notes := modeltest.Reads(t, sheet.Read, "asset,max,return\na,1,7", "a[0,1]")
	modeltest.Mentions(t, notes, "constrain nothing: return")
	modeltest.Mentions(t, notes, "at least 0: a")
	modeltest.Mentions(t, modeltest.Reads(t, sheet.Read, "asset,max\na,1\nsum,2", "a[0,1] | sum: 1a [-Inf,2]"), "sum of the variables is at most 2")
}

func TestKeywordsAboveNumbersAreNames(t *testing.T) {
	for content, want := range map[string]string{
		"asset,min,max\nBills,0,1\nNotes,0,0.5\nUnits,free,none\nSign,0,2": "Bills[0,1] Notes[0,0.5] Units[-Inf,+Inf] Sign[0,2]",
		"constraint,Notes,Value,,,comment\nuse,1,2,<=,3,by law":            "Notes[0,+Inf] Value[0,+Inf] | use: 1Notes 2Value [-Inf,3]",
		"asset,max,notes\na,1,none\nb,2,7\nnotes,,see above":               "a[0,1] b[0,2]",
	} {
		modeltest.Reads(t, sheet.Read, content, want)
	}
	modeltest.Mentions(t, modeltest.Reads(t, sheet.Read, "item,min,max\n# 2 oil,0,1\nwax,0,1", "wax[0,1]"), `"# 2 oil" on line 2`)
}

func TestRefusals(t *testing.T) {
	modeltest.Refuses(t, sheet.Read, map[string]string{
		"a\nb":                           "at least two columns",
		"name,p,q,max\nr,1,2,3\nmax,4,5": "which way round",
		"item,p\nr,1":                    "no limits",
		"1,1,<=,1\n1,2,<=,3":             "header that names the variables",
		across + "\nfat,1,2,<=,":         "line 6, column 5: a number is missing",
		across + "\nfat,1,2,about,3":     `"about" is not <=, >= or =`,
		across + "\nfat,1,n/a,<=,3":      `line 6, column 3: "n/a" is not a number`,
		across + "\nfat,,,<=,3":          "no coefficients",
		across + "\n,0,0":                "neither a name nor a limit",
		across + "\nminimum,0,0":         "says the same as",
		across + "\ninteger,yes,no":      "integer variables (a)",
		down + "\nSource: a cookbook":    "no limit and no coefficient",
		down + "\na,0,1,1,1":             `two variables are named "a"`,
		down + "\nTotal,0.1,0.8,2,5":     "merely adds up",
	})
}

func TestReadBounds(t *testing.T) {
	system := &polytope.System{
		Variables: []polytope.Variable{{Name: "out"}, {Name: "in"}},
		Rows:      []polytope.Row{{Terms: []polytope.Term{{Variable: 0, Coefficient: -1}, {Variable: 1, Coefficient: 1}}}},
	}
	for content, want := range map[string]string{
		"id,lower,upper\nout,-1,\nin,,inf": "[{out -1 NaN} {in NaN +Inf}]",
		"out,-1,2":                         "[{out -1 2}]",
		"Reaction name;Reaction ID;Upper bound\nExport;out;2,5": "[{out NaN 2.5}]",
		"rxn,flux (mmol/h),error\nout,5,0.5\nin,2,":             "[{out 4.5 5.5} {in 2 2}]",
		"exchange,uptake\nout,10\nR_in,3":                       "[{out -10 NaN} {R_in NaN 3}]",
		"out,10":                                                "needs a header",
		"id,uptake\nout,-10":                                    "positive number",
		"id,mean,sd\nout,1,2":                                   "standard deviation is not a bound",
		"id,min\nout,1\nout,2":                                  `line 3, column 1: "out" is on line 2 too`,
	} {
		bounds, err := sheet.ReadBounds(strings.NewReader(content), system)
		if got := fmt.Sprint(bounds.List, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
	for _, content := range []string{"out,10", ",0\nout,10", "component;mM\nout;10,0", "metabolite,reaction,flux\nglc,out,10", "id,lower\nout,-10"} {
		if medium, err := sheet.ReadMedium(strings.NewReader(content), system); fmt.Sprint(medium.List, err) != "[{out -10 NaN}] <nil>" {
			t.Errorf("%q: got %v, %v", content, medium.List, err)
		}
	}
}

func FuzzRead(f *testing.F) { modeltest.Fuzz(f, sheet.Read, down, across, "x,y,op,rhs\n1,2,<=,3") }

func FuzzReadBounds(f *testing.F) {
	f.Add("id,lower,upper,value,error,uptake\na,1,2,3,4,5")
	f.Fuzz(func(t *testing.T, content string) {
		bounds, err := sheet.ReadBounds(strings.NewReader(content), new(polytope.System))
		medium, _ := sheet.ReadMedium(strings.NewReader(content), new(polytope.System))
		if err == nil && (bounds.List[0].Variable == "" || len(medium.List) > len(bounds.List)) {
			t.Error("a bound has no variable, or a medium has more lines")
		}
	})
}
