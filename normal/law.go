package normal

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
)

// Parameters describe a normal law.
type Parameters struct {
	// Mean is 0 if it is nil.
	Mean []float64
	// One of Covariance and its inverse, Precision, is set. It must be symmetric and
	// positive semidefinite. One that is a [mat.NonZeroDoer], as [Sparse] is, stays sparse.
	//
	// A singular covariance confines the law to a subspace. A singular precision leaves
	// it flat along one, so that it can be sampled on a region but has no probabilities.
	Covariance, Precision mat.Matrix
	// Names are optional, and serve only in messages.
	Names []string
}

// Law is a normal law with its matrix factored. It is safe for concurrent use.
type Law struct {
	mean []float64
	root root
	// improper says that the precision is singular.
	improper bool
}

// root is a linear map between x − mean and a standard normal vector z.
type root interface {
	// rank returns the length of z.
	rank() int
	// project writes a sum of terms as a function of z. Its length is the sum's standard
	// deviation, and size is what round-off in that is measured against.
	project(terms []polytope.Term) (normal []float64, size float64)
	whitening() whitening
}

// whitening holds linear forms in x − mean.
type whitening struct {
	// The squares of residuals add up to |z|², and ties are always 0. Each tie ends with
	// a variable that no other tie has.
	residuals, ties [][]polytope.Term
	// logDeterminant is that of the map from the law's subspace to z.
	logDeterminant float64
}

// New checks and factors a law's matrix. Its errors match carom.ErrInvalid.
func New(ctx context.Context, p Parameters) (*Law, error) {
	what, matrix := "covariance", p.Covariance
	if p.Precision != nil {
		what, matrix = "precision", p.Precision
	}
	if (p.Covariance == nil) == (p.Precision == nil) {
		return nil, fault.Invalid("a normal law needs either a covariance or a precision")
	}
	n, columns := matrix.Dims()
	switch {
	case n != columns || n < 1:
		return nil, fault.Invalid("the %s has %d rows and %d columns, but must be square", what, n, columns)
	case p.Mean != nil && len(p.Mean) != n:
		return nil, fault.Invalid("the mean has %d entries, but the %s has %d rows", len(p.Mean), what, n)
	}
	if j := slices.IndexFunc(p.Mean, func(x float64) bool { return math.IsNaN(x - x) }); j >= 0 {
		return nil, fault.Invalid("the mean of %s is %v", names(p.Names).of(j), p.Mean[j])
	}
	s, err := newSymmetric(what, matrix, p.Names)
	if err != nil {
		return nil, err
	}
	l := &Law{mean: make([]float64, n)}
	if copy(l.mean, p.Mean); p.Precision != nil {
		l.root, err = newPrecisionRoot(ctx, s)
	} else {
		l.root, err = newCovarianceRoot(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	l.improper = p.Precision != nil && l.Rank() < n
	return l, nil
}

// Rank returns the rank of the law's matrix.
func (l *Law) Rank() int { return l.root.rank() }

// Box returns the variables x1, x2, … within the given bounds, which may be infinite.
// A nil side has no bounds. It panics if the sides differ in length.
func Box(lower, upper []float64) *polytope.System {
	if lower != nil && upper != nil && len(lower) != len(upper) {
		panic("normal: the sides of a box differ in length")
	}
	system := &polytope.System{Variables: make([]polytope.Variable, max(len(lower), len(upper)))}
	for j := range system.Variables {
		v := polytope.Variable{Name: names(nil).of(j), Lower: math.Inf(-1), Upper: math.Inf(1)}
		if lower != nil {
			v.Lower = lower[j]
		}
		if upper != nil {
			v.Upper = upper[j]
		}
		system.Variables[j] = v
	}
	return system
}

// check refuses a system that is not sound, or has other variables than the law.
func (l *Law) check(system *polytope.System) error {
	if system == nil {
		return fault.Invalid("a normal law needs a system that names its variables")
	}
	if len(system.Variables) != len(l.mean) {
		return fault.Invalid("the normal law has %d variables, but the model has %d", len(l.mean), len(system.Variables))
	}
	return system.Validate()
}

// meanOf returns the mean of a sum of terms, and the sum of their sizes there.
func (l *Law) meanOf(terms []polytope.Term) (mean, size float64) {
	for _, term := range terms {
		mean, size = mean+term.Coefficient*l.mean[term.Variable], size+math.Abs(term.Coefficient*l.mean[term.Variable])
	}
	return mean, size
}
