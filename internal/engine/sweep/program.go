package sweep

import (
	"math"
	"math/rand/v2"
	"runtime"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// leastJitter keeps a mirrored point from bouncing between two places.
const leastJitter = 0.25

// A basis of manyEntries makes programs of about 100 MB.
const manyEntries = 2 << 20

// program is a mix as the kernel reads it, in one precision.
type program[T simd.Float] struct {
	simd.Lines[T]
	// lines has the visit that each line of the mix gets.
	lines  []simd.Visit
	sweeps [][]batch
	// projection is nil for most bodies.
	projection *projection
}

// follow takes up a mix whose lines begin with those that the program has.
func (p *program[T]) follow(f *frame.Frame, mix Mix, threads int) {
	// What an earlier program or trial has left behind is as large as this one. On a
	// large body the collector would let it double the peak of memory.
	if f.Basis.Entries() > manyEntries {
		runtime.GC()
	}
	added, entries := mix.Lines[len(p.lines):], len(p.Crossings)
	for _, line := range added {
		entries += len(line.Walls)
	}
	if len(added) > 0 {
		p.Crossings = append(simd.MakeAligned[simd.Crossing[T]](entries)[:0], p.Crossings...)
	}
	for _, line := range added {
		p.lines = append(p.lines, p.add(f, line))
	}
	p.sweeps, p.projection = schedule(p.lines, mix.Rates, f.Dimension(), threads), newProjection(f)
}

func (p *program[T]) add(f *frame.Frame, line polytope.Direction) simd.Visit {
	visit, firstPull := simd.Visit{First: int32(len(p.Crossings)), Tilt: -1}, len(p.Pulls)
	var slope, curvature, precision float64
	for e, index := range line.Walls {
		wall, rate, at := &f.Walls[index], line.Rates[e], index*int32(simd.Width[T]())
		inverse := 1 / rate
		if math.IsInf(float64(T(inverse)), 0) || int(index) == f.Tilt {
			continue
		}
		behind, ahead := wall.Lower*inverse, wall.Upper*inverse
		if rate < 0 {
			behind, ahead = ahead, behind
		}
		p.Crossings = append(p.Crossings, simd.Crossing[T]{At: at, Rate: T(rate), Inverse: T(inverse), Behind: T(behind), Ahead: T(ahead)})
		slope, precision = slope+wall.Slope*rate, precision+wall.Precision*rate*rate
		if wall.Curvature > 0 {
			curvature += wall.Curvature * rate * rate
			p.Pulls = append(p.Pulls, simd.Pull[T]{At: at, Weight: T(wall.Curvature * rate)})
		}
	}
	visit.Count = int32(len(p.Crossings)) - visit.First
	if curvature > 0 || math.Abs(slope) > frame.NegligibleSlope {
		visit.Tilt = int32(len(p.Tilts))
		p.Tilts = append(p.Tilts, simd.NewTilt[T](slope, curvature, firstPull, len(p.Pulls)-firstPull))
	}
	// Where a chord is short beside the body, a move to its far side keeps the
	// chain going the same way, as over-relaxation does. Where it spans the body,
	// a uniform draw is already independent.
	// On a slice under an exponential density, it is the mirror image that is.
	flatness := 1 - 1.2*math.Abs(slope)/math.Sqrt(max(precision, 1e-300))
	visit.Jitter = float32(max(min(1/precision, 1)*flatness, leastJitter))
	return visit
}

// dice makes the random numbers of one group of chains.
type dice[T simd.Float] struct {
	state simd.Noise
	noise []int32
	drops []float32
	// start and visits are the space that a projected sweep needs.
	start  []T
	visits []simd.Visit
}

// roll makes a batch's random numbers, for the target's density to the power 1/temperature.
func (d *dice[T]) roll(b batch, temperature float64) {
	if d.noise == nil {
		d.noise = simd.MakeAligned[int32](batchVisits * simd.NoiseBlock)
	}
	numbers := func(visits int) int { return (visits*simd.Width[T]() + simd.NoiseBlock - 1) &^ (simd.NoiseBlock - 1) }
	if n := numbers(b.tilted); n > 0 {
		if d.drops == nil {
			d.drops = simd.MakeAligned[float32](len(d.noise))
		}
		d.state.Fill(d.noise[:n])
		simd.Exponentials(d.drops[:n], d.noise, float32(temperature))
	}
	d.state.Fill(d.noise[:numbers(len(b.visits))])
}

// each rolls the dice and calls move for each batch of the sweep with the given number.
func (p *program[T]) each(number int, d *dice[T], source *rand.PCG, temperature float64, move func([]simd.Visit)) {
	d.state.Seed(source)
	for _, b := range p.sweeps[number%len(p.sweeps)] {
		d.roll(b, temperature)
		move(b.visits)
	}
}

func (p *program[T]) sweep(y []T, number int, d *dice[T], source *rand.PCG) {
	if p.projection != nil {
		p.sweepProjected(y, number, d, source)
		return
	}
	p.each(number, d, source, 1, func(visits []simd.Visit) { simd.Sweep(y, &p.Lines, visits, d.noise, d.drops) })
}
