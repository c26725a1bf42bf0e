package terrain

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// CellDimensions is the most dimensions that are covered with boxes.
	CellDimensions = 3
	// The boxes reach to cellReach, and vouch for the density only if next to none of
	// it may lie beyond cellEdge.
	cellReach, cellEdge = 1e30, 1e20
	cellStream          = -12
)

// Cells is a law that is uniform on each of some boxes, which cover the region.
type Cells struct {
	// Envelope says that the density is proved to lie under the law times exp(LogMass).
	// The boxes have then missed nothing, however narrow.
	Envelope bool
	LogMass  float64
	// Top is the greatest log-density that a box stands for.
	Top float64

	cells []cell
	// leaves are the cells that have mass, and totals add up their shares.
	leaves []int32
	totals []float64
}

type point = [CellDimensions]float64

type cell struct {
	lo, hi, best point
	// upper bounds the log-density, and seen is its value at best.
	upper, seen, logVolume float64
	cuts                   [CellDimensions]int16
	// A cell that is split along axis has its halves at lower and lower+1.
	axis, lower int32
}

// logMass adds up the cells, given the log-density of each.
func (c *Cells) logMass(height func(own *cell) float64) float64 {
	masses := []float64{math.Inf(-1)}
	for i := range c.cells {
		if own := &c.cells[i]; own.lower == 0 {
			masses = append(masses, height(own)+own.logVolume)
		}
	}
	return floats.LogSumExp(masses)
}

func (c *Cells) height(own *cell) float64 {
	if c.Envelope {
		return own.upper
	}
	return own.seen
}

// AsSeen returns the law that follows the values seen in the boxes. It may fit better than a loose envelope.
func (c *Cells) AsSeen() *Cells {
	seen := &Cells{cells: c.cells}
	seen.weigh()
	return seen
}

func (c *Cells) weigh() {
	c.LogMass, c.Top = c.logMass(c.height), math.Inf(-1)
	total := 0.0
	for i := range c.cells {
		own := &c.cells[i]
		if share := math.Exp(c.height(own) + own.logVolume - c.LogMass); own.lower == 0 && share > 0 {
			total, c.Top = total+share, max(c.Top, c.height(own))
			c.leaves, c.totals = append(c.leaves, int32(i)), append(c.totals, total)
		}
	}
}

// IsEmpty reports whether the cells have no mass. For an envelope, neither has the density.
func (c *Cells) IsEmpty() bool { return len(c.leaves) == 0 }

func (c *Cells) pick(rng *rand.Rand) *cell {
	i, _ := slices.BinarySearch(c.totals, rng.Float64()*c.totals[len(c.totals)-1])
	return &c.cells[c.leaves[i]]
}

// Draw fills z with a point of the law.
func (c *Cells) Draw(z []float64, rng *rand.Rand) {
	own := c.pick(rng)
	for k := range z {
		z[k] = own.lo[k] + rng.Float64()*(own.hi[k]-own.lo[k])
	}
}

// LogDensity returns that of the law.
func (c *Cells) LogDensity(z []float64) float64 {
	own := &c.cells[0]
	for k, value := range z {
		if !(own.lo[k] <= value && value <= own.hi[k]) {
			return math.Inf(-1)
		}
	}
	for own.lower != 0 {
		if lower := &c.cells[own.lower]; z[own.axis] < lower.hi[own.axis] {
			own = lower
		} else {
			own = &c.cells[own.lower+1]
		}
	}
	return c.height(own) - c.LogMass
}
