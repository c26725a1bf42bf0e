package polytope

import (
	"context"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/suggest"
)

// Range holds the least and the greatest value that a variable takes in a body.
// Either is infinite if the variable goes on for ever that way.
type Range struct {
	Name            string
	Least, Greatest float64
}

// RangeOptions are the settings of [System.Ranges].
type RangeOptions struct {
	// Variables names those that are wanted, with or without SBML's prefix R_. If it
	// is empty, all are.
	Variables []string
	// Threads is the number of threads; zero uses every core. The result does
	// not depend on it.
	Threads  int
	Progress carom.ProgressFunc
}

// Ranges finds how far each variable can go, which for a metabolic model is flux
// variability analysis. Each end is the optimum of a linear program, as exact as that
// of [System.Optimize]. It returns an [*EmptyError] if there is no point.
func (s *System) Ranges(ctx context.Context, options RangeOptions) ([]Range, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	wanted, err := s.placesOf(options.Variables)
	if err != nil {
		return nil, err
	}
	ends, err := simplex.Ranges(ctx, s.program(), wanted, options.Threads, func(done float64) {
		options.Progress.Report(carom.Progress{Stage: "finding ranges", Done: done})
	})
	if err != nil {
		return nil, s.explainEmpty(ctx, err)
	}
	ranges := make([]Range, len(wanted))
	for k, j := range wanted {
		ranges[k] = Range{s.variableName(j), plain(ends[k][0]), plain(ends[k][1])}
	}
	return ranges, nil
}

// placesOf finds the named variables, each once, or all if none is named.
func (s *System) placesOf(wanted []string) (places []int, err error) {
	if len(wanted) == 0 {
		return sparse.All(len(s.Variables)), nil
	}
	names := make([]string, len(s.Variables))
	for j := range names {
		names[j] = s.variableName(j)
	}
	index, seen := indexOfNames(names), make(map[int]bool)
	for _, name := range wanted {
		j, ok := findWithPrefix(index, name, "R_")
		if !ok {
			return nil, fault.Invalid("the model has no variable %q%s", name, suggest.Hint(name, names))
		}
		if !seen[j] {
			seen[j], places = true, append(places, j)
		}
	}
	return places, nil
}
