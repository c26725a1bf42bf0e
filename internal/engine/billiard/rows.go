package billiard

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	// Past compactFrom entries the rows outgrow the caches, and flights wait on
	// memory. Rows are then kept as 16-bit multiples of a unit, apart from the
	// few entries that are too large for that.
	compactFrom = 1 << 19
	// The unit is the least, from finestUnit up by doubling, that leaves no more
	// than outlierShare of a row apart. At its finest it rounds an entry about as
	// much as single precision rounds a speed.
	finestUnit   = 0.01 / math.MaxInt16
	outlierShare = 0.02
)

// rows holds, for each solid side, the change in every speed when a ball that
// approaches that side at unit speed bounces off it.
type rows struct {
	width   int
	full    []float32
	compact []compactRow // used in place of full if not nil
}

type compactRow struct {
	entries  []int16
	unit     float32
	outliers []outlier
}

type outlier struct {
	side  int32
	value float32
}

func allocateRows(count, width int, compact bool) rows {
	r := rows{width: width}
	if !compact {
		r.full = simd.MakeAligned[float32](count * width)
		return r
	}
	entries := simd.MakeAligned[int16](count * width)
	r.compact = make([]compactRow, count)
	for i := range r.compact {
		r.compact[i].entries = entries[i*width:][:width]
	}
	return r
}

func newRows(ctx context.Context, m *metric, sides []Side, solid, threads int) (rows, error) {
	var walls []int
	for _, side := range sides[:solid] {
		if side.Sign != 0 {
			walls = append(walls, side.Wall)
		}
	}
	r := allocateRows(len(walls), len(sides), len(walls)*len(sides) > compactFrom)
	scratch := make([]float32, parallel.Workers(threads, len(walls))*len(sides))
	return r, m.eachCovariance(ctx, threads, walls, func(worker, i int, covariances []float64) {
		row := scratch[worker*len(sides):][:len(sides)]
		scale := 2 * sides[i].Sign / covariances[walls[i]]
		for j, side := range sides {
			row[j] = float32(scale * side.Sign * covariances[side.Wall])
		}
		if r.compact != nil {
			r.compact[i].set(row)
		} else {
			copy(r.row(i), row)
		}
	})
}

func (r *rows) row(side int) []float32 { return r.full[side*r.width:][:r.width] }

func (c *compactRow) set(row []float32) {
	c.unit = 2 * finestUnit
	for countAbove(row, c.unit*math.MaxInt16) > int(outlierShare*float64(len(row))) {
		c.unit *= 2
	}
	for j, value := range row {
		if multiple := math.RoundToEven(float64(value / c.unit)); math.Abs(multiple) <= math.MaxInt16 {
			c.entries[j] = int16(multiple)
		} else {
			c.outliers = append(c.outliers, outlier{int32(j), value})
		}
	}
}

func countAbove(row []float32, limit float32) (count int) {
	for _, value := range row {
		if value*value > limit*limit {
			count++
		}
	}
	return count
}

// choose returns the first count rows of a new table whose side j is this
// table's side from[j], or padding where that is negative.
func (r *rows) choose(from []int, count int) rows {
	chosen := allocateRows(count, len(from), r.compact != nil)
	to := make([]int32, r.width) // one more than the new place, or zero
	for j, old := range from {
		if old >= 0 {
			to[old] = int32(j) + 1
		}
	}
	for i, old := range from[:count] {
		if r.compact == nil {
			gather(chosen.row(i), r.row(old), from)
			continue
		}
		row := &chosen.compact[i]
		row.unit = r.compact[old].unit
		gather(row.entries, r.compact[old].entries, from)
		for _, o := range r.compact[old].outliers {
			if to[o.side] > 0 {
				row.outliers = append(row.outliers, outlier{to[o.side] - 1, o.value})
			}
		}
	}
	return chosen
}

func gather[T any](dst, src []T, from []int) {
	for j, old := range from {
		if old >= 0 {
			dst[j] = src[old]
		}
	}
}

// turn flies a ball to its next turn and makes it. It returns the side that the
// ball then heads for, and prefetches the row of the upcoming side.
func (r *rows) turn(b *ball, upcoming int) int {
	kick := b.kick
	if r.compact == nil {
		return b.Bounce(b.time, kick, r.row(b.side), &r.full[upcoming*r.width])
	}
	row := &r.compact[b.side]
	for _, o := range row.outliers {
		// The pass will move the ball at the new speed, so the gap makes up for it.
		b.Speed[o.side] -= kick * o.value
		b.Gap[o.side] -= kick * o.value * b.time
	}
	return b.BounceShort(b.time, kick*row.unit, row.entries, &r.compact[upcoming].entries[0])
}
