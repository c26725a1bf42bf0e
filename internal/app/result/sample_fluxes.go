package result

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// describeSwelling says what dominates a run's draws, and which flags help.
func describeSwelling(s *sample.Swelling) string {
	cycles, routes := fmt.Sprintf("%d fluxes in loops", s.Cycles), fmt.Sprintf("%d fluxes between unlimited exchanges", s.Routes)
	what, help := cycles+" and "+routes, "--loopless removes the loops, --medium limits the uptakes, and --parsimony 1.1 tames both"
	if s.Routes == 0 {
		what, help = cycles, "--loopless removes them"
	} else if s.Cycles == 0 {
		what, help = routes, "--medium limits the uptakes, and --parsimony 1.1 keeps the total flux low"
	}
	return fmt.Sprintf("artificial bounds set %.0f%% of all flux, in %s; %s", 100*s.Share, what, help)
}

// headlines picks the variables that tell most about a metabolic model: those of the
// objective, and then the largest exchanges. It gives none for other models.
func headlines(all []Variable, known []polytope.Described) (picked []Variable) {
	const mostOfObjective, mostExchanges = 3, 10
	var exchanges []Variable
	for j, v := range all {
		if known[j].Objective != 0 && len(picked) < mostOfObjective {
			picked = append(picked, v)
		} else if known[j].Exchange && !known[j].Part && v.Mean != 0 {
			exchanges = append(exchanges, v)
		}
	}
	if exchanges == nil {
		return nil
	}
	slices.SortStableFunc(exchanges, func(a, b Variable) int { return cmp.Compare(math.Abs(float64(b.Mean)), math.Abs(float64(a.Mean))) })
	return append(picked, exchanges[:min(len(exchanges), mostExchanges)]...)
}
