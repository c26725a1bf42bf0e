package walk

import (
	"math"

	"github.com/carom-mc/carom/internal/geometry/convex"
)

// NewLiftedShakeAndBake returns shake-and-bake as a sampler of the interior. It
// walks on the boundary of K × [0, 1] and keeps only the hits on the two caps,
// which are uniform on K; the rest lie over K's boundary. The kept share is
// 2V/(2V + S) for K's volume V and area S. One Step is about √n kept hits.
func NewLiftedShakeAndBake(o Oracle) (*OracleKernel, error) {
	k, err := newOracleKernel("shake-and-bake", o, 1, (*Chain).bounceLifted)
	if err != nil {
		return nil, err
	}
	return k, k.needUniformWithNormals()
}

func (c *Chain) bounceLifted() error {
	p, tally := c.probe, &c.state.Tally
	p.MoveTo(c.x)
	for range 1 + int(math.Sqrt(float64(len(c.x)))) {
		// The caps are alike, so every flight from one may start at the lower.
		height, climb := 0.0, c.rayleigh()
		convex.Gaussian(p.Direction, c.rng)
		p.Aim()
		for c.stopped() == nil {
			toCap := max((1-height)/climb, -height/climb)
			time := p.Exit(toCap)
			p.Advance(time)
			tally.Hits++
			if time >= toCap {
				break
			}
			if !p.Normal(c.normal) {
				return errNoNormal()
			}
			height, climb = height+time*climb, c.rng.NormFloat64()
			c.leaveBoundary()
		}
		tally.Kept++
	}
	copy(c.x, p.X)
	return nil
}
