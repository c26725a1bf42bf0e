package terrain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// basis takes the values of some forms as coordinates. Unlike a chart's they lie
// along the user's variables, as a formula's poles, kinks and tails mostly do.
type basis struct {
	forms []*form
	// toUser leads from the coordinates to the variables.
	toUser convex.Map
	// frame is triangular, and leads to them from coordinates that are round.
	frame convex.Map
	// logScale is the logarithm of the user's volume of their unit cube.
	logScale float64
}

// candidates lists the forms that may be coordinates, the best first. Plain walls are
// wanted only to close a simplex about poles.
func candidates(forms []*form) []*form {
	anyPole := slices.ContainsFunc(forms, func(f *form) bool { return f.role == wallForm && f.isPole() })
	wanted := slices.DeleteFunc(slices.Clone(forms), func(f *form) bool {
		return !f.isPole() && f.role != freeForm && (f.role == creaseForm || !anyPole || len(f.Terms) > 1)
	})
	slices.SortStableFunc(wanted, func(a, b *form) int {
		// Weights that differ by round-off keep their order.
		return cmp.Compare(math.Round(1e3*min(a.weight, poleWeight)), math.Round(1e3*min(b.weight, poleWeight)))
	})
	return wanted
}

// newBasis takes forms in order, so long as each stands well clear of those before.
func (g *Ground) newBasis(ctx context.Context, wanted []*form) (*basis, error) {
	n, b := g.Chart.Dimension(), new(basis)
	// The chosen gradients are lower·turn, with orthonormal rows in turn.
	lower, turn := dense.New(n, n), dense.New(n, n)
	for _, clearance := range []float64{1e-2, 1e-5, 1e-9, 1e-13} {
		for _, f := range wanted {
			k := len(b.forms)
			if err := ctx.Err(); err != nil {
				return nil, err
			} else if k == n {
				break
			}
			rest, parts := turn.Row(k), lower.Row(k)
			copy(rest, f.gradient)
			clear(parts)
			for pass := range 2 * k {
				part := simd.Dot64(rest, turn.Row(pass%k))
				parts[pass%k] += part
				simd.AddScaled64(rest, -part, turn.Row(pass%k))
			}
			parts[k] = floats.Norm(rest, 2)
			if share := parts[k] / f.spread; share > clearance || f.isPole() && share > 1e-7 {
				floats.Scale(1/parts[k], rest)
				b.forms = append(b.forms, f)
			}
		}
	}
	if len(b.forms) < n {
		return nil, fault.NotConverged("the body is too ill-conditioned to be searched for the density's modes")
	}
	b.frame, b.logScale = convex.Map{Axes: lower.T().Clone()}, rounding.NewMetric(g.Chart.Map).LogScale
	for k, f := range b.forms {
		b.frame.Offset, b.logScale = append(b.frame.Offset, f.central), b.logScale-math.Log(lower.At(k, k))
	}
	dense.SolveUpper(g.Threads, lower.T(), turn)
	b.toUser = g.Chart.Map.After(convex.Map{Axes: turn, Offset: make([]float64, n)}, g.Threads)
	b.tidy(g.spreads)
	return b, nil
}

// tidy finishes toUser, whose offset is still the image of the frame's. It drops the
// round-off that would let one far coordinate disturb the other variables.
func (b *basis) tidy(spreads []float64) {
	for k, f := range b.forms {
		row := b.toUser.Axes.Row(k)
		for i, entry := range row {
			if whole := math.Round(entry); math.Abs(entry-whole)*f.spread <= 1e-12*spreads[i] {
				row[i] = whole
			}
		}
		floats.AddScaled(b.toUser.Offset, -f.central, row)
	}
	for k, f := range b.forms {
		if term := f.Terms[0]; len(f.Terms) == 1 {
			for j := range b.forms {
				b.toUser.Axes.Set(j, term.Variable, 0)
			}
			b.toUser.Axes.Set(k, term.Variable, 1/term.Coefficient)
			f.set(b.toUser.Offset, 0)
		}
	}
}

// express returns a form as constant + row·coordinates.
func (b *basis) express(f *form) (row []float64, constant float64) {
	row = make([]float64, len(b.forms))
	for _, term := range f.Terms {
		floats.AddScaled(row, term.Coefficient, b.toUser.Row(term.Variable, len(row)))
	}
	for k, own := range b.forms {
		if math.Abs(row[k])*own.spread <= 1e-12*f.spread {
			row[k] = 0
		}
	}
	return row, f.at(b.toUser.Offset)
}

// polyhedron returns the set within some walls.
func (b *basis) polyhedron(walls []*form) *convex.Set {
	var rows [][]float64
	var lower []float64
	for _, f := range walls {
		row, constant := b.express(f)
		rows, lower = append(rows, row), append(lower, -constant)
	}
	return convex.Polyhedron(convex.MapOfRows(len(b.forms), rows), lower, slices.Repeat([]float64{math.Inf(1)}, len(rows)))
}

// locate returns the coordinates of a point of the region.
func (b *basis) locate(x []float64) []float64 {
	c := make([]float64, len(b.forms))
	for k, f := range b.forms {
		c[k] = f.at(x)
	}
	return c
}

// Inverse returns the linear map that undoes the axes of a triangular frame.
func Inverse(frame convex.Map) convex.Map {
	lower := frame.Axes.T().Clone()
	dense.InvertLower(1, lower)
	return convex.Map{Axes: lower.T().Clone(), Offset: make([]float64, len(frame.Offset))}
}
