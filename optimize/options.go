package optimize

import (
	"cmp"
	"math"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/fault"
)

// Method is a way to minimise.
type Method string

// The methods that can be asked for.
const (
	// Cutting needs a convex objective.
	Cutting Method = "cut"
	// Annealing takes any objective.
	Annealing Method = "anneal"
)

// The methods that are picked for formulas which allow them.
const (
	// LinearProgram is for a linear objective on linear constraints.
	LinearProgram Method = "linear program"
	// QuadraticProgram is for one that also has squares, abs and max.
	QuadraticProgram Method = "quadratic program"
	// Tangents is a series of those, for other convex problems in many variables.
	Tangents Method = "tangents"
	// Cases solves each side of the objective's jumps.
	Cases Method = "cases"
	// Descent goes downhill from several starts, where there are too many variables to anneal.
	Descent Method = "descent"
)

// Options are the settings of a search. The zero value suits most problems.
type Options struct {
	// Method is by default picked from what a formula proves. Any other objective
	// is cut if it passes a test of convexity along random lines, and else annealed.
	Method Method
	// Tolerance is the gap in value at which to stop, as a share of the range of
	// the objective over the region; the default is 1e-6. The range counts as at
	// most the size of the value, or 1, as far as rounding allows.
	Tolerance float64
	// Points is the number of points that walk. It grows with the dimension by
	// default. More of them make annealing likelier to find a narrow valley.
	Points int

	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

const leastPoints, mostPoints = 16, 10_000_000

func (o Options) validate() error {
	switch {
	case o.Method != "" && o.Method != Cutting && o.Method != Annealing:
		return fault.Invalid("there is no method %q; choose %s or %s", o.Method, Cutting, Annealing)
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return fault.Invalid("the tolerance must be between 0 and 1, not %v", o.Tolerance)
	case o.Points != 0 && (o.Points < leastPoints || o.Points > mostPoints):
		return fault.Invalid("the number of points must be from %d to %d, not %d", leastPoints, mostPoints, o.Points)
	}
	return nil
}

func (o Options) tolerance() float64 { return cmp.Or(o.Tolerance, 1e-6) }

// gap returns the gap at which to stop, given a value and the objective's range.
func (o Options) gap(value, span float64) float64 {
	return max(o.tolerance()*min(span, max(math.Abs(value), 1)), 1e-14*math.Abs(value))
}

// cuttingPoints is the size of a cloud whose mean is near enough to the centroid.
func (o Options) cuttingPoints(n int) int { return cmp.Or(o.Points, 48+n) }

func (o Options) settings() population.Settings {
	return population.Settings{Seed: o.Seed, Threads: o.Threads, Progress: o.Progress}
}

// Guarantee says what is known about a result.
type Guarantee string

// The guarantees. None of them says how far the point is from the minimiser.
const (
	// Certain means that the problem is proved convex, or stated to be, and that the
	// gap comes from a linear or quadratic program.
	Certain Guarantee = "certain"
	// Exhaustive means that bounds on the formula cover the whole region, and leave
	// room for no value that is lower by more than the gap.
	Exhaustive Guarantee = "exhaustive"
	// Probable means that the gap rests on tests: of convexity, that the walks have
	// mixed, or that an objective which has levelled off does not fall further out.
	Probable Guarantee = "probable"
	// None means that the point is only the best that was found.
	None Guarantee = "none"
)

// Result is the outcome of a search.
type Result struct {
	// Point is in the region. It is nil if none was found.
	Point []float64
	Value float64
	// Gap bounds Value less the minimum. It is +Inf where there is no guarantee.
	Gap       float64
	Guarantee Guarantee
	// Approached says that there is no least value: the objective only comes ever
	// nearer to a limit, and Value is near that.
	Approached bool
	Method     Method
	// BodyCalls counts the questions put to the body's oracles, each part of an
	// intersection apart, and ObjectiveCalls the values and gradients computed.
	BodyCalls, ObjectiveCalls int64
	// Rounds is the number of cuts, temperatures, programs, cases or starts.
	Rounds int
	Notes  []string
}
