// Package lp reads and writes the CPLEX LP format, which Gurobi, GLPK, HiGHS
// and most modelling tools also use.
//
// As the format lays down, a variable is non-negative unless the Bounds section
// says otherwise, and a limit of 1e20 or more is infinite.
package lp

import (
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/text"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/lazy"
	"github.com/carom-mc/carom/polytope"
)

type parser struct {
	*model.Builder
	scanner
	// hasLower marks the variables whose lower bound the file states.
	hasLower map[int]bool
	// terms counts the terms as written, zeros and constants among them.
	terms   int
	remarks remarks
	// constant is the objective's, where a comment gives it.
	constant float64
}

// Read reads an LP file.
func Read(r io.Reader) (*polytope.System, error) {
	p := &parser{Builder: model.New(), hasLower: map[int]bool{}, remarks: remarks{}}
	p.scanner = scanner{lines: text.NewLines(r), comment: p.readRemark}
	p.file()
	if err := p.lines.Wrap(p.Err()); err != nil {
		return nil, err
	}
	p.applyRemarks()
	p.noteNegativeUppers()
	p.noteFormulas()
	p.noteHyphens()
	return p.Finish()
}

func (p *parser) file() {
	p.advance()
	if section := sections[strings.ToLower(p.token.text)]; p.token.kind == label && section != "" {
		p.Failf("this looks like lp_solve's format, not CPLEX LP; convert it with lp_solve -S3 -parse -wfmps")
	}
	for first := true; p.Err() == nil; first = false {
		section := p.token.text
		switch {
		case p.token.kind == endOfFile && !first:
			p.Failf("the file stops without its last line, End")
		case p.token.kind != heading:
			p.expected("a section such as Minimize, Subject To or Bounds")
		case section == end:
			if p.advance(); p.token.kind != endOfFile {
				p.expected("nothing after End")
			}
			return
		case (section == minimize || section == maximize) && !first:
			p.Failf("%s must be the first section, and there can be only one objective", section)
		default:
			p.advance()
			p.section(section)
		}
	}
}

func (p *parser) section(section string) {
	if section == minimize || section == maximize {
		p.Objective.Maximize = section == maximize
		p.objective()
		return
	}
	for p.Err() == nil && p.token.kind != heading && p.token.kind != endOfFile {
		switch section {
		case subjectTo:
			p.constraint()
		case bounds:
			p.bound()
		case general, binary:
			p.integer(section == binary)
		default:
			p.Failf("the %s section is not supported; remove it, or state it as linear constraints", section)
		}
	}
}

func (p *parser) expected(what string) {
	p.Failf("expected %s, found %v", what, p.token)
}

func (p *parser) objective() {
	p.label()
	p.Objective.Constant, _ = p.sum(model.Objective)
	if p.token.text != "[" {
		return
	}
	for p.Err() == nil && p.token.kind != heading && p.token.kind != endOfFile {
		if p.token.kind == name && p.token.text[0] != '/' {
			p.Mention(p.token.text)
		}
		p.advance()
	}
	p.DropQuadraticObjective()
}

func (p *parser) label() string {
	if p.token.kind != label {
		return ""
	}
	defer p.advance()
	return p.token.text
}

var loneLimit = lazy.Regexp(`(?i)^[-+\s]*([\d.]+(e[-+]?\d+)?|inf|infinity)\s*$`)

// constraint reads "sum ≤ limit", "limit ≤ sum" or "limit ≤ sum ≤ limit". The
// first sum may be empty.
func (p *parser) constraint() {
	i := p.AddRow(p.label(), math.Inf(-1), math.Inf(1))
	row := &p.Rows[i]
	constant, variables := 0.0, 0
	if p.token.kind != comparison {
		constant, variables = p.sum(i)
	}
	// A row with no variable ends with its line, whatever the next one starts with.
	if relation := p.comparison(); variables == 0 && !loneLimit().MatchString(p.token.text+p.rest) {
		(-relation).Set(&row.Lower, &row.Upper, model.SolverLimit(constant))
		if constant, variables = p.sum(i); variables == 0 {
			p.expected("a variable")
		}
		if p.token.kind == comparison {
			p.secondComparison(relation).Set(&row.Lower, &row.Upper, p.limit())
		}
	} else {
		relation.Set(&row.Lower, &row.Upper, p.limit())
	}
	row.Lower -= constant
	row.Upper -= constant
	switch {
	case p.token.text == "->":
		p.Failf("indicator constraints are not supported; remove it, or state it with a big coefficient")
	case !p.token.startsLine && p.token.kind != label:
		p.expected("the end of the constraint (only a number may stand on the right)")
	}
}

