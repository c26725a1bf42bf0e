// Package survey summarises and judges every variable of a stored run.
package survey

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

// LeastDraws is the fewest draws that can be judged.
const LeastDraws = 30

// Survey is a run with its statistics.
type Survey struct {
	Run       *draws.Run
	Variables []Variable
	// Pieces is the number of stretches that are compared, and Length the draws
	// in each. They are the run's chains unless Cut is set.
	Pieces, Length int
	Cut            bool
	// Verdict is the run's own where it has one, and its Reason names the variable.
	Verdict diagnose.Verdict
	// Noise is the largest difference near zero that is put down to rounding.
	Noise float64
}

// Variable summarises one column.
type Variable struct {
	diagnose.Stats
	Min, Max float64
	// Fixed says that the draws differ by no more than rounding. SD and MCSE are then 0.
	Fixed bool
}

// Of surveys a run.
func Of(ctx context.Context, run *draws.Run, threads int) (*Survey, error) {
	s := &Survey{Run: run, Variables: make([]Variable, len(run.Names()))}
	s.choosePieces()
	s.findRanges(threads)
	analyzers := make([]diagnose.Analyzer, parallel.Workers(threads, len(s.Variables)))
	err := parallel.For(ctx, threads, len(s.Variables), func(worker, j int) error {
		s.analyze(&analyzers[worker], j)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.judge()
	return s, nil
}

// Draws returns the number of draws.
func (s *Survey) Draws() int {
	chains, length := s.Run.Shape()
	return chains * length
}

// Split cuts values, one for each draw, into the pieces.
func (s *Survey) Split(values []float64) [][]float64 {
	return slices.Collect(slices.Chunk(values[:s.Pieces*s.Length], s.Length))
}

// choosePieces cuts the rows into stretches where the chains are unknown or too
// short. Chains are stored one after another, so they differ if those do.
func (s *Survey) choosePieces() {
	s.Pieces, s.Length = s.Run.Shape()
	if s.Pieces == 1 || s.Length < LeastDraws {
		s.Pieces = min(max(s.Draws()/LeastDraws, 1), 4)
		s.Length, s.Cut = s.Draws()/s.Pieces, true
	}
}

// findRanges also tells which variables are fixed, since other samplers leave
// rounding errors in those.
func (s *Survey) findRanges(threads int) {
	parallel.Each(threads, len(s.Variables), func(_, j int) {
		s.Variables[j].Min, s.Variables[j].Max = simd.Range64(s.Run.Column(j))
	})
	const relative, absolute = 1e-12, 1e-9
	for _, v := range s.Variables {
		s.Noise = max(s.Noise, min(relative*max(-v.Min, v.Max), absolute))
	}
	for j := range s.Variables {
		v := &s.Variables[j]
		v.Fixed = v.Max-v.Min <= max(s.Noise, relative*math.Abs(v.Max))
	}
}

func (s *Survey) analyze(analyzer *diagnose.Analyzer, j int) {
	v, column := &s.Variables[j], s.Run.Column(j)
	if v.Fixed {
		size := float64(s.Draws())
		v.Stats = diagnose.Stats{Mean: v.Min + (v.Max-v.Min)/2, BulkESS: size, TailESS: size, RHat: math.NaN()}
		return
	}
	v.Stats = analyzer.Of(s.Split(column))
	if s.Pieces*s.Length < len(column) {
		whole := analyzer.MeanOf([][]float64{column})
		v.Mean, v.SD = whole.Mean, whole.SD
	}
}

func (s *Survey) judge() {
	stats := make([]diagnose.Stats, len(s.Variables))
	for j, v := range s.Variables {
		stats[j] = v.Stats
	}
	s.Verdict = diagnose.Judge(stats, s.Pieces, s.Length)
	v := &s.Verdict
	// Below this the error bars are themselves too uncertain to rely on.
	enough := min(100, float64(s.Draws())/10)
	switch info := s.Run.Info; {
	case info != nil:
		v.Converged, v.Reason = info.Converged, info.Reason
	case s.Draws() < LeastDraws:
		v.Converged, v.Reason = false, fmt.Sprintf("%d draws are too few to judge", s.Draws())
	case !v.Converged && s.Cut && v.MinESS > 0:
		v.Reason = fmt.Sprintf("%s is distributed differently in different parts of the file", s.Run.Names()[v.Worst])
	case !v.Converged:
		v.Reason = fmt.Sprintf("for %s, %s", s.Run.Names()[v.Worst], v.Reason)
	case v.MinESS < enough:
		v.Converged, v.Reason = false, fmt.Sprintf("the effective sample size of %s is only %.0f", s.Run.Names()[v.Worst], v.MinESS)
	}
}
