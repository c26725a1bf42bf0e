// Package screen holds what a batch needs to compare many knock-outs with a reference.
package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/polytope"
)

// Bodies tells which knock-outs of one model leave the same body.
type Bodies struct {
	base   *polytope.System
	digest string
	// readouts say which variables are fixed and which move together. They are nil
	// for a body that is empty or unbounded.
	readouts []polytope.Readout
}

// NewBodies studies the model that the knock-outs start from.
func NewBodies(ctx context.Context, base *polytope.System, options polytope.RoundOptions) (*Bodies, error) {
	b := &Bodies{base: base, digest: checkpoint.Sum("model", func(d *checkpoint.Digest) {
		for _, v := range base.Variables {
			d.Text(v.Name)
			d.Numbers(v.Lower, v.Upper)
		}
		for _, row := range append(slices.Clip(base.Rows), polytope.Row{Terms: base.Objective.Terms}) {
			d.Numbers(row.Lower, row.Upper)
			for _, term := range row.Terms {
				d.Numbers(float64(term.Variable), term.Coefficient)
			}
		}
	}).Value}
	if rounded, err := base.Round(ctx, options); err == nil {
		b.readouts = rounded.Variables
	}
	return b, ctx.Err()
}

// Identify takes the model after some knock-outs. It returns a key that is shared only by
// knock-outs with the same body, and the reactions that they stop.
//
// Stopping a reaction that carries no flux changes nothing, and stopping one of several
// that run in proportion stops them all.
func (b *Bodies) Identify(edited *polytope.System) (key string, stopped []string) {
	var cuts []string
	isPart := b.readouts != nil
	for j, v := range edited.Variables {
		// A knock-out that lifts a bound, such as that on maintenance, can free other reactions.
		isPart = isPart && b.base.Variables[j].Lower <= v.Lower && v.Upper <= b.base.Variables[j].Upper
	}
	for j, v := range edited.Variables {
		if v == b.base.Variables[j] {
			continue
		}
		switch stopped = append(stopped, v.Name); {
		case isPart && b.readouts[j].Wall >= 0:
			r := b.readouts[j]
			cuts = append(cuts, fmt.Sprintf("wall %d at %.10g", r.Wall, -r.Offset/r.Scale))
		case !isPart || b.readouts[j].Offset != 0:
			cuts = append(cuts, fmt.Sprint("variable ", j))
		}
	}
	slices.Sort(cuts)
	return checkpoint.Sum("body", func(d *checkpoint.Digest) { d.Text(b.digest + strings.Join(slices.Compact(cuts), ",")) }).Value, stopped
}
