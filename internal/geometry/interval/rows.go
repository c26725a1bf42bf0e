package interval

import "math"

// Row says that Σ Coefficients[k]·x[Coordinates[k]] lies within limits.
type Row struct {
	Coordinates  []int
	Coefficients []float64
	Limits       Interval
}

// Narrow shrinks b, in place, to a box that still holds its points that meet the
// rows: each term must make up what the row's other terms cannot. It reports
// false if no point is left, which for a box of one point is a test of the rows.
func (b Box) Narrow(rows []Row) bool {
	const passes = 4
	var later []Interval // the sums of a row's terms after each
	for pass, changed := 0, true; changed && pass < passes; pass++ {
		changed = false
		for _, row := range rows {
			n, size := len(row.Coordinates), 0.0
			later = append(later[:0], make([]Interval, n+1)...)
			for k := n - 1; k >= 0; k-- {
				term := b[row.Coordinates[k]].Scale(row.Coefficients[k])
				later[k], size = later[k+1].Add(term), max(size, term.Abs().Lo)
			}
			const rounding = 1e-10
			if max(later[0].Lo-row.Limits.Hi, row.Limits.Lo-later[0].Hi) > rounding*(1+size) {
				return false
			}
			changed = b.narrowBy(row, later) || changed
		}
	}
	return true
}

// narrowBy reports whether some side lost a tenth of its width, or an infinite end.
func (b Box) narrowBy(row Row, later []Interval) (changed bool) {
	earlier := Point(0)
	for k, i := range row.Coordinates {
		side, coefficient := b[i], row.Coefficients[k]
		if coefficient == 0 {
			continue
		}
		allowed := row.Limits.Sub(earlier.Add(later[k+1])).Image(func(v float64) float64 { return v / coefficient })
		b[i] = Of(min(max(side.Lo, allowed.Lo), side.Hi), max(min(side.Hi, allowed.Hi), side.Lo))
		changed = changed || b[i].Width() < 0.9*side.Width() || b[i] != side && math.IsInf(side.Width(), 1)
		earlier = earlier.Add(side.Scale(coefficient))
	}
	return changed
}

// At returns the box of one point.
func At(x []float64) Box {
	b := make(Box, len(x))
	for i, v := range x {
		b[i] = Point(v)
	}
	return b
}
