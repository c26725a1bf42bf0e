package polytope

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/suggest"
)

// WithMedium returns a copy of s that can take in only what uptakes lists, as
// assigning to model.medium does in COBRApy. The keys are ids of exchanges, and
// each value is the most that it takes in, or NaN to keep the model's own limit.
// Every other exchange is closed to uptake, and none is closed to secretion.
//
// The exchanges are those that [Annotation] marks or, in a model that marks none,
// the reactions of one metabolite whose ids start with EX_.
func (s *System) WithMedium(uptakes map[string]float64) (*System, error) {
	edited, names, signs := s.editable(), s.Names(), s.UptakeSigns()
	index, listed := indexOfNames(names), map[int]bool{}
	partsOf := s.partFinder()
	var kept []int
	for _, id := range slices.Sorted(maps.Keys(uptakes)) {
		j, ok := findWithPrefix(index, id, "R_")
		switch {
		case !ok:
			return nil, fault.Invalid("the model has no exchange %q%s", id, suggest.Hint(id, names))
		case signs[j] == 0:
			return nil, fault.Invalid("%s is no exchange, as it does not only make or only use metabolites; set its bounds instead", names[j])
		case listed[j]:
			return nil, fault.Invalid("%s is listed twice, with and without its prefix", names[j])
		case uptakes[id] < 0:
			return nil, fault.Invalid("the uptake of %s is %g, but an uptake is written as a positive number", names[j], uptakes[id])
		case !math.IsNaN(uptakes[id]):
			*edited.Variables[j].uptakeLimit(signs[j]) = signs[j]*uptakes[id] + 0
		case *edited.Variables[j].uptakeLimit(signs[j]) == 0:
			// A model that splits an exchange has its own limit on the reverse part.
			kept = append(kept, partsOf(names[j])...)
		}
		listed[j] = true
	}
	exchanges := s.exchanges(signs)
	if len(exchanges) == 0 {
		return nil, fault.Invalid("the model has no exchange reactions, so it takes no medium; set bounds instead")
	}
	var closed []string
	for _, j := range exchanges {
		if limit := edited.Variables[j].uptakeLimit(signs[j]); !listed[j] && !slices.Contains(kept, j) && *limit*signs[j] > 0 {
			*limit, closed = 0, append(closed, names[j])
		}
	}
	if closed == nil {
		closed = []string{"none"}
	}
	edited.noteEdit("medium of %d components; other uptakes closed: %s", len(listed), firstFew(closed))
	return edited, nil
}

func (v *Variable) uptakeLimit(sign float64) *float64 {
	if sign > 0 {
		return &v.Upper
	}
	return &v.Lower
}

// UptakeSigns returns the sign of each variable's flux when it takes something in:
// −1 for "metabolite →", which only uses, and +1 for "→ metabolite", which only
// makes. It is 0 for a variable that does both, or is in no balance.
func (s *System) UptakeSigns() []float64 {
	signs, mixed := make([]float64, len(s.Variables)), make([]bool, len(s.Variables))
	definesNet := func(t Term) bool { return s.Annotation(t.Variable).Net }
	for _, row := range s.Rows {
		if row.Lower != row.Upper || slices.ContainsFunc(row.Terms, definesNet) {
			continue
		}
		for _, term := range row.Terms {
			j, sign := term.Variable, math.Copysign(1, term.Coefficient)
			if mixed[j] = mixed[j] || signs[j] == -sign; mixed[j] {
				sign = 0
			}
			signs[j] = sign
		}
	}
	return signs
}

func (s *System) exchanges(signs []float64) (exchanges []int) {
	isMarked := slices.ContainsFunc(s.Annotations, func(a Annotation) bool { return a.Exchange })
	for j, v := range s.Variables {
		if signs[j] != 0 && (s.Annotation(j).Exchange || !isMarked && strings.HasPrefix(v.Name, "EX_")) {
			exchanges = append(exchanges, j)
		}
	}
	return exchanges
}
