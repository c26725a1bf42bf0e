package sample

import (
	"context"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/polytope"
)

// lawOf describes a calibrated law.
func lawOf(c *polytope.Calibration) string {
	var parts []string
	if c != nil && c.Parsimony > 0 {
		parts = append(parts, fmt.Sprintf("parsimony %g", c.Parsimony))
	}
	if c != nil && len(c.Measurements) > 0 {
		parts = append(parts, fmt.Sprintf("true to measurements (%d)", len(c.Measurements)))
	}
	return strings.Join(parts, ", ")
}

// checkCalibrated refuses to run a target that lacks the law which the options ask for.
func (t Target) checkCalibrated(opts Options) error {
	if t.Calibration == nil && (opts.Parsimony != 0 || len(opts.Measurements) > 0) {
		return fault.Invalid("parsimony and measurements need the inside of a polytope, the coordinate or billiard walk, " +
			"and no density but a Gaussian or exponential one")
	}
	return nil
}

// corrected returns the body with its calibration corrected by draws. The fit that
// set it is only a Gaussian, which describes a small body worst, and there draws are cheap.
// They have a seed of their own, so that every run of a model has one law.
func corrected(ctx context.Context, system *polytope.System, body *polytope.Rounded, opts Options) (*polytope.Rounded, error) {
	if body.Calibration == nil || body.Dimension() == 0 || trialSize(body) == 0 {
		return body, nil
	}
	type settings struct {
		Walls       []polytope.Wall
		Calibration *polytope.Calibration
	}
	kept, err := checkpoint.Reuse(checkpoint.Record{Folder: opts.Checkpoint, Name: "calibration"}, func() (settings, error) {
		opts.Progress.Report(carom.Progress{Stage: "calibrating"})
		better, err := correct(ctx, system, body, opts.Threads)
		return settings{better.Walls, better.Calibration}, err
	})
	tilted := *body
	tilted.Walls, tilted.Calibration = kept.Walls, kept.Calibration
	return &tilted, err
}

// trialSize returns the effective draws that a trial takes, or 0 if the fit is to be trusted.
func trialSize(body *polytope.Rounded) int {
	// The draws times the walls come to about budget. Fewer than enough would add more error than they remove.
	const budget, most, enough = 1 << 20, 100_000, 2000
	c := body.Calibration
	if draws := min(budget/len(body.Walls), most); draws >= max(enough, 100*len(c.Knobs)) {
		return draws
	}
	// The fit's mean total is good while many dimensions share the excess, each with 1/λ.
	// Under weak parsimony a few loops have most of it.
	if last := c.Knobs[len(c.Knobs)-1]; c.Parsimony > 0 && -last.Setting*(last.Aim-c.LeastTotal) < float64(body.Dimension())/3 {
		return max(leastESS, 20*len(c.Knobs))
	}
	return 0
}

func correct(ctx context.Context, system *polytope.System, body *polytope.Rounded, threads int) (*polytope.Rounded, error) {
	// After a step of under straight standard deviations, another would be lost in the noise.
	const rounds, straight = 12, 0.1
	features, draws := len(body.Calibration.Knobs), trialSize(body)
	for range rounds {
		mean, covariance, err := try(ctx, system, body, Options{ESS: draws, Threads: threads})
		if err != nil {
			return body, err
		}
		better, length, err := body.Recalibrated(mean, covariance)
		if err != nil {
			return body, err
		}
		if body = better; length < straight+8*math.Sqrt(float64(features)/float64(draws)) {
			break
		}
	}
	return body, nil
}

// try returns the mean and covariance of the features in a run.
func try(ctx context.Context, system *polytope.System, body *polytope.Rounded, opts Options) ([]float64, *mat.SymDense, error) {
	kernel, err := polytopeKernel(ctx, body, opts)
	if err != nil {
		return nil, nil, err
	}
	run, err := Walk(ctx, Target{Kernel: kernel, Variables: system.Variables, Readouts: body.Variables}, opts)
	if run != nil {
		defer run.Close()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("calibrating the law: %w", err)
	}
	run.Calibration = body.Calibration
	chains, length := run.Shape()
	features := mat.NewDense(chains*length, len(body.Calibration.Knobs), nil)
	if err := run.eachFeatures(features.SetRow); err != nil {
		return nil, nil, err
	}
	mean, covariance := make([]float64, len(body.Calibration.Knobs)), new(mat.SymDense)
	for k := range mean {
		mean[k] = stat.Mean(mat.Col(nil, k, features), nil)
	}
	stat.CovarianceMatrix(covariance, features, nil)
	return mean, covariance, nil
}
