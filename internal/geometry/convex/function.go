package convex

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/internal/simd"
)

// Function is a function of some linear forms of a point.
type Function struct {
	// Name is how messages refer to it.
	Name string
	// Formula, which may be nil, is the function in the coordinates that it was
	// defined in, whatever it has been pulled back to since.
	Formula *expr.Expr

	// statedConvex is the caller's word.
	statedConvex bool
	forms        Map
	value        func(y []float64) float64
	gradient     func(dst, y []float64)
}

// Definition has the fields of body.Function.
type Definition struct {
	Name            string
	Value           func(x []float64) float64
	Gradient        func(dst, x []float64)
	Uses            []int
	Formula         *expr.Expr
	Convex, Concave bool
}

// Curvature returns what the formula proves on a box, with what the caller has stated.
func (d Definition) Curvature(box interval.Box) (c expr.Curvature) {
	if d.Formula != nil {
		c = d.Formula.Curvature(box)
	}
	return expr.Curvature{
		Convex: c.Convex || d.Convex, Quasiconvex: c.Quasiconvex || d.Convex,
		Concave: c.Concave || d.Concave, Quasiconcave: c.Quasiconcave || d.Concave,
	}
}

// Bounds returns a range that holds the function's values on a box: every number, if it has no formula.
func (d Definition) Bounds(box interval.Box) interval.Interval {
	if d.Formula == nil {
		return interval.All()
	}
	return d.Formula.Bounds(box)
}

// NewFunction returns a function of n coordinates, or nil for the zero definition.
func NewFunction(d Definition, n int) (*Function, error) {
	if d.Value == nil {
		return nil, nil
	}
	uses := slices.Compact(slices.Sorted(slices.Values(d.Uses)))
	if len(uses) > 0 && (uses[0] < 0 || uses[len(uses)-1] >= n) {
		return nil, fault.Invalid("the function %q uses a coordinate outside 0 to %d", d.Name, n-1)
	}
	f := &Function{Name: d.Name, Formula: d.Formula, statedConvex: d.Convex, forms: picking(uses, n), value: d.Value, gradient: d.Gradient}
	if f.forms.Outputs() < n {
		f.restrict(uses, n)
	}
	return f, nil
}

// restrict makes f take only the coordinates that it uses.
func (f *Function) restrict(uses []int, n int) {
	value, gradient := f.value, f.gradient
	type scratch struct{ x, gradient []float64 }
	pool := sync.Pool{New: func() any { return &scratch{make([]float64, n), make([]float64, n)} }}
	spread := func(y []float64) *scratch {
		s := pool.Get().(*scratch)
		for i, k := range uses {
			s.x[k] = y[i]
		}
		return s
	}
	f.value = func(y []float64) float64 {
		s := spread(y)
		result := value(s.x)
		pool.Put(s)
		return result
	}
	if gradient != nil {
		f.gradient = func(dst, y []float64) {
			s := spread(y)
			gradient(s.gradient, s.x)
			picking(uses, n).Push(dst, s.gradient)
			pool.Put(s)
		}
	}
}

// PullBack returns the function x ↦ f(frame(x)).
func (f *Function) PullBack(frame Map, threads int) *Function {
	pulled := *f
	pulled.forms = f.forms.After(frame, threads)
	return &pulled
}

// Damped returns f(x) − precision·|x|²/2, for an f that has been pulled back to n coordinates.
func (f *Function) Damped(n int, precision float64) *Function {
	own := f.forms.Outputs()
	damped := &Function{Name: f.Name, forms: f.forms.beside(Scaling(make([]float64, n), math.Sqrt(precision)))}
	damped.value = func(y []float64) float64 { return f.value(y[:own]) - simd.Dot64(y[own:], y[own:])/2 }
	if f.HasGradient() {
		damped.gradient = func(dst, y []float64) {
			f.gradient(dst[:own], y[:own])
			floats.ScaleTo(dst[own:], -1, y[own:])
		}
	}
	return damped
}

// Value returns f(x).
func (f *Function) Value(x []float64) float64 { return f.value(f.forms.At(x)) }

// HasGradient reports whether Gradient may be called.
func (f *Function) HasGradient() bool { return f.gradient != nil }

// Gradient fills dst with the gradient, or a subgradient, at x.
func (f *Function) Gradient(dst, x []float64) {
	own := make([]float64, f.forms.Outputs())
	f.gradient(own, f.forms.At(x))
	f.forms.Pull(dst, own)
}

// AtMost returns the points of n-dimensional space at which f ≤ limit.
func (f *Function) AtMost(n int, limit float64) *Set { return f.levelSet(n, level{f, 1, limit}) }

func (f *Function) levelSet(n int, l level) *Set {
	s := single(n, f.forms, &l)
	if f.HasGradient() {
		s = single(n, f.forms, &smoothLevel{l})
	}
	if f.Formula != nil && f.forms.picked != nil {
		s.parts[0].excess = f.Formula.Excess(l.sign, l.limit)
	}
	return s
}

// level is the shape sign·(f − limit) ≤ 0. A point where f is undefined is outside.
type level struct {
	f           *Function
	sign, limit float64
}

func (l *level) Dimension() int { return l.f.forms.Outputs() }

func (l *level) excess(y []float64) float64 {
	if excess := l.sign * (l.f.value(y) - l.limit); !math.IsNaN(excess) {
		return excess
	}
	return math.Inf(1)
}

func (l *level) Contains(y []float64) bool { return l.excess(y) <= 0 }

// smoothLevel is a level whose function has a gradient.
type smoothLevel struct{ level }

func (l *smoothLevel) Separate(normal, y []float64) bool {
	excess := l.excess(y)
	if math.IsInf(excess, 1) {
		clear(normal)
	} else if excess > 0 {
		l.outward(normal, y)
	}
	return excess <= 0
}

func (l *smoothLevel) outward(normal, y []float64) {
	l.f.gradient(normal, y)
	for i := range normal {
		normal[i] *= l.sign
	}
}

func (l *smoothLevel) exit(normal, y, u []float64, limit float64) float64 {
	// Until the end, normal serves as scratch space.
	edge := findEdge(func(t float64) float64 { return l.excess(along(normal, y, t, u)) }, limit)
	if edge.inside >= limit {
		return limit
	}
	if edge.jumps {
		clear(normal) // the edge of the function's domain, about which its gradient says nothing
	} else {
		l.outward(normal, along(make([]float64, len(y)), y, edge.inside, u))
	}
	return edge.inside
}
