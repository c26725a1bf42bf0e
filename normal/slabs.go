package normal

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/normal/internal/separate"
	"github.com/carom-mc/carom/normal/internal/truncated"
	"github.com/carom-mc/carom/polytope"
)

// constraint is a variable's bounds or a row, with at least one finite limit.
type constraint struct {
	polytope.Row
	// One of these is its number in the system, and the other is −1.
	variable, row int
}

func constraintsOf(system *polytope.System) (all []constraint) {
	for j, v := range system.Variables {
		all = append(all, constraint{polytope.Row{Name: v.Name, Terms: []polytope.Term{{Variable: j, Coefficient: 1}}, Lower: v.Lower, Upper: v.Upper}, j, -1})
	}
	for i, row := range system.Rows {
		all = append(all, constraint{row, -1, i})
	}
	return slices.DeleteFunc(all, func(c constraint) bool { return math.IsInf(c.Lower, -1) && math.IsInf(c.Upper, 1) })
}

func (c constraint) String() string {
	if c.variable >= 0 {
		return c.Name
	}
	return "row " + cmp.Or(c.Name, fmt.Sprint(c.row+1))
}

// projection is a constraint's sum as mean + normal·z.
type projection struct {
	constraint
	mean   float64
	normal []float64
	// A standard deviation up to noise is round-off, and so is a miss of a limit by slack.
	noise, slack float64
}

func (l *Law) project(c constraint) projection {
	p := projection{constraint: c}
	var spread, size float64
	p.normal, spread = l.root.project(c.Terms)
	p.mean, size = l.meanOf(c.Terms)
	// No other reading gives an equality any probability, so it is given more room.
	if p.noise = 1e-9 * spread; c.Lower == c.Upper {
		p.noise = 1e-5 * spread
	}
	p.slack = p.noise + 1e-12*size
	return p
}

// checkSure is for a sum that has no variance, and says whether it misses its limits.
func (p projection) checkSure() error {
	if p.mean < p.Lower-p.slack || p.mean > p.Upper+p.slack {
		return fault.NoAnswer("the probability is 0: the normal law holds %v at %.12g, outside its limits %v to %v", p.constraint, p.mean, p.Lower, p.Upper)
	}
	return nil
}

// slabsOf writes constraints in the coordinates z, without those that always hold.
func (l *Law) slabsOf(ctx context.Context, constraints []constraint) ([]separate.Slab, error) {
	var slabs []separate.Slab
	for _, c := range constraints {
		p := l.project(c)
		sd := floats.Norm(p.normal, 2)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case sd <= p.noise:
			if err := p.checkSure(); err != nil {
				return nil, err
			}
		case !(c.Lower < c.Upper):
			return nil, fault.NoAnswer("the probability is 0: %v varies under the normal law, and its limits %v to %v leave it no room", c, c.Lower, c.Upper)
		default:
			floats.Scale(1/sd, p.normal)
			slabs = append(slabs, separate.Slab{Normal: p.normal, Interval: truncated.Between(c.Lower, c.Upper).Standardised(p.mean, sd)})
		}
	}
	return mergeParallel(slabs)
}

// mergeParallel joins slabs with one normal, such as the two rows that bound a variable.
// Sorting by the product with a random vector brings those together.
func mergeParallel(slabs []separate.Slab) ([]separate.Slab, error) {
	const roundOff = 1e-13
	if len(slabs) == 0 {
		return nil, nil
	}
	probe, rng := make([]float64, len(slabs[0].Normal)), random.New(0)
	for k := range probe {
		probe[k] = rng.NormFloat64()
	}
	keys, order := make([]float64, len(slabs)), make([]int, len(slabs))
	for i := range slabs {
		if keys[i] = simd.Dot64(probe, slabs[i].Normal); keys[i] < 0 {
			slabs[i], keys[i] = slabs[i].Mirrored(), -keys[i]
		}
	}
	floats.ArgsortStable(keys, order)
	kept := &slabs[order[0]]
	for _, i := range order[1:] {
		if floats.Distance(kept.Normal, slabs[i].Normal, math.Inf(1)) > roundOff {
			kept = &slabs[i]
			continue
		}
		if kept.Interval, slabs[i].Normal = kept.Meet(slabs[i].Interval), nil; !(kept.Width > 0) {
			return nil, fault.NoAnswer("the probability is 0: two constraints that are parallel under the normal law leave no room between them")
		}
	}
	return slices.DeleteFunc(slabs, func(s separate.Slab) bool { return s.Normal == nil }), nil
}
