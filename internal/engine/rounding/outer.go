package rounding

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/polytope"
)

// maxDimension bounds the dense matrices of a chart to a few gigabytes.
const maxDimension = 3000

// Outer is a rounded polytope, the fence, that has the region's affine hull and
// holds the region or, if that may be unbounded, a piece of it.
type Outer struct {
	// Map takes the fence's coordinates to the user's.
	Map convex.Map
	// Fence has the origin inside. Walls is the system alone and Body the body
	// alone; all three are in the fence's coordinates.
	Fence, Walls, Body *convex.Set
	// Clip is the size at which infinite bounds were closed, or zero.
	Clip float64
	// Unbounded is the reason for clipping.
	Unbounded error
	Notes     []string
}

// Outers yields the one fence of a region that is plainly bounded, and otherwise
// ever larger ones.
func (p *Problem) Outers(ctx context.Context) iter.Seq2[*Outer, error] {
	return func(yield func(*Outer, error) bool) {
		if err := p.Vet(ctx); err != nil {
			yield(nil, err)
			return
		}
		fenced := p.Fenced()
		outer, err := p.newOuter(ctx, fenced)
		unbounded, ok := errors.AsType[*polytope.UnboundedError](err)
		if !ok {
			yield(outer, err)
			return
		}
		// No ratio of small integers gives these sizes, so a clip never just touches the body.
		factors := []float64{4 * math.Pi, 1e4 * math.Pi, 1e7 * math.Pi, 1e10 * math.Pi}
		for i, factor := range factors {
			size := factor * p.magnitude()
			outer, err = p.newOuter(ctx, clipped(fenced, size))
			if _, empty := errors.AsType[*polytope.EmptyError](err); empty && i < len(factors)-1 {
				continue
			}
			if err == nil {
				outer.Clip, outer.Unbounded = size, unbounded
			}
			if !yield(outer, err) || err != nil {
				return
			}
		}
	}
}

// Fenced returns the system with the linear constraints that the body implies.
func (p *Problem) Fenced() *polytope.System {
	system := *p.System
	system.Rows = slices.Clone(system.Rows)
	for _, slab := range p.Body.Outer() {
		row := polytope.Row{Name: "a limit that a curved constraint or a hull implies", Lower: slab.Lower, Upper: slab.Upper}
		for k, coefficient := range slab.Row {
			if coefficient != 0 {
				row.Terms = append(row.Terms, polytope.Term{Variable: k, Coefficient: coefficient})
			}
		}
		system.Rows = append(system.Rows, row)
	}
	return &system
}

// magnitude returns the largest finite limit that the user gave, or 1.
func (p *Problem) magnitude() float64 {
	limits := slices.Concat(p.Start, []float64{1})
	for _, v := range p.System.Variables {
		limits = append(limits, v.Lower, v.Upper)
	}
	for _, row := range p.System.Rows {
		limits = append(limits, row.Lower, row.Upper)
	}
	return floats.Norm(slices.DeleteFunc(limits, func(v float64) bool { return math.IsInf(v, 0) }), math.Inf(1))
}

func clipped(system *polytope.System, size float64) *polytope.System {
	closed := *system
	closed.Variables = slices.Clone(system.Variables)
	for i := range closed.Variables {
		v := &closed.Variables[i]
		v.Lower, v.Upper = max(v.Lower, -size), min(v.Upper, size)
	}
	return &closed
}

func (p *Problem) newOuter(ctx context.Context, fenced *polytope.System) (*Outer, error) {
	rounded, err := fenced.Round(ctx, polytope.RoundOptions{Threads: p.Threads, Progress: p.Progress, RefuseThin: p.RefuseThin})
	if err != nil {
		return nil, err
	}
	n := rounded.Dimension()
	if n > maxDimension {
		return nil, fault.Invalid("the region has %d dimensions; curved constraints, general densities, boundaries and the "+
			"named oracle walks are limited to %d", n, maxDimension)
	}
	axes, err := whitened(rounded, p.Threads)
	if err != nil {
		return nil, err
	}
	o := &Outer{Map: convex.NewMap(n, len(rounded.Variables)), Notes: slices.Concat(p.System.Notes, rounded.Notes, p.Doubts)}
	for i, readout := range rounded.Variables {
		o.Map.Offset[i] = readout.Offset
		for k := 0; k < n && readout.Wall >= 0; k++ {
			o.Map.Axes.Set(k, i, readout.Scale*axes.At(k, readout.Wall))
		}
	}
	o.Fence, o.Walls = wallsOf(fenced, rounded, axes), wallsOf(p.System, rounded, axes)
	o.Body = p.Body.PullBack(o.Map, p.Threads)
	return o, nil
}

