package factor

import "github.com/carom-mc/carom/internal/run/random"

// Cursor sweeps one state. It keeps the row at which every term stands, and
// moves those only when a variable changes, which most updates do not do.
type Cursor struct {
	plan     *Fused
	state    []int
	rows     []row
	law      []float64
	uniforms []float64
}

type row struct{ start, stride int32 }

// NewCursor returns a cursor that has no state yet.
func (f *Fused) NewCursor() *Cursor {
	return &Cursor{plan: f, rows: make([]row, f.terms), law: make([]float64, f.widest), uniforms: make([]float64, len(f.steps))}
}

// Load makes the cursor follow state. It must be called again after anything
// but Sweep changes that.
func (c *Cursor) Load(state []int) {
	c.state, c.rows = state, c.rows[:0]
	for i := range c.plan.sites {
		for _, t := range c.plan.sites[i].terms {
			c.rows = append(c.rows, row{t.start + int32(Index(t.links, state)), t.stride})
		}
	}
}

// Sweep redraws every variable in turn from its law given the others. Unless
// sums is nil it adds each law to sums, which is laid out by [Offsets]; their
// mean estimates the marginals with less noise than the values drawn would.
func (c *Cursor) Sweep(rng random.Quick, sums []float64) {
	steps, linear, state, rows := c.plan.steps, c.plan.Weights.Linear, c.state, c.rows
	// Drawn beforehand, the numbers do not delay recovery from a mispredicted branch.
	uniforms := c.uniforms[:len(steps)]
	for i := range uniforms {
		uniforms[i] = rng.Float64()
	}
	for i, u := range uniforms {
		at := &steps[i]
		var law []float64
		total := 1.0
		if at.whole {
			law = linear[rows[at.first].start:][:at.size]
		} else if law, total = c.weigh(at); total == 0 {
			continue
		}
		if sums != nil {
			sums, share := sums[at.site.offset:][:len(law)], 1/total
			for value, weight := range law {
				sums[value] += weight * share
			}
		}
		old := state[at.variable]
		beyond := u*total - law[old]
		if beyond < 0 {
			continue
		}
		value := pickOther(law, old, beyond)
		state[at.variable] = value
		for _, e := range at.effects {
			rows[e.Variable].start += int32(value-old) * e.Stride
		}
	}
}

// weigh returns the weights of a step's values, and their sum.
func (c *Cursor) weigh(at *step) (law []float64, total float64) {
	linear := c.plan.Weights.Linear
	law, rows := c.law[:at.size], c.rows[at.first:at.end]
	for value := range law {
		weight := 1.0
		for _, r := range rows {
			weight *= linear[int(r.start)+value*int(r.stride)]
		}
		law[value], total = weight, total+weight
	}
	if total <= Safe {
		total = at.site.weigh(law, c.plan.Weights, c.state)
	}
	return law, total
}

// pickOther returns the value at which the running sum of all weights but old's
// exceeds target, or old if it never does.
func pickOther(law []float64, old int, target float64) int {
	if len(law) == 2 && target < law[1-old] {
		return 1 - old
	}
	for value, weight := range law {
		if value != old {
			if target -= weight; target < 0 {
				return value
			}
		}
	}
	return old
}
