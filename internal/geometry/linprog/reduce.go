package linprog

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
)

// Region is a problem on its affine hull: every variable of it varies, and no
// bound holds with equality throughout.
type Region struct {
	Problem
	Core gaussian.Core
	// Point meets the rows and lies strictly within the bounds.
	Point []dd.Float
	// Directions are random vectors of the null space of A.
	Directions [][]dd.Float

	// Variables and Rows say which of the whole problem's these are.
	Variables, Rows []int
	// Values holds the whole problem's variables that do not vary.
	Values []dd.Float
	// Thin lists those of them whose room is too narrow to resolve, but may not be zero.
	Thin []int
}

// Dimension returns the dimension of the affine hull.
func (r *Region) Dimension() int { return len(r.Variables) - len(r.Core.Independent()) }

// Varies says whether a variable of the whole problem is one of the region's.
func (r *Region) Varies(variable int) bool { return contains(r.Variables, variable) }

// Whole completes a point of the region with the variables that do not vary.
func (r *Region) Whole(x []dd.Float) []dd.Float {
	whole := slices.Clone(r.Values)
	for k, j := range r.Variables {
		whole[j] = x[k]
	}
	return whole
}

// reduction is a problem with some of its variables fixed so far.
type reduction struct {
	Problem
	x     []dd.Float // strictly within the bounds where not fixed
	fixed []bool
	// sizes holds the size of the numbers that each fixed value was worked out
	// from, which its round-off is a share of. rowSizes does so for changes to B.
	sizes, rowSizes []float64
	thin            []int
	// reconciled counts the times that B has been changed.
	reconciled int
	// examined is what elimination left. A region of that size needs no second look.
	examined size
}

type size struct{ variables, dimension int }

// Reduce finds the affine hull, or returns [ErrEmpty].
func (p *Problem) Reduce(ctx context.Context) (*Region, error) {
	if p.crossed() >= 0 {
		return nil, ErrEmpty
	}
	r := p.start()
	for region := new(Region); ; {
		r.fixDeadEnds()
		var err error
		if region, err = r.regionWithin(ctx, region); err != nil {
			return nil, err
		}
		changed, err := r.fixByEqualities(ctx, region)
		if err == nil && !changed {
			changed, err = r.fixPinned(ctx, region)
		}
		if err != nil {
			return nil, err
		}
		if !changed {
			region.Values, region.Thin = r.x, r.thin
			region.adoptGraded()
			return region, nil
		}
	}
}

// crossed returns a variable whose bounds leave it no value, or −1.
func (p *Problem) crossed() int {
	for j, lower := range p.Lower {
		upper := p.Upper[j]
		if math.IsInf(lower, 1) || math.IsInf(upper, -1) || lower-upper > thin*math.Abs(upper) {
			return j
		}
	}
	return -1
}

// start puts each variable about one unit from the point of its range nearest
// zero. The distances vary a little, so that no two clashes are found together.
func (p *Problem) start() *reduction {
	r := &reduction{Problem: *p, x: make([]dd.Float, len(p.Lower)), fixed: make([]bool, len(p.Lower)), sizes: make([]float64, len(p.Lower))}
	r.B, r.rowSizes = slices.Clone(p.B), make([]float64, len(p.B))
	stream := random.New(0)
	for j, lower := range p.Lower {
		upper := p.Upper[j]
		nearest := min(max(0, lower), upper)
		if upper-lower <= roundOff*math.Abs(nearest) {
			if r.fix(j, dd.Of(nearest)); p.typed() && upper > lower {
				r.thin = append(r.thin, j)
			}
			continue
		}
		margin := min(1+math.Abs(nearest)/100, (upper-lower)/2) * (1 - stream.Float64()/4)
		switch {
		case nearest-lower < margin:
			r.x[j] = dd.Of(lower).Add(dd.Of(margin))
		case upper-nearest < margin:
			r.x[j] = dd.Of(upper).Sub(dd.Of(margin))
		}
	}
	return r
}

