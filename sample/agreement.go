package sample

import (
	"fmt"
	"math"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/polytope"
)

// Agreement says how nearly the draws have the means that their law was tilted to give.
type Agreement struct {
	// LeastTotal and MeanTotal are of Σ|x|, under parsimony. StandardError is the latter's.
	LeastTotal, MeanTotal, StandardError float64
	// ChiSquare sums the squared scores of the draws' means, and LeastChiSquare is
	// the least that any point of the body has.
	ChiSquare, LeastChiSquare float64
	Measurements              []Fitted
}

// Fitted is a measurement with what the model and the draws make of it, in its own units.
type Fitted struct {
	polytope.Measurement
	// Mean and Spread are of the draws. Best is the value at the best fit.
	Mean, Spread, Best float64
}

// Unmet says that even the best fit misses by more than two standard deviations.
func (f Fitted) Unmet() bool { return math.Abs(f.Best-f.Value) > 2*f.SD }

// agree sets the run's Agreement, and withdraws its verdict if the draws plainly
// lack the means that they were to have.
func (r *Run) agree() error {
	c := r.Calibration
	if c == nil {
		return nil
	}
	chains, length := r.Shape()
	count, measured := float64(chains*length), len(c.Measurements)
	sums, squares, totals := make([]float64, measured), make([]float64, measured), make([][]float64, chains)
	err := r.eachFeatures(func(draw int, features []float64) {
		for k, best := range c.Best {
			sums[k], squares[k] = sums[k]+features[k]-best, squares[k]+(features[k]-best)*(features[k]-best)
		}
		totals[draw/length] = append(totals[draw/length], features[measured:]...)
	})
	if err != nil {
		return err
	}
	a := &Agreement{}
	for k, m := range c.Measurements {
		shift, knob := sums[k]/count, c.Knobs[k]
		score, spread := c.Best[k]+shift, math.Sqrt(max(squares[k]/count-shift*shift, 0))
		a.Measurements = append(a.Measurements, Fitted{m, m.Value + score*m.SD, spread * m.SD, m.Value + c.Best[k]*m.SD})
		a.ChiSquare, a.LeastChiSquare = a.ChiSquare+score*score, a.LeastChiSquare+c.Best[k]*c.Best[k]
		if math.Abs(shift+knob.Give*knob.Setting) > 0.5+8/math.Sqrt(count) {
			r.doubt(fmt.Sprintf("the law could not be tilted to the measurement of %s", m.Name))
		}
	}
	if c.Parsimony > 0 {
		total := new(diagnose.Analyzer).Of(totals)
		a.LeastTotal, a.MeanTotal, a.StandardError = c.LeastTotal, total.Mean, total.MCSE
		miss := total.Mean - c.Parsimony*c.LeastTotal
		if r.Loopless { // the loops' flux is gone from the total
			miss = max(miss, 0)
		}
		if math.Abs(miss) > 0.1*(c.Parsimony-1)*c.LeastTotal+8*total.MCSE && count >= leastESS {
			r.doubt(fmt.Sprintf("the law could not be tilted to %g times the least total flux", c.Parsimony))
		}
	}
	r.Agreement = a
	return nil
}

func (r *Run) doubt(reason string) {
	if r.Converged {
		r.Converged, r.Reason = false, reason
	}
}

// eachFeatures visits the features of the run's calibration in each draw.
func (r *Run) eachFeatures(visit func(draw int, features []float64)) error {
	chains, length := r.Shape()
	features, x := make([]float64, len(r.Calibration.Knobs)), make([]float64, len(r.variables))
	for draw := range chains * length {
		if err := r.Rows(draw, x); err != nil {
			return err
		}
		r.Calibration.Features(features, x)
		visit(draw, features)
	}
	return nil
}
