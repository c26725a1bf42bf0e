package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/radix"
)

// distance estimates the total variation distance, which is 1 less the overlap:
// by how much A's chance of some region can exceed B's.
//
// Picking the region and measuring it on the same draws would find a distance of
// several percent between equal laws. So one half of every chain picks the bins
// in which A is denser and the other half measures them, both ways round.
//
// That errs low where bins are picked wrongly, as measuring on the same draws
// errs high. The second result is half the gap between the two.
func (m *meter) distance(a, b marginal) (apart Estimate, doubt float64) {
	binsA, binsB := &m.bins[0], &m.bins[1]
	binsA.sort(a)
	binsB.sort(b)
	// Finer bins would follow the densities better, but be picked wrongly more often.
	count := int(math.Cbrt(min(a.size(), b.size()))/2) + 1
	edges := binsB.appendEdges(binsA.appendEdges(nil, count), count)
	slices.Sort(edges)
	sharesA, sharesB := binsA.shares(edges, a.run.Length), binsB.shares(edges, b.run.Length)

	var flattering float64
	for pick, measure := range []int{1, 0} {
		var inA, inB float64
		for bin := range edges {
			if favoursA(sharesA, sharesB, pick, bin) {
				inA, inB = inA+sharesA[measure][bin], inB+sharesB[measure][bin]
				flattering += (sharesA[pick][bin] - sharesB[pick][bin]) / 2
			}
		}
		// The two estimates are correlated, and the mean of their errors bounds that of their mean.
		apart.Value += (inA - inB) / 2
		apart.StandardError += math.Sqrt(a.shareVariance(inA)+b.shareVariance(inB)) / 2
	}
	apart.Value = min(apart.Value, 1)
	return apart, (flattering - apart.Value) / 2
}

// favoursA also takes a bin that B never enters, though A does so only in its other half.
func favoursA(a, b [2][]float64, half, bin int) bool {
	return a[half][bin] > b[half][bin] || b[0][bin]+b[1][bin] == 0
}

// shareVariance is the variance of a share of half the draws. One more draw on
// each side keeps a share of 0 or 1 from looking certain.
func (m marginal) shareVariance(share float64) float64 {
	size := m.size() / 2
	share = (share*size + 1) / (size + 2)
	return share * (1 - share) / size
}

// binning holds a variable's draws in order, with the row of each.
type binning struct {
	sorter radix.Sorter
	values []float64
	rows   []uint32
}

func (b *binning) sort(m marginal) {
	if m.Fixed {
		// One draw for each half of a chain stands for all.
		b.values, b.rows = []float64{m.Mean, m.Mean}, []uint32{0, uint32(m.run.Length - 1)}
		return
	}
	b.values, b.rows = b.sorter.Sort(m.values)
}

// appendEdges adds the upper ends of count bins of equal mass, and of one for all
// that lies below. Disjoint runs thus share no bin, and a fixed value has its own.
func (b *binning) appendEdges(edges []float64, count int) []float64 {
	edges = append(edges, math.Nextafter(b.values[0], math.Inf(-1)))
	last := len(b.values) - 1
	for k := 1; k <= count; k++ {
		edges = append(edges, b.values[k*last/count])
	}
	// Laws that barely overlap cross in their tails, so the outer bins are cut finer.
	for depth := last / count / 3; depth > 1; depth /= 3 {
		edges = append(edges, b.values[depth], b.values[last-depth])
	}
	return edges
}

// shares returns how the first and the second halves of the chains fall into the bins.
func (b *binning) shares(edges []float64, length int) [2][]float64 {
	shares := [2][]float64{make([]float64, len(edges)), make([]float64, len(edges))}
	var totals [2]float64
	bin := 0
	for i, x := range b.values {
		for x > edges[bin] {
			bin++
		}
		half := 0
		if b.rows[i]%uint32(length) >= uint32(length/2) {
			half = 1
		}
		shares[half][bin]++
		totals[half]++
	}
	for half, total := range totals {
		floats.Scale(1/total, shares[half])
	}
	return shares
}
