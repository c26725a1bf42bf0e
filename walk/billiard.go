package walk

import (
	"context"

	"github.com/carom-mc/carom/internal/engine/billiard"
	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// Before any chain starts, a few fleets fly to learn which sides are ever hit.
const (
	pilotFleets  = 2
	pilotFlights = 48
)

type billiardKernel struct {
	table       *billiard.Table
	coordinates int
	flightTime  float64
}

// NewBilliard returns the billiard walk on a polytope of positive dimension. A
// step draws a Gaussian velocity and flies for a random time, bouncing off the
// walls. Its positions are the body's wall coordinates.
//
// It is the faster walk on dense bodies, and keeps a number for each pair
// of walls. A body for which that would pass 2 GB is refused.
func NewBilliard(ctx context.Context, body *polytope.Rounded, threads int) (Kernel, error) {
	if !billiard.Fits(body) {
		return nil, fault.Invalid("the billiard walk's tables would pass 2 GB on %d walls in %d dimensions; use the coordinate walk",
			len(body.Walls), body.Dimension())
	}
	table, err := billiard.NewTable(ctx, frame.New(body), threads)
	if err != nil {
		return nil, err
	}
	k := &billiardKernel{table, len(body.Walls), billiard.FlightTime(body)}
	return k, k.dropUnhitSides(ctx, threads)
}

func (k *billiardKernel) dropUnhitSides(ctx context.Context, threads int) error {
	var hits [pilotFleets][]int
	err := parallel.For(ctx, threads, pilotFleets, func(_, fleet int) error {
		pilot := k.newGroup(0, -1-fleet)
		hits[fleet] = pilot.fleet.Hits
		for pilot.flights < pilotFlights && ctx.Err() == nil {
			pilot.fly()
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	for _, other := range hits[1:] {
		for side, count := range other {
			hits[0][side] += count
		}
	}
	// New flights meet unhit sides about as often as these met sides that were hit
	// just once (Good, 1953). Among very many small facets, most would be refused.
	once := 0
	for _, count := range hits[0] {
		if count == 1 {
			once++
		}
	}
	if once < pilotFleets*billiard.FleetSize*pilotFlights/4 {
		k.table.Narrow(hits[0])
	}
	return nil
}

func (k *billiardKernel) Name() string     { return "billiard" }
func (k *billiardKernel) Coordinates() int { return k.coordinates }
func (k *billiardKernel) Width() int       { return billiard.FleetSize }

func (k *billiardKernel) NewGroup(seed uint64, number int) Group { return k.newGroup(seed, number) }

func (k *billiardKernel) newGroup(seed uint64, number int) *billiardGroup {
	g := &billiardGroup{kernel: k, seed: seed, number: number, fleet: k.table.NewFleet(), batch: k.table.NewBatch()}
	g.place(0, make([]billiard.PerBall, k.table.Dimension()))
	return g
}

// billiardGroup keys its random streams by the flight's number, so that this
// number and the positions are all of its state.
type billiardGroup struct {
	kernel  *billiardKernel
	seed    uint64
	number  int
	flights int
	fleet   *billiard.Fleet
	batch   *billiard.Batch
}

func (g *billiardGroup) place(flights int, free []billiard.PerBall) {
	g.flights = flights
	g.drawBatch()
	g.fleet.Place(free, g.batch.Flight(flights%billiard.BatchFlights))
}

func (g *billiardGroup) drawBatch() {
	g.batch.Draw(random.New(g.seed, g.number, -1-g.flights/billiard.BatchFlights))
}

func (g *billiardGroup) fly() {
	rng := random.New(g.seed, g.number, g.flights)
	g.flights++
	if g.flights%billiard.BatchFlights == 0 {
		g.drawBatch()
	}
	g.fleet.Fly(rng, g.kernel.flightTime, g.batch.Flight(g.flights%billiard.BatchFlights))
}

func (g *billiardGroup) Step() error {
	g.fly()
	return nil
}

func (g *billiardGroup) Positions(dst []float64) {
	for wall := range g.kernel.coordinates {
		*(*billiard.PerBall)(dst[wall*billiard.FleetSize:]) = g.fleet.Position(wall)
	}
}

func (g *billiardGroup) MarshalBinary() ([]byte, error) {
	free := make([]billiard.PerBall, g.kernel.table.Dimension())
	for k, wall := range g.kernel.table.Free {
		free[k] = g.fleet.Position(int(wall))
	}
	return saveSteps(g.flights, simd.Flatten(free))
}

func (g *billiardGroup) UnmarshalBinary(data []byte) error {
	free := make([]billiard.PerBall, g.kernel.table.Dimension())
	flights, err := loadSteps(data, simd.Flatten(free))
	if err == nil {
		g.place(flights, free)
	}
	return err
}
