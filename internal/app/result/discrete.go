package result

import (
	"fmt"
	"io"

	"github.com/carom-mc/carom/discrete"
)

// DiscreteRun is what the results of infer and count share.
type DiscreteRun struct {
	Method    discrete.Method `json:"method"`
	Converged bool            `json:"converged"`
	Reason    string          `json:"reason,omitempty"`
	Seed      uint64          `json:"seed"`
	Draws     int             `json:"draws"`
	Output    string          `json:"output,omitempty"`
	// States holds the draws where no file does.
	States [][]int `json:"states,omitempty"`
}

// WriteText implements [Result].
func (r DiscreteRun) WriteText(w io.Writer) {
	if r.Output != "" {
		fmt.Fprintf(w, "Wrote %d draws to %s.\n", r.Draws, Printable(r.Output))
	}
	if r.Method != discrete.Exact || r.Draws > 0 {
		fmt.Fprintf(w, "Seed %d.\n", r.Seed)
	}
	if !r.Converged {
		fmt.Fprintln(w, "NOT CONVERGED: these figures and their errors may be wrong.")
	}
}
