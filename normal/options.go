package normal

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
)

// Method is a way to find a probability.
type Method string

// The methods. All are unbiased, or nearly so for annealing, and differ only in their cost.
const (
	// Separation is Genz's separation of variables, with the tightest constraint first.
	Separation Method = "separation"
	// Tilting adds Botev's shift of the means, which keeps the relative error small in far tails.
	Tilting Method = "tilting"
	// Propagation shifts the variances too, which pays in many dimensions.
	Propagation Method = "propagation"
	// Union draws from the ways to miss the body, and suits a probability near 1.
	Union Method = "union"
	// Annealing is package volume's, and suits very many constraints that bind.
	Annealing Method = "annealing"
	// Exact is reported where the constraints are independent. It cannot be asked for.
	Exact Method = "exact"
)

// Methods lists those that can be asked for.
func Methods() []Method { return []Method{Separation, Tilting, Propagation, Union, Annealing} }

// Options are the settings of [Law.Probability]. The zero value asks for 1%.
type Options struct {
	// Error is the greatest standard error of the logarithm, which is about the relative
	// error. It is 0.01 by default, and an easy problem then gets as small a one as some
	// hundredths of a second give.
	Error float64
	// Method is by default chosen from short trials.
	Method Method

	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

const defaultError, leastError = 0.01, 1e-9

// Validate returns an error that matches [carom.ErrInvalid] if a setting is out of range.
func (o Options) Validate() error {
	if o.Error != 0 && !(leastError <= o.Error && o.Error < math.Inf(1)) {
		return fault.Invalid("the standard error must be a number from %v up, not %v", leastError, o.Error)
	}
	if o.Method != "" && !slices.Contains(Methods(), o.Method) {
		return fault.Invalid("there is no method %q; choose from %v", o.Method, Methods())
	}
	return nil
}

func (o Options) goal() float64 { return cmp.Or(o.Error, defaultError) }

// leastWork, in units of about a nanosecond, is spent however little is asked for. It is
// about what starting a program and reading a matrix of so many entries cost anyway. With
// no error asked for, it is as much as nobody waits for.
func (o Options) leastWork(entries int) float64 {
	least := 1e7
	if o.Error == 0 {
		least = 4e7
	}
	return min(least+1500*float64(entries), 3e8)
}
