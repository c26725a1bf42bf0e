package selection

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/fault"
)

// Procedure names a rule for dropping systems. To choose any but [Betting] is to
// state that the noise is normal.
type Procedure string

const (
	// Betting drops a system once a fair bet against its being the best has
	// multiplied its stake by 1/Alpha. Variances may be unknown and unequal, and
	// systems correlated in any way. The guarantee is proved if the problem states
	// Symmetric or a Range. Otherwise it is calibrated for noise whose large values
	// come at least once in 50 replications, and a first stage of some 260
	// replications of every system looks for them.
	Betting Procedure = "betting"
	// KN is Kim and Nelson's procedure, which compares all pairs. The guarantee
	// is proved for normal noise with unknown variances and any correlation.
	// Without Sigma it takes at most 5,000 systems.
	KN Procedure = "kn"
	// BIZ is Frazier's procedure for independent systems, which drops those whose
	// posterior probability of being the best is small. The guarantee is proved
	// if Sigma is known.
	BIZ Procedure = "biz"
	// Ellipsoid is Dieker and Kim's procedure for independent systems, which
	// drops the last system whenever the survivors have spread far enough apart.
	Ellipsoid Procedure = "ellipsoid"
)

// Guarantee says on what the probability of a correct choice rests.
type Guarantee string

const (
	// Proved marks a theorem, which holds at every sample size.
	Proved Guarantee = "proved"
	// Calibrated marks thresholds that were set or checked by simulation.
	Calibrated Guarantee = "calibrated"
	// Void marks a run whose replications contradict what it assumes.
	Void Guarantee = "void"
)

const knownNoise = "independent normal noise of the stated standard deviation"

// rule is a procedure under way.
type rule interface {
	// guarantee says on what the guarantee rests, and for what noise it holds.
	guarantee() (Guarantee, string)
	// firstStage is the number of rounds before which no system is dropped.
	firstStage() int
	// quota is the number of observations that a survivor must have by the end
	// of the coming round.
	quota(f *field, system int) int
	// screen drops systems after a round, and always leaves one.
	screen(f *field)
}

func newRule(ctx context.Context, p Problem, o Options) (rule, error) {
	if o.CommonSeeds && p.Sigma != 0 {
		return nil, fault.Invalid("a known sigma says that the systems are independent, which with common seeds they are not")
	}
	if o.CommonSeeds && (o.Procedure == BIZ || o.Procedure == Ellipsoid) {
		return nil, fault.Invalid("procedure %s needs independent systems: with common seeds use %s or %s", o.Procedure, Betting, KN)
	}
	if o.Procedure != Betting && (p.Symmetric || p.Range != nil) {
		return nil, fault.Invalid("procedure %s assumes normal noise: only %s has a use for symmetry or a range", o.Procedure, Betting)
	}
	var variance float64 // of an observation in units of delta, or 0 if unknown
	if p.Sigma != 0 {
		variance = max(square(p.Sigma/p.Delta)/float64(o.Batch), leastVariance)
	}
	switch o.Procedure {
	case Betting:
		return newBetting(p, o), nil
	case KN:
		return newKN(p.Systems, o.Alpha, variance)
	case BIZ:
		return newBIZ(p.Systems, o.Alpha, variance), nil
	case Ellipsoid:
		return newEllipsoid(ctx, p.Systems, o.Alpha, variance)
	}
	return nil, fault.Invalid("there is no procedure %q: choose %s, %s, %s or %s", o.Procedure, Betting, KN, BIZ, Ellipsoid)
}

// lockstep is the sampling of one observation of every survivor in each round.
type lockstep struct{}

func (lockstep) quota(f *field, _ int) int { return f.round + 1 }

// stageRisk is the risk b that each of the eliminations may take, such that
// (1-b)^(systems-1) = 1-alpha.
func stageRisk(systems int, alpha float64) float64 {
	return -math.Expm1(math.Log1p(-alpha) / float64(systems-1))
}

// widened returns what a threshold of the given depth, the negative logarithm of
// a risk, must become when a variance is estimated with so many degrees of
// freedom: the mean of exp(-widened S²/σ²) is exp(-depth).
func widened(depth float64, freedom int) float64 {
	half := float64(freedom) / 2
	return half * math.Expm1(depth/half)
}

func square(x float64) float64 { return x * x }

func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}
