package separate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/normal/internal/truncated"
)

// Proposal draws each coordinate from the standard law times the stand-ins of later
// steps, with the later coordinates integrated out, and cut to the step's own slabs.
// It works in the coordinates e in which those Gaussians are standard.
//
// The integrals telescope, so that a weight is a constant times, for each step, the
// probability of its slabs over the mean of their stand-ins.
type Proposal struct {
	first []int
	// Slab i of step k holds e_k + Σ_j<k couplings[i,j]·e_j. The rows are padded to whole tiles.
	couplings dense.Matrix
	limits    []truncated.Interval
	StandIns
	logConstant float64
	// delicate marks the steps whose limits are too close or too far out for the vector kernel.
	delicate []bool
}

// Propose returns the proposal that looks ahead to the given stand-ins.
func (t *Triangle) Propose(ctx context.Context, s StandIns, threads int) (*Proposal, error) {
	m := len(t.limits)
	p := &Proposal{first: t.first, couplings: dense.New(m+simd.TileRows, t.Steps()), StandIns: t.None()}
	whitening, offset := t.lookAhead(ctx, s)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	normals := p.couplings.View(0, 0, m, t.Steps())
	if dense.Copy(normals, t.normals); floats.Max(s.curvature) > 0 {
		dense.SolveUpper(threads, whitening.T(), normals.T())
	}
	origin := make([]float64, t.Steps()) // the x at which e is 0
	for k := range origin {
		row := whitening.Row(k)
		origin[k] = (offset[k] - simd.Dot64(row[:k], origin)) / row[k]
		p.logConstant -= math.Log(row[k]) + origin[k]*origin[k]/2
		for i := t.first[k]; i < t.first[k+1]; i++ {
			normal := normals.Row(i)
			centre, scale := simd.Dot64(offset, normal), normal[k]
			p.limits = append(p.limits, t.limits[i].Standardised(centre, scale))
			p.slope[i], p.curvature[i] = (s.slope[i]-s.curvature[i]*centre)*scale, s.curvature[i]*scale*scale
			floats.Scale(1/scale, normal[:k])
		}
	}
	p.findDelicate()
	return p, nil
}

// lookAhead eliminates the coordinates from the last to the first. It returns the lower
// triangular map e = whitening·x − offset.
func (t *Triangle) lookAhead(ctx context.Context, s StandIns) (whitening dense.Matrix, offset []float64) {
	n := t.Steps()
	whitening, offset = dense.New(n, n), make([]float64, n)
	precision, pull := dense.New(n, n), make([]float64, n)
	addSquare := func(weight float64, v []float64) {
		for j, entry := range v {
			if weight*entry != 0 {
				simd.AddScaled64(precision.Row(j), weight*entry, v[:j+1])
			}
		}
	}
	for k := range n {
		precision.Set(k, k, 1)
	}
	for k := n - 1; k >= 0 && ctx.Err() == nil; k-- {
		row := precision.Row(k)[:k+1]
		root := math.Sqrt(row[k])
		floats.ScaleTo(whitening.Row(k)[:k+1], 1/root, row)
		offset[k] = pull[k] / root
		for i := t.first[k]; i < t.first[k+1]; i++ {
			addSquare(s.curvature[i], t.normals.Row(i)[:k+1])
			simd.AddScaled64(pull, s.slope[i], t.normals.Row(i)[:k+1])
		}
		addSquare(-1/row[k], row[:k])
		simd.AddScaled64(pull, -pull[k]/row[k], row[:k])
	}
	return whitening, offset
}

// findDelicate follows the path of conditional means. The log weight is concave and
// about level there, so a step that is easy on that path has no far-out point that counts.
func (p *Proposal) findDelicate() {
	const leastWidth, leastLogMass = 1e-3, -150
	e := make([]float64, len(p.first)-1)
	p.delicate = make([]bool, len(e))
	for k := range e {
		limits := p.limitsOf(k, func(i int) float64 { return simd.Dot64(e[:k], p.couplings.Row(i)) })
		if !(limits.Width > 0) {
			e[k] = (limits.Lower + limits.Upper) / 2
			p.delicate[k] = math.Abs(e[k]) > 15
			continue
		}
		var logMass float64
		logMass, e[k], _ = limits.Moments()
		p.delicate[k] = limits.Width < leastWidth || logMass < leastLogMass
	}
}

// limitsOf returns the range of e_k, given what earlier coordinates add to each slab.
func (p *Proposal) limitsOf(k int, sum func(i int) float64) truncated.Interval {
	limits := truncated.Between(math.Inf(-1), math.Inf(1))
	for i := p.first[k]; i < p.first[k+1]; i++ {
		limits = limits.Meet(p.limits[i].Standardised(sum(i), 1))
	}
	return limits
}

// Work estimates the cost of one point, in units of about a nanosecond.
func (p *Proposal) Work() float64 {
	work := 15.0
	for k, delicate := range p.delicate {
		slabs := float64(p.first[k+1] - p.first[k])
		if work += 3*slabs + slabs*float64(k)/40; delicate {
			work += 300
		}
	}
	return work
}
