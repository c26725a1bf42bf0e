package sweep

import "github.com/carom-mc/carom/internal/simd"

// Orders returns the lines that each of several sweeps visits, for a walk that
// makes its own moves. The mix starts with a basis of the given size.
func (m Mix) Orders(basis, threads int) (orders [][]int32) {
	lines := make([]simd.Visit, len(m.Lines))
	for k, line := range m.Lines {
		lines[k] = simd.Visit{First: int32(k), Count: int32(len(line.Walls)), Tilt: -1}
	}
	for _, batches := range schedule(lines, m.Rates, basis, threads) {
		var order []int32
		for _, b := range batches {
			for _, visit := range b.visits {
				order = append(order, visit.First)
			}
		}
		orders = append(orders, order)
	}
	return orders
}