// sum adds terms to a row, and returns the constant and how many variables it met.
func (p *parser) sum(row int) (constant float64, variables int) {
	for first := true; p.Err() == nil && (first || p.token.kind == sign); first = false {
		p.terms++
		p.Limit(p.terms, model.MaxTerms, "terms")
		signed := p.token.kind == sign
		factor := p.signs()
		hasNumber := p.token.kind == number || p.token.isInfinity()
		if hasNumber {
			factor *= p.magnitude()
		}
		switch {
		case p.token.kind == name:
			p.AddTerm(row, p.Mention(p.token.text), factor)
			variables++
			p.advance()
		case hasNumber:
			constant += factor
		case p.token.text == "[" && row != model.Objective:
			p.Failf("quadratic constraints are not supported in a file; remove it, and %s", fault.AddAsEdit)
		case p.token.text != "[" && (signed || row != model.Objective):
			p.expected("a number or a variable")
		}
	}
	return constant, variables
}

func (p *parser) signs() float64 {
	factor := 1.0
	for ; p.token.kind == sign; p.advance() {
		if p.token.text == "-" {
			factor = -factor
		}
	}
	return factor
}

func (p *parser) magnitude() float64 {
	x, err := strconv.ParseFloat(p.token.text, 64)
	if err != nil || p.token.kind != number && !p.token.isInfinity() {
		p.expected("a number")
		return 0
	}
	if strings.HasPrefix(p.rest, ",") {
		p.Failf("%s is followed by a comma; write numbers with a decimal point", p.token.text)
	}
	p.advance()
	return x
}

func (p *parser) limit() float64 {
	return model.SolverLimit(p.signs() * p.magnitude())
}

func (p *parser) comparison() model.Relation {
	if p.token.kind != comparison {
		p.expected("+, -, <=, >= or =")
		return model.Equal
	}
	defer p.advance()
	return p.token.relation()
}

func (p *parser) secondComparison(first model.Relation) model.Relation {
	second := p.comparison()
	if second != first || second == model.Equal {
		p.Failf("the two comparisons of a range must both be <= or both be >=")
	}
	return second
}

func (p *parser) variable() (int, bool) {
	if p.token.kind != name {
		p.expected("a variable")
		return 0, false
	}
	defer p.advance()
	return p.Mention(p.token.text), true
}

// bound reads "x free", "x ≤ limit", "limit ≤ x" or "limit ≤ x ≤ limit".
func (p *parser) bound() {
	if p.token.kind != name || p.token.isInfinity() {
		limit, relation := p.limit(), p.comparison()
		if j, ok := p.variable(); ok {
			p.setBound(j, -relation, limit)
			if p.token.kind == comparison {
				p.setBound(j, p.secondComparison(relation), p.limit())
			}
		}
		return
	}
	j, _ := p.variable()
	if strings.EqualFold(p.token.text, "free") {
		p.advance()
		p.setBound(j, model.AtLeast, math.Inf(-1))
		p.setBound(j, model.AtMost, math.Inf(1))
		return
	}
	p.setBound(j, p.comparison(), p.limit())
}

func (p *parser) setBound(j int, relation model.Relation, limit float64) {
	v := &p.Variables[j]
	relation.Set(&v.Lower, &v.Upper, limit)
	p.hasLower[j] = p.hasLower[j] || relation != model.AtMost
}

func (p *parser) integer(isBinary bool) {
	if j, ok := p.variable(); ok {
		p.MarkInteger(j)
		if v := &p.Variables[j]; isBinary {
			v.Lower, v.Upper = max(v.Lower, 0), min(v.Upper, 1)
		}
	}
}

// noteFormulas points out names such as "x/2", "(x" and "x,", which the format
// allows but which a person types to mean something else.
func (p *parser) noteFormulas() {
	var names []string
	for _, v := range p.Variables {
		_, divisor, _ := strings.Cut(v.Name, "/")
		isQuotient := divisor != "" && strings.Trim(divisor, "0123456789.") == ""
		if isQuotient || strings.HasSuffix(v.Name, ",") || strings.Count(v.Name, "(") != strings.Count(v.Name, ")") {
			names = append(names, strconv.Quote(v.Name))
		}
	}
	if len(names) > 0 {
		p.Notef("the LP format has no division, brackets or lists, so each of these is the name of a variable: %s", model.Some(names))
	}
}

// noteHyphens points out a-b in a file that otherwise has spaces around its signs.
func (p *parser) noteHyphens() {
	switch {
	case p.hyphenated == "":
	case p.isGurobi:
		p.Notef("in a file from Gurobi only spaces end a name, so %.80q is one variable", p.hyphenated)
	case p.hasSpacedSign:
		p.Notef("%.80q is read as a difference; write _ for the hyphen if it is one name", p.hyphenated)
	}
}

func (p *parser) noteNegativeUppers() {
	var names []string
	for j, v := range p.Variables {
		if v.Upper < 0 && !p.hasLower[j] {
			names = append(names, v.Name)
		}
	}
	if len(names) > 0 {
		p.Notef("the LP format's default lower bound of 0 lies above the upper bound of %s; "+
			"write -inf <= x <= limit to remove it", model.Some(names))
	}
}
