package polytope

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// Description is what a file of draws keeps of its model, so that a reader needs
// nothing else. It goes by name, and so stays true of any choice of columns.
type Description struct {
	// Variables lists those of which anything is known.
	Variables []Described `json:"variables,omitempty"`
	Genes     []Gene      `json:"genes,omitempty"`
	// LoopsKnown says that the loops were looked for, by the exact rule.
	LoopsKnown bool `json:"loops_known,omitempty"`
}

// Described is what is known of one variable.
type Described struct {
	Name string `json:"name"`
	Annotation
	// Objective is its coefficient in the objective.
	Objective float64 `json:"objective,omitempty"`
	// Loop says that only artificial bounds hold it, and Cycle that it then lies on an
	// internal cycle; see [System.Unlimited] and [System.Loops].
	Loop  bool `json:"loop,omitempty"`
	Cycle bool `json:"cycle,omitempty"`
	// Range holds its least and greatest value in the body, or is empty.
	Range []float64 `json:"range,omitempty"`
}

// Describe returns what the system says of its variables.
func (s *System) Describe() Description { return s.describe(nil, nil) }

// DescribeLoops is [System.Describe], and also marks the variables that only bounds of the
// artificial size hold. A size of zero means [System.ArtificialBound].
func (s *System) DescribeLoops(ctx context.Context, artificial float64) (Description, error) {
	return s.describeLoops(ctx, artificial, s.Loops)
}

// Describe is [System.DescribeLoops] for points that have lost their cycles, so that only
// fluxes between unlimited exchanges are marked.
func (r *LoopRemover) Describe(ctx context.Context, artificial float64) (Description, error) {
	d, err := r.given.describeLoops(ctx, artificial, func(context.Context) ([]bool, error) { return r.inLoop, nil })
	for j, v := range d.Variables {
		d.Variables[j].Loop = v.Loop && !v.Cycle
	}
	return d, err
}

func (s *System) describeLoops(ctx context.Context, artificial float64, findCycles func(context.Context) ([]bool, error)) (d Description, err error) {
	loops, cycles := make([]bool, len(s.Variables)), []bool(nil)
	if artificial = cmp.Or(artificial, s.ArtificialBound()); !math.IsInf(artificial, 1) {
		loops, err = s.Unlimited(ctx, artificial)
	}
	if slices.Contains(loops, true) {
		cycles, err = findCycles(ctx)
	}
	if err != nil {
		return d, fmt.Errorf("looking for loops: %w", err)
	}
	return s.describe(loops, cycles), nil
}

func (s *System) describe(loops, cycles []bool) Description {
	d := Description{Variables: make([]Described, len(s.Variables)), Genes: s.Genes, LoopsKnown: loops != nil}
	for j, v := range s.Variables {
		d.Variables[j] = Described{Name: v.Name, Annotation: s.Annotation(j), Loop: loops != nil && loops[j]}
		d.Variables[j].Cycle = d.Variables[j].Loop && cycles[j]
	}
	for _, term := range s.Objective.Terms {
		d.Variables[term.Variable].Objective += term.Coefficient
	}
	if len(s.Annotations) == 0 {
		d.Variables = slices.DeleteFunc(d.Variables, func(v Described) bool { return v.Objective == 0 && !v.Loop })
	}
	return d
}

// WithRanges returns a description of the variables that have the given ranges, with
// those of the ranges that are finite.
func (d Description) WithRanges(ranges []Range) Description {
	names := make([]string, len(ranges))
	for j, r := range ranges {
		names[j] = r.Name
	}
	d.Variables = d.Of(names)
	for j, r := range ranges {
		if !math.IsInf(r.Greatest-r.Least, 0) {
			d.Variables[j].Range = []float64{r.Least, r.Greatest}
		}
	}
	return d
}

// Of returns what is known of each of the named variables, which may be just its name.
func (d Description) Of(names []string) []Described {
	known := make(map[string]*Described, len(d.Variables))
	for j := range d.Variables {
		known[d.Variables[j].Name] = &d.Variables[j]
	}
	described := make([]Described, len(names))
	for j, name := range names {
		if described[j].Name = name; known[name] != nil {
			described[j] = *known[name]
		}
	}
	return described
}
