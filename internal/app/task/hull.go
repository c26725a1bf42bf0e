package task

import (
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/polytope"
)

// readPoints reads the points whose hull is a body.
func readPoints(path string) ([][]float64, error) {
	generators, err := format.ReadGenerators(path)
	switch {
	case err != nil:
		return nil, err
	case len(generators.Rays) > 0:
		return nil, fmt.Errorf("%s: %w: the file lists rays, the first along %v", path, convex.ErrUnbounded, generators.Rays[0])
	case len(generators.Points) == 0:
		return nil, fault.NoAnswer("%s: the body is empty: the file lists no points", path)
	}
	return generators.Points, nil
}

// touchedFace drops the points off a face, where a constraint leaves only that
// face of their hull. No walk could move along the boundary of the whole.
func touchedFace(points [][]float64, system *polytope.System) [][]float64 {
	rows := slices.Clone(system.Rows)
	for i, v := range system.Variables {
		rows = append(rows, polytope.Row{Terms: []polytope.Term{{Variable: i, Coefficient: 1}}, Lower: v.Lower, Upper: v.Upper})
	}
	for before := 0; before != len(points); {
		before = len(points)
		for _, row := range rows {
			points = touchedBy(points, row.Terms, row.Upper, 1)
			points = touchedBy(points, row.Terms, row.Lower, -1)
		}
	}
	return points
}

// touchedBy returns the points at which the terms add up to a limit, if there are
// some and sign·(sum − limit) is positive at the rest. Otherwise it returns them all.
func touchedBy(points [][]float64, terms []polytope.Term, limit, sign float64) (face [][]float64) {
	const rounding = 1e-13
	for _, point := range points {
		var sum, size float64
		for _, term := range terms {
			value := term.Coefficient * point[term.Variable]
			sum, size = sum+value, size+math.Abs(value)
		}
		if excess := sign * (sum - limit); excess < -rounding*size {
			return points
		} else if excess <= rounding*size {
			face = append(face, point)
		}
	}
	if face == nil {
		return points
	}
	return face
}
