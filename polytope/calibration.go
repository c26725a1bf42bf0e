package polytope

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/fault"
)

// Measurement says that Constant plus the sum of the terms was measured as Value,
// with the standard deviation SD.
type Measurement struct {
	Name      string
	Terms     []Term
	Constant  float64
	Value, SD float64
}

// Score returns the distance of a point from the measurement, in standard deviations.
func (m *Measurement) Score(x []float64) float64 {
	sum := m.Constant - m.Value
	for _, term := range m.Terms {
		sum += term.Coefficient * x[term.Variable]
	}
	return sum / m.SD
}

// Calibration describes a law that has been tilted to give some means. Among the
// laws with those means it has the greatest entropy, relative to
// exp(−½ Σ score²) times any density:
//
//	ln f(x) = −λ Σ|x| + Σ (tilt·score − score²/2)
//
// Its features are the score of each measurement and then, under parsimony, the total Σ|x|.
type Calibration struct {
	Measurements []Measurement
	// Best holds the score of each measurement where the sum of their squares is least.
	Best []float64
	// Parsimony is the mean total over LeastTotal, or 0. LeastTotal is the least
	// among the points that fit the measurements best.
	Parsimony, LeastTotal float64
	// Uncounted lists the variables that the total leaves out: the net fluxes.
	Uncounted []int
	// Knobs has one entry for each feature.
	Knobs []Knob
}

// Knob is the factor exp(Setting · feature), where the feature's mean is to be
// Aim − Give·Setting. Give keeps the setting finite if the aim lies on the boundary.
type Knob struct {
	Setting, Aim, Give float64
	// Slopes is what one unit of Setting adds to the walls' slopes.
	Slopes Direction
}

// Features sets dst to the features of a point.
func (c *Calibration) Features(dst, x []float64) {
	for k := range c.Measurements {
		dst[k] = c.Measurements[k].Score(x)
	}
	if c.Parsimony == 0 {
		return
	}
	total := 0.0
	for _, value := range x {
		total += math.Abs(value)
	}
	for _, j := range c.Uncounted {
		total -= math.Abs(x[j])
	}
	dst[len(c.Measurements)] = total
}

// Recalibrated returns the body after one step of Newton's method on its knobs,
// given the mean and covariance of the features in some draws. It also returns
// the step's length, in standard deviations of the law.
func (r *Rounded) Recalibrated(mean []float64, covariance *mat.SymDense) (*Rounded, float64, error) {
	const longest, deepestCut = 2, 0.75
	c, n := *r.Calibration, len(mean)
	system, missed := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	system.CopySym(covariance)
	for k, knob := range c.Knobs {
		system.SetSym(k, k, covariance.At(k, k)*(1+1e-9)+knob.Give)
		missed.SetVec(k, knob.Aim-knob.Give*knob.Setting-mean[k])
	}
	var factor mat.Cholesky
	var step mat.VecDense
	if !factor.Factorize(system) {
		return nil, 0, c.tooLoose(mean[n-1]) // only a total that cannot vary has no give
	}
	_ = factor.SolveVecTo(&step, missed) // features in different units may look ill-conditioned
	length := math.Sqrt(max(mat.Inner(&step, covariance, &step), 0))
	share := min(1, longest/length)
	if last := c.Knobs[n-1]; c.Parsimony > 0 && step.AtVec(n-1) > 0 {
		if -last.Setting*(mean[n-1]-c.LeastTotal) < 0.01 && step.AtVec(n-1) > -last.Setting {
			return nil, 0, c.tooLoose(mean[n-1])
		}
		share = min(share, -deepestCut*last.Setting/step.AtVec(n-1))
	}
	tilted := *r
	tilted.Walls, tilted.Calibration, c.Knobs = slices.Clone(r.Walls), &c, slices.Clone(c.Knobs)
	for k := range c.Knobs {
		knob, change := &c.Knobs[k], share*step.AtVec(k)
		knob.Setting += change
		for e, wall := range knob.Slopes.Walls {
			tilted.Walls[wall].Slope += change * knob.Slopes.Rates[e]
		}
	}
	return &tilted, length, nil
}

func (c *Calibration) tooLoose(mean float64) error {
	return fault.NoAnswer("no parsimony gives %g times the least total flux of %.6g: with none at all, the mean is only about %.3g times it; ask for less, or for none",
		c.Parsimony, c.LeastTotal, mean/c.LeastTotal)
}
