package curved

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/walk"
)

// Random numbers are drawn for a batch of visits at a time.
const lanes, batch = simd.LaneCount, 64

// The origin leaves much room in a long sum. The first lines would take it all, and be slow
// to give it back, so the first sweeps of a warm-up ration it. Only later ones keep the law.
const easing = 4

// Name is that of the walk.
const Name = "coordinate"

// Name implements [walk.Kernel].
func (*Body) Name() string { return Name }

// Coordinates implements [walk.Kernel].
func (b *Body) Coordinates() int { return len(b.walls) }

// Width implements [walk.Kernel].
func (b *Body) Width() int { return b.sets * lanes }

// Widen doubles the number of chains in a group, which then share the cost of fetching each line.
func (b *Body) Widen() { b.sets = 2 }

// NewGroup starts chains at the origin.
func (b *Body) NewGroup(seed uint64, number int) walk.Group {
	size := len(b.walls) * lanes
	g := &group{Body: b, seed: seed, number: number, state: simd.MakeAligned[float64](b.sets*size + 1), stopped: func() error { return nil }}
	for set := range b.sets {
		g.chains = append(g.chains, &chains{
			Body: b, y: g.state[set*size:][:size], totals: simd.MakeAligned[simd.Lanes](len(b.limits)), x: make([]float64, len(b.Readouts)),
		})
	}
	return g
}

type group struct {
	*Body
	seed   uint64
	number int
	chains []*chains
	// state holds the y of each set of chains, and then the count of sweeps.
	state   []float64
	stopped func() error
}

// chains has one chain in each vector lane.
type chains struct {
	*Body
	y      []float64    // the wall coordinates
	totals []simd.Lanes // of the limits
	// rations are the room that each batch adds to the totals in the first sweeps.
	rations []float64
	x       []float64 // scratch for formulas
	noise   [batch * lanes]int32
}

func (g *group) Positions(dst []float64) {
	for set, c := range g.chains {
		for wall := range g.walls {
			*(*simd.Lanes)(dst[(wall*g.sets+set)*lanes:]) = simd.Lanes(c.y[wall*lanes:])
		}
	}
}

func (g *group) Watch(ctx context.Context) { g.stopped = ctx.Err }

func (g *group) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, g.state)
}

func (g *group) UnmarshalBinary(data []byte) error {
	if len(data) != 8*len(g.state) {
		return errors.New("the saved chains belong to another body or walk")
	}
	_, err := binary.Decode(data, binary.LittleEndian, g.state)
	return err
}

// Step is one sweep.
func (g *group) Step() error {
	// Only a long formula can make a sweep slow enough to be worth stopping.
	var before []float64
	if slices.ContainsFunc(g.limits, func(l limit) bool { return len(l.used) > 100 }) {
		before = slices.Clone(g.state)
	}
	sweep := int(g.state[len(g.state)-1])
	g.state[len(g.state)-1]++
	source := random.NewSource(g.seed, g.number, sweep)
	rng := rand.New(source)
	var dice simd.Noise
	dice.Seed(source)
	visits := g.sweeps[sweep%len(g.sweeps)]
	for _, c := range g.chains {
		if c.addUp(); sweep < easing {
			c.ration((easing - sweep) * (len(visits)/batch + 1))
		}
	}
	for ; len(visits) > 0; visits = visits[min(batch, len(visits)):] {
		if before != nil && g.stopped() != nil {
			copy(g.state, before)
			return g.stopped()
		}
		for _, c := range g.chains {
			if dice.Fill(c.noise[:]); sweep < easing {
				floats.Add(simd.Flatten(c.totals), c.rations)
			}
		}
		g.visit(visits, rng)
	}
	return nil
}

// visit makes the first batch of some visits.
func (g *group) visit(visits []simd.Visit, rng *rand.Rand) {
	for i, end := 0, min(batch, len(visits)); i < end; {
		plain := plainRun(visits[i:end])
		if plain == 0 {
			g.fetchAhead(visits[i:])
		}
		for _, c := range g.chains {
			if noise := c.noise[i*lanes:]; plain > 0 {
				simd.Sweep(c.y, &g.paths, visits[i:i+plain], noise, nil)
			} else {
				c.move(visits[i], (*[lanes]int32)(noise), rng)
			}
		}
		i += max(plain, 1)
	}
}

// plainRun counts the first visits that meet only walls, which the polytope's own kernel can make.
func plainRun(visits []simd.Visit) (count int) {
	for count < len(visits) && visits[count].Tilt < 0 {
		count++
	}
	return count
}

// fetchAhead brings the coming lines into the cache, one link at a time.
func (b *Body) fetchAhead(visits []simd.Visit) {
	if len(visits) < 4 {
		return
	}
	if k := visits[3].Tilt; k >= 0 {
		simd.Prefetch(b.lines[k : k+1])
	}
	if k := visits[2].Tilt; k >= 0 {
		simd.Prefetch(b.lines[k].bends)
	}
	next := visits[1]
	simd.Prefetch(b.paths.Crossings[next.First:][:next.Count])
	if k := next.Tilt; k >= 0 && b.lines[k].bends != nil {
		simd.Prefetch(b.lines[k].bends[0].forms)
	}
}

// addUp computes the totals afresh, so that their rounding errors cannot add up.
func (c *chains) addUp() {
	for k, limit := range c.limits {
		total := &c.totals[k]
		for lane := range total {
			total[lane] = c.read(limit.linear, lane)
		}
		for _, form := range limit.forms {
			for lane, y := range c.y[form.Wall*lanes:][:lanes] {
				if value := form.Offset + form.Scale*y; limit.kind == squares {
					total[lane] += value * value
				} else {
					total[lane] += math.Abs(value)
				}
			}
		}
	}
}

// ration holds back the room in the limits, to be handed out in so many parts.
func (c *chains) ration(parts int) {
	totals := simd.Flatten(c.totals)
	c.rations = floats.ScaleTo(make([]float64, len(totals)), 1/float64(parts), totals)
	clear(totals)
}

func (c *chains) read(form polytope.Readout, lane int) float64 {
	if form.Wall < 0 {
		return form.Offset
	}
	return form.Offset + form.Scale*c.y[form.Wall*lanes+lane]
}
