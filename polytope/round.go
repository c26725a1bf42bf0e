package polytope

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope/internal/fit"
)

// RoundOptions are the settings of [System.Round], [System.Inspect] and [System.Reduce].
type RoundOptions struct {
	// Threads is the number of threads; zero uses every core. The result does
	// not depend on it.
	Threads  int
	Progress carom.ProgressFunc
	// Density is the law to fit; nil is the uniform one.
	Density *Density
	// Parsimony, if set, tilts the law by exp(−λ Σ|x|), so that the mean of Σ|x| is this
	// many times its least value. Measurements tilt it so that its means agree with them.
	// Only Round takes these two; see [Calibration].
	Parsimony    float64
	Measurements []Measurement
	// Checkpoint, if set, is a folder in which Round keeps its result and finds
	// it again. It refuses one that was kept for another system or density.
	Checkpoint string
	// RefuseThin makes it an error, and not a note, that a direction is too thin to
	// resolve. Pinning one hardly changes the draws, but a volume loses a dimension.
	RefuseThin bool
	// Projective lets Round give a community model's uniform law a [Projection], which
	// only the coordinate walk can follow.
	Projective bool
}

// Round finds the body's affine hull and fits a Gaussian to it, which gives the
// coordinates that walks run in. It returns an [*EmptyError] or an
// [*UnboundedError] if there is no law to fit.
func (s *System) Round(ctx context.Context, options RoundOptions) (*Rounded, error) {
	if options.Checkpoint != "" {
		return s.roundOnce(ctx, options)
	}
	return s.round(ctx, options)
}

func (s *System) round(ctx context.Context, options RoundOptions) (*Rounded, error) {
	if options.Parsimony != 0 || len(options.Measurements) > 0 {
		return s.calibrate(ctx, options)
	}
	p, region, err := s.findHull(ctx, options)
	if err == nil {
		err = p.checkIntegrable(ctx, region)
	}
	if err != nil {
		return nil, err
	}
	if options.Projective && options.Density == nil && len(p.slackRows) >= leastCoupled {
		if c := findCoupling(p.system, p.shape(region)); c != nil {
			if r := c.project(ctx, options.Threads, options.Progress); r != nil {
				return r, p.system.checkOrigin(r.Variables)
			}
		}
	}
	r, _, err := p.round(ctx, region, options.Progress)
	return r, err
}

func (p *standard) round(ctx context.Context, region *linprog.Region, progress carom.ProgressFunc) (*Rounded, *fit.Fit, error) {
	fitted, err := fit.New(ctx, region, sparse.Gather(p.potentials, region.Variables), fit.Goals{}, progress)
	if err != nil {
		return nil, nil, err
	}
	r, logCell, err := p.rounded(ctx, region, fitted)
	if err != nil {
		return nil, nil, err
	}
	r.logScale = p.euclidean(region, logCell)
	return r, fitted, nil
}

// rounded puts a region in the coordinates of its fit. It also returns the cell's measure, as setBasis does.
func (p *standard) rounded(ctx context.Context, region *linprog.Region, fitted *fit.Fit) (*Rounded, float64, error) {
	r := &Rounded{Walls: make([]Wall, len(fitted.Walls)), Notes: p.notes(region)}
	for i, w := range fitted.Walls {
		r.Walls[i] = Wall{
			Lower: w.Lower / w.SD, Upper: w.Upper / w.SD,
			Precision: w.Precision * w.SD * w.SD, Curvature: w.Curvature * w.SD * w.SD, Slope: w.Slope * w.SD,
		}
	}
	p.setReadouts(r, region, fitted)
	if slices.ContainsFunc(r.Walls, func(w Wall) bool { return !(w.Lower < 0 && w.Upper > 0) }) {
		return nil, 0, linprog.ErrPrecision
	}
	if err := p.system.checkOrigin(r.Variables); err != nil {
		return nil, 0, err
	}
	logCell, err := r.setBasis(ctx, region, fitted)
	return r, logCell, err
}

// checkOrigin is the last defence: the origin must meet the rows as the user
// wrote them as closely as draws are promised to.
func (s *System) checkOrigin(variables []Readout) error {
	for i, row := range s.Rows {
		sum, largest := 0.0, 1.0
		for _, term := range row.Terms {
			value := term.Coefficient * variables[term.Variable].Offset
			sum, largest = sum+value, max(largest, math.Abs(value))
		}
		if !(max(row.Lower-sum, sum-row.Upper) <= 1e-9*largest) {
			return fmt.Errorf("row %s cannot be met closely: %w", s.rowName(i), linprog.ErrPrecision)
		}
	}
	return nil
}

func (p *standard) setReadouts(r *Rounded, region *linprog.Region, fitted *fit.Fit) {
	columns := make([]Readout, len(p.units))
	for j, value := range region.Whole(fitted.Origin) {
		columns[j] = Readout{Wall: -1, Offset: plain(value.Hi * p.units[j])}
	}
	for k, j := range region.Variables {
		m := fitted.Members[k]
		columns[j].Wall, columns[j].Scale = m.Wall, m.Rate*fitted.Walls[m.Wall].SD*p.units[j]
	}
	n := len(p.system.Variables)
	r.Variables, r.Rows = columns[:n:n], make([]Readout, len(p.system.Rows))
	for i, row := range p.system.Rows {
		r.Rows[i] = Readout{Wall: -1, Offset: row.Lower}
	}
	for slack, i := range p.slackRows {
		if i < len(r.Rows) { // the rest are the density's
			r.Rows[i] = columns[n+slack]
		}
	}
}

// euclidean turns ln ∫ δ(A x) dx over a cell into the logarithm of its volume in
// the user's variables. A row with a slack integrates out, and the others, E,
// contribute √det(E Eᵀ). Only volumes need that, so it is put off until asked for.
func (p *standard) euclidean(region *linprog.Region, logCell float64) func() float64 {
	var precision []float64
	hasSlack := make([]bool, len(p.B))
	for _, j := range region.Variables {
		logCell += math.Log(p.units[j])
		if slack := j - len(p.system.Variables); slack >= 0 {
			hasSlack[p.slackRows[slack]] = true
		} else {
			precision = append(precision, p.units[j]*p.units[j])
		}
	}
	var rows []int
	for _, i := range region.Core.Independent() {
		if !hasSlack[region.Rows[i]] {
			rows = append(rows, i)
		}
	}
	equalities := region.A.Select(rows, sparse.All(len(precision)))
	return sync.OnceValue(func() float64 {
		core := gaussian.NewSparse(equalities)
		core.Factor(precision)
		return logCell + core.LogDet()/2
	})
}
