package billiard

import (
	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
)

// multiplier gives every wall coordinate from the free ones, in each lane.
type multiplier interface {
	Multiply(walls, free []simd.Lanes)
}

func newMultiplier(f *frame.Frame) multiplier {
	if f.Basis.Entries() < len(f.Walls)*f.Dimension()/2 {
		return f.Basis
	}
	d := f.Dimension()
	p := panels(simd.MakeAligned[float64]((len(f.Walls) + simd.TileCols) * d))
	for wall := range f.Walls {
		panel, place := p[wall/simd.TileCols*simd.TileCols*d:], wall%simd.TileCols
		columns, rates := f.Row(wall)
		for e, k := range columns {
			panel[int(k)*simd.TileCols+place] = rates[e]
		}
	}
	return p
}

// panels is a dense basis in the order that [simd.Tile] reads it, so that a
// product with only eight vectors does not pay for packing.
type panels []float64

func (p panels) Multiply(walls, free []simd.Lanes) {
	const width = simd.TileCols
	for first := 0; first < len(walls); first += width {
		var tile [simd.LaneCount * width]float64
		simd.Tile(len(free), 1, simd.Flatten(free), 1, simd.LaneCount, p[first*len(free):], width, tile[:], width)
		for j := range min(width, len(walls)-first) {
			walls[first+j] = simd.Lanes{
				tile[j], tile[width+j], tile[2*width+j], tile[3*width+j],
				tile[4*width+j], tile[5*width+j], tile[6*width+j], tile[7*width+j],
			}
		}
	}
}
