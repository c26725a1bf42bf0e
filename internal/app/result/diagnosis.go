package result

import (
	"fmt"
	"io"

	"github.com/carom-mc/carom/internal/survey"
)

// Diagnosis judges the draws in a file, as they stand.
type Diagnosis struct {
	Converged  bool       `json:"converged"`
	Reason     string     `json:"reason,omitempty"`
	Draws      int        `json:"draws"`
	Chains     int        `json:"chains"`
	MinESS     Number     `json:"min_ess"`
	MaxRHat    Number     `json:"max_rhat"`
	Statistics []Variable `json:"statistics"`
}

// NewDiagnosis describes a survey.
func NewDiagnosis(s *survey.Survey) *Diagnosis {
	v := s.Verdict
	d := &Diagnosis{Converged: v.Converged, Reason: v.Reason, Draws: s.Draws(), MinESS: Number(v.MinESS), MaxRHat: Number(v.MaxRHat)}
	d.Chains, _ = s.Run.Shape()
	for j, name := range s.Run.Names() {
		d.Statistics = append(d.Statistics, newVariable(name, s.Variables[j].Stats))
	}
	return d
}

// WriteText implements [Result].
func (d *Diagnosis) WriteText(w io.Writer) {
	if d.Converged {
		fmt.Fprintf(w, "Converged: %d draws, worth at least %.0f independent ones. The most R-hat is %.3f.\n\n", d.Draws, d.MinESS, d.MaxRHat)
	} else {
		fmt.Fprintf(w, "NOT CONVERGED: %s.\nDo not rely on these %d draws.\n\n", Printable(d.Reason), d.Draws)
	}
	writeStatistics(w, d.Statistics, nil)
}
