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

// NewTempered returns the family of a body of positive dimension.
func NewTempered(body *polytope.Rounded) *Tempered {
	t, gaussian := new(Tempered), *body
	gaussian.Walls = slices.Clone(body.Walls)
	for i, wall := range body.Walls {
		gaussian.Walls[i].Curvature, gaussian.Walls[i].Slope = wall.Precision, 0
		if wall.Curvature != 0 || wall.Slope != 0 {
			t.Density = body.Walls
		}
	}
	t.Plan = NewTolledPlan(frame.New(&gaussian))
	return t
}

// Law is one member of a tempered family.
type Law struct {
	family *Tempered
	beta   float64
	// plan has the lines for the log density divided by β.
	plan *Plan
}

// At returns the law for a positive beta. With a density it costs about a sweep,
// and holds a third as much memory as the family does.
func (t *Tempered) At(beta float64) Law {
	if t.Density == nil {
		return Law{t, beta, t.Plan}
	}
	plan, lines := *t.Plan, make(map[*simd.Line]*simd.Line, len(t.Lines))
	for k := range t.Lines {
		lines[&t.Lines[k]] = t.withDensity(t.Lines[k], 1/beta)
	}
	plan.Visits = make([]*simd.Line, len(t.Visits))
	for i, line := range t.Visits {
		plan.Visits[i] = lines[line]
	}
	return Law{t, beta, &plan}
}

func (t *Tempered) withDensity(line simd.Line, power float64) *simd.Line {
	for _, c := range line.Crossings {
		if c.Coordinate < len(t.Density) {
			wall := &t.Density[c.Coordinate]
			line.Slope += power * wall.Slope * c.Rate
			line.Curvature += power * wall.Curvature * c.Rate * c.Rate
		}
	}
	line.Pulls = slices.Clone(line.Pulls)
	for i, pull := range line.Pulls {
		wall := &t.Density[pull.Coordinate]
		line.Pulls[i].Weight *= 1 + power*wall.Curvature/wall.Precision
	}
	return &line
}

// Sweep makes every move of the family's plan under this law. It returns each
// chain's energy, and its imbalance: the walls' virial − y·∇(log density) − d. By
// the divergence theorem the imbalance has mean zero.
func (law Law) Sweep(l *Lanes, source *rand.PCG) (energy, imbalance simd.Lanes) {
	for visits := range law.plan.batches(source) {
		l.fetch(visits)
		l.drawRandom(source, len(visits), 1/law.beta)
		simd.SweepTolled(l.Y, visits, l.noise, l.drops, &imbalance)
	}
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
