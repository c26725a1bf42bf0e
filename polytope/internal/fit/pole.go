package fit

import (
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
)

// Pole is the factor x^−Order on a positive variable. Its tangent at the mean stands in for it.
type Pole struct {
	Variable int
	Order    float64
}

// steer moves the tangent to the mean, and reports whether it was there already.
func (p *Pole) steer(f *Fit, mean []dd.Float) (settled bool) {
	const near, longest = 0.003, 0.15 // shares of the slope
	slope, m := &f.potentials[p.Variable].Slope, f.Members[p.Variable]
	missed := p.Order/(*slope*max(f.Origin[p.Variable].Add(mean[p.Variable]).Hi, 0)) - 1
	change := *slope * min(max(missed, -longest), longest)
	*slope += change
	f.Walls[m.Wall].Slope += change * m.Rate
	f.Walls[m.Wall].force -= change * m.Rate
	return math.Abs(missed) < near
}
