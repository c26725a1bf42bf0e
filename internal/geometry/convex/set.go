package convex

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/expr"
)

// ErrUnbounded is wrapped by the error of whatever finds no end to a set.
var ErrUnbounded = fault.NoAnswer("the body is unbounded")

// Shape is a membership oracle. It has the methods of body.Body, and may have
// those of body.Separator, body.Chorder and body.Reflector.
type Shape interface {
	Dimension() int
	Contains(y []float64) bool
}

type (
	separator interface {
		Separate(normal, y []float64) (inside bool)
	}
	chorder interface {
		Chord(y, u []float64) (behind, ahead float64)
	}
	normaler interface {
		Normal(dst, y []float64)
	}
	// exiter finds where a ray leaves, if that is before limit, and the normal there.
	exiter interface {
		exit(normal, y, u []float64, limit float64) float64
	}
)

// part says that the forms of a point lie in a shape.
type part struct {
	forms Map
	shape Shape
	calls *atomic.Int64 // may be nil
	// excess, which may be nil, is a formula in the set's coordinates that is not
	// positive just where the part holds.
	excess *expr.Expr
}

// ask counts a question and returns the shape to put it to.
func (p *part) ask() Shape {
	if p.calls != nil {
		p.calls.Add(1)
	}
	return p.shape
}

// Set is an intersection of parts, perhaps with a density on it. With no parts
// it is all of space. It is safe for concurrent use.
type Set struct {
	dimension int
	parts     []part
	density   *Function

	wallsOnce sync.Once
	walls     *wallTable
}

// Space returns all of n-dimensional space.
func Space(n int) *Set { return &Set{dimension: n} }

func single(n int, forms Map, shape Shape) *Set {
	return &Set{dimension: n, parts: []part{{forms: forms, shape: shape}}}
}

// SetOf returns a body as a set.
func SetOf(b Shape) *Set {
	switch b := b.(type) {
	case *Set:
		return b
	case *Solid:
		return b.Set
	default:
		return single(b.Dimension(), picking(nil, b.Dimension()), b)
	}
}

// Dimension returns the number of coordinates of a point.
func (s *Set) Dimension() int { return s.dimension }

// With returns the intersection of s and others, with the density of s.
func (s *Set) With(others ...*Set) *Set {
	joint := s.WithDensity(s.density)
	for _, other := range others {
		joint.parts = slices.Concat(joint.parts, other.parts)
	}
	return joint
}

// WithDensity returns the set with the given log-density, or uniform for nil.
func (s *Set) WithDensity(logDensity *Function) *Set {
	return &Set{dimension: s.dimension, parts: s.parts, density: logDensity}
}

// Counted returns the set with each question about one of its parts added to calls.
func (s *Set) Counted(calls *atomic.Int64) *Set {
	counted := Space(s.dimension).WithDensity(s.density)
	for _, p := range s.parts {
		p.calls = calls
		counted.parts = append(counted.parts, p)
	}
	return counted
}

// Density returns the log-density, or nil if the set is uniform.
func (s *Set) Density() *Function { return s.density }

// LogDensity is 0 in a uniform set, and −Inf outside or where it is not finite.
func (s *Set) LogDensity(x []float64) float64 {
	if !s.Contains(x) {
		return math.Inf(-1)
	}
	if s.density == nil {
		return 0
	}
	if value := s.density.Value(x); value < math.Inf(1) {
		return value
	}
	return math.Inf(-1)
}

// PullBack returns the points that frame takes into s. If s is flat, all of
// frame's image must lie in its affine hull.
func (s *Set) PullBack(frame Map, threads int) *Set {
	pulled := Space(frame.Axes.Rows)
	for _, p := range s.parts {
		if _, isFlat := p.shape.(flat); !isFlat {
			pulled.add(part{forms: p.forms.After(frame, threads), shape: p.shape, calls: p.calls})
		}
	}
	if s.density != nil {
		pulled.density = s.density.PullBack(frame, threads)
	}
	return pulled
}

// add gives the set one more part. It joins polyhedra, so that they share a table of walls.
func (s *Set) add(p part) {
	for i, own := range s.parts {
		first, ownIsBox := own.shape.(*box)
		if second, isBox := p.shape.(*box); isBox && ownIsBox && own.calls == p.calls {
			joint := &box{slices.Concat(first.lower, second.lower), slices.Concat(first.upper, second.upper)}
			s.parts[i] = part{forms: own.forms.beside(p.forms), shape: joint, calls: p.calls}
			return
		}
	}
	s.parts = append(s.parts, p)
}

// Contains reports whether x is in the set.
func (s *Set) Contains(x []float64) bool {
	return !slices.ContainsFunc(s.parts, func(p part) bool { return !p.ask().Contains(p.forms.At(x)) })
}

// Separate reports whether x is in the set. If not, it fills normal so that
// normal·y ≤ normal·x for all y in the set, or with zeros if no part can tell.
func (s *Set) Separate(normal, x []float64) (inside bool) {
	clear(normal)
	inside = true
	for _, p := range s.parts {
		y := p.forms.At(x)
		oracle, separates := p.ask().(separator)
		if !separates {
			inside = inside && p.shape.Contains(y)
			continue
		}
		if own := make([]float64, len(y)); !oracle.Separate(own, y) {
			if inside = false; Normalise(own) {
				p.forms.Pull(normal, own)
				return false
			}
		}
	}
	return inside
}

// CanSeparate reports whether every part has a separation oracle.
func (s *Set) CanSeparate() bool {
	return !slices.ContainsFunc(s.parts, func(p part) bool {
		_, separates := p.shape.(separator)
		return !separates
	})
}

// Excesses returns a formula for each part that has one, which is not positive
// just where the part holds, and whether that is all of them.
func (s *Set) Excesses() (excesses []*expr.Expr, all bool) {
	for _, p := range s.parts {
		if p.excess != nil {
			excesses = append(excesses, p.excess)
		}
	}
	return excesses, len(excesses) == len(s.parts)
}

// IsSpace reports whether the set has no constraints.
func (s *Set) IsSpace() bool { return len(s.parts) == 0 }

// HasNormals reports whether every part can give the normal at its boundary.
func (s *Set) HasNormals() bool {
	for _, p := range s.parts {
		_, separates := p.shape.(separator)
		_, normals := p.shape.(normaler)
		if !separates && !normals {
			return false
		}
	}
	return true
}
