package sample

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
)

// suspectCount slow coordinates are checked before all of them are.
const suspectCount = 24

// judge sets the verdict on the stored draws, and returns the slowest coordinates.
func (r *Run) judge(ctx context.Context, goal goal, progress carom.ProgressFunc) (suspects []int, err error) {
	progress.Report(carom.Progress{Stage: "checking convergence"})
	length := goal.judged(r.store.Length())
	stats, err := r.diagnose(length, func(picks []int, use visitor) error { return r.store.EachCoordinate(ctx, r.threads, picks, use) })
	if err != nil {
		return nil, err
	}
	r.conclude(stats, length, goal.needed(length))
	slowness := make([]float64, len(stats))
	for i, s := range stats {
		slowness[i] = -s.ESS()
	}
	return greatest(slowness, suspectCount), nil
}

// leastESS judges only the given coordinates, on length draws of each chain.
func (r *Run) leastESS(ctx context.Context, length int, coordinates []int) (float64, error) {
	stats, err := r.diagnose(length, func(picks []int, use visitor) error { return r.store.EachOf(ctx, r.threads, picks, coordinates, use) })
	least := math.Inf(1)
	for _, i := range coordinates {
		least = min(least, stats[i].ESS())
	}
	return least, err
}

// conclude sets the verdict from the statistics of the stored coordinates.
// Ranks do not change under a readout, so neither do the ESS and R-hat.
func (r *Run) conclude(stats []diagnose.Stats, length int, needed float64) {
	r.Chains, r.Length = r.store.Chains(), length
	for i, readout := range r.readouts {
		s := &r.Stats[i]
		if readout.Wall < 0 {
			s.BulkESS, s.TailESS = float64(r.Chains*length), float64(r.Chains*length)
			continue
		}
		*s = stats[readout.Wall]
		s.Mean = readout.Offset + readout.Scale*s.Mean
		s.SD, s.MCSE = math.Abs(readout.Scale)*s.SD, math.Abs(readout.Scale)*s.MCSE
	}

	verdict := diagnose.Judge(stats, r.Chains, length/partsOf(r.Chains, length))
	if still := slices.IndexFunc(stats, func(s diagnose.Stats) bool { return s.SD == 0 }); still >= 0 && !r.Loopless {
		verdict.Converged, verdict.Worst, verdict.Reason = false, still, "it should vary, but no chain moved it"
	}
	r.MinESS, r.MaxRHat = verdict.MinESS, verdict.MaxRHat
	r.Worst = slices.IndexFunc(r.readouts, func(readout polytope.Readout) bool { return readout.Wall == verdict.Worst })
	r.Converged, r.Reason = verdict.Converged && r.MinESS >= needed, ""
	if verdict.Worst < 0 { // nothing is left to vary once the loops are gone
		r.Worst, r.Converged = -1, true
	} else if name := r.variables[r.Worst].Name; !verdict.Converged {
		r.Reason = name + ": " + verdict.Reason
	} else if !r.Converged {
		r.Reason = shortfall(name, r.MinESS, needed)
	}
}

// outcome returns a judged run as [Walk] promises, given how its work ended.
func (r *Run) outcome(err error) (*Run, error) {
	if err == nil {
		err = r.agree()
	}
	switch {
	case err != nil:
		return nil, errors.Join(err, r.Close())
	case !r.Converged:
		return r, fault.NotConverged("the run has not converged: %s", r.Reason)
	default:
		return r, nil
	}
}
