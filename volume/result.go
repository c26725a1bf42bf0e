package volume

import (
	"context"

	"github.com/carom-mc/carom/internal/fault"
)

// Result is a volume, a surface area or the integral of a density.
type Result struct {
	// LogVolume is the natural logarithm of the Euclidean volume within the
	// affine hull, or of the area. A single point has volume 1.
	LogVolume float64
	// StandardError is that of LogVolume. It combines all of Errors.
	StandardError float64
	Errors        Errors
	// Confidence is the level of [Result.Interval].
	Confidence float64
	// Dimension is that of the body, also for an area.
	Dimension int

	Outcome

	// Method names the algorithm, and Steps counts the steps of all its chains.
	Method string
	Steps  int
	// Phases lead from a reference of known volume to the body. Their log ratios
	// and LogReference add up to the body's log volume.
	Phases       []Phase
	LogReference float64
	// Facets is set for an area. It lists the facets that were seen, largest first.
	Facets []Facet
	// Notes say how the model was read, edited and reduced.
	Notes []string
	// Unproved says that no proof covers the density's modes, so that the result rests on a search for them.
	Unproved bool
}

// Errors are the parts of a standard error. They add in squares.
type Errors struct {
	// Sampling comes from the scatter among independent chains.
	Sampling float64
	// Quadrature bounds the error of the integral along the path.
	Quadrature float64
	// WarmUp is the bias that the chains show from their start.
	WarmUp float64
}

// Phase is one step on the way from the reference to the body.
type Phase struct {
	// Parameter says how far along it is. For a polytope it is β, the factor on
	// the fitted Gaussian's precision, which falls to 0.
	Parameter float64
	// LogRatio is the phase's share of the log volume, and StandardError its error.
	LogRatio, StandardError float64
}

// Facet is one face of a polytope, with its share of the surface area.
type Facet struct {
	// Constraint is the bound or row that makes the facet, as in "x >= 0".
	Constraint           string
	Share, StandardError float64
}

// Interval returns the limits that hold the true logarithm at the result's confidence.
func (r *Result) Interval() (lower, upper float64) {
	reach := halfWidth(r.Confidence) * r.StandardError
	return r.LogVolume - reach, r.LogVolume + reach
}

// Outcome says whether the precision that was asked for was reached.
type Outcome struct {
	// Where Converged is false, Reason says why, and the standard error may be too small.
	Converged bool
	Reason    string
}

// conclude records why a run fell short, if it did, and returns the error that
// goes with its result.
func (o *Outcome) conclude(ctx context.Context, reason error) error {
	if o.Converged = reason == nil; o.Converged {
		return nil
	}
	o.Reason = fault.Shortfall(ctx, reason)
	return fault.NotConverged("the measurement has not converged: %s", o.Reason)
}
