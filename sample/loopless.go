package sample

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/suggest"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/walk"
)

// withoutLoops has each of a target's draws freed of loops. Every variable that may
// change gets a coordinate of its own, after those of the walk.
func withoutLoops(ctx context.Context, target Target, remover *polytope.LoopRemover, threads int) (Target, error) {
	target.Law = cmp.Or(target.Law, "uniform") + ", with loops removed"
	k := &looplessKernel{
		Kernel: target.Kernel, remover: remover, walked: Run{variables: target.Variables, readouts: target.Readouts},
		turns: make(chan struct{}, parallel.Workers(threads, maxChains)),
	}
	target.Readouts = slices.Clone(target.Readouts)
	for _, j := range remover.Variables {
		if target.Readouts[j].Wall >= 0 {
			target.Readouts[j], k.changed = polytope.Readout{Wall: k.Coordinates(), Scale: 1}, append(k.changed, j)
		}
	}
	if k.changed != nil {
		target.Kernel, target.Loopless = k, true
		return target, nil
	}
	// No loop can vary, so any that the fixed fluxes have is in every draw.
	point := make([]float64, len(target.Variables))
	k.walked.readOut(point, k.anyPosition())
	forced, err := remover.Remove(ctx, point)
	var state looplessState
	state.add(forced)
	target.Notes = append(target.Notes, state.notes(target.Variables)...)
	return target, err
}

var errLoopless = fault.Invalid("loops can only be removed from draws inside a model whose constraints are all linear")

// looplessKernel is a walk whose positions go on to hold the fluxes that are left when
// the loops are gone. The chains themselves move as they would without it.
type looplessKernel struct {
	walk.Kernel
	remover *polytope.LoopRemover
	walked  Run   // reads a draw from the walk's own coordinates
	changed []int // the variable of each further coordinate
	// turns holds a token for each removal under way, so that groups share the threads.
	turns chan struct{}
}

func (k *looplessKernel) Coordinates() int { return k.Kernel.Coordinates() + len(k.changed) }

func (k *looplessKernel) NewGroup(seed uint64, number int) walk.Group {
	return &looplessGroup{Group: k.Kernel.NewGroup(seed, number), kernel: k}
}

// position returns the walk's own coordinates of one chain.
func (k *looplessKernel) position(positions []float64, lane int) []float64 {
	y := make([]float64, k.Kernel.Coordinates())
	for i := range y {
		y[i] = positions[i*k.Width()+lane]
	}
	return y
}

func (k *looplessKernel) anyPosition() []float64 {
	if k.Kernel == nil {
		return nil
	}
	positions := make([]float64, k.Kernel.Coordinates()*k.Width())
	k.Kernel.NewGroup(0, 0).Positions(positions)
	return k.position(positions, 0)
}

type looplessGroup struct {
	walk.Group
	kernel *looplessKernel
	state  looplessState
}

// looplessState is the binary form of a group.
type looplessState struct {
	Chains []byte
	// Warm is set when the warm-up ends, which has no need of loop-free draws, and
	// Removed once there has been one.
	Warm, Removed bool
	// Forced is the union of what could not be removed.
	Forced polytope.ForcedLoops
}

func (s *looplessState) add(forced *polytope.ForcedLoops) {
	if s.Removed = true; forced != nil {
		s.Forced.Variables = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Forced.Variables, forced.Variables))))
		s.Forced.Limits = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Forced.Limits, forced.Limits))))
	}
}

func (s *looplessState) notes(variables []polytope.Variable) []string {
	if !s.Removed {
		return []string{"the run ended while it warmed up, so these draws still have their loops"}
	}
	if s.Forced.Variables == nil {
		return nil
	}
	var names []string
	for _, j := range s.Forced.Variables {
		names = append(names, variables[j].Name)
	}
	return []string{fmt.Sprintf("a loop is forced by %s, and stays in some draws or all; it runs through %s", suggest.Some(s.Forced.Limits, 12), suggest.Some(names, 12))}
}

func (g *looplessGroup) MarshalBinary() (data []byte, err error) {
	state := g.state
	if state.Chains, err = g.Group.MarshalBinary(); err != nil {
		return nil, err
	}
	return json.Marshal(state)
}

func (g *looplessGroup) UnmarshalBinary(data []byte) error {
	g.state = looplessState{}
	if err := json.Unmarshal(data, &g.state); err != nil {
		return err
	}
	return g.Group.UnmarshalBinary(g.state.Chains)
}

func (g *looplessGroup) Watch(ctx context.Context) {
	if watcher, ok := g.Group.(walk.Watcher); ok {
		watcher.Watch(ctx)
	}
}

func (g *looplessGroup) EndTuning() {
	if tuner, ok := g.Group.(walk.Tuner); ok {
		tuner.EndTuning()
	}
	g.state.Warm = true
}

// Positions gives the further coordinates with their loops still in; see [drawPositions].
func (g *looplessGroup) Positions(dst []float64) {
	k := g.kernel
	walked := k.Kernel.Coordinates() * k.Width()
	g.Group.Positions(dst[:walked])
	for n, j := range k.changed {
		readout := k.walked.readouts[j]
		for lane := range k.Width() {
			dst[walked+n*k.Width()+lane] = readout.Offset + readout.Scale*dst[readout.Wall*k.Width()+lane]
		}
	}
}

// drawPositions fills dst with a group's positions as they are to be recorded.
func drawPositions(ctx context.Context, group walk.Group, dst []float64) error {
	group.Positions(dst)
	if g, ok := group.(*looplessGroup); ok && g.state.Warm {
		return g.removeLoops(ctx, dst)
	}
	return nil
}

func (g *looplessGroup) removeLoops(ctx context.Context, positions []float64) error {
	k := g.kernel
	further, forced := positions[k.Kernel.Coordinates()*k.Width():], make([]*polytope.ForcedLoops, k.Width())
	err := parallel.For(ctx, cap(k.turns), k.Width(), func(_, lane int) (err error) {
		k.turns <- struct{}{}
		defer func() { <-k.turns }()
		point := make([]float64, len(k.walked.variables))
		k.walked.readOut(point, k.position(positions, lane))
		forced[lane], err = k.remover.Remove(ctx, point)
		for n, j := range k.changed {
			further[n*k.Width()+lane] = point[j]
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("removing loops: %w", err)
	}
	for _, f := range forced {
		g.state.add(f)
	}
	return nil
}

// noteLoops tells of the loops that are left in the draws of some groups, or of some shards.
func (r *Run) noteLoops(groups []walk.Group, shards []storedShard) error {
	if !r.Loopless {
		return nil
	}
	var states []looplessState
	for _, group := range groups {
		states = append(states, group.(*looplessGroup).state)
	}
	for _, shard := range shards {
		for _, saved := range shard.Groups {
			states = append(states, looplessState{})
			if err := json.Unmarshal(saved, &states[len(states)-1]); err != nil {
				return fmt.Errorf("%s: %w", shard.folder, err)
			}
		}
	}
	var all looplessState
	for _, state := range states {
		if state.Removed {
			all.add(&state.Forced)
		}
	}
	r.Notes = slices.Concat(r.Notes, all.notes(r.variables))
	return nil
}