func (r *reduction) fix(j int, value dd.Float) {
	r.x[j], r.fixed[j] = r.clamp(j, value), true
	r.sizes[j] = max(r.sizes[j], math.Abs(r.x[j].Hi))
}

// derive fixes a variable at a value that was worked out from numbers of the given size.
func (r *reduction) derive(j int, value dd.Float, size float64) {
	r.fix(j, value)
	// The cap stops a chain of exact cancellations from excusing anything.
	r.sizes[j] = max(r.sizes[j], min(size, 1e6*(1+math.Abs(r.x[j].Hi))))
}

// fixedSize returns the size of the numbers behind the constant part of row i.
func (r *reduction) fixedSize(i int) float64 {
	size := max(math.Abs(r.B[i].Hi), r.rowSizes[i])
	columns, values := r.A.Row(i)
	for k, j := range columns {
		size = max(size, math.Abs(values[k])*r.sizes[j])
	}
	return size
}

// region restricts the problem to the variables that are not fixed.
func (r *reduction) region(ctx context.Context) (*Region, error) {
	return r.regionWithin(ctx, new(Region))
}

// regionWithin is region, given an earlier one whose work it may use.
func (r *reduction) regionWithin(ctx context.Context, earlier *Region) (*Region, error) {
	g := &Region{Variables: sparse.Where(len(r.x), func(j int) bool { return !r.fixed[j] })}
	g.Rows = sparse.Where(len(r.B), func(i int) bool {
		columns, _ := r.A.Row(i)
		return slices.ContainsFunc(columns, func(j int32) bool { return !r.fixed[j] })
	})
	g.Problem = Problem{r.A, r.B, sparse.Gather(r.Lower, g.Variables), sparse.Gather(r.Upper, g.Variables), r.Threads, r.Digits}
	if len(g.Variables) < len(r.x) || len(g.Rows) < len(r.B) {
		g.A, g.B = r.A.Select(g.Rows, g.Variables), sparse.Gather(r.residual(r.fixedPart()), g.Rows)
	}
	g.Point = sparse.Gather(r.x, g.Variables)
	kept := sparse.Where(len(earlier.Rows), func(k int) bool { return contains(g.Rows, earlier.Rows[k]) })
	var err error
	g.Core, err = gaussian.Restrict(ctx, earlier.Core, g.A, kept, r.Threads)
	return g, err
}

// fixedPart returns x with zeros for the variables that are not fixed.
func (r *reduction) fixedPart() []dd.Float {
	part := make([]dd.Float, len(r.x))
	for j, fixed := range r.fixed {
		if fixed {
			part[j] = r.x[j]
		}
	}
	return part
}

// project returns the nearest point to x that meets the region's independent rows.
func (r *reduction) project(g *Region) []dd.Float {
	x := slices.Clone(r.x)
	step, _ := g.Core.Mean(nil, g.residual(g.Point))
	for k, j := range g.Variables {
		x[j] = x[j].Add(step[k])
	}
	return x
}

func (r *reduction) newSearch(g *Region) *search {
	sizes := make([]float64, len(g.Rows))
	for k, i := range g.Rows {
		sizes[k] = r.fixedSize(i)
	}
	return &search{path: newPath(&g.Problem, g.Core, g.Point), sizes: sizes}
}

// fixPinned either moves the region's point inside, or fixes variables at
// bounds that hold with equality and reports a change.
func (r *reduction) fixPinned(ctx context.Context, g *Region) (changed bool, err error) {
	s := r.newSearch(g)
	pins, err := s.run(ctx)
	if err != nil || pins == nil {
		g.Point = s.x
		return false, err
	}
	for k, j := range g.Variables {
		r.x[j] = s.x[k]
	}
	for _, pin := range pins {
		r.fix(g.Variables[pin.variable], dd.Of(pin.limit))
		if pin.thin {
			r.thin = append(r.thin, g.Variables[pin.variable])
		}
	}
	return true, nil
}
