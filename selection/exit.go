package selection

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// ExitOptions are the settings of [Exit]. Zero means the default.
type ExitOptions struct {
	// Draws is the number of exit points; 10,000 by default.
	Draws    int
	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

// ExitLaw describes how a [Motion] leaves its ellipsoid.
type ExitLaw struct {
	// Probability is the chance that the coordinate is the least at the exit.
	Probability   float64
	StandardError float64
	// MeanTime is the expected time until the exit. It is exact.
	MeanTime float64
}

// exitBlock is the number of draws that share a stream and a matrix product.
const exitBlock = 64

// Exit returns the probability that a coordinate, numbered from 0, is the least
// one where the motion leaves its ellipsoid.
//
// In whitened coordinates the exit point follows the von Mises-Fisher law, which
// is drawn from directly. Each draw is then averaged along the great circle on
// which only the given coordinate moves against the others, so that small
// probabilities keep a small relative error. A draw takes time linear in the
// dimension, or quadratic with a full covariance.
func Exit(ctx context.Context, m Motion, coordinate int, o ExitOptions) (ExitLaw, error) {
	draws := cmp.Or(o.Draws, 10_000)
	if draws < 2 {
		return ExitLaw{}, fault.Invalid("an error bar takes at least 2 draws, not %d", draws)
	}
	w, err := m.whiten(coordinate, o.Threads)
	if err != nil {
		return ExitLaw{}, err
	}
	law := ExitLaw{MeanTime: square(m.Radius) * meanExitTime(w.dimension, w.concentration)}
	if w.dimension == 1 {
		law.Probability = 1 / (1 + math.Exp(2*w.concentration*w.alignment))
		return law, nil
	}
	chances, err := w.sample(ctx, draws, o)
	mean, deviation := stat.MeanStdDev(chances, nil)
	law.Probability, law.StandardError = mean, stat.StdErr(deviation, float64(len(chances)))
	return law, err
}

// sample returns the conditional probability of each draw.
func (w *whitened) sample(ctx context.Context, draws int, o ExitOptions) ([]float64, error) {
	const perReport = 32 * exitBlock
	var chances []float64
	for done := 0; done < draws; done += perReport {
		next := make([]float64, min(perReport, draws-done))
		blocks := slices.Collect(slices.Chunk(next, exitBlock))
		if parallel.For(ctx, o.Threads, len(blocks), func(_, block int) error {
			w.fill(blocks[block], random.New(o.Seed, done, block))
			return nil
		}) != nil {
			return chances, fault.NotConverged("stopped after %d of %d draws: %w", done, draws, context.Cause(ctx))
		}
		chances = append(chances, next...)
		o.Progress.Report(carom.Progress{Stage: "drawing exit points", Done: float64(len(chances)) / float64(draws)})
	}
	return chances, nil
}

// fill writes each exit point as cos(angle) axis + sin(angle) across, and
// integrates over the angle.
func (w *whitened) fill(chances []float64, rng *rand.Rand) {
	across := dense.New(len(chances), len(w.axis))
	circles := make([]circle, len(chances))
	for n := range circles {
		point := across.Row(n)
		w.draw(point, rng)
		cos := reject(point, w.axis)
		sin := normalize(point)
		circles[n] = circle{
			angle: math.Atan2(sin, cos), power: float64(w.dimension - 2),
			along: w.concentration * w.alignment, across: w.concentration * floats.Dot(w.heading, point),
		}
	}
	coloured := w.colour(across)
	for n, c := range circles {
		point := coloured.Row(n)
		own := point[w.coordinate]
		point[w.coordinate] = math.Inf(1)
		chances[n] = c.shareBeyond(math.Atan2(w.reach, floats.Min(point)-own))
	}
}

// draw sets point to a von Mises-Fisher direction.
func (w *whitened) draw(point []float64, rng *rand.Rand) {
	for i := range point {
		point[i] = rng.NormFloat64()
	}
	if w.shift != nil {
		reject(point, w.shift)
	}
	reject(point, w.heading)
	cos, sin := drawLatitude(w.dimension, w.concentration, rng)
	floats.Scale(sin/floats.Norm(point, 2), point)
	floats.AddScaled(point, cos, w.heading)
}
