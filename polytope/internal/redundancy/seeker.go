package redundancy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// proof is the verdict on a side. For a dropped one, the weighted normals of
// the terms add up to its own, and their weighted limits to the bound.
type proof struct {
	verdict Verdict
	terms   []term
	bound   float64
	// work counts the entries that a seeker multiplied.
	work int
}

type term struct {
	side          int
	weight, limit float64
}

// seeker looks for the point nearest the origin that breaks one side and no
// other, by the dual method of Goldfarb and Idnani (Math. Programming 27, 1983).
// It takes up only the sides that get in the way, which are seldom many, and
// unlike the simplex method it needs no vertex and does not mind degenerate ones.
type seeker struct {
	*body
	span   *span
	target int // the opposite of the side on trial, which holds the point beyond it
	beyond float64

	z, y   []float64 // the point, and its height on each wall
	blur   float64   // the round-off in a height
	active []int     // the sides that it rests on, whose normals make the span
	forces []float64 // that they exert
	broken []int     // sides that it broke when all were last checked
}

func newSeeker(b *body) *seeker {
	return &seeker{body: b, span: newSpan(b.normals.Columns()), z: make([]float64, b.normals.Columns()), y: make([]float64, b.normals.Rows())}
}

// judge looks for a point that passes a side by some share of its distance, at least [Margin]. A side that
// cuts in by less than that may stay undecided. It gives up once it has multiplied more entries than its budget.
func (s *seeker) judge(ctx context.Context, side int, share float64, budget int) (p proof) {
	work := 0
	defer func() { p.work = work }()
	for _, j := range s.span.used {
		s.z[j] = 0
	}
	s.span.reset()
	s.active, s.forces, s.broken = s.active[:0], s.forces[:0], s.broken[:0]
	s.target, s.beyond = side^1, s.limits[side]*(1+share)+s.push
	next := s.target
	for steps := 100 + 20*len(s.z); steps > 0 && work < budget && ctx.Err() == nil; steps-- {
		work += len(s.active)*len(s.span.used) + len(s.broken)*s.normals.Entries()/len(s.y)
		if weights, blocked := s.restOn(next); blocked {
			return s.check(append(s.active, next), append(weights, -1))
		}
		if next = s.worst(); next >= 0 {
			continue
		}
		s.survey()
		if next = s.worst(); next < 0 {
			break
		}
	}
	if next >= 0 || 4*s.blur > s.beyond-s.limits[side] {
		return proof{}
	}
	return proof{verdict: Needed}
}

func (s *seeker) height(side int) float64 {
	columns, values := s.normals.Row(side / 2)
	if len(values) == len(s.z) {
		return sign(side) * simd.Dot64(values, s.z)
	}
	z, even, odd, k := s.z, 0.0, 0.0, 1
	for values = values[:len(columns)]; k < len(columns); k += 2 {
		even, odd = even+values[k-1]*z[columns[k-1]], odd+values[k]*z[columns[k]]
	}
	if k == len(columns) {
		even += values[k-1] * z[columns[k-1]]
	}
	return sign(side) * (even + odd)
}

// limit is a side's limit in this search.
func (s *seeker) limit(side int) float64 {
	switch side {
	case s.target:
		return -s.beyond
	case s.target ^ 1:
		return math.Inf(1)
	}
	return s.limits[side]
}

// excess is positive if a side is broken at this height. What it forgives is
// less than the margin, so a point that passes still proves its case.
func (s *seeker) excess(side int, height float64) float64 {
	limit := s.limit(side)
	return height - limit - s.blur - Margin/4*(math.Abs(limit)+s.push)
}

// survey lists the sides that the point breaks the most.
func (s *seeker) survey() {
	clear(s.y)
	for _, j := range s.span.used {
		walls, rates := s.columns.Row(int(j))
		if len(rates) == len(s.y) {
			simd.AddScaled64(s.y, s.z[j], rates)
			continue
		}
		y, step, rates := s.y, s.z[j], rates[:len(walls)]
		for e, wall := range walls {
			y[wall] += step * rates[e]
		}
	}
	for wall, y := range s.y {
		if y > s.limits[2*wall+1] {
			s.broken = append(s.broken, 2*wall+1)
		} else if -y > s.limits[2*wall] {
			s.broken = append(s.broken, 2*wall)
		}
	}
	// To rest on the worst few mends most of the others, and each that is listed is measured at every step.
	const mostListed = 32
	if len(s.broken) > mostListed {
		excess := func(side int) float64 { return s.excess(side, sign(side)*s.y[side/2]) }
		slices.SortFunc(s.broken, func(a, b int) int { return cmp.Compare(excess(b), excess(a)) })
		s.broken = s.broken[:mostListed]
	}
	s.broken = append(s.broken, s.target)
}

// worst returns the most broken of the listed sides, or −1, and unlists those that hold.
func (s *seeker) worst() int {
	worst, most := -1, 0.0
	s.blur = 1e-14 * math.Sqrt(simd.Dot64(s.z, s.z))
	s.broken = slices.DeleteFunc(s.broken, func(side int) bool {
		excess := s.excess(side, s.height(side))
		if excess > most {
			worst, most = side, excess
		}
		return !(excess > 0)
	})
	return worst
}

// restOn moves the point back onto a broken side, letting go of any active side
// that would have to pull. If it is blocked, the side's normal is the returned
// combination of the active ones, in which no weight is positive.
func (s *seeker) restOn(side int) (weights []float64, blocked bool) {
	const noise = 1e-13
	columns, values := s.normals.Row(side / 2)
	for force := 0.0; ; {
		weights, rest := s.span.split(columns, values, sign(side))
		size, squared := 1+floats.Norm(weights, 1), simd.Dot64(rest, rest)
		free := math.Sqrt(squared) > noise*size
		step, loosest := math.Inf(1), -1
		if free {
			step = max(s.height(side)-s.limit(side), 0) / squared
		}
		for k, weight := range weights {
			if weight > noise*size && s.forces[k] < step*weight {
				step, loosest = max(s.forces[k], 0)/weight, k
			}
		}
		if !free && loosest < 0 {
			return weights, true
		}
		simd.AddScaled64(s.forces, -step, weights)
		if force += step; free {
			for k, j := range s.span.used {
				s.z[j] -= step * rest[k]
			}
		}
		if loosest < 0 {
			s.span.extend()
			s.active, s.forces = append(s.active, side), append(s.forces, force)
			return nil, false
		}
		s.span.remove(loosest)
		s.active, s.forces = slices.Delete(s.active, loosest, loosest+1), slices.Delete(s.forces, loosest, loosest+1)
	}
}

// check turns negative weights under which some sides' normals cancel into a
// proof, if that holds on the body's own numbers.
func (s *seeker) check(sides []int, weights []float64) proof {
	const cancelled = 1e-11
	at := slices.Index(sides, s.target)
	if at < 0 || weights[at] >= 0 {
		return proof{}
	}
	p, sum, size := proof{verdict: Dropped}, make([]float64, len(s.z)), 0.0
	for k, side := range sides {
		weight := weights[k] / weights[at]
		if weight <= 0 {
			continue
		}
		columns, values := s.normals.Row(side / 2)
		for e, j := range columns {
			sum[j] += weight * sign(side) * values[e]
		}
		if size += weight; k != at {
			p.terms, p.bound = append(p.terms, term{side, weight, s.limits[side]}), p.bound+weight*s.limits[side]
		}
	}
	if !(p.bound <= s.limits[s.target^1]*(1+Margin)+s.push && floats.Norm(sum, 2) <= cancelled*size) {
		return proof{}
	}
	return p
}
