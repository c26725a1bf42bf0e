package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/lazy"
	"github.com/carom-mc/carom/polytope"
)

// table is stored by columns, and only its visible rows are ever laid out.
type table struct {
	Noun    string   `json:"noun"`
	Names   []string `json:"names"`
	Columns []column `json:"columns"`
	Tags    []tag    `json:"tags,omitempty"`
	// Notes go under the names.
	Notes []string `json:"notes,omitempty"`
	// Leaders gives the first row of each row's set. If Folds is true a set is one row
	// that unfolds, and Ties holds ratios to the leaders; otherwise it holds correlations.
	Leaders []int   `json:"leaders,omitempty"`
	Ties    numbers `json:"ties,omitempty"`
	Folds   bool    `json:"folds,omitempty"`

	// The rest make up a panel for the chosen row.
	Histograms []histogram `json:"histograms,omitempty"`
	// RunNames tell a histogram's runs apart, and Unit follows the name on its axis.
	RunNames []string   `json:"runNames,omitempty"`
	Unit     string     `json:"unit,omitempty"`
	Texts    []texts    `json:"texts,omitempty"`
	Remarks  [][]string `json:"remarks,omitempty"`
	// Partners holds pairs of a row and its correlation.
	Partners [][][2]float64 `json:"partners,omitempty"`
	// LeadsTo is the title of a table in which a row's name can be looked up.
	LeadsTo string `json:"leadsTo,omitempty"`
}

// texts is a column of words, which a saved table has too.
type texts struct {
	Title    string   `json:"title"`
	Values   []string `json:"values"`
	Searched bool     `json:"searched,omitempty"`
}

// addTexts adds a column of words, unless it is empty.
func (t *table) addTexts(title string, searched bool, text func(row int) string) {
	if values := t.words(text); values != nil {
		t.Texts = append(t.Texts, texts{title, values, searched})
	}
}

// words returns a text for each row, or nil if all are empty.
func (t *table) words(text func(row int) string) []string {
	values := make([]string, len(t.Names))
	for row := range values {
		values[row] = text(row)
	}
	if !slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		return nil
	}
	return values
}

// annotate adds what a model says of each row.
func (t *table) annotate(genes []polytope.Gene, of func(row int) polytope.Annotation) {
	common := make(map[string]string)
	for _, gene := range genes {
		common[gene.ID] = cmp.Or(gene.Name, gene.Label)
	}
	t.Notes = t.words(func(row int) string { return of(row).LongName })
	t.addTexts("Equation", false, func(row int) string { return of(row).Equation })
	t.addTexts("Subsystem", true, func(row int) string { return strings.Join(of(row).Subsystems, "; ") })
	t.addTexts("Genes", true, func(row int) string {
		return geneID().ReplaceAllStringFunc(of(row).GeneRule, func(id string) string {
			if common[id] == "" || common[id] == id {
				return id
			}
			return id + " [" + common[id] + "]"
		})
	})
}

var geneID = lazy.Regexp(`[^\s()~]+`)

type column struct {
	Title  string  `json:"title"`
	Hint   string  `json:"hint"`
	Values numbers `json:"values"`
	Errors numbers `json:"errors,omitempty"`
	// ErrorDigits, if not zero, gives each value a standard error of so many digits.
	ErrorDigits int `json:"errorDigits,omitempty"`
	// Decimals, if not zero, fixes the places shown. A value with an error has as many as that.
	Decimals int `json:"decimals,omitempty"`
	// Floor, if not zero, is the least value that is worth spelling out.
	Floor float64 `json:"floor,omitempty"`
}

// tag is a filter of the table and, if it has a tone, a badge on its rows.
type tag struct {
	Label string `json:"label"`
	Tone  tone   `json:"tone,omitempty"`
	// Kind is shared by filters of which only one can be on.
	Kind string `json:"kind,omitempty"`
	Rows []int  `json:"rows"`
}

// addRow takes a value for each column, followed by its standard error where the column has those.
func (t *table) addRow(name string, values ...float64) {
	t.Names = append(t.Names, name)
	for k := range t.Columns {
		if c := &t.Columns[k]; c.ErrorDigits == 0 {
			c.Values, values = append(c.Values, values[0]), values[1:]
		} else {
			c.Values, c.Errors = append(c.Values, toScale(values[0], values[1], c.ErrorDigits+1)), append(c.Errors, toDigits(values[1], c.ErrorDigits))
			values = values[2:]
		}
	}
}

// tagLast says for each tag whether it applies to the last row.
func (t *table) tagLast(applies ...bool) {
	for k, has := range applies {
		if has {
			t.Tags[k].Rows = append(t.Tags[k].Rows, len(t.Names)-1)
		}
	}
}

// addOpposite adds a filter for the rows that lack a tag, if any row has it.
func (t *table) addOpposite(label, opposite string) {
	first := &t.Tags[slices.IndexFunc(t.Tags, func(g tag) bool { return g.Label == label })]
	if len(first.Rows) == 0 {
		return
	}
	first.Kind = label
	others := tag{Label: opposite, Kind: label}
	for row := range t.Names {
		if _, has := slices.BinarySearch(first.Rows, row); !has {
			others.Rows = append(others.Rows, row)
		}
	}
	t.Tags = append(t.Tags, others)
}

func (p *Page) addTable(title, intro string, t *table) {
	if len(t.Names) > 0 {
		p.sections = append(p.sections, section{Title: title, Intro: intro, Table: t})
	}
}
