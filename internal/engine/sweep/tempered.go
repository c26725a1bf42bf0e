package sweep

import (
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// Tempered is the family of laws that multiply a body's density by exp(−β·energy),
// where the energy is ½ Σ Precision·y². They lead from that density to a Gaussian
// that no longer feels the walls, and keep the lines as sparse as they were.
type Tempered struct {
	// Plan is that of exp(−energy) alone.
	*Plan
	// Density has the body's own walls, or is nil if its law is uniform.
	Density []polytope.Wall
}

// NewTempered returns the family of a body of positive dimension, whose sweeps follow
// additions with whole rates.
func NewTempered(body *polytope.Rounded, added Additions) *Tempered {
	t, gaussian := new(Tempered), *body
	gaussian.Walls = slices.Clone(body.Walls)
	for i, wall := range body.Walls {
		gaussian.Walls[i].Curvature, gaussian.Walls[i].Slope = wall.Precision, 0
		if wall.Curvature != 0 || wall.Slope != 0 {
			t.Density = body.Walls
		}
	}
	f := frame.New(&gaussian)
	t.Plan = NewTolledPlan(f, added.To(f))
	return t
}

// Law is one member of a tempered family.
type Law struct {
	family *Tempered
	beta   float64
	// lines are those for the log density divided by β.
	lines simd.Lines[float64]
}

// At returns the law for a positive beta. With a density it costs about a sweep,
// and holds a third as much memory as the family does.
func (t *Tempered) At(beta float64) Law {
	law := Law{t, beta, t.Lines}
	if t.Density == nil {
		return law
	}
	law.lines.Tilts, law.lines.Pulls = slices.Clone(t.Tilts), slices.Clone(t.Pulls)
	for _, line := range t.lines {
		tilt := &law.lines.Tilts[line.Tilt]
		slope, curvature := tilt.Slope, tilt.Curvature
		for _, c := range t.crossings(line) {
			if i := wallOf(c); i < len(t.Density) {
				slope += t.Density[i].Slope * c.Rate / beta
				curvature += t.Density[i].Curvature * c.Rate * c.Rate / beta
			}
		}
		*tilt = simd.NewTilt[float64](slope, curvature, int(tilt.First), int(tilt.Count))
	}
	for i, pull := range t.Pulls {
		wall := &t.Density[pull.At/simd.LaneCount]
		law.lines.Pulls[i].Weight *= 1 + wall.Curvature/wall.Precision/beta
	}
	return law
}

// Sweep makes every move of the family's plan under this law. It returns each
// chain's energy, and its imbalance: the walls' virial − y·∇(log density) − d. By
// the divergence theorem the imbalance has mean zero.
func (law Law) Sweep(l *Lanes, source *rand.PCG) (energy, imbalance simd.Lanes) {
	law.family.each(l.Sweeps, &l.dice, source, 1/law.beta, func(visits []simd.Visit) {
		simd.SweepTolled(simd.Flatten(l.Y), &law.lines, visits, l.dice.noise, l.dice.drops, &imbalance)
	})
	l.endSweep()
	energy = l.energy()
	for lane, e := range energy {
		imbalance[lane] += 2*law.beta*e - float64(l.plan.Dimension())
	}
	for i, wall := range law.family.Density {
		for lane, y := range &l.Y[i] {
			imbalance[lane] += y * (wall.Slope + wall.Curvature*y)
		}
	}
	return energy, imbalance
}

func (l *Lanes) energy() simd.Lanes {
	var a, b, c, d, e, f, g, h float64 // which stay in registers, as an array would not
	for i := range l.Y {
		w, y := l.plan.Walls[i].Precision/2, &l.Y[i]
		a, b, c, d = a+w*y[0]*y[0], b+w*y[1]*y[1], c+w*y[2]*y[2], d+w*y[3]*y[3]
		e, f, g, h = e+w*y[4]*y[4], f+w*y[5]*y[5], g+w*y[6]*y[6], h+w*y[7]*y[7]
	}
	return simd.Lanes{a, b, c, d, e, f, g, h}
}
