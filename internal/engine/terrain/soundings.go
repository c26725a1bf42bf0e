package terrain

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Sounding is a point of a density, and stands for some of its mass.
type Sounding struct {
	Z                   []float64
	LogDensity, LogMass float64
}

// Sound gives a rough account of where the mass under an envelope is, however thin the set.
// It halves a box again and again, and each time keeps one half by the chances that their
// bounds give, until the bound is near the truth (Knuth, 1975).
func (t *Terrain) Sound(ctx context.Context, envelope *Cells) (soundings []Sounding, err error) {
	const descents, mostCuts, near = 128, 200, 1
	c := t.newCovering()
	for i := 0; i < descents && ctx.Err() == nil; i++ {
		own := *envelope.pick(c.rng)
		logMass := envelope.LogMass - math.Log(descents)
		for cuts := 0; cuts < mostCuts && own.upper > own.seen+near; cuts++ {
			c.cells, c.queues = append(c.cells[:0], own), [2]queue{}
			if c.split(0); len(c.cells) == 1 {
				break
			}
			halves := []float64{c.cells[1].upper + c.cells[1].logVolume, c.cells[2].upper + c.cells[2].logVolume}
			both := floats.LogSumExp(halves)
			if logMass, own = logMass+both-own.upper-own.logVolume, c.cells[1]; c.rng.Float64() > math.Exp(halves[0]-both) {
				own = c.cells[2]
			}
		}
		if logMass += own.seen - own.upper; isFinite(logMass) {
			soundings = append(soundings, Sounding{own.best[:t.Dimension()], own.seen, logMass})
		}
	}
	return soundings, ctx.Err()
}
