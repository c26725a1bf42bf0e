package report

import "slices"

// table is stored by columns, and only its visible rows are ever laid out.
type table struct {
	Noun    string   `json:"noun"`
	Names   []string `json:"names"`
	Columns []column `json:"columns"`
	Tags    []tag    `json:"tags,omitempty"`
	// Histograms and Remarks, where present, make up a panel for the chosen row.
	Histograms []histogram `json:"histograms,omitempty"`
	Remarks    [][]string  `json:"remarks,omitempty"`
}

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
	Rows  []int  `json:"rows"`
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
	tagged := t.Tags[slices.IndexFunc(t.Tags, func(g tag) bool { return g.Label == label })].Rows
	if len(tagged) == 0 {
		return
	}
	others := tag{Label: opposite}
	for row := range t.Names {
		if _, has := slices.BinarySearch(tagged, row); !has {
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
