package walk

import (
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/geometry/convex"
)

// Drawer makes independent draws, as a body.Solid does.
type Drawer interface {
	Dimension() int
	Draw(dst []float64, rng *rand.Rand)
}

// NewExact returns the kernel whose every Step is an independent draw, such as a
// uniform point of a ball, an ellipsoid or a simplex.
func NewExact(law Drawer) *OracleKernel {
	return &OracleKernel{name: "exact", set: convex.Space(law.Dimension()), step: func(c *Chain) error {
		law.Draw(c.x, c.rng)
		return nil
	}}
}
