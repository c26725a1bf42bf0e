package polytope

// Rounded is a body in the coordinates that random walks use:
//
//	{ y = Σ z_k Basis[k]  :  Walls[i].Lower ≤ y_i ≤ Walls[i].Upper }
//
// The m entries of y are its wall coordinates. Each stands for a set of
// variables and inequality rows that move in fixed proportion, and is scaled so
// that its fitted standard deviation is 1. The origin lies strictly inside, at
// or near the fitted mean.
//
// The fit is the Gaussian with density proportional to
// exp(−½ Σ Walls[i].Precision y_i²) on the span of the basis. It only tunes the
// walks: a poor fit costs speed and never changes the law.
type Rounded struct {
	Walls []Wall
	// Basis spans the body's affine hull, so its length is the dimension.
	Basis []Direction
	// Free, where it is not nil, says that the basis is a tableau: direction k
	// moves wall Free[k] at rate 1 and no other direction moves it, so that
	// z_k = y_Free[k]. Where it is nil the basis is dense and orthonormal under
	// the fit.
	Free []int32
	// Conjugates are further directions within the hull, which a walk along the basis
	// needs too. Each moves a coordinate that very many others follow, such as a growth
	// rate, and takes those along as the fit expects them to go.
	Conjugates []Direction
	// Variables and Rows give the value of each variable and row of the system.
	Variables, Rows []Readout
	// Calibration is set where the law has parsimony or measurements. Parsimony adds
	// Auxiliary dimensions, which move no variable, to those of the system's body.
	Calibration *Calibration
	Auxiliary   int
	// Projection is nil unless [RoundOptions.Projective] allowed one. With it the walls are
	// those of the body's image, Variables read its quotients, and there are no Rows.
	Projection *Projection
	// Notes tell the user of anything that was decided numerically.
	Notes []string

	logScale func() float64
}

// Wall is the pair of limits on one wall coordinate. Either may be infinite.
type Wall struct {
	Lower, Upper float64
	Precision    float64 // of the fit's factor on this coordinate
	// The target's density has the factor exp(−½·Curvature·y² − Slope·y), which
	// for the uniform law is 1.
	Curvature, Slope float64
}

// Direction is a sparse vector of wall coordinates, in order of wall.
type Direction struct {
	Walls []int32
	Rates []float64
}

// Readout recovers a quantity in the user's units as Offset + Scale·y[Wall].
// A quantity that does not vary has Wall −1 and the value Offset.
type Readout struct {
	Wall          int
	Offset, Scale float64
}

// Dimension returns the dimension of the body's affine hull.
func (r *Rounded) Dimension() int { return len(r.Basis) }

// LogScale returns the natural logarithm of the volume of the unit cube of z:
// its Euclidean volume within the affine hull, in the system's own variables.
// It is 0 for a body that [System.Round] did not make, or that it calibrated or projected.
func (r *Rounded) LogScale() float64 {
	if r.logScale == nil {
		return 0
	}
	return r.logScale()
}
