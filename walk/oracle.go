package walk

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/random"
)

// Oracle is the target of a walk that knows its body only by asking about it.
// Such walks treat all directions alike, and mix fastest where the law has about
// unit variance in each; sample.Body arranges that.
type Oracle struct {
	// Body may be nil for a density on all of space.
	Body body.Body
	// LogDensity is optional; by default the law is uniform.
	LogDensity body.Function
	// Starts are one or more points inside. Chain i starts at the i-th, in rotation.
	Starts [][]float64
}

// OracleKernel is a [Kernel] on an [Oracle]. Each of its groups is one [Chain].
type OracleKernel struct {
	name   string
	set    *convex.Set
	starts [][]float64
	// scale is the length that a chain starts with and tunes, unless it is fixed.
	scale float64
	fixed bool
	step  func(*Chain) error
}

func newOracleKernel(name string, o Oracle, scale float64, step func(*Chain) error) (*OracleKernel, error) {
	if len(o.Starts) == 0 || len(o.Starts[0]) == 0 {
		return nil, fault.Invalid("the %s walk needs a starting point", name)
	}
	set := convex.Space(len(o.Starts[0]))
	if o.Body != nil {
		set = convex.SetOf(o.Body)
	}
	density, err := convex.NewFunction(convex.Definition(o.LogDensity), set.Dimension())
	if err != nil {
		return nil, err
	}
	if density != nil {
		set = set.WithDensity(density)
	}
	for _, start := range o.Starts {
		if len(start) != set.Dimension() {
			return nil, fault.Invalid("a starting point has %d coordinates, but the body has %d", len(start), set.Dimension())
		}
	}
	return &OracleKernel{name: name, set: set, starts: o.Starts, scale: scale, step: step}, nil
}

func (k *OracleKernel) needNormals() error {
	if !k.set.HasNormals() {
		return fault.Invalid("the %s walk needs the body's normals or a separation oracle; hit-and-run needs only membership", k.name)
	}
	return nil
}

// Name returns the walk's name on the command line.
func (k *OracleKernel) Name() string { return k.name }

// Coordinates returns the body's dimension.
func (k *OracleKernel) Coordinates() int { return k.set.Dimension() }

// Width returns 1.
func (k *OracleKernel) Width() int { return 1 }

// NewGroup is [OracleKernel.NewChain].
func (k *OracleKernel) NewGroup(seed uint64, number int) Group { return k.NewChain(seed, number) }

// NewChain starts the chain with the given number.
func (k *OracleKernel) NewChain(seed uint64, number int) *Chain {
	n := k.set.Dimension()
	c := &Chain{
		kernel: k, probe: k.set.NewProbe(), source: *random.NewSource(seed, number),
		x: convex.Private(n), normal: convex.Private(n), state: chainState{Scale: k.scale, Tuning: !k.fixed},
	}
	c.rng, c.stopped = rand.New(&c.source), func() error { return nil }
	if len(k.starts) > 0 {
		copy(c.x, k.starts[number%len(k.starts)])
	}
	return c
}

// Chain is one chain of an [OracleKernel]. It is a [Group], a [Tuner] and a [Watcher].
type Chain struct {
	kernel *OracleKernel
	probe  *convex.Probe
	source rand.PCG
	rng    *rand.Rand
	x      []float64
	// normal is the outward normal at x on a boundary, and zero before the first hit.
	normal []float64
	state  chainState
	// stretches remembers a surface walk's weight for each flat wall.
	stretches map[int]float64
	// stopped ends a step's loops, and before then restores x and normal.
	stopped func() error
	before  []float64
}

type chainState struct {
	Scale  float64
	Tuning bool
	// Tuned counts the adjustments so far.
	Tuned float64
	// MeanStretch is a surface walk's mean weight of a hit.
	MeanStretch float64
	Tally       Tally
}

// Tally counts what a chain has done since its tuning ended. A count that does
// not apply to a walk stays zero.
type Tally struct {
	// Of the proposals, some lie inside the body, and of those some are accepted.
	// Inside over Proposals is the ball walk's mean local conductance.
	Proposals, Inside, Accepted int64
	// Of the hits on the boundary, the lifted walk keeps those on the caps.
	Hits, Kept int64
}

// Add returns the sum of two tallies.
func (t Tally) Add(u Tally) Tally {
	return Tally{t.Proposals + u.Proposals, t.Inside + u.Inside, t.Accepted + u.Accepted, t.Hits + u.Hits, t.Kept + u.Kept}
}

// Tally returns the chain's counts.
func (c *Chain) Tally() Tally { return c.state.Tally }

// Step makes one transition.
func (c *Chain) Step() error {
	source, state := c.source, c.state
	c.before = append(append(c.before[:0], c.x...), c.normal...)
	err := c.kernel.step(c)
	if stop := c.stopped(); stop != nil {
		c.source, c.state = source, state
		copy(c.normal, c.before[copy(c.x, c.before):])
		return stop
	}
	return err
}

// Watch implements [Watcher].
func (c *Chain) Watch(ctx context.Context) { c.stopped = ctx.Err }

// Positions copies the chain's point to dst.
func (c *Chain) Positions(dst []float64) { copy(dst, c.x) }

// MoveTo puts the chain at a point inside the body.
func (c *Chain) MoveTo(x []float64) {
	copy(c.x, x)
	clear(c.normal)
}

// EndTuning fixes the chain's step size and clears its tally.
func (c *Chain) EndTuning() { c.state.Tuning, c.state.Tally = false, Tally{} }

// tune moves the logarithm of the scale by surplus, less and less as time goes on.
func (c *Chain) tune(surplus float64) {
	if c.state.Tuning {
		c.state.Tuned++
		c.state.Scale *= math.Exp(surplus * max(1/math.Sqrt(1+c.state.Tuned/16), 0.03))
	}
}

// MarshalBinary saves the chain.
func (c *Chain) MarshalBinary() (data []byte, err error) {
	for _, field := range []any{c.state, c.x, c.normal} {
		if data, err = binary.Append(data, binary.LittleEndian, field); err != nil {
			return nil, err
		}
	}
	return c.source.AppendBinary(data)
}

// UnmarshalBinary restores a chain of the same kernel.
func (c *Chain) UnmarshalBinary(data []byte) error {
	for _, field := range []any{&c.state, c.x, c.normal} {
		used, err := binary.Decode(data, binary.LittleEndian, field)
		if err != nil {
			return fmt.Errorf("restoring a chain: %w", err)
		}
		data = data[used:]
	}
	return c.source.UnmarshalBinary(data)
}

func errUnbounded() error {
	return fmt.Errorf("%w: the walk has met a ray that never ends\nBound its variables, or clip every infinite bound, for example to 1000", convex.ErrUnbounded)
}

// maxLogDensity is where rounding would swallow a change of 1 in a log-density.
const maxLogDensity = 1e15

func checkLogDensity(value float64) error {
	if value > maxLogDensity {
		return fault.NoAnswer("the log-density has passed %g, so the density seems to have no finite integral", maxLogDensity)
	}
	return nil
}
