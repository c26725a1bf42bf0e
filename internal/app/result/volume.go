package result

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/carom-mc/carom/volume"
)

// shownFacets is the most facets that the text summary lists.
const shownFacets = 20

// Volume is a volume, an area or a density's integral.
type Volume struct {
	LogVolume     Number `json:"log_volume"`
	StandardError Number `json:"standard_error"`
	Dimension     int    `json:"dimension"`
	// Measure says what the volume is of.
	Measure     string    `json:"measure"`
	Volume      Number    `json:"volume"`
	LogInterval [2]Number `json:"log_interval"`
	Confidence  float64   `json:"confidence"`
	MeasuredRun
	Errors struct {
		Sampling   Number `json:"sampling"`
		Quadrature Number `json:"quadrature"`
		WarmUp     Number `json:"warm_up"`
	} `json:"errors"`
	Method       string  `json:"method"`
	Steps        int     `json:"steps"`
	LogReference Number  `json:"log_reference"`
	Phases       []Phase `json:"phases"`
	Facets       []Facet `json:"facets,omitempty"`
}

// MeasuredRun is what volume and integrate both say of their run.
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

// Phase is one measured ratio on the way to a volume.
type Phase struct {
	Parameter     Number `json:"parameter"`
	LogRatio      Number `json:"log_ratio"`
	StandardError Number `json:"standard_error"`
	// LogTotal adds the ratios so far to the reference.
	LogTotal Number `json:"log_total"`
}

// Facet is a constraint's share of the area.
type Facet struct {
	Constraint    string `json:"constraint"`
	Share         Number `json:"share"`
	StandardError Number `json:"standard_error"`
}

// NewVolume describes an estimate of what measure names.
func NewVolume(r *volume.Result, measure string) *Volume {
	lower, upper := r.Interval()
	s := &Volume{
		LogVolume: Number(r.LogVolume), StandardError: Number(r.StandardError), Dimension: r.Dimension,
		Measure: measure, Volume: scaledNumber(1, r.LogVolume), LogInterval: [2]Number{Number(lower), Number(upper)}, Confidence: r.Confidence,
		MeasuredRun: MeasuredRun{Converged: r.Converged, Reason: r.Reason, Notes: r.Notes, Unproved: r.Unproved},
		Method:      r.Method, Steps: r.Steps, LogReference: Number(r.LogReference), Phases: []Phase{},
	}
	s.Errors.Sampling, s.Errors.Quadrature, s.Errors.WarmUp = Number(r.Errors.Sampling), Number(r.Errors.Quadrature), Number(r.Errors.WarmUp)
	total := r.LogReference
	for _, p := range r.Phases {
		total += p.LogRatio
		s.Phases = append(s.Phases, Phase{Number(p.Parameter), Number(p.LogRatio), Number(p.StandardError), Number(total)})
	}
	for _, f := range r.Facets {
		s.Facets = append(s.Facets, Facet{f.Constraint, Number(f.Share), Number(f.StandardError)})
	}
	return s
}

// scaledNumber returns x·exp(logScale), or no number if that is beyond a float64:
// a volume is never shown as 0 because it is small.
func scaledNumber(x, logScale float64) Number {
	const leastNormal = 0x1p-1022
	size := math.Exp(math.Log(math.Abs(x)) + logScale)
	if x != 0 && size < leastNormal {
		return Number(math.NaN())
	}
	return Number(math.Copysign(size, x))
}

// WriteText implements [Result].
func (s *Volume) WriteText(w io.Writer) {
	s.writeVerdict(w)
	title, x, digits := strings.ToUpper(s.Measure[:1])+s.Measure[1:], float64(s.LogVolume), digitsFor(float64(s.StandardError))
	if s.StandardError == 0 {
		fmt.Fprintf(w, "%s: %s\nNatural logarithm: %.12g\n", title, exponential(x, digits), x)
	} else {
		fmt.Fprintf(w, "%s: about %s (%.6g%% interval %s to %s)\n", title, exponential(x, digits-1), 100*s.Confidence,
			exponential(float64(s.LogInterval[0]), digits-1), exponential(float64(s.LogInterval[1]), digits-1))
		fmt.Fprintf(w, "Natural logarithm: %.*f ± %.2g (one standard error)\n", digits-1, x, s.StandardError)
	}
	method := s.Method
	if len(s.Phases) > 0 {
		method += fmt.Sprintf(", in %d phases", len(s.Phases))
	}
	s.writeFacts(w, s.Dimension, []string{"method", method})
	s.writeFacets(w)
}

func (s *Volume) writeFacets(w io.Writer) {
	if len(s.Facets) == 0 {
		return
	}
	rows := [][]string{{"facet", "share", "its error"}}
	for _, f := range s.Facets[:min(len(s.Facets), shownFacets)] {
		rows = append(rows, []string{f.Constraint, fmt.Sprintf("%.4g%%", 100*f.Share), fmt.Sprintf("± %.2g%%", 100*f.StandardError)})
	}
	fmt.Fprintln(w)
	writeColumns(w, rows)
	if hidden := len(s.Facets) - shownFacets; hidden > 0 {
		fmt.Fprintf(w, "  and %d more, which --json and 'carom report' show\n", hidden)
	}
}

func (r *MeasuredRun) writeVerdict(w io.Writer) {
	if !r.Converged {
		fmt.Fprintf(w, "NOT CONVERGED: %s.\nThe errors below may be too small.\n", Printable(r.Reason))
	}
}

func (r *MeasuredRun) writeFacts(w io.Writer, dimension int, more ...[]string) {
	facts := [][]string{{"dimension", fmt.Sprint(dimension)}}
	for _, note := range r.Notes {
		facts = append(facts, []string{"note", note})
	}
	writeColumns(w, append(append(facts, more...), []string{"seed", fmt.Sprint(r.Seed)}, []string{"time", fmt.Sprintf("%.2f s", r.Seconds)}))
}
