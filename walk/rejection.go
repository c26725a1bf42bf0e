package walk

import (
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// maxMisses is the run of refused proposals at which rejection sampling gives up.
const maxMisses = 1_000_000

// NewRejection returns the kernel whose every Step draws from an envelope until a
// point lies in the body. The points are independent, and uniform on the part of
// the body that the envelope holds. The share accepted is the ratio of the two
// volumes, which falls exponentially with the dimension.
func NewRejection(b body.Body, envelope body.Solid) (*OracleKernel, error) {
	if b.Dimension() != envelope.Dimension() {
		return nil, fault.Invalid("the body has %d dimensions but its envelope has %d", b.Dimension(), envelope.Dimension())
	}
	return &OracleKernel{name: "rejection", set: convex.SetOf(b), step: func(c *Chain) error {
		for miss := 0; miss < maxMisses && c.stopped() == nil; miss++ {
			c.state.Tally.Proposals++
			envelope.Draw(c.x, c.rng)
			if c.probe.MoveTo(c.x); c.probe.Inside(0) {
				c.state.Tally.Accepted++
				return nil
			}
		}
		return fault.NotConverged("rejection sampling missed the body %d times in a row; in %d dimensions, use a random walk", maxMisses, len(c.x))
	}}, nil
}
