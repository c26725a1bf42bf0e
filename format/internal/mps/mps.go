// Package mps reads linear programs in the fixed and free MPS formats.
//
// It need not be told which: a line is split into words, and is read by its
// columns where that fails or where the file has shown a name with a space.
package mps

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
	"github.com/carom-mc/carom/polytope"
)

// The sections.
const (
	title     = "NAME"
	sense     = "OBJSENSE"
	objective = "OBJNAME"
	rows      = "ROWS"
	columns   = "COLUMNS"
	rhs       = "RHS"
	ranges    = "RANGES"
	bounds    = "BOUNDS"
	quadratic = "QUADOBJ"
	end       = "ENDATA"
)

// sections maps each heading to the section that it is read as.
var sections = map[string]string{
	title: title, sense: sense, "OBJSENS": sense, objective: objective, rows: rows, "LAZYCONS": rows,
	columns: columns, rhs: rhs, ranges: ranges, bounds: bounds, quadratic: quadratic, "QMATRIX": quadratic, end: end,
	"QCMATRIX": "", "QSECTION": "", "CSECTION": "", "SOS": "", "SETS": "", "INDICATORS": "", "USERCUTS": "",
	"GENCONS": "", "PWLOBJ": "", "PWLNAM": "", "PWLCON": "",
}

// unused is the row of an N row other than the objective, which limits nothing.
const unused = -2

type parser struct {
	*model.Builder
	section       string
	rowOf         map[string]int
	objectiveName string
	// limits holds what the file says of each row.
	limits []limit
	// vectors holds the name of the one vector of each section.
	vectors            map[string]string
	hasSpacedNames     bool
	hasQuadratic       bool
	column             int
	amongIntegers      bool
	marked             []int
	hasLower, hasBound map[int]bool
}

type limit struct {
	relation         model.Relation
	rhs, width       float64
	hasRHS, hasWidth bool
}

// Read reads an MPS file.
func Read(r io.Reader) (*polytope.System, error) {
	p := &parser{
		Builder: model.New(), column: -1, rowOf: map[string]int{}, vectors: map[string]string{},
		hasLower: map[int]bool{}, hasBound: map[int]bool{},
	}
	lines := text.NewLines(r)
	for p.section != end && p.Err() == nil {
		if line, ok := lines.Next(); ok {
			p.line(line)
		} else {
			p.Failf("the file stops without its last line, ENDATA")
		}
	}
	if err := lines.Wrap(p.Err()); err != nil {
		return nil, err
	}
	p.setLimits()
	p.applyConventions()
	return p.Finish()
}

func (p *parser) line(line string) {
	if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "*"); ok && (line[0] == '*' || comment == "" || comment[0] == ' ') {
		// PuLP states the sense only in a comment.
		p.Objective.Maximize = p.Objective.Maximize || strings.EqualFold(comment, "SENSE:Maximize")
		return
	}
	if p.heading(line) {
		return
	}
	switch p.section {
	case "", title:
		p.Failf("expected a section such as NAME or ROWS, found %.40q", strings.TrimSpace(line))
	case sense, objective:
		p.setting(strings.TrimSpace(line))
	case quadratic:
		p.hasQuadratic = true
	default:
		p.data(line)
	}
}

// heading opens the section that line names, if it names one.
func (p *parser) heading(line string) bool {
	trimmed := strings.TrimSpace(line)
	word, rest := trimmed, ""
	if at := strings.IndexAny(trimmed, " \t"); at >= 0 {
		word, rest = trimmed[:at], strings.TrimSpace(trimmed[at:])
	}
	if rest != "" && line[0] != trimmed[0] && p.section != "" {
		return false
	}
	word = strings.ToUpper(word)
	section, known := sections[word]
	switch {
	case word == "QSECTION" && rest == p.objectiveName:
		section = quadratic
	case known && section == "":
		p.Failf("the %s section is not supported; remove it, or state it as linear constraints", word)
	case !known, rest != "" && (len(p.rowOf) > 0 || section == rows):
		return false // free-format data may start in the first column
	}
	if p.section = section; rest != "" {
		p.setting(rest)
	}
	return true
}

func (p *parser) setting(value string) {
	switch direction := strings.ToUpper(value); {
	case p.section == title:
		p.Name = strings.Fields(value)[0]
	case p.section == objective:
		p.objectiveName = value
	case p.section != sense:
	case strings.HasPrefix(direction, "MAX"), strings.HasPrefix(direction, "MIN"):
		p.Objective.Maximize = strings.HasPrefix(direction, "MAX")
	default:
		p.Failf("OBJSENSE is %.40q, not MAX or MIN", value)
	}
}

var errFields = errors.New("the line does not have the fields that its section needs")

// data applies the first reading of a line that makes sense.
func (p *parser) data(line string) {
	if p.section == columns && strings.Contains(line, "'MARKER'") {
		p.marker(line)
		return
	}
	readings := []func(string) (card, bool){p.freeCard, fixedCard}
	if p.hasSpacedNames {
		readings[0], readings[1] = readings[1], readings[0]
	}
	var failure error
	for _, reading := range readings {
		if c, ok := reading(line); ok {
			err := p.check(c)
			if err == nil {
				p.apply(c)
				return
			}
			failure = cmp.Or(failure, err)
		}
	}
	p.Failf("%s: %w", p.section, cmp.Or(failure, errFields))
}