// whitened returns a basis that is orthonormal under the fit, one direction a row.
func whitened(rounded *polytope.Rounded, threads int) (dense.Matrix, error) {
	n := rounded.Dimension()
	axes, weighted := dense.New(n, len(rounded.Walls)), dense.New(n, len(rounded.Walls))
	for k, direction := range rounded.Basis {
		for e, wall := range direction.Walls {
			axes.Set(k, int(wall), direction.Rates[e])
			weighted.Set(k, int(wall), direction.Rates[e]*math.Sqrt(rounded.Walls[wall].Precision))
		}
	}
	if rounded.Free == nil || n == 0 {
		return axes, nil
	}
	precision := dense.New(n, n)
	dense.Syrk(threads, 1, weighted, 0, precision)
	if !dense.Cholesky(threads, precision) {
		return axes, fault.NotConverged("the body is too ill-conditioned to be rounded")
	}
	dense.SolveLower(threads, precision, axes)
	return axes, nil
}

// wallsOf returns the polyhedron of a system whose variables and first rows are
// those of a rounded one.
func wallsOf(system *polytope.System, rounded *polytope.Rounded, axes dense.Matrix) *convex.Set {
	lower := slices.Repeat([]float64{math.Inf(-1)}, len(rounded.Walls))
	upper := slices.Repeat([]float64{math.Inf(1)}, len(rounded.Walls))
	limit := func(readout polytope.Readout, lo, hi float64) {
		if wall := readout.Wall; wall >= 0 && readout.Scale != 0 {
			a, b := (lo-readout.Offset)/readout.Scale, (hi-readout.Offset)/readout.Scale
			lower[wall], upper[wall] = max(lower[wall], min(a, b)), min(upper[wall], max(a, b))
		}
	}
	for i, v := range system.Variables {
		limit(rounded.Variables[i], v.Lower, v.Upper)
	}
	for i, row := range system.Rows {
		limit(rounded.Rows[i], row.Lower, row.Upper)
	}
	var rows [][]float64
	for wall := range lower {
		if !math.IsInf(lower[wall], -1) || !math.IsInf(upper[wall], 1) {
			lower[len(rows)], upper[len(rows)] = lower[wall], upper[wall]
			rows = append(rows, convex.Map{Axes: axes}.Row(wall, axes.Rows))
		}
	}
	return convex.Polyhedron(convex.MapOfRows(axes.Rows, rows), lower[:len(rows)], upper[:len(rows)])
}

// Dimension returns the dimension of the region's affine hull.
func (o *Outer) Dimension() int { return o.Map.Axes.Rows }

// Fill returns a cloud that is uniform on the fence, once it has looked there for
// a constraint that is not convex.
func (o *Outer) Fill(ctx context.Context, count int, settings population.Settings) (*population.Cloud, error) {
	c := population.New(o.Dimension(), count, settings)
	if err := c.Spread(ctx, o.Fence); err != nil {
		return nil, err
	}
	return c, o.Body.CheckConvex(o.Fence, c.Points, c.Rand)
}

// CheckConvex looks for a constraint that is not convex, without rounding the region.
func (p *Problem) CheckConvex(ctx context.Context) (err error) {
	for outer, failure := range p.Outers(ctx) {
		if err = failure; err == nil && outer.Dimension() > 0 {
			_, err = outer.Fill(ctx, 16, p.Settings)
		}
		break
	}
	return err
}
