package polytope

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope/internal/fit"
)

// Projection leads back to a system's body from its image under x = σ·v, where σ is a
// constant over a growth rate.
//
// A growth rate in thousands of coupling rows moves by a tiny step at the price of them
// all. In the image those rows are bounds, and σ meets only the few limits that are
// neither zero nor idle. The uniform law of v is the density σ^−(d+1) on the image, in
// d dimensions. Its tangent at the origin is the Slope of σ's wall.
type Projection struct {
	// σ is 1 + Rate·y[Wall].
	Wall int
	Rate float64
	// Quotients are the coordinates that the body's Variables read, in place of its walls.
	Quotients []Quotient
}

// Quotient is the coordinate (Own·y[Wall] + Shared·y[Projection.Wall]) / σ.
type Quotient struct {
	Wall        int
	Own, Shared float64
	// Lower and Upper are limits that the walls leave out, as a walk will hardly reach
	// them. It must keep to them all the same.
	Lower, Upper float64
}

// project rounds the system's image, or returns nil if that is of no use. Artificial
// bounds are left out at first, and held where a fit finds them near.
func (c *coupling) project(ctx context.Context, threads int, progress carom.ProgressFunc) *Rounded {
	// σ must move often, so it may meet only a few limits: far fewer than the growth does.
	const tries, few, fewer = 3, 16, 40
	for range tries {
		image, scaled := c.projected()
		if scaled > few+c.rows/fewer {
			return nil
		}
		r := c.roundImage(ctx, image, threads, progress)
		if r == nil || !c.setQuotients(r) {
			return nil
		}
		if !c.holdNear(r) {
			return r
		}
	}
	return nil
}

// roundImage gives nil for any trouble, which rounding the body itself will overcome or explain.
func (c *coupling) roundImage(ctx context.Context, image *System, threads int, progress carom.ProgressFunc) *Rounded {
	// A fence far beyond each bound that was left out keeps the fit finite.
	const beyond = 1000
	open, fenced := image.Variables, *image
	fenced.Variables = slices.Clone(open)
	for j, v := range c.Variables {
		if f := &fenced.Variables[j]; c.leavesOut(j, -v.Lower) {
			f.Lower = max(f.Lower, beyond*v.Lower)
		}
		if f := &fenced.Variables[j]; c.leavesOut(j, v.Upper) {
			f.Upper = min(f.Upper, beyond*v.Upper)
		}
	}
	p := fenced.standardize(fenced.Rows)
	p.Threads, p.potentials = threads, new(Density).potentials(p.units)
	region, err := p.Reduce(ctx)
	if err != nil || region.Dimension() != c.shape.Dimension || !region.Varies(len(c.Variables)) {
		return nil
	}
	pole := &fit.Pole{Variable: slices.Index(region.Variables, len(c.Variables)), Order: float64(region.Dimension() + 1)}
	fitted, err := fit.New(ctx, region, sparse.Gather(p.potentials, region.Variables), fit.Goals{Pole: pole}, progress)
	if err != nil {
		return nil
	}
	for k, j := range region.Variables[:pole.Variable] {
		region.Lower[k], region.Upper[k] = open[j].Lower/p.units[j], open[j].Upper/p.units[j]
	}
	fitted.PlaceWalls()
	r, _, err := p.rounded(ctx, region, fitted)
	if err != nil {
		return nil
	}
	r.Rows, r.Notes = nil, c.shape.Notes
	return r
}

// setQuotients turns the image's readouts into the system's. Variables that are
// multiples of each other share a quotient. It fails if the two disagree on what varies.
func (c *coupling) setQuotients(r *Rounded) (ok bool) {
	const alike = 1e-13
	sigma, onWall := r.Variables[len(c.Variables)], make([][]int, len(r.Walls))
	p := &Projection{Wall: sigma.Wall, Rate: sigma.Scale / sigma.Offset}
	r.Projection, r.Variables, r.Walls[p.Wall].Slope = p, r.Variables[:len(c.Variables)], float64(r.Dimension()+1)*p.Rate
	for j, x := range r.Variables {
		if !c.shape.Varies[j] {
			r.Variables[j] = Readout{Wall: -1, Offset: c.shape.Point[j]}
			continue
		}
		v := Readout{Offset: x.Offset / sigma.Offset}
		q := Quotient{x.Wall, x.Scale / sigma.Offset, -v.Offset * p.Rate, math.Inf(-1), math.Inf(1)}
		if x.Wall < 0 || x.Wall == p.Wall {
			q.Wall, q.Own, q.Shared = p.Wall, q.Own+q.Shared, 0
		}
		if v.Scale = math.Copysign(math.Hypot(q.Own, q.Shared), q.Own); v.Scale == 0 {
			return false
		}
		q.Own, q.Shared = q.Own/v.Scale, q.Shared/v.Scale
		k := slices.IndexFunc(onWall[q.Wall], func(i int) bool {
			a, b := p.Quotients[i].Shared*q.Own, p.Quotients[i].Own*q.Shared
			return math.Abs(a-b) <= alike*math.Abs(a)
		})
		if k < 0 {
			k, onWall[q.Wall], p.Quotients = len(onWall[q.Wall]), append(onWall[q.Wall], len(p.Quotients)), append(p.Quotients, q)
		}
		v.Wall = onWall[q.Wall][k]
		r.Variables[j] = v
		lower, upper := c.leftOut(j, v)
		shared := &p.Quotients[v.Wall]
		shared.Lower, shared.Upper = max(shared.Lower, lower), min(shared.Upper, upper)
	}
	return true
}

// leftOut returns the limits on a variable's quotient that the image does not have.
func (c *coupling) leftOut(j int, v Readout) (lower, upper float64) {
	a, b := math.Inf(-1), math.Inf(1)
	if bound := c.Variables[j].Lower; c.leavesOut(j, -bound) {
		a = bound
	}
	if bound := c.Variables[j].Upper; c.leavesOut(j, bound) {
		b = bound
	}
	a, b = (a-v.Offset)/v.Scale, (b-v.Offset)/v.Scale
	return min(a, b), max(a, b)
}

// holdNear holds each variable that may come near a bound that was left out, and reports
// whether there is one.
func (c *coupling) holdNear(r *Rounded) (some bool) {
	const far = 10 // standard deviations
	p := r.Projection
	ends := func(wall int) []float64 {
		return []float64{max(r.Walls[wall].Lower, -far), min(r.Walls[wall].Upper, far)}
	}
	for j, v := range r.Variables {
		if v.Wall < 0 {
			continue
		}
		q := p.Quotients[v.Wall]
		lower, upper := c.leftOut(j, v)
		for _, own := range ends(q.Wall) {
			for _, shared := range ends(p.Wall) {
				if value := (q.Own*own + q.Shared*shared) / max(1+p.Rate*shared, 1e-9); value < lower || value > upper {
					c.held[j], some = true, true
				}
			}
		}
	}
	return some
}