func (p *parser) marker(line string) {
	p.amongIntegers = strings.Contains(line, "'INTORG'")
	if !p.amongIntegers && !strings.Contains(line, "'INTEND'") {
		p.Failf("only the markers 'INTORG' and 'INTEND' are supported; remove special ordered sets")
	}
}

func (p *parser) check(c card) error {
	first, second := c.pairs[0], c.pairs[1]
	switch p.section {
	case rows:
		if c.name == "" || c.pairs != [2]pair{} {
			return errFields
		}
		return nil
	case bounds:
		switch _, isNumber := parseNumber(first.number); {
		case first.name == "" || second != pair{}:
			return errFields
		case !p.isColumn(first.name):
			return fmt.Errorf("there is no column %.80q", first.name)
		case takesValue(c.code) && !isNumber:
			return fmt.Errorf("%.40q is not a number", first.number)
		}
		return nil
	}
	if c.code != "" || p.section == columns && c.name == "" && p.column < 0 {
		return errFields
	}
	if second == (pair{}) {
		return p.checkPair(first)
	}
	return cmp.Or(p.checkPair(first), p.checkPair(second))
}

func (p *parser) checkPair(entry pair) error {
	if entry.name == "" || entry.number == "" {
		return errFields
	}
	if _, ok := p.rowOf[entry.name]; !ok {
		return fmt.Errorf("there is no row %.80q", entry.name)
	}
	if _, ok := parseNumber(entry.number); !ok {
		return fmt.Errorf("%.40q is not a number", entry.number)
	}
	return nil
}

func (p *parser) apply(c card) {
	switch p.section {
	case rows:
		p.addRow(c)
		return
	case columns:
		p.selectColumn(c.name)
	default:
		p.selectVector(c.name)
	}
	for _, entry := range c.pairs {
		if entry.name == "" {
			continue
		}
		switch x, _ := parseNumber(entry.number); p.section {
		case bounds:
			p.setBound(strings.ToUpper(c.code), p.Mention(entry.name), model.SolverLimit(x))
		case columns:
			p.addEntry(entry.name, x)
		default:
			p.setSide(entry.name, x)
		}
	}
}

func (p *parser) addRow(c card) {
	if _, taken := p.rowOf[c.name]; taken {
		p.Failf("two rows are named %.80q", c.name)
	}
	p.Limit(len(p.rowOf), model.MaxRows, "rows")
	p.hasSpacedNames = p.hasSpacedNames || strings.Contains(c.name, " ")
	name := p.Keep(c.name)
	switch relation, ok := model.RelationOf(c.code); {
	case ok:
		p.rowOf[name] = p.AddRow(name, 0, 0)
		p.limits = append(p.limits, limit{relation: relation})
	case !strings.EqualFold(c.code, "N"):
		p.Failf("row %.80q has the type %.20q, not N, E, L or G", name, c.code)
	case p.objectiveName == "" || p.objectiveName == name:
		p.objectiveName, p.rowOf[name] = name, model.Objective
	default:
		p.rowOf[name] = unused
	}
}

// selectColumn moves to a column; a blank name carries on with the last.
func (p *parser) selectColumn(name string) {
	if name == "" || p.column >= 0 && name == p.Variables[p.column].Name {
		return
	}
	p.column = p.Declare(polytope.Variable{Name: name, Upper: math.Inf(1)})
	if p.amongIntegers {
		p.MarkInteger(p.column)
		p.marked = append(p.marked, p.column)
	}
}

func (p *parser) selectVector(name string) {
	first := cmp.Or(p.vectors[p.section], name)
	if p.vectors[p.section] = first; name != "" && name != first {
		p.Failf("%s holds a second vector, %.80q after %.80q; keep only the one that you want", p.section, name, first)
	}
}

func (p *parser) addEntry(name string, x float64) {
	i := p.rowOf[name]
	if i >= 0 {
		if terms := p.Rows[i].Terms; len(terms) > 0 && terms[len(terms)-1].Variable == p.column {
			p.Failf("column %.80q has two entries in row %.80q", p.Variables[p.column].Name, name)
		}
	}
	if i != unused {
		p.AddTerm(i, p.column, x)
	}
}

// setSide records a right-hand side or a range.
func (p *parser) setSide(name string, x float64) {
	i := p.rowOf[name]
	if i < 0 {
		if i == model.Objective && p.section == rhs {
			p.Objective.Constant = -x
		}
		return
	}
	value, isSet := &p.limits[i].rhs, &p.limits[i].hasRHS
	if p.section == ranges {
		value, isSet = &p.limits[i].width, &p.limits[i].hasWidth
	}
	if *isSet {
		p.Failf("%s has two entries for row %.80q", p.section, name)
	}
	*value, *isSet = model.SolverLimit(x), true
}
