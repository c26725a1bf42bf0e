package result

import (
	"fmt"
	"io"
)

// MeasuredRun is what volume, integrate and probability all say of their run.
type MeasuredRun struct {
	Converged bool     `json:"converged"`
	Reason    string   `json:"reason,omitempty"`
	Model     string   `json:"model,omitempty"`
	Notes     []string `json:"notes,omitempty"`
	// Unproved says that the result rests on a search for modes that no proof covers.
	Unproved bool    `json:"unproved,omitempty"`
	Seed     uint64  `json:"seed"`
	Seconds  float64 `json:"seconds"`
}

func (r *MeasuredRun) writeVerdict(w io.Writer) {
	if !r.Converged {
		fmt.Fprintf(w, "NOT CONVERGED: %s.\nThe errors below may be too small.\n", Printable(r.Reason))
	}
}

func (r *MeasuredRun) writeFacts(w io.Writer, dimension int, more ...[]string) {
	facts := withNotes([][]string{{"dimension", fmt.Sprint(dimension)}}, r.Notes)
	writeColumns(w, append(append(facts, more...), []string{"seed", fmt.Sprint(r.Seed)}, []string{"time", fmt.Sprintf("%.2f s", r.Seconds)}))
}

// writeEstimate writes a figure that is known by its logarithm x.
func writeEstimate(w io.Writer, title string, x, standardError, confidence float64, logInterval [2]Number) {
	digits := digitsFor(standardError)
	if standardError == 0 {
		fmt.Fprintf(w, "%s: %s\nNatural logarithm: %.12g\n", title, exponential(x, digits), x)
		return
	}
	fmt.Fprintf(w, "%s: about %s (%.6g%% interval %s to %s)\n", title, exponential(x, digits-1), 100*confidence,
		exponential(float64(logInterval[0]), digits-1), exponential(float64(logInterval[1]), digits-1))
	fmt.Fprintf(w, "Natural logarithm: %.*f ± %.2g (one standard error)\n", digits-1, x, standardError)
}
