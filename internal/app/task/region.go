package task

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/run/heed"
	"github.com/carom-mc/carom/polytope"
)

// Region is a [Model] that may be any convex body, and may carry a density.
type Region struct {
	Model
	logDensity string
	// built, if set, is the region already.
	built *region
}

// Bind declares the model's flags, and --log-density.
func (f *Region) Bind(flags *pflag.FlagSet) {
	f.Model.Bind(flags)
	flags.StringVar(&f.logDensity, "log-density", "", "weigh the region by exp(`EXPR`), such as '-(x - 3)^2/2'")
}

// load reads a model, or the points of a .ext file, and applies the flags.
func (f *Region) load(ctx context.Context, path string) (*region, error) {
	if f.built != nil {
		return f.built, nil
	}
	return heed.Do(ctx, func() (*region, error) {
		source, err := f.open(path)
		if err != nil {
			return nil, err
		}
		return f.build(ctx, source)
	})
}

// source is a model's file as it was read. Any number of regions can be built from it.
type source struct {
	path   string
	system *polytope.System
	// points are set if the body is their hull.
	points [][]float64
}

func (f *Region) open(path string) (s source, err error) {
	if s.path = path; input.Extension(path) != ".ext" {
		s.system, err = f.read(path)
	} else if s.points, err = readPoints(path); err == nil {
		s.system = rounding.FreeSystem(len(s.points[0]))
	}
	return s, err
}

// readPoints reads the points whose hull is a body.
func readPoints(path string) ([][]float64, error) {
	generators, err := format.ReadGenerators(path)
	switch {
	case err != nil:
		return nil, err
	case len(generators.Rays) > 0:
		return nil, fmt.Errorf("%s: %w: the file lists rays, the first along %v", path, convex.ErrUnbounded, generators.Rays[0])
	case len(generators.Points) == 0:
		return nil, fault.NoAnswer("%s: the body is empty: the file lists no points", path)
	}
	return generators.Points, nil
}

func (f *Region) build(ctx context.Context, s source) (*region, error) {
	system, curved, err := f.edit(ctx, s.system)
	if err != nil {
		return nil, err
	}
	r := &region{Region: body.Region{System: system}}
	if s.points != nil {
		if r.Body, err = body.HullIn(system, s.points); err != nil {
			return nil, fmt.Errorf("%s: %w", s.path, err)
		}
	}
	for _, constraint := range curved {
		if err := r.restrict(constraint); err != nil {
			return nil, fmt.Errorf("--where: %w", err)
		}
	}
	if f.logDensity != "" {
		density, err := r.parse(ctx, "--log-density", f.logDensity)
		if err != nil {
			return nil, err
		}
		r.LogDensity = body.Function(convex.Define(density))
	}
	return r, nil
}

// region is a model with its edits, its curved constraints and its density.
type region struct{ body.Region }

func (r *region) restrict(constraint expr.Constraint) error {
	set, err := convex.OfConstraint(constraint, len(r.System.Variables))
	if err != nil {
		return err
	}
	if r.Body != nil {
		set = convex.SetOf(r.Body).With(set)
	}
	r.Body = set
	if note := "constrained by " + constraint.String(); !slices.Contains(r.System.Notes, note) {
		noted := *r.System // which other conditions may share
		noted.Notes = append(slices.Clone(noted.Notes), note)
		r.System = &noted
	}
	return nil
}

// parse compiles a flag's expression over the region's variables.
func (r *region) parse(ctx context.Context, flag, text string) (*expr.Expr, error) {
	e, err := heed.Do(ctx, func() (*expr.Expr, error) { return format.Expressions.Parse(text, r.System.Names()) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return e, nil
}
