package sbml

import (
	"math"
	"strconv"
	"strings"
)

// constant returns the value of the id that the element user refers to.
func (t *translator) constant(id, user string) float64 {
	stated, ok := t.doc.sizes[id]
	if p, isParameter := t.doc.parameters[id]; isParameter {
		stated, ok = p.Value, true
	}
	if !ok {
		t.Failf("%.120s refers to the parameter %.80q, which is not declared", user, id)
	}
	return t.value(id, stated, id)
}

// value returns what a formula assigns to id, or else its stated value.
func (t *translator) value(id, stated, owner string) float64 {
	if by, ok := t.doc.changing[id]; ok {
		t.Failf("%.80s is changed by <%s>, so it is not a constant; give it a plain value", id, by)
	}
	f := t.doc.assigned[id]
	if f == nil {
		return t.number(stated, owner)
	}
	x, known := t.values[id]
	if !known {
		x = evaluator{translator: t, owner: id}.evaluate(f)
		t.values[id] = x
	}
	if math.IsNaN(x) {
		t.Failf("the formula for %.80s does not come to a number", id)
	}
	return x
}

func (t *translator) number(value, owner string) float64 {
	x, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil || math.IsNaN(x) {
		t.Failf("%.80s has the value %.80q where a number is needed", owner, value)
	}
	return x
}
