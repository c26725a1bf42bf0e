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
	Draws      int      `json:"draws"`
	Variables  int      `json:"variables"`
	Varying    int      `json:"varying"`
	Converged  bool     `json:"converged"`
	MinESS     Number   `json:"min_ess"`
	MaxRHat    Number   `json:"max_rhat"`
	Loops      []string `json:"loops"`
	LoopsExact bool     `json:"loops_exact"`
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
			finding := "%d fluxes seem held only by artificial bounds; --model finds them exactly"
			if run.LoopsExact {
				finding = "%d fluxes are held only by artificial bounds"
			}
			rows = append(rows, []string{"loops", fmt.Sprintf(finding, len(run.Loops))})
		}
		writeColumns(w, rows)
	}
	fmt.Fprintf(w, "Wrote %s\n", Printable(r.Page))
}
