package polytope

import (
	"cmp"
	"math"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/linprog"
)

// Density is a Gaussian or exponential density on a body. It need not be normalised:
//
//	ln f(x) = Constant + Σ Slope − ½ Σ residual²
//
// A measurement m ± s of a variable is the residual x/s − m/s.
type Density struct {
	Slope     []Term
	Residuals []Residual
	// Constant matters only to the density's integral.
	Constant float64
}

// Residual is the sum of its terms and a constant.
type Residual struct {
	Terms    []Term
	Constant float64
}

func (s *System) checkDensity(d *Density) error {
	err := s.checkTerms(d.Slope)
	for _, r := range d.Residuals {
		if err = cmp.Or(err, s.checkTerms(r.Terms)); !(math.Abs(r.Constant) <= largestNumber) {
			return fault.Invalid("the density: a residual has the constant %g", r.Constant)
		}
	}
	if err != nil {
		return fault.Invalid("the density: %w", err)
	}
	return nil
}

// rows returns a row without limits for each residual, whose slack then holds
// the sum of its terms.
func (d *Density) rows() []Row {
	rows := make([]Row, len(d.Residuals))
	for k, r := range d.Residuals {
		rows[k] = Row{Terms: r.Terms, Lower: math.Inf(-1), Upper: math.Inf(1)}
	}
	return rows
}

// potentials spreads the density over the columns, the last of which are the
// slacks of its rows.
func (d *Density) potentials(units []float64) []linprog.Potential {
	potentials := make([]linprog.Potential, len(units))
	for _, term := range d.Slope {
		potentials[term.Variable].Slope -= term.Coefficient * units[term.Variable]
	}
	for k, r := range d.Residuals {
		j := len(units) - len(d.Residuals) + k
		potentials[j] = linprog.Potential{Curvature: units[j] * units[j], Centre: -r.Constant / units[j]}
	}
	return potentials
}
