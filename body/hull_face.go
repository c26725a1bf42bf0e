package body

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
)

// HullIn is [Hull] for a [Region] that has the given system. Where the system leaves only a
// face of the hull, it is that face's, since no walk could move along the boundary of the whole.
func HullIn(system *polytope.System, points [][]float64) (Separator, error) {
	if err := checkPoints("a hull's points", points...); err != nil {
		return nil, err
	} else if len(points[0]) != len(system.Variables) {
		return nil, fault.Invalid("a hull's points have %d coordinates, and the system has %d variables", len(points[0]), len(system.Variables))
	}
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
	return Hull(points)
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
