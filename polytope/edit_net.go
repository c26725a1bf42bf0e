package polytope

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/lazy"
)

// WithNetFluxes returns a copy of s with one more variable for each reaction that
// the model has split by direction or by enzyme. It is named after the reaction,
// as in PGI_net, and a row holds it to the forward parts less the reverse ones.
// The law of the other variables stays as it is.
//
// Parts are known by their ids, and must then convert the same metabolites:
//
//	GECKO 1 and 2   R_REV, RNo1, R_REVNo1, with arm_R before them
//	GECKO 3         R_REV, R_EXP_1, R_REV_EXP_1
//	ECMpy           R_reverse, R_num1, R_reverse_num1
//	COBRA Toolbox   R_f and R_b
func (s *System) WithNetFluxes() (*System, error) {
	edited, index := s.editable(), indexOfNames(s.Names())
	edited.Annotations = make([]Annotation, len(s.Variables))
	copy(edited.Annotations, s.Annotations)
	columns := s.metaboliteColumns()
	var added, unlike []string
	for _, r := range s.splitReactions() {
		name := r.id + netSuffix
		if _, taken := index[name]; taken || !r.partsAgree(columns, index) {
			unlike = append(unlike, r.id)
			continue
		}
		a := s.Annotation(r.parts[0].Variable)
		edited.Annotations = append(edited.Annotations, Annotation{
			LongName: partOfName().ReplaceAllString(a.LongName, ""), Subsystems: a.Subsystems, Equation: s.describeSum(r.parts),
			Exchange: a.Exchange, Net: true,
		})
		for _, part := range r.parts {
			edited.Annotations[part.Variable].Part = true
		}
		edited.Rows = append(edited.Rows, Row{Name: name, Terms: append(r.parts, Term{len(edited.Variables), -1})})
		edited.Variables = append(edited.Variables, Variable{Name: name, Lower: math.Inf(-1), Upper: math.Inf(1)})
		added = append(added, name)
	}
	if added == nil {
		return nil, fault.Invalid("the model splits no reaction into parts such as R_REV, RNo1 or R_EXP_1")
	}
	edited.noteEdit("net fluxes added: %s", firstFew(added))
	if unlike != nil {
		edited.noteEdit("no net flux, as its parts differ or its name is taken: %s", firstFew(unlike))
	}
	return edited, nil
}

const netSuffix = "_net"

// partFinder returns a function that gives the variables into which the model has split
// a reaction, if it has. It reads the model's ids at most once.
func (s *System) partFinder() func(id string) []int {
	reactions := sync.OnceValue(s.splitReactions)
	return func(id string) (parts []int) {
		for _, r := range reactions() {
			if r.id == id && r.partsAgree(s.metaboliteColumns(), indexOfNames(s.Names())) {
				for _, part := range r.parts {
					parts = append(parts, part.Variable)
				}
			}
		}
		return parts
	}
}

var (
	partOfID   = lazy.Regexp(`^(.+?)(?:(_REV|_reverse)?(No\d+|_EXP_\d+|_num\d+)?|(_f)|(_b))$`)
	partOfName = lazy.Regexp(`( \((reversible|No\d+)\))+$`)
)

// splitReaction lists its parts with +1 for forward and −1 for reverse.
type splitReaction struct {
	id    string
	parts []Term
	// isCertain says that an id has an ending which no whole reaction's would.
	isCertain bool
}

// splitReactions returns them in the order of their first parts.
func (s *System) splitReactions() []*splitReaction {
	var reactions []*splitReaction
	byID := map[string]*splitReaction{}
	for j, v := range s.Variables {
		match := partOfID().FindStringSubmatch(v.Name)
		if match == nil || strings.HasPrefix(v.Name, armPrefix) {
			continue
		}
		id, reverse, enzyme := match[1], match[2]+match[5], match[3]
		if byID[id] == nil {
			byID[id] = &splitReaction{id: id}
			reactions = append(reactions, byID[id])
		}
		r, sign := byID[id], 1.0
		if reverse != "" {
			sign = -1
		}
		r.parts, r.isCertain = append(r.parts, Term{j, sign}), r.isCertain || enzyme != "" || reverse == "_REV"
	}
	for _, r := range reactions {
		slices.SortStableFunc(r.parts, func(a, b Term) int { return int(b.Coefficient - a.Coefficient) })
	}
	return slices.DeleteFunc(reactions, func(r *splitReaction) bool { return len(r.parts) == 1 && !r.isCertain })
}

// GECKO 1 and 2 feed a reaction's isozymes through an arm, whose flux is their sum.
const armPrefix = "arm_"

// metaboliteColumns returns each variable's coefficients by row, without enzymes.
func (s *System) metaboliteColumns() []map[int]float64 {
	columns := make([]map[int]float64, len(s.Variables))
	for j := range columns {
		columns[j] = map[int]float64{}
	}
	for i, row := range s.Rows {
		if s.isBalance(i) && !strings.HasPrefix(row.Name, "prot_") {
			for _, term := range row.Terms {
				columns[term.Variable][i] += term.Coefficient
			}
		}
	}
	return columns
}

// partsAgree reports whether each part, with its arm and its sign, does the same.
func (r *splitReaction) partsAgree(columns []map[int]float64, index map[string]int) bool {
	var first map[int]float64
	for _, part := range r.parts {
		whole, arm := map[int]float64{}, armPrefix+r.id
		if part.Coefficient < 0 {
			arm += "_REV"
		}
		steps := []int{part.Variable}
		if j, ok := index[arm]; ok {
			steps = append(steps, j)
		}
		for _, j := range steps {
			for i, coefficient := range columns[j] {
				whole[i] += part.Coefficient * coefficient
			}
		}
		if maps.DeleteFunc(whole, func(_ int, x float64) bool { return x == 0 }); first == nil {
			first = whole
		} else if !maps.Equal(first, whole) {
			return false
		}
	}
	return true
}
