package sample

import (
	"math"
	"sync"
	"time"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample/internal/store"
	"github.com/carom-mc/carom/walk"
)

// Run holds the draws of a walk and the verdict on them. Long runs keep their
// draws in a temporary file, which Close removes.
type Run struct {
	// Converged says that the chains agree and that the goal is met. Where it is
	// false, Reason says why.
	Converged bool
	Reason    string
	// MinESS is the least bulk or tail effective sample size, and MaxRHat the
	// greatest R-hat, of the variables that vary.
	MinESS, MaxRHat float64
	// Worst is the variable with the least ESS or the one that Reason names. It
	// is -1 where none varies.
	Worst int
	// Stats describes each variable. Like MinESS and MaxRHat it is taken on all
	// Length draws of all Chains, of which a small request keeps only some.
	Stats          []diagnose.Stats
	Chains, Length int
	// Agreement is set where the law has parsimony or measurements. It is taken on the draws that are given.
	Agreement *Agreement

	Subject
	Walk string
	// Spacing is the number of the walk's steps between recorded draws.
	Spacing int
	Seed    uint64
	Times   Times

	variables   []polytope.Variable
	readouts    []polytope.Readout // their walls index coordinates
	coordinates []int
	wanted      int // the number of draws to give, or zero for all
	threads     int
	kernel      walk.Kernel
	groups      []walk.Group
	store       *store.Store
	readers     sync.Pool
}

// Times says how long each stage of a run took. Prepare includes the warm-up.
type Times struct{ Prepare, Sample, Diagnose time.Duration }

// newRun returns the run of a target in which nothing varies; a driver goes on from there.
func newRun(target Target, wanted request, opts Options) *Run {
	size := wanted.Size
	r := &Run{
		Converged: true, MinESS: float64(size), MaxRHat: 1, Worst: -1, Chains: 1, Length: size,
		Subject: target.Subject, Walk: "none", Seed: opts.Seed, threads: opts.Threads, variables: target.Variables,
	}
	if !wanted.Effective {
		r.wanted = size
	}
	if target.Kernel != nil {
		r.kernel, r.Walk = target.Kernel, target.Kernel.Name()
	}
	r.coordinates, r.readouts = target.usedCoordinates()
	r.Stats = make([]diagnose.Stats, len(r.readouts))
	for i, readout := range r.readouts {
		r.Stats[i] = diagnose.Stats{Mean: readout.Offset, BulkESS: r.MinESS, TailESS: r.MinESS, RHat: math.NaN()}
	}
	return r
}

// Varying returns the number of variables that are not fixed.
func (r *Run) Varying() (count int) {
	for _, readout := range r.readouts {
		if readout.Wall >= 0 {
			count++
		}
	}
	return count
}

// Close releases the draws.
func (r *Run) Close() error {
	if r.store == nil {
		return nil
	}
	return r.store.Close()
}
