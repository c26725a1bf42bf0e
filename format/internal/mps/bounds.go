package mps

import (
	"math"

	"github.com/carom-mc/carom/format/internal/model"
)

func (p *parser) setBound(code string, j int, x float64) {
	v := &p.Variables[j]
	switch code {
	case "UP", "UI":
		v.Upper = x
	case "LO", "LI":
		v.Lower = x
	case "FX":
		v.Lower, v.Upper = x, x
	case "FR":
		v.Lower, v.Upper = math.Inf(-1), math.Inf(1)
	case "MI":
		v.Lower = math.Inf(-1)
	case "PL":
		v.Upper = math.Inf(1)
	case "BV":
		v.Lower, v.Upper = 0, 1
	case "SC", "SI":
		p.Failf("%.80q is semi-continuous, which is not supported; give it an UP bound instead", v.Name)
	default:
		p.Failf("%.20q is not a type of bound", code)
	}
	if code == "UI" || code == "LI" || code == "BV" {
		p.MarkInteger(j)
	}
	p.hasBound[j] = true
	p.hasLower[j] = p.hasLower[j] || code != "UP" && code != "UI" && code != "PL"
}

// setLimits turns each row's type, right-hand side and range into its limits.
func (p *parser) setLimits() {
	for i, l := range p.limits {
		row := &p.Rows[i]
		row.Lower, row.Upper = l.relation.Limits(l.rhs)
		switch {
		case !l.hasWidth:
		case l.relation == model.AtLeast, l.relation == model.Equal && l.width > 0:
			row.Upper = l.rhs + math.Abs(l.width)
		default:
			row.Lower = l.rhs - math.Abs(l.width)
		}
	}
}

// applyConventions settles, and reports, the points on which solvers differ.
func (p *parser) applyConventions() {
	var negative, binary []string
	for j := range p.Variables {
		if v := &p.Variables[j]; v.Upper < 0 && !p.hasLower[j] {
			v.Lower, negative = math.Inf(-1), append(negative, v.Name)
		}
	}
	for _, j := range p.marked {
		if v := &p.Variables[j]; !p.hasBound[j] {
			v.Upper, binary = 1, append(binary, v.Name)
		}
	}
	if len(negative) > 0 {
		p.Notef("columns with only a negative upper bound have no lower bound: %s", model.Some(negative))
	}
	if len(binary) > 0 {
		p.Notef("integer columns with no stated bounds lie between 0 and 1: %s", model.Some(binary))
	}
	if p.hasQuadratic {
		p.DropQuadraticObjective()
	}
}
