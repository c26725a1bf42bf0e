package separate

import (
	"math"
	"slices"
)

// Tally sums the powers of weights, in a unit that keeps them within a float64.
type Tally struct {
	Points int
	// Each weight is counted in units of exp(logUnit), which is the greatest so far.
	logUnit, sum, squares, fourths float64
}

func (t *Tally) add(logWeights []float64, logFactor float64) {
	part, greatest := Tally{Points: len(logWeights)}, slices.Max(logWeights)
	if part.logUnit = greatest + logFactor; !math.IsInf(greatest, -1) {
		for _, logWeight := range logWeights {
			w := math.Exp(logWeight - greatest)
			part.sum, part.squares, part.fourths = part.sum+w, part.squares+w*w, part.fourths+(w*w)*(w*w)
		}
	}
	t.Merge(part)
}

// Merge adds another tally's weights.
func (t *Tally) Merge(other Tally) {
	points := t.Points + other.Points
	if t.sum == 0 || other.sum != 0 && other.logUnit > t.logUnit {
		*t, other = other, *t
	}
	if t.Points = points; other.sum != 0 {
		f := math.Exp(other.logUnit - t.logUnit)
		t.sum, t.squares, t.fourths = t.sum+f*other.sum, t.squares+f*f*other.squares, t.fourths+(f*f)*(f*f)*other.fourths
	}
}

// LogMean returns the logarithm of the mean weight.
func (t Tally) LogMean() float64 { return t.logUnit + math.Log(t.sum/float64(t.Points)) }

// Inefficiency returns the number of points that are worth one of equal weights. It is
// infinite if no point has any weight.
func (t Tally) Inefficiency() float64 {
	if !(t.sum > 0) {
		return math.Inf(1)
	}
	return float64(t.Points) * t.squares / (t.sum * t.sum)
}

// Support returns about how many points the weights' second moment rests on.
func (t Tally) Support() float64 { return t.squares * t.squares / max(t.fourths, 1) }
