package report

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/polytope"
)

// exactLoops marks the variables that would be unbounded without the artificial
// bounds: those that vary in the cone of directions that no real limit stops.
func exactLoops(ctx context.Context, model *polytope.System, bound float64, threads int) (map[string]bool, error) {
	cone := &polytope.System{Variables: slices.Clone(model.Variables), Rows: slices.Clone(model.Rows)}
	for j := range cone.Variables {
		v := &cone.Variables[j]
		v.Lower, v.Upper = -openSide(-v.Lower, bound), openSide(v.Upper, bound)
	}
	for i := range cone.Rows {
		row := &cone.Rows[i]
		if !math.IsInf(row.Lower, 0) {
			row.Lower = 0
		}
		if !math.IsInf(row.Upper, 0) {
			row.Upper = 0
		}
	}
	rounded, err := cone.Round(ctx, polytope.RoundOptions{Threads: threads})
	if err != nil {
		return nil, fmt.Errorf("looking for loops in the model: %w", err)
	}
	loops := make(map[string]bool)
	for j, readout := range rounded.Variables {
		loops[model.Variables[j].Name] = readout.Wall >= 0
	}
	return loops, nil
}

// openSide returns how far the cone reaches towards an upper bound, cut off at 1.
func openSide(upper, artificial float64) float64 {
	if upper >= artificial {
		return 1
	}
	return 0
}
