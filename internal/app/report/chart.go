package report

import "slices"

// mostNamed is the number of names that fit on an axis.
const mostNamed = 25

type chart struct {
	Title  string   `json:"title"`
	Note   string   `json:"note,omitempty"`
	X      axis     `json:"x"`
	Y      axis     `json:"y"`
	Series []series `json:"series"`
	Rules  []rule   `json:"rules,omitempty"`
}

type axis struct {
	Label string `json:"label,omitempty"`
	Scale scale  `json:"scale,omitempty"`
	// Include lists values that the axis must reach besides the data.
	Include numbers `json:"include,omitempty"`
	// Names labels the values 0, 1, 2 and so on, from the top.
	Names  []string `json:"names,omitempty"`
	Whole  bool     `json:"whole,omitempty"`
	Hidden bool     `json:"hidden,omitempty"`
}

type scale string

const (
	logarithmic scale = "log"
	// signedLog is linear near zero and logarithmic on both sides of it.
	signedLog scale = "signed"
)

type series struct {
	Mark   mark    `json:"mark"`
	Name   string  `json:"name,omitempty"`
	Tone   tone    `json:"tone"`
	Stroke stroke  `json:"stroke,omitempty"`
	X      numbers `json:"x"`
	Y      numbers `json:"y"`
	// Margin is the half-width of an error bar or band.
	Margin numbers `json:"margin,omitempty"`
	// Labels names each point.
	Labels []string `json:"labels,omitempty"`
}

type mark string

const (
	line  mark = "line" // with a band, if it has margins
	trace mark = "trace"
	steps mark = "steps"
	area  mark = "area" // filled steps, with one more X than it has bars
	dots  mark = "dots" // with horizontal error bars, if it has margins
)

type stroke string

const (
	dashed stroke = "dashed"
	dotted stroke = "dotted"
)

// rule is a labelled line across a chart.
type rule struct {
	Vertical bool    `json:"vertical,omitempty"`
	At       float64 `json:"at"`
	Label    string  `json:"label,omitempty"`
}

func (s *series) add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

func (s *series) addPoint(label string, x, y float64) {
	s.Labels, s.X, s.Y = append(s.Labels, label), append(s.X, x), append(s.Y, y)
}

// addCharts adds a section of those charts that have something to show.
func (p *Page) addCharts(title, intro string, charts ...chart) {
	for i := range charts {
		charts[i].Series = slices.DeleteFunc(charts[i].Series, func(s series) bool { return len(s.X) == 0 || !slices.ContainsFunc(s.Y, isFinite) })
		charts[i].Rules = slices.DeleteFunc(charts[i].Rules, func(r rule) bool { return !isFinite(r.At) })
	}
	if charts = slices.DeleteFunc(charts, func(c chart) bool { return len(c.Series) == 0 }); len(charts) > 0 {
		p.sections = append(p.sections, section{Title: title, Intro: intro, Across: min(len(charts), 2), Charts: charts})
	}
}
