package rounding

import (
	"context"
	"fmt"

	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/geometry/interval"
)

// Box returns a box that holds the region.
func (p *Problem) Box() interval.Box {
	if p.System.Validate() != nil {
		return interval.Space(len(p.System.Variables)) // rounding the region reports the fault
	}
	box, _ := program.Enclose(p.Fenced())
	return box
}

// Vet refuses a constraint that is not convex, and notes those that are not proved so.
func (p *Problem) Vet(ctx context.Context) error {
	if p.vetted || p.Body.IsSpace() {
		return nil
	}
	if err := p.System.Validate(); err != nil {
		return err
	}
	box, rows := program.Enclose(p.Fenced())
	unproved, err := p.Body.Vet(ctx, box, rows)
	for _, name := range unproved {
		p.Doubts = append(p.Doubts, fmt.Sprintf("the constraint %q passed a test of convexity, which is no proof", name))
	}
	p.vetted = err == nil
	return err
}
