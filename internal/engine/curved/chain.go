package curved

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/walk"
)

const lanes = simd.LaneCount

// Name is that of the walk.
const Name = "coordinate"

// Name implements [walk.Kernel].
func (*Body) Name() string { return Name }

// Coordinates implements [walk.Kernel].
func (b *Body) Coordinates() int { return len(b.walls) }

// Width implements [walk.Kernel].
func (*Body) Width() int { return lanes }

// NewGroup starts chains at the origin.
func (b *Body) NewGroup(seed uint64, number int) walk.Group {
	walls := len(b.walls)
	c := &chains{Body: b, seed: seed, number: number, state: simd.MakeAligned[simd.Lanes](1 + walls + len(b.lines))}
	c.y, c.travel, c.totals = simd.Flatten(c.state[1:1+walls]), c.state[1+walls:], simd.MakeAligned[simd.Lanes](len(b.limits))
	c.x, c.stopped = make([]float64, len(b.Readouts)), func() error { return nil }
	return c
}

// chains has one chain in each vector lane.
type chains struct {
	*Body
	seed   uint64
	number int
	// state is the count of sweeps, and then y and travel.
	state []simd.Lanes
	// y holds the wall coordinates, and travel how far the chains have gone along each line.
	y      []float64
	travel []simd.Lanes

	totals  []simd.Lanes // of the limits
	x       []float64    // scratch for formulas
	stopped func() error
}

func (c *chains) Positions(dst []float64) { copy(dst, c.y) }

func (c *chains) Watch(ctx context.Context) { c.stopped = ctx.Err }

func (c *chains) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, simd.Flatten(c.state))
}

func (c *chains) UnmarshalBinary(data []byte) error {
	if len(data) != 8*lanes*len(c.state) {
		return errors.New("the saved chains belong to another body or walk")
	}
	_, err := binary.Decode(data, binary.LittleEndian, simd.Flatten(c.state))
	return err
}

// Step is one sweep.
func (c *chains) Step() error {
	// Only a long formula can make a sweep slow enough to be worth stopping.
	var before []simd.Lanes
	if slices.ContainsFunc(c.limits, func(l limit) bool { return len(l.used) > 100 }) {
		before = slices.Clone(c.state)
	}
	sweep := int(c.state[0][0])
	c.state[0][0]++
	c.refresh(sweep)
	source := random.NewSource(c.seed, c.number, sweep)
	rng := rand.New(source)
	var dice simd.Noise
	dice.Seed(source)
	const batch = 64
	var noise [batch * lanes]int32
	for i, k := range c.sweeps[sweep%len(c.sweeps)] {
		if i%batch == 0 {
			if before != nil && c.stopped() != nil {
				copy(c.state, before)
				return c.stopped()
			}
			dice.Fill(noise[:])
		}
		c.move(k, (*[lanes]int32)(noise[i%batch*lanes:]), rng)
	}
	return nil
}

// refresh computes the totals afresh, and now and then y too, so that rounding errors cannot add up.
func (c *chains) refresh(sweep int) {
	const rebuildEvery = 16
	if sweep%rebuildEvery == 0 {
		clear(c.y)
		for k, own := range c.lines {
			if own.crossings != nil {
				simd.Shift(c.y, own.crossings, &c.travel[k])
			}
		}
	}
	for k, limit := range c.limits {
		for lane := range lanes {
			total := c.read(limit.linear, lane)
			for _, form := range limit.forms {
				if value := c.read(form, lane); limit.kind == squares {
					total += value * value
				} else {
					total += math.Abs(value)
				}
			}
			c.totals[k][lane] = total
		}
	}
}

func (c *chains) read(form polytope.Readout, lane int) float64 {
	if form.Wall < 0 {
		return form.Offset
	}
	return form.Offset + form.Scale*c.y[form.Wall*lanes+lane]
}
