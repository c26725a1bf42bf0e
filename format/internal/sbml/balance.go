package sbml

import (
	"cmp"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
)

// onBoundary takes the place of the row of a species that need not balance.
const onBoundary = -2

// addBalances adds the row S·v = 0 of each species.
func (t *translator) addBalances() {
	unflagged := t.unflaggedBoundary()
	rowOf := make(map[string]int, len(t.doc.species))
	seen := make(map[string]species, len(t.doc.species))
	var metabolites []*model.Metabolite
	for _, s := range t.doc.species {
		if earlier, repeated := seen[s.ID]; repeated {
			_ = t.RepeatMetabolite(s.ID, s == earlier) // the builder keeps the failure
			continue
		}
		rowOf[s.ID], seen[s.ID] = onBoundary, s
		if !s.Boundary && !unflagged[s.ID] {
			rowOf[s.ID] = t.AddRow(plainID(s.ID, "M_"), 0, 0)
			metabolites = append(metabolites, &model.Metabolite{Name: plainName(s.Name, "M_"), Compartment: s.Compartment})
		}
	}
	sboTerms := make([]string, len(t.doc.reactions))
	for j, r := range t.doc.reactions {
		sboTerms[j] = r.SBOTerm
		for _, part := range r.Participants {
			switch row, ok := rowOf[part.Species]; {
			case !ok:
				t.Failf("%.80s refers to the species %.80q, which is not declared", r.ID, part.Species)
			case row != onBoundary:
				t.AddTerm(row, j, part.Sign*t.stoichiometry(part, r))
			}
		}
	}
	t.DescribeReactions(metabolites, sboTerms)
}

func (t *translator) stoichiometry(part participant, r *reaction) float64 {
	if part.Formula != nil {
		return evaluator{translator: t, owner: r.ID}.evaluate(part.Formula)
	}
	return t.value(part.ID, cmp.Or(part.Stoichiometry, "1"), r.ID)
}

// unflaggedBoundary finds the species that files older than FBC mark as
// boundary only by the suffix _b. Each is the dead end of one exchange, which
// tells them from the species of a real compartment named b.
func (t *translator) unflaggedBoundary() map[string]bool {
	if t.doc.usesFBC {
		return nil
	}
	suffixed := map[string]bool{}
	var names []string
	for _, s := range t.doc.species {
		if !s.Boundary && strings.HasSuffix(s.ID, "_b") {
			suffixed[s.ID] = true
			names = append(names, plainID(s.ID, "M_"))
		}
	}
	used := map[string]bool{}
	for _, r := range t.doc.reactions {
		for _, part := range r.Participants {
			if used[part.Species] {
				t.Notef("species whose ids end in _b must balance like any other, as %s takes part in several reactions; "+
					`set boundaryCondition="true" on those that need not`, part.Species)
				return nil
			}
			used[part.Species] = suffixed[part.Species]
		}
	}
	if len(names) > 0 {
		t.Notef("%d species whose ids end in _b are taken as boundary species, which need not balance: %s",
			len(names), model.Some(names))
	}
	return suffixed
}
