package terrain

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/internal/simd"
)

// fan maps all of space onto a polytope, and cancels poles on any number of its walls.
//
// Take the polytope's centre for the origin. Any z is Σ y·(centre of F), with y ≥ 0, over a
// chain of faces F from a facet down to a vertex. It goes to the point of that chain's simplex
// which starts at the polytope's centre and, for each face in turn, is left with the share
// t = exp(−y/weight of F) of its distance from the face's centre. A slack is then a product of
// some t and a factor that is not small, so a product of poles becomes about exp(−Σ y). This is
// sector decomposition (Binoth and Heinrich, 2000).
type fan struct {
	*basis
	walls []*form
	// rows are the walls' gradients in the basis's coordinates.
	rows   [][]float64
	whole  *face
	slacks slacks
	// join adds up the powers of poles where they meet, as in a product, or else takes the greatest.
	join func(a, b float64) float64
	// A point is drawn towards the centre by the share margin, to keep its slacks from round-off.
	margin  float64
	scratch sync.Pool
}

type fanScratch struct {
	// rest is, for each wall, what is left of z along its outward normal.
	rest, logs, raised, c, x []float64
	chain                    []link
}

// link is a face of a chain, with the logarithm of its t.
type link struct {
	*face
	logShare float64
}

func (f *fan) newScratch() any {
	m, variables := len(f.walls), f.toUser.Outputs()
	return &fanScratch{
		rest: convex.Private(m), logs: convex.Private(m), raised: convex.Private(m), c: convex.Private(len(f.forms)),
		x: convex.Private(variables + len(f.slacks))[:variables], chain: make([]link, len(f.forms)),
	}
}

// decompose finds the chain of z, and returns the logarithm of the Jacobian.
func (f *fan) decompose(s *fanScratch, z []float64) (logJacobian float64) {
	for i, row := range f.rows {
		s.rest[i] = -simd.Dot64(row, z) / f.whole.slacks[i]
	}
	// The rest is greatest at the walls of the face. Its y takes it down until another joins them.
	own, level := (*face)(nil), math.Inf(-1)
	for i, part := range f.whole.parts {
		if part != nil && s.rest[i] > level {
			own, level = part, s.rest[i]
		}
	}
	for k := range s.chain {
		y, next := level, (*face)(nil)
		for i, part := range own.parts {
			if part == nil {
				continue
			}
			if gap := max(level-s.rest[i], 0) / own.shares[i]; next == nil || gap < y {
				y, next = gap, part
			}
		}
		y = max(min(y, level), 0)
		for i, share := range own.shares {
			s.rest[i] -= y * (1 - share)
		}
		s.chain[k] = link{own, -y / own.weight}
		logJacobian += float64(k+1)*s.chain[k].logShare - math.Log(own.weight)
		own, level = next, level-y
	}
	return logJacobian
}

// open fills s.c with the coordinates at z, and s.logs with the logarithms of the slacks.
func (f *fan) open(s *fanScratch, z []float64) (logJacobian float64) {
	logJacobian = f.decompose(s, z)
	copy(s.c, f.whole.centre)
	copy(s.raised, f.whole.slacks)
	clear(s.logs)
	for _, l := range s.chain {
		t := math.Exp(l.logShare)
		for k, centre := range l.centre {
			s.c[k] = centre + t*(s.c[k]-centre)
		}
		for i, slack := range l.slacks {
			if slack == 0 {
				s.logs[i] += l.logShare
			} else {
				s.raised[i] = (1-t)*slack + t*s.raised[i]*math.Exp(s.logs[i])
				s.logs[i] = 0
			}
		}
	}
	for i, factor := range s.raised {
		s.logs[i] += math.Log(factor)
	}
	return logJacobian
}

// evaluate returns a function's value near z, and what a log-density gains from there:
// the Jacobian, and the power laws of the walls.
func (f *fan) evaluate(function func(x []float64) float64, z []float64) (value, gain float64) {
	s := f.scratch.Get().(*fanScratch)
	defer f.scratch.Put(s)
	if !isFinite(floats.Sum(z)) {
		return math.Inf(-1), 0
	}
	gain = f.open(s, z)
	f.drawIn(s.x, s.c, f.margin)
	x, power := f.slacks.extend(s.x), 0.0
	for i, wall := range f.walls {
		slack := math.Exp(s.logs[i])
		if wall.hasSlot() && wall.floor == fineFloor {
			slack = max(slack, fineFloor)
			wall.setSlot(x, slack)
		} else {
			slack += f.margin * (f.whole.slacks[i] - slack)
		}
		if wall.isPole() {
			power = f.join(power, (1-wall.weight)*(math.Log(slack)-s.logs[i]))
		}
	}
	return function(x), gain + power
}

// place fills x with the variables at z.
func (f *fan) place(x, z []float64) {
	s := f.scratch.Get().(*fanScratch)
	defer f.scratch.Put(s)
	f.open(s, z)
	f.drawIn(x, s.c, f.margin*0x1p-16)
	for i, wall := range f.walls {
		if slack := math.Exp(s.logs[i]); wall.least() == tiny && slack < wall.spread {
			wall.set(x, max(slack, tiny))
		}
	}
}

// drawIn moves c a share of the way to the centre, and fills x with its variables.
func (f *fan) drawIn(x, c []float64, share float64) {
	for k, centre := range f.whole.centre {
		c[k] += share * (centre - c[k])
	}
	f.toUser.Apply(x, c)
}

// starts returns a frame, and points of the fan that are spread as some of the polytope are.
func (f *fan) starts(points [][]float64) (frame convex.Map, starts [][]float64) {
	for _, x := range points {
		z := f.locate(x)
		floats.Sub(z, f.whole.centre)
		starts = append(starts, z)
	}
	return convex.Map{Axes: f.frame.Axes, Offset: make([]float64, len(f.forms))}, starts
}

// reach holds all but a negligible part of a coordinate's mass.
func (f *fan) reach(k int) interval.Interval {
	return interval.Of(-300, 300).Scale(f.forms[k].spread)
}
