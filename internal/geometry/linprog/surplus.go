package linprog

import (
	"context"
	"maps"
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
)

// Surplus says of each row whether it depends on the others and can go. Of rows
// that depend on each other it takes the last, unless that hardly counts.
func (p *Problem) Surplus(ctx context.Context) ([]bool, error) {
	const noise, counts = 1e-13, 1e-4
	core, err := gaussian.New(ctx, p.A, p.Threads)
	if err != nil {
		return nil, err
	}
	// A relation is a combination of the rows that vanishes. Each is cleared of
	// the rows that earlier ones gave up, and gives up one more.
	var relations []map[int]float64
	var given []int
	surplus, independent := make([]bool, p.A.Rows()), core.Independent()
	for i := range surplus {
		if contains(independent, i) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		relation := p.relation(core, i)
		for k, earlier := range relations {
			if factor := relation[given[k]] / earlier[given[k]]; factor != 0 {
				for row, weight := range earlier {
					relation[row] -= factor * weight
				}
				delete(relation, given[k])
			}
		}
		largest, last := 0.0, 0
		for _, weight := range relation {
			largest = max(largest, math.Abs(weight))
		}
		maps.DeleteFunc(relation, func(_ int, weight float64) bool { return math.Abs(weight) < noise*largest })
		for row, weight := range relation {
			if math.Abs(weight) > counts*largest {
				last = max(last, row)
			}
		}
		relations, given, surplus[last] = append(relations, relation), append(given, last), true
	}
	return surplus, nil
}

// relation returns the weights with which row i and the independent rows cancel,
// each row taken at the scale of its largest entry.
func (p *Problem) relation(core gaussian.Core, i int) map[int]float64 {
	columns, values := p.A.Row(i)
	if len(columns) == 0 {
		return map[int]float64{i: 1}
	}
	relation := map[int]float64{}
	for row, weight := range cancel(core, p.A.Columns(), columns, values) {
		if weight.Hi != 0 {
			relation[row] = weight.Hi * p.largestEntry(row)
		}
	}
	relation[i] = p.largestEntry(i)
	return relation
}

// cancel returns the multipliers of a core's rows, on n variables, that cancel
// a row that depends on them.
func cancel(core gaussian.Core, n int, columns []int32, values []float64) []dd.Float {
	row := make([]float64, n)
	for k, j := range columns {
		row[j] = values[k]
	}
	_, y := core.Mean(row, nil)
	return y
}
