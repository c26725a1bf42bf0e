package sample

import (
	"cmp"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/polytope"
)

// Options are the settings of a run. The zero value asks for 1,000 draws.
type Options struct {
	// Draws asks for exactly this many nearly independent draws. They come from
	// a run of at least that many, and at least 1,000, whose least effective
	// sample size (ESS) is half its length or more.
	Draws int
	// ESS asks instead for a run whose least ESS is at least this, with all of
	// its draws.
	ESS int
	// Density, if set, makes the law on a polytope Gaussian or exponential.
	Density *polytope.Density
	// Parsimony, if set, tilts the law on a polytope so that the mean of Σ|x| is this
	// many times its least value, and Measurements so that the means agree with them.
	// See [polytope.Calibration] for the law, and [Run.Agreement] for the outcome.
	Parsimony    float64
	Measurements []polytope.Measurement
	// Loopless takes the internal cycles out of each draw before it is kept and judged;
	// see [polytope.LoopRemover]. The notes name any that a limit forces.
	Loopless bool
	// Ranges adds each variable's exact range to the run's Description, which always marks
	// the fluxes that only artificial bounds hold. Undescribed leaves it empty, and spares its
	// linear programs.
	Ranges, Undescribed bool
	// Walk is one of [Walks]. By default the fastest is chosen.
	Walk string
	// Chains is the number of chains, which is rounded up to fill the walk's
	// vector lanes. By default it grows from 8 to 64 with the length of the run.
	Chains int
	// Checkpoint is a folder in which the run keeps its state. The same call then
	// goes on from there, and gives the draws of a run that was never stopped.
	// Draws or ESS may grow, which extends the run, or shrink if the run was
	// stopped short of them. Any other change is refused.
	Checkpoint string

	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

const (
	defaultDraws = 1000
	// No run is judged on fewer draws, or on a smaller ESS, than these.
	leastDraws = 1000
	leastESS   = 400

	maxDraws  = 1_000_000_000
	maxChains = 4096
	// A run with so many coordinates is worth a second core, however short it is.
	costly = 2000
)

func (o Options) validate() error {
	switch {
	case o.Draws != 0 && o.ESS != 0:
		return fault.Invalid("ask for a number of draws or for an effective sample size, not for both")
	case o.Draws < 0 || o.Draws > maxDraws:
		return fault.Invalid("the number of draws must be from 1 to %d, not %d", maxDraws, o.Draws)
	case o.ESS < 0 || o.ESS > maxDraws:
		return fault.Invalid("the effective sample size must be from 1 to %d, not %d", maxDraws, o.ESS)
	case o.Chains < 0 || o.Chains > maxChains:
		return fault.Invalid("the number of chains must be from 1 to %d, not %d", maxChains, o.Chains)
	}
	return nil
}

func (o Options) request() request {
	return request{Size: cmp.Or(o.Draws, o.ESS, defaultDraws), Effective: o.ESS > 0}
}

// groups returns how many groups of the given width run. More chains can use
// more cores, but each pays for its own warm-up, so they grow with the run.
func (o Options) groups(width, coordinates int) int {
	if o.Chains > 0 {
		return parallel.Chunks(o.Chains, width)
	}
	const drawsPerChain, fewest, most = 250, 8, 64
	size := o.request().Size
	chains := min(max(size/drawsPerChain, fewest), most)
	groups := parallel.Chunks(chains, width)
	if groups == 1 && chains == fewest && coordinates < costly {
		return 1
	}
	// An even number shares out better, and a divisor of the draws lets a file
	// keep the chains apart.
	groups = max(groups-groups%2, 2)
	for even := groups; o.ESS == 0 && even > 0 && even*width >= fewest; even -= 2 {
		if size%(even*width) == 0 {
			return even
		}
	}
	return groups
}
