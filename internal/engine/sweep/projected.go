package sweep

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// Each chain draws a new slope after every slopeBatches batches.
const slopeBatches = 16

// projection is what sweeps need of a body's [polytope.Projection].
type projection struct {
	*polytope.Projection
	// order is that of the density's pole, and limited has the quotients that have a limit.
	order   float64
	limited []polytope.Quotient
}

func newProjection(f *frame.Frame) *projection {
	if f.Projection == nil {
		return nil
	}
	free := func(q polytope.Quotient) bool { return math.IsInf(q.Lower, 0) && math.IsInf(q.Upper, 0) }
	return &projection{f.Projection, float64(f.Dimension() + 1), slices.DeleteFunc(slices.Clone(f.Projection.Quotients), free)}
}

// sweepProjected makes a sweep under the density σ^−order, which is the mixture of the
// exponential ones exp(−λσ) with the weights λ^(order−1). Given σ, the slope λ is a gamma variable.
//
// A chain that ends beyond a quotient's limit is put back. That keeps the law because
// the sweep is reversible: each of its moves is, and it runs backwards half of the time.
func (p *program[T]) sweepProjected(y []T, number int, d *dice[T], source *rand.PCG) {
	batches, backwards := p.sweeps[number%len(p.sweeps)], source.Uint64()&1 == 1
	d.start = append(d.start[:0], y...)
	d.state.Seed(source)
	heats, stretch := make([]float32, simd.Width[T]()), -1
	for i := range batches {
		if backwards {
			i = len(batches) - 1 - i
		}
		if i/slopeBatches != stretch {
			stretch = i / slopeBatches
			for lane := range heats { // the walls' own slope over λ
				heats[lane] = float32(p.sigma(y, lane) / distuv.Gamma{Alpha: p.projection.order, Beta: p.projection.order, Src: source}.Rand())
			}
		}
		b := batches[i]
		d.roll(b, 1)
		for drops := range slices.Chunk(d.drops[:b.tilted*len(heats)], len(heats)) {
			for lane, heat := range heats {
				drops[lane] *= heat
			}
		}
		if d.visits = append(d.visits[:0], b.visits...); backwards {
			slices.Reverse(d.visits)
		}
		simd.Sweep(y, &p.Lines, d.visits, d.noise, d.drops)
	}
	p.putBack(y, d.start)
}

func (p *program[T]) sigma(y []T, lane int) float64 {
	const least = 1e-30 // where round-off would make it negative
	return max(1+p.projection.Rate*float64(y[p.projection.Wall*simd.Width[T]()+lane]), least)
}

// putBack returns to its start each chain that is beyond a quotient's limit.
func (p *program[T]) putBack(y, start []T) {
	width := simd.Width[T]()
	sigmas, beyond, shared := make([]float64, width), make([]bool, width), y[p.projection.Wall*width:][:width]
	for lane := range sigmas {
		sigmas[lane] = p.sigma(y, lane)
	}
	for _, q := range p.projection.limited {
		for lane, own := range y[q.Wall*width:][:width] {
			if value := q.Own*float64(own) + q.Shared*float64(shared[lane]); value < q.Lower*sigmas[lane] || value > q.Upper*sigmas[lane] {
				beyond[lane] = true
			}
		}
	}
	for lane, out := range beyond {
		for i := lane; out && i < len(y); i += width {
			y[i] = start[i]
		}
	}
}

// Quotients returns chains of a body with a projection, whose positions are its quotients.
func Quotients(chains Chains, body *polytope.Rounded, width int) Chains {
	return &quotients{chains, body.Projection, width, make([]float64, len(body.Walls)*width)}
}

type quotients struct {
	Chains
	*polytope.Projection
	width int
	walls []float64
}

func (c *quotients) Positions(dst []float64) {
	c.Chains.Positions(c.walls)
	shared, inverses := c.walls[c.Wall*c.width:][:c.width], make([]float64, c.width)
	for lane, y := range shared {
		inverses[lane] = 1 / (1 + c.Rate*y)
	}
	for i, q := range c.Quotients[:len(dst)/c.width] {
		for lane, own := range c.walls[q.Wall*c.width:][:c.width] {
			dst[i*c.width+lane] = (q.Own*own + q.Shared*shared[lane]) * inverses[lane]
		}
	}
}
