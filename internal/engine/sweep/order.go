package sweep

import (
	"iter"
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/simd"
)

// batches yields the plan's visits in batches, at a random stride that reaches
// each of them once.
//
// One fixed order would make a conveyor of any wall that many lines share, such
// as the slack of a simplex. Each variable would seem to mix at once, while a sum
// over lines that come close together took about d² sweeps.
func (p *Plan) batches(source *rand.PCG) iter.Seq[[]*simd.Line] {
	return func(yield func([]*simd.Line) bool) {
		visits := p.Visits
		stride, next := 1+int(source.Uint64()%uint64(len(visits))), 0
		for gcd(stride, len(visits)) != 1 {
			stride--
		}
		var buffer [batchVisits]*simd.Line
		for left := len(visits); left > 0; left -= batchVisits {
			batch := buffer[:min(left, batchVisits)]
			for i := range batch {
				batch[i] = visits[next]
				if next += stride; next >= len(visits) {
					next -= len(visits)
				}
			}
			if !yield(batch) {
				return
			}
		}
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
