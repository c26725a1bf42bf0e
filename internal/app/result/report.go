package result

import (
	"fmt"
	"io"
)

// Report is the outcome of "carom report".
type Report struct {
	Page    string `json:"page"`
	Verdict string `json:"verdict"`
	Detail  string `json:"detail"`
	*ReportedRun
}

// ReportedRun is what a page of draws found.
type ReportedRun struct {
	Draws     int      `json:"draws"`
	Variables int      `json:"variables"`
	Varying   int      `json:"varying"`
	Converged bool     `json:"converged"`
	MinESS    Number   `json:"min_ess"`
	MaxRHat   Number   `json:"max_rhat"`
	Loops     []string `json:"loops"`
	// LoopsExact is false if the loops are not known.
	LoopsExact bool   `json:"loops_exact"`
	Escher     string `json:"escher,omitempty"`
}

// WriteText implements [Result].
func (r *Report) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%s. %s\n", Printable(r.Verdict), Printable(r.Detail))
	if run := r.ReportedRun; run != nil {
		rows := [][]string{
			{"draws", fmt.Sprintf("%d, worth at least %.0f independent ones", run.Draws, run.MinESS)},
			{"variables", fmt.Sprintf("%d, of which %d vary", run.Variables, run.Varying)},
		}
		if len(run.Loops) > 0 {
			rows = append(rows, []string{"loops", fmt.Sprintf("%d fluxes are held only by artificial bounds", len(run.Loops))})
		} else if !run.LoopsExact {
			rows = append(rows, []string{"loops", "not known; for fluxes, --model finds them"})
		}
		if run.Escher != "" {
			rows = append(rows, []string{"for Escher", run.Escher})
		}
		writeColumns(w, rows)
	}
	fmt.Fprintf(w, "Wrote %s\n", Printable(r.Page))
}
