package volume

import (
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/run/checkpoint"
)

// lock keeps other runs out of the checkpoint, if there is one.
func (o Options) lock() (unlock func(), err error) {
	if o.Checkpoint == "" {
		return func() {}, nil
	}
	return checkpoint.Lock(o.Checkpoint)
}

func (o Options) record(name string, settings ...checkpoint.Setting) checkpoint.Record {
	return checkpoint.Record{Folder: o.Checkpoint, Name: name, Settings: append(settings, checkpoint.Seed(o.Seed), checkpoint.Kernel())}
}

// regionRecord is that of a curved region or a general density.
func (o Options) regionRecord(method string, region checkpoint.Setting) checkpoint.Record {
	name := "phases"
	if o.hasOldPhases() {
		name = "phases-again"
	}
	return o.record(name, region, checkpoint.Set("method", method))
}

// hasOldPhases reports whether release 0.1.0 began the checkpoint on such a region. Its sums
// are of functions that it did not store, and that only its own rounding could make again.
func (o Options) hasOldPhases() bool {
	if o.Checkpoint == "" {
		return false
	}
	r := checkpoint.Record{Folder: o.Checkpoint, Name: "phases"}
	_, isRegion := r.Recall("region or measure")
	_, isNew := r.Recall("method")
	return isRegion && !isNew
}

// keep fills state, a pointer, with what the checkpoint has for a stage on a polytope.
func (o Options) keep(stage string, state any) (k *checkpoint.Keeper, found bool, err error) {
	// A curved region keeps its phases under the same name, so neither takes up the other's.
	kind := checkpoint.Sum("kind of region", func(d *checkpoint.Digest) { d.Text("polytope") })
	k = checkpoint.NewKeeper(o.record(stage, kind), state)
	found, err = k.Resume()
	return k, found, err
}

// restored returns chains on a plan that go on from where saved ones were.
func restored(plan *sweep.Plan, saved *sweep.Lanes) *sweep.Lanes {
	lanes := plan.NewLanes()
	copy(lanes.Y, saved.Y)
	lanes.Sweeps = saved.Sweeps
	return lanes
}
