package result

import (
	"fmt"
	"io"
	"math"

	"github.com/carom-mc/carom/discrete"
)

// Count is the number of a graph's independent sets or colourings.
type Count struct {
	LogCount      Number `json:"log_count"`
	StandardError Number `json:"standard_error"`
	Vertices      int    `json:"vertices"`
	Edges         int    `json:"edges"`
	Colours       int    `json:"colours,omitempty"`
	DiscreteRun
	ExactDraws bool     `json:"exact_draws"`
	Names      []string `json:"names,omitempty"`
}

// WriteText implements [Result].
func (r *Count) WriteText(w io.Writer) {
	what := "Independent sets"
	if r.Colours > 0 {
		what = fmt.Sprintf("Colourings with %d colours", r.Colours)
	}
	fmt.Fprintf(w, "%d vertices, %d edges. Method: %s.\n", r.Vertices, r.Edges, r.Method)
	switch x, spread := float64(r.LogCount), 1.96*float64(r.StandardError); {
	case math.IsNaN(x) && r.Colours > 0:
		fmt.Fprintf(w, "%s: no estimate; there may be none.\n", what)
	case math.IsNaN(x):
		fmt.Fprintf(w, "%s: no estimate.\n", what)
	case r.Method == discrete.Exact:
		// The logarithm's rounding leaves this many digits.
		digits := 14 - int(math.Ceil(math.Log10(max(x, 1))))
		fmt.Fprintf(w, "%s: %s\nNatural logarithm: %.12g\n", what, exponential(x, digits), x)
	default:
		fmt.Fprintf(w, "%s: about %s (95%% interval %s to %s)\n", what, exponential(x, 3), exponential(x-spread, 3), exponential(x+spread, 3))
		fmt.Fprintf(w, "Natural logarithm: %.3f ± %.2g (one standard error)\n", x, r.StandardError)
	}
	if r.ExactDraws {
		fmt.Fprintln(w, "The draws are independent and exactly uniform.")
	}
	r.DiscreteRun.WriteText(w)
}
