package sample

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/walk"
)

// kernelMaker makes a walk on a rounded region, which o describes too.
type kernelMaker func(ctx context.Context, c *rounding.Chart, o walk.Oracle) (*walk.OracleKernel, error)

type namedWalk struct {
	name         string
	takesDensity bool
	make         kernelMaker
}

// walkTable lists the walks for one kind of target. The first, which has no
// name, is the default.
type walkTable struct {
	// law is empty for the region's own.
	kind, law string
	walks     []namedWalk
}

var interiorWalks = walkTable{"walk", "", []namedWalk{
	{"", true, defaultWalk},
	{"billiard", true, onOracle(walk.NewOracleBilliard)},
	{"coordinate", true, onOracle(walk.NewAxisHitAndRun)},
	{"hit-and-run", true, onOracle(walk.NewHitAndRun)},
	{"ball", true, onOracle(func(o walk.Oracle) (*walk.OracleKernel, error) { return walk.NewBall(o, 0) })},
	{"metropolis", true, onOracle(func(o walk.Oracle) (*walk.OracleKernel, error) { return walk.NewMetropolis(o, 0) })},
	{"shake-and-bake", false, onOracle(walk.NewLiftedShakeAndBake)},
	{"rejection", false, rejectionWalk},
	{"exact", false, exactWalk},
}}

var boundaryWalks = walkTable{"walk on the boundary", "boundary", []namedWalk{
	{"", false, onSurface(walk.NewSurfaceBilliard)},
	{"billiard", false, onSurface(walk.NewSurfaceBilliard)},
	{"shake-and-bake", false, onSurface(walk.NewShakeAndBake)},
	{coneWalk, false, func(context.Context, *rounding.Chart, walk.Oracle) (*walk.OracleKernel, error) {
		return nil, fault.Invalid("the cone walk needs a polytope of two or more dimensions")
	}},
}}

// Walks returns the names that [Options.Walk] takes.
func Walks() []string { return interiorWalks.names() }

func (t walkTable) names() (names []string) {
	for _, w := range t.walks[1:] {
		names = append(names, w.name)
	}
	return names
}

func (t walkTable) find(name string, hasDensity bool) (kernelMaker, error) {
	i := slices.IndexFunc(t.walks, func(w namedWalk) bool { return w.name == strings.ToLower(name) })
	if i < 0 {
		return nil, fault.Invalid("there is no %s called %q; choose from %s", t.kind, name, strings.Join(t.names(), ", "))
	}
	if hasDensity && !t.walks[i].takesDensity {
		return nil, fault.Invalid("the %s %s is uniform, and cannot take a density", cmp.Or(name, "default"), t.kind)
	}
	return t.walks[i].make, nil
}

func onOracle(newKernel func(walk.Oracle) (*walk.OracleKernel, error)) kernelMaker {
	return func(_ context.Context, _ *rounding.Chart, o walk.Oracle) (*walk.OracleKernel, error) {
		return newKernel(o)
	}
}

func onSurface(newKernel func(walk.Oracle, walk.Stretch) (*walk.OracleKernel, error)) kernelMaker {
	return func(_ context.Context, c *rounding.Chart, o walk.Oracle) (*walk.OracleKernel, error) {
		if c.Dimension() == 1 {
			return walk.NewExact(endsOf(c.Set, o.Starts[0])), nil
		}
		return newKernel(o, rounding.NewMetric(c.Map).Stretch)
	}
}

// ends is the boundary of a segment. A walk between them would keep the last bit
// of its round-off for ever, which ranks take for chains that disagree.
type ends [2]float64

func endsOf(segment *convex.Set, inside []float64) (e ends) {
	probe := segment.NewProbe()
	probe.MoveTo(inside)
	for i, direction := range []float64{-1, 1} {
		probe.Direction[0] = direction
		probe.Aim()
		e[i] = inside[0] + direction*probe.Exit(math.Inf(1))
	}
	return e
}

func (ends) Dimension() int { return 1 }

func (e ends) Draw(dst []float64, rng *rand.Rand) { dst[0] = e[rng.IntN(2)] }

func defaultWalk(ctx context.Context, c *rounding.Chart, o walk.Oracle) (*walk.OracleKernel, error) {
	if c.Set.Density() == nil {
		if kernel, err := exactWalk(ctx, c, o); err == nil {
			return kernel, nil
		}
	}
	return population.DefaultWalk(c.Set, o.Starts)
}

func exactWalk(_ context.Context, c *rounding.Chart, _ walk.Oracle) (*walk.OracleKernel, error) {
	solid := c.Set.AsSolid(make([]float64, c.Dimension()), c.Cloud.Rand)
	if solid == nil {
		return nil, fault.Invalid("exact draws need a ball, an ellipsoid or a simplex, and this body is none of them")
	}
	return walk.NewExact(solid), nil
}

// rejectionWalk proposes from the body's bounding box in the user's variables.
func rejectionWalk(ctx context.Context, c *rounding.Chart, _ walk.Oracle) (*walk.OracleKernel, error) {
	envelope := c.Set.Envelope(ctx, make([]float64, c.Dimension()), c.FreeVariables())
	if envelope == nil {
		return nil, cmp.Or(ctx.Err(), fault.Invalid("rejection sampling needs a box that holds the body, and none was found"))
	}
	return walk.NewRejection(c.Set, envelope)
}
