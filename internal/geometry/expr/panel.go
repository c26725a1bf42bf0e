package expr

import (
	"math"
	"slices"
	"sync"

	"github.com/carom-mc/carom/internal/simd"
)

// panel is Σ weights[i]·curve(offsets[i] + row i · x), as a regression's likelihood is.
// It works through columns of many rows at a time, in place of a call for each cell.
type panel struct {
	curve            *curve
	variables        []int
	columns          [][]float64
	weights, offsets []float64
}

const panelRows = 256

var panelScratch = sync.Pool{New: func() any { return new([panelRows]float64) }}

// newPanel takes the terms that apply the first term's curve to a linear form, if they
// are many and their forms are dense. It returns nil otherwise, and the other terms.
func newPanel(weights []float64, terms []*node) (p *panel, otherWeights []float64, others []*node) {
	const many = 32
	if len(terms) < many || terms[0].kind != curveNode {
		return nil, weights, terms
	}
	p = &panel{curve: terms[0].curve}
	var forms []Linear
	column, entries := map[int]int{}, 0
	for i, term := range terms {
		form, linear := Linear{}, false
		if term.curve == p.curve {
			form, linear = term.args[0].linear()
		}
		if !linear {
			otherWeights, others = append(otherWeights, weights[i]), append(others, term)
			continue
		}
		forms, entries = append(forms, form), entries+len(form.Terms)
		p.weights, p.offsets = append(p.weights, weights[i]), append(p.offsets, form.Constant)
		for _, t := range form.Terms {
			if _, seen := column[t.Variable]; !seen {
				column[t.Variable], p.variables = len(p.variables), append(p.variables, t.Variable)
			}
		}
	}
	if len(forms) < many || len(forms)*len(p.variables) > 8*entries {
		return nil, weights, terms
	}
	p.columns = slices.Collect(slices.Chunk(make([]float64, len(forms)*len(p.variables)), len(forms)))
	for i, form := range forms {
		for _, t := range form.Terms {
			p.columns[column[t.Variable]][i] = t.Coefficient
		}
	}
	return p, otherWeights, others
}

// each calls visit with the curve's arguments for each block of rows.
func (p *panel) each(x []float64, visit func(first int, arguments []float64)) {
	scratch, _ := panelScratch.Get().(*[panelRows]float64)
	for first := 0; first < len(p.offsets); first += panelRows {
		arguments := scratch[:copy(scratch[:], p.offsets[first:])]
		for j, column := range p.columns {
			simd.AddScaled64(arguments, x[p.variables[j]], column[first:][:len(arguments)])
		}
		visit(first, arguments)
	}
	panelScratch.Put(scratch)
}

func (p *panel) eval(x []float64) (total float64) {
	p.each(x, func(first int, arguments []float64) {
		weights := p.weights[first:][:len(arguments)]
		if p.curve == softplusCurve && slices.Min(weights) == slices.Max(weights) {
			total += weights[0] * sumOfSoftplus(arguments)
			return
		}
		for i, a := range arguments {
			total += weights[i] * p.curve.value(a)
		}
	})
	return total
}

// sumOfSoftplus takes one logarithm for all. The product less one keeps the digits of small terms.
func sumOfSoftplus(arguments []float64) float64 {
	total, excess := 0.0, 0.0
	for _, a := range arguments {
		small := math.Exp(-math.Abs(a))
		total, excess = total+max(a, 0), excess+small*(1+excess)
	}
	return total + math.Log1p(excess)
}

func (p *panel) addGradient(dst, x []float64, scale float64) {
	p.each(x, func(first int, arguments []float64) {
		for i, a := range arguments {
			arguments[i] = scale * p.weights[first+i] * p.curve.slope(a)
		}
		for j, column := range p.columns {
			dst[p.variables[j]] += simd.Dot64(arguments, column[first:][:len(arguments)])
		}
	})
}
