// Package report turns results into self-contained HTML pages.
//
// A builder describes a page as text, charts and tables. The text is set by a
// template and the rest drawn by the scripts in assets, which insert a user's
// words only as text.
package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
)

// Page is a report, ready to be written.
type Page struct {
	Kind, Title string
	Verdict     Verdict

	story    []chapter
	facts    []fact
	sections []section
	notes    []string
}

// Verdict is what a page leads with.
type Verdict struct {
	Tone             tone
	Headline, Detail string
}

// tone names a colour of the style sheet.
type tone string

const (
	good    tone = "good"
	caution tone = "caution"
	bad     tone = "bad"
	primary tone = "primary"
	second  tone = "second"
	third   tone = "third"
	pale    tone = "pale"
	muted   tone = "muted"
)

// chapter says how one run was made.
type chapter struct {
	Title string
	Tone  tone
	Lines []string
}

type fact struct{ Label, Value, Note string }

type section struct {
	Title string `json:"-"`
	Intro string `json:"-"`
	Lists []list `json:"-"`
	// Across is the number of charts in a row on a wide screen.
	Across int     `json:"across"`
	Charts []chart `json:"charts,omitempty"`
	Table  *table  `json:"table,omitempty"`
}

// list is a set of names that unfolds.
type list struct {
	Title, Preview string
	Items          []string
}

//go:embed assets
var assets embed.FS

func asset(names ...string) (text string) {
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err)
		}
		text += string(content)
	}
	return text
}

// Write writes the page, which needs no other file and may fetch none.
func (p *Page) Write(w io.Writer) error {
	layout, err := template.New("page").Parse(asset("page.html"))
	if err != nil {
		return err
	}
	script := asset("dom.js", "scale.js", "chart.js", "save.js", "rows.js", "panel.js", "table.js", "main.js")
	digest := sha256.Sum256([]byte(script))
	return layout.Execute(w, map[string]any{
		"Kind": p.Kind, "Title": p.Title, "Verdict": p.Verdict, "Story": p.story, "Facts": p.facts, "Sections": p.sections, "Notes": p.notes,
		"Style":  template.CSS(asset("page.css")),
		"Script": template.JS(script),
		"Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'",
	})
}
