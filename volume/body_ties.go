package volume

import (
	"slices"

	"github.com/carom-mc/carom/internal/engine/rounding"
)

// narrow fixes the variables that no row and no term of the density ties to those of the
// function. They are independent of it, and would only slow a search.
func (s *splitting) narrow() error {
	region, system := s.whole.region, *s.whole.problem.System
	if s.of.Uses == nil || region.Body != nil || region.LogDensity.Value != nil && region.LogDensity.Formula == nil {
		return nil
	}
	var ties [][]int
	for _, row := range system.Rows {
		var tie []int
		for _, term := range row.Terms {
			tie = append(tie, term.Variable)
		}
		ties = append(ties, tie)
	}
	if formula := region.LogDensity.Formula; formula != nil {
		for _, term := range formula.Terms() {
			ties = append(ties, term.Variables())
		}
	}
	felt, x := reachedFrom(s.of.Uses, ties, len(system.Variables)), make([]float64, len(system.Variables))
	if err := s.run.Rows(0, x); err != nil {
		return err
	}
	system.Variables, system.Rows = slices.Clone(system.Variables), nil
	for i, row := range s.whole.problem.System.Rows {
		if len(ties[i]) > 0 && felt[ties[i][0]] {
			system.Rows = append(system.Rows, row)
		}
	}
	varying, fixed := 0, 0
	for i := range system.Variables {
		if v := &system.Variables[i]; s.run.Stats[i].SD > 0 && felt[i] {
			varying++
		} else if !felt[i] {
			v.Lower, v.Upper, fixed = x[i], x[i], fixed+1
		}
	}
	if fixed == 0 || varying == 0 {
		return nil
	}
	region.System, region.Start = &system, nil
	problem, err := rounding.NewProblem(region, s.whole.problem.Settings)
	s.whole = measurable{region: region, problem: problem, dimension: min(varying, s.whole.dimension)}
	return err
}

// reachedFrom marks those of n variables that a chain of ties joins to the given ones.
func reachedFrom(start []int, ties [][]int, n int) []bool {
	reached, tiesOf, queue := make([]bool, n), make([][]int, n), slices.Clone(start)
	for t, tie := range ties {
		for _, i := range tie {
			tiesOf[i] = append(tiesOf[i], t)
		}
	}
	followed := make([]bool, len(ties))
	for ; len(queue) > 0; queue = queue[1:] {
		reached[queue[0]] = true
		for _, t := range tiesOf[queue[0]] {
			if !followed[t] {
				followed[t], queue = true, append(queue, ties[t]...)
			}
		}
	}
	return reached
}
