package batch

import (
	"math"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/polytope"
)

// Figures are what a batch's tables need of a condition.
type Figures struct {
	// Optimum is that of the model's objective, or NaN if it has none.
	Optimum   float64
	Maximizes bool
	// Empty says that no point meets the constraints.
	Empty bool
	// Loops are known of a reference only.
	Loops []polytope.Described

	// The rest describe the draws, if there are any.
	Dimension, Draws int
	MinESS, MaxRHat  float64
	Seed             uint64
	Variables        []Statistics
}

// Statistics describe one variable's draws.
type Statistics struct {
	Name                 string
	Mean, Error, SD, ESS float64
}

// NoFigures returns the figures of a condition of which nothing is known.
func NoFigures() *Figures {
	return &Figures{Optimum: math.NaN(), MinESS: math.NaN(), MaxRHat: math.NaN()}
}

// Take copies the figures of a run.
func (f *Figures) Take(run *result.Sample) {
	f.Dimension, f.Draws, f.MinESS, f.MaxRHat, f.Seed = run.Dimension, run.Draws, float64(run.MinESS), float64(run.MaxRHat), run.Seed
	for _, v := range run.Statistics {
		f.Variables = append(f.Variables, Statistics{v.Name, float64(v.Mean), float64(v.MCSE), float64(v.SD), float64(min(v.BulkESS, v.TailESS))})
	}
}
