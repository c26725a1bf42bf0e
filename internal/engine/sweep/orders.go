package sweep

import (
	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
)

// Orders returns the visits of each of several sweeps, for a walk that makes its own
// moves. The First of a visit is the index of its line.
func (m Mix) Orders(f *frame.Frame, threads int) (orders [][]simd.Visit) {
	var scratch program[float32]
	lines := make([]simd.Visit, len(m.Lines))
	for k, line := range m.Lines {
		scratch.Crossings = scratch.Crossings[:0]
		lines[k] = scratch.add(f, line)
		lines[k].First, lines[k].Tilt = int32(k), -1
	}
	for _, batches := range schedule(lines, m.Rates, f.Dimension(), threads) {
		var order []simd.Visit
		for _, b := range batches {
			order = append(order, b.visits...)
		}
		orders = append(orders, order)
	}
	return orders
}
