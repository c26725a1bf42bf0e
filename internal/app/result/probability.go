package result

import (
	"fmt"
	"io"
	"math"

	"github.com/carom-mc/carom/normal"
)

// Probability is a normal law's probability of a region.
type Probability struct {
	LogProbability Number `json:"log_probability"`
	StandardError  Number `json:"standard_error"`
	Probability    Number `json:"probability"`
	// LogInterval is at 95%.
	LogInterval [2]Number `json:"log_interval"`
	Dimension   int       `json:"dimension"`
	Method      string    `json:"method"`
	Points      int       `json:"points"`
	MeasuredRun
}

// NewProbability describes a probability under a law of the given rank.
func NewProbability(r *normal.Result, rank int) *Probability {
	lower, upper := r.Interval()
	return &Probability{
		LogProbability: Number(r.LogProbability), StandardError: Number(r.StandardError), Probability: scaledNumber(1, r.LogProbability),
		LogInterval: [2]Number{Number(lower), Number(upper)}, Dimension: rank, Method: string(r.Method), Points: r.Points,
		MeasuredRun: MeasuredRun{Converged: r.Converged, Reason: r.Reason, Notes: r.Notes},
	}
}

// WriteText implements [Result].
func (s *Probability) WriteText(w io.Writer) {
	s.writeVerdict(w)
	x, standardError := float64(s.LogProbability), float64(s.StandardError)
	writeEstimate(w, "Probability", x, standardError, 0.95, s.LogInterval)
	if -0.01 < x && x < 0 {
		fmt.Fprintf(w, "Outside the region: %s\n", withError(-math.Expm1(x), standardError, 0))
	}
	s.writeFacts(w, s.Dimension, []string{"method", s.Method})
}
