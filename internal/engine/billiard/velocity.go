package billiard

import (
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/linalg/dense"
)

// BatchFlights is the number of flights whose velocities are drawn together, so
// that they share one pass over the Cholesky factor.
const BatchFlights = 8

// Batch holds fresh velocities for several flights of a fleet.
type Batch struct {
	factor, normals, velocities dense.Matrix
}

// Velocities are those of one flight.
type Velocities struct {
	batch  *Batch
	flight int
}

// NewBatch returns a batch of zero velocities.
func (t *Table) NewBatch() *Batch {
	d := t.Dimension()
	return &Batch{t.factor, dense.New(d, BatchFlights*FleetSize), dense.New(d, BatchFlights*FleetSize)}
}

// Draw replaces every velocity with a draw from the fitted Gaussian.
func (b *Batch) Draw(rng *rand.Rand) {
	d, columns := b.normals.Rows, b.normals.Cols
	for k := range d {
		row := b.normals.Row(k)
		for j := range row {
			row[j] = rng.NormFloat64()
		}
	}
	// Bands of rows skip most of the zeros above the factor's diagonal.
	const band = 96
	for top := 0; top < d; top += band {
		bottom := min(top+band, d)
		dense.Gemm(1, 1, b.factor.View(top, 0, bottom-top, bottom), b.normals.View(0, 0, bottom, columns),
			0, b.velocities.View(top, 0, bottom-top, columns))
	}
}

// Flight returns the velocities of one of the batch's flights.
func (b *Batch) Flight(number int) Velocities { return Velocities{b, number} }

func (v Velocities) at(k int) PerBall {
	return PerBall(v.batch.velocities.Row(k)[v.flight*FleetSize:])
}
