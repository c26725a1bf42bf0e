package result

import (
	"fmt"
	"io"
	"math"

	"github.com/carom-mc/carom/volume"
)

// Integral is the mean of an expression and, unless the volume was skipped, its integral.
type Integral struct {
	Of            string `json:"of"`
	Mean          Number `json:"mean"`
	StandardError Number `json:"standard_error"`
	SD            Number `json:"sd"`
	*IntegralPart
	ESS       Number `json:"ess"`
	Draws     int    `json:"draws"`
	Dimension int    `json:"dimension"`
	Walk      string `json:"walk"`
	MeasuredRun
}

// IntegralPart is what needs the volume.
type IntegralPart struct {
	Integral       Number `json:"integral"`
	IntegralError  Number `json:"integral_error"`
	LogAbsIntegral Number `json:"log_abs_integral"`
	LogVolume      Number `json:"log_volume"`
	LogVolumeError Number `json:"log_volume_error"`

	scaled  volume.Integral
	measure string
}

// NewIntegral describes the mean of an expression.
func NewIntegral(of string, mean *volume.Average) *Integral {
	return &Integral{
		Of: of, Mean: Number(mean.Mean), StandardError: Number(mean.StandardError), SD: Number(mean.SD),
		ESS: Number(mean.ESS), Draws: mean.Draws, Dimension: mean.Dimension, Walk: mean.Walk,
		MeasuredRun: MeasuredRun{Converged: mean.Converged, Reason: mean.Reason, Model: mean.Model, Notes: mean.Notes, Unproved: mean.Unproved},
	}
}

// NewIntegralPart describes an integral and the volume behind it.
func NewIntegralPart(i volume.Integral, v *volume.Result, measure string) *IntegralPart {
	return &IntegralPart{
		scaledNumber(i.Value, i.LogScale), scaledNumber(i.StandardError, i.LogScale), Number(math.Log(math.Abs(i.Value)) + i.LogScale),
		Number(v.LogVolume), Number(v.StandardError), i, measure,
	}
}

// WriteText implements [Result].
func (s *Integral) WriteText(w io.Writer) {
	s.writeVerdict(w)
	fmt.Fprintf(w, "Mean: %s (one standard error)\n", withError(float64(s.Mean), float64(s.StandardError), 0))
	facts := [][]string{{"draws", fmt.Sprintf("%d, worth %.0f independent ones; their sd is %.4g", s.Draws, s.ESS, s.SD)}}
	if p := s.IntegralPart; p != nil {
		fmt.Fprintf(w, "Integral: %s\n", withError(p.scaled.Value, p.scaled.StandardError, p.scaled.LogScale))
		facts = append(facts, []string{p.measure, withError(1, float64(p.LogVolumeError), float64(p.LogVolume))})
	}
	s.writeFacts(w, s.Dimension, facts...)
}

func withError(x, standardError, logScale float64) string {
	return scaledText(x, logScale, digitsFor(standardError/math.Abs(x))) + " ± " + scaledText(standardError, logScale, 2)
}
