package expr

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/interval"
)

// line says that a part of an expression depends on one linear form alone.
type line struct {
	// form has 1 as its first coefficient. It is nil for a constant.
	form    []Term
	several bool
	size    int // the number of nodes in the part
}

func lineOfTerms(terms []Term) line {
	form := Linear{Terms: terms}
	if form.tidy(); len(form.Terms) == 0 {
		return line{}
	}
	l := line{form: form.scaled(1 / form.Terms[0].Coefficient).Terms, size: len(terms)}
	l.form[0].Coefficient = 1
	return l
}

// with returns the line of a function of two parts.
func (l line) with(m line) line {
	parallel := l.form == nil || m.form == nil || slices.EqualFunc(l.form, m.form, func(a, b Term) bool {
		return a.Variable == b.Variable && math.Abs(a.Coefficient-b.Coefficient) <= 1e-15*math.Abs(a.Coefficient)
	})
	if l.form == nil {
		l.form = m.form
	}
	return line{l.form, l.several || m.several || !parallel, l.size + m.size}
}

func (p *prover) line(n *node) line {
	if n.kind == variableNode {
		return lineOfTerms([]Term{{n.variable, 1}})
	}
	l, done := p.lines[n]
	if done {
		return l
	}
	var plain []Term
	for i, arg := range n.args {
		if n.kind == sumNode && arg.kind == variableNode {
			plain = append(plain, Term{arg.variable, n.weights[i]})
		} else if l = l.with(p.line(arg)); l.several {
			break
		}
	}
	l = l.with(lineOfTerms(plain)).with(line{size: 1})
	p.lines[n] = l
	return l
}

// byDerivatives adds to f what the derivatives of n prove.
func (p *prover) byDerivatives(n *node, f facts) facts {
	f.Convex = p.bendsUp(n, 1)
	f.Concave = p.bendsUp(n, -1)
	if l := p.line(n); !l.several && l.form != nil && !f.Gaps {
		slope := p.jetOn(n, l, p.rangeOf(l)).slope
		if slope.Lo >= 0 || slope.Hi <= 0 {
			f.Quasiconvex, f.Quasiconcave = true, true
		}
	}
	return f
}

// strand is the terms of a sum that depend on one linear form.
type strand struct {
	line
	weights []float64
	terms   []*node
	convex  bool // whether each term is known to be
}

// bendsUp reports whether sign·n is convex. It takes from each function of one
// form t the greatest m·t²/2 that leaves it convex, and asks if those add up to a
// convex quadratic.
func (p *prover) bendsUp(n *node, sign float64) bool {
	var quadratic Quadratic
	strands, ok := p.strands(n, sign, &quadratic)
	if !ok {
		return false
	}
	alone := len(strands) == 1 && len(quadratic.Products) == 0
	for _, s := range strands {
		bend := p.leastBend(weightedSum(0, s.weights, s.terms), s.line, alone)
		if s.convex {
			bend = max(bend, 0)
		}
		if math.IsInf(bend, 0) {
			return false
		}
		form := Linear{Terms: s.form}
		quadratic.Products = append(quadratic.Products, Product{bend / 2, form, form})
	}
	return quadratic.isConvex()
}

// strands sorts the terms of sign·n by their forms, and adds other quadratic terms
// to rest. It fails if a term is of neither kind, and is not convex.
func (p *prover) strands(n *node, sign float64, rest *Quadratic) (strands []*strand, ok bool) {
	type key struct {
		first, length int
		last          float32
	}
	byForm := map[key]*strand{}
	_, weights, terms := n.summands()
	for i, term := range terms {
		weight, l, convex := sign*weights[i], p.line(term), false
		if term != n {
			known := p.prove(term).scaled(weight)
			if convex = known.Convex; known.Affine() {
				continue
			}
		}
		if l.several || l.form == nil {
			if !rest.add(term, weight) && !convex {
				return nil, false
			}
			continue
		}
		k := key{l.form[0].Variable, len(l.form), float32(l.form[len(l.form)-1].Coefficient)}
		s := byForm[k]
		if s == nil || s.with(l).several {
			s = &strand{convex: true}
			byForm[k], strands = s, append(strands, s)
		}
		s.line, s.weights, s.terms, s.convex = s.with(l), append(s.weights, weight), append(s.terms, term), s.convex && convex
	}
	return strands, true
}

func (p *prover) rangeOf(l line) span {
	total := nothing
	for _, term := range l.form {
		total = total.Add(p.box[term.Variable].Scale(term.Coefficient))
	}
	return total
}

// jetOn returns the jet of n where its form ranges over t. With every other
// variable at zero, the form is its first variable.
func (p *prover) jetOn(n *node, l line, t span) jet {
	if p.effort -= l.size; p.effort < 0 {
		return rough(everywhere)
	}
	first := l.form[0].Variable
	p.axis[first] = t
	defer func() { p.axis[first] = nothing }()
	if j := n.jet(p.axis, first); !j.value.Gaps {
		return j
	}
	return rough(everywhere)
}

// leastBend returns a lower bound on the second derivative of n by its form. It
// splits the piece of the range with the lowest bound, until that is near a value
// that is taken or, if only the sign matters, until the sign is known.
func (p *prover) leastBend(n *node, l line, onlySign bool) float64 {
	const mostSplits = 200
	type piece struct {
		span
		bend float64
	}
	whole := p.rangeOf(l)
	measured := func(t span) piece {
		// Pieces overlap, so that a kink or a pole where two meet is inside one of them.
		margin := interval.Of(-1e-12*math.Abs(t.Lo)-1e-100, 1e-12*math.Abs(t.Hi)+1e-100)
		return piece{t, p.jetOn(n, l, t.Add(margin).Meet(whole)).bend.Lo}
	}
	pieces, taken := []piece{measured(whole)}, math.Inf(1)
	for splits := 0; ; splits++ {
		worst := pieces[0]
		if splits == mostSplits || p.effort < 0 || onlySign && worst.bend >= 0 {
			return worst.bend
		}
		middle := worst.Middle()
		taken = min(taken, p.jetOn(n, l, interval.Point(middle)).bend.Lo)
		if worst.bend >= taken-0.01*math.Abs(taken) || onlySign && taken < 0 {
			return worst.bend
		}
		pieces = append(pieces[1:], measured(interval.Of(worst.Lo, middle)), measured(interval.Of(middle, worst.Hi)))
		slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.bend, b.bend) })
	}
}
