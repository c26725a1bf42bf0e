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
	digits := digitsFor(standardError)
	if standardError == 0 {
		fmt.Fprintf(w, "Probability: %s\nNatural logarithm: %.12g\n", exponential(x, digits), x)
	} else {
		fmt.Fprintf(w, "Probability: about %s (95%% interval %s to %s)\n", exponential(x, digits-1),
			exponential(float64(s.LogInterval[0]), digits-1), exponential(float64(s.LogInterval[1]), digits-1))
		fmt.Fprintf(w, "Natural logarithm: %.*f ± %.2g (one standard error)\n", digits-1, x, standardError)
	}
	if -0.01 < x && x < 0 {
		fmt.Fprintf(w, "Outside the region: %s\n", withError(-math.Expm1(x), standardError, 0))
	}
	s.writeFacts(w, s.Dimension, []string{"method", s.Method})
}
