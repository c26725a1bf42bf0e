package tempering

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/walk"
)

// Kernel returns the walk that samples the density. Its positions are the user's variables.
func (p *Plan) Kernel() walk.Kernel {
	if len(p.parts) == 1 && !p.crowded {
		// With no other mode to cross to, the rungs between would only cost time.
		return kernel{p, p.Rungs[len(p.Rungs)-1:]}
	}
	return kernel{p, p.Rungs}
}

type kernel struct {
	plan  *Plan
	rungs []Rung
}

func (kernel) Name() string       { return Name }
func (k kernel) Coordinates() int { return len(k.plan.System.Variables) }
func (kernel) Width() int         { return 1 }

func (k kernel) NewGroup(seed uint64, number int) walk.Group {
	c := &Chain{rungs: k.rungs, source: *random.NewSource(seed, number)}
	c.walker = k.plan.newWalker(rand.New(&c.source))
	c.particles = []particle{{z: make([]float64, k.plan.Dimension())}}
	for _, r := range k.rungs {
		c.particles = append(c.particles, r.starts[number%len(r.starts)].clone())
	}
	return c
}

// NewChain starts a chain on all the rungs.
func (p *Plan) NewChain(seed uint64, number int) *Chain {
	return kernel{p, p.Rungs}.NewGroup(seed, number).(*Chain)
}

// Chain has a particle for the reference and one for each rung. It is a [walk.Group].
type Chain struct {
	walker    *walker
	rungs     []Rung
	source    rand.PCG
	particles []particle
	steps     int64
	// fresh has the log ratios of the last step's draws from the reference.
	fresh []float64
}

// Step offers fresh draws to the first rung, has every other pair of rungs swap their
// particles, and moves each. Taking the pairs by turns sends a particle steadily up or
// down (Okabe and others, 2001).
func (c *Chain) Step() error {
	w, lines := c.walker, c.walker.lines()
	c.fresh = c.fresh[:0]
	for range w.offers() {
		w.draw(&c.particles[0], anyPart)
		c.fresh = append(c.fresh, c.particles[0].logRatio())
		c.swap(0, c.rungs[0].Beta)
	}
	for i := 1 + int(c.steps%2); i < len(c.rungs); i += 2 {
		c.swap(i, c.rungs[i].Beta-c.rungs[i-1].Beta)
	}
	c.steps++
	for i := 0; i < len(c.rungs) && lines > 0; i++ {
		if err := w.move(&c.particles[i+1], c.rungs[i].Beta, anyPart, lines); err != nil {
			return err
		}
	}
	return nil
}

func (c *Chain) swap(i int, rise float64) {
	if low, high := &c.particles[i], &c.particles[i+1]; rise*(low.logRatio()-high.logRatio()) > -c.walker.rng.ExpFloat64() {
		*low, *high = *high, *low
	}
}

// LogRatios returns the log-density less the reference's at the particle of a rung, and
// at those of the law before it. For the first rung they are independent draws.
func (c *Chain) LogRatios(rung int) (before []float64, own float64) {
	if before = c.fresh; rung > 0 {
		before = []float64{c.particles[rung].logRatio()}
	}
	return before, c.particles[rung+1].logRatio()
}

// Positions fills dst with the user's variables on the last rung.
func (c *Chain) Positions(dst []float64) { c.walker.Place(dst, c.particles[len(c.rungs)].z) }

func (c *Chain) fields() []any {
	fields := []any{&c.steps}
	for i := range c.rungs {
		p := &c.particles[i+1]
		fields = append(fields, p.z, &p.logDensity, &p.logReference)
	}
	return fields
}

// MarshalBinary saves the chain.
func (c *Chain) MarshalBinary() (data []byte, err error) {
	for _, field := range c.fields() {
		if data, err = binary.Append(data, binary.LittleEndian, field); err != nil {
			return nil, err
		}
	}
	return c.source.AppendBinary(data)
}

// UnmarshalBinary restores a chain of the same plan.
func (c *Chain) UnmarshalBinary(data []byte) error {
	for _, field := range c.fields() {
		used, err := binary.Decode(data, binary.LittleEndian, field)
		if err != nil {
			return fmt.Errorf("restoring a chain: %w", err)
		}
		data = data[used:]
	}
	return c.source.UnmarshalBinary(data)
}
