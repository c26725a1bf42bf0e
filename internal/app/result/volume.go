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
	writeEstimate(w, strings.ToUpper(s.Measure[:1])+s.Measure[1:], float64(s.LogVolume), float64(s.StandardError), s.Confidence, s.LogInterval)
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
	writeSome(w, rows, len(s.Facets)-shownFacets, "--json and 'carom report' show")
}
