package volume

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/sample"
)

const (
	// The walk is judged on all variables at this effective sample size, before
	// it goes on for the function alone.
	judgedESS = 1000
	// There is a chain for each essPerChain, within these limits.
	essPerChain, fewestChains, mostChains = 500, 32, 256
	// A run is given up at this many draws for each effective one that it needs.
	patience = 32
	// An error bar holds when no one draw makes much of the variance. A run goes on
	// until the variance is that of ampleSupport draws like its most extreme one,
	// and is refused if it cannot reach leastSupport.
	ampleSupport, leastSupport = 30, 5
	// maxRound is the most draws of one chain between reports of progress.
	maxRound = 1 << 13
)

// Average is the mean of a function.
type Average struct {
	// StandardError is that of Mean, and SD is the function's own spread.
	Mean, StandardError, SD float64
	// ESS is the number of independent draws that the run's Draws are worth.
	ESS   float64
	Draws int
	Outcome
	sample.Subject
	Walk string
}

// Mean returns the mean of f under a target's law, which [sample.PolytopeTarget]
// and its like prepare. For an f of 0 or 1, that is the share of the law which
// meets a condition. Memory does not grow with the length of the run. It has only the
// draws to go by, whereas [BodyMean] also looks for what they miss.
//
// The function gets every variable in the system's order. It must be safe for
// concurrent use, and must not keep the point. A run that stops short comes back
// too, beside an error that matches [carom.ErrNotConverged], unless it has no draws.
func Mean(ctx context.Context, target sample.Target, f func(x []float64) float64, opts Options) (*Average, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	m, values, err := startAveraging(ctx, target, f, opts)
	if err != nil {
		return nil, err
	}
	defer m.run.Close()
	m.record = newRecord(values)
	return m.finish(ctx, func(_ context.Context, a *Average) error {
		if a.SD > 0 || m.run.Varying() == 0 {
			return nil
		}
		if unseen := noteUnseen(a); a.Mean == 0 || a.Mean == 1 {
			a.StandardError = unseen / halfWidth(0.95)
		}
		return nil
	})
}

// averaging follows a function along a run's chains.
type averaging struct {
	run  *sample.Run
	f    func([]float64) float64
	opts Options
	// limits cut the function off, and support is the least that the mean should have.
	limits  interval.Interval
	support float64
	*record
}

// startAveraging runs a walk until it is judged, and returns the function's values
// along each chain. The caller starts the record, and closes the run.
func startAveraging(ctx context.Context, target sample.Target, f func([]float64) float64, opts Options) (*averaging, [][]float64, error) {
	run, err := sample.Walk(ctx, target, sample.Options{
		ESS: judgedESS, Chains: int(min(max(opts.ess()/essPerChain, fewestChains), mostChains)),
		Seed: opts.Seed, Threads: opts.Threads, Progress: opts.Progress,
	})
	if run == nil {
		return nil, nil, err
	}
	m := &averaging{run: run, f: f, opts: opts, limits: interval.All(), support: ampleSupport}
	values, err := m.readStored()
	if err != nil {
		return nil, nil, errors.Join(err, run.Close())
	}
	return m, values, nil
}

// finish takes the mean to its precision, and then lets amend, if it is not nil, add to it.
func (m *averaging) finish(ctx context.Context, amend func(context.Context, *Average) error) (_ *Average, err error) {
	if !m.run.Converged {
		err = errors.New(m.run.Reason)
	} else if m.run.Varying() > 0 {
		err = m.extend(ctx)
	}
	s := m.summary()
	a := &Average{
		Mean: s.mean, StandardError: s.standardError, SD: s.sd, ESS: s.ess, Draws: int(s.draws),
		Subject: m.run.Subject, Walk: m.run.Walk,
	}
	if err == nil && amend != nil {
		err = amend(ctx, a)
	}
	if errors.Is(err, carom.ErrInvalid) || errors.Is(err, carom.ErrNoAnswer) {
		return nil, err
	}
	return a, a.conclude(ctx, err)
}

func (m *averaging) evaluate(x []float64) (float64, error) {
	value := m.f(x)
	if !math.IsNaN(value - value) {
		return min(max(value, m.limits.Lo), m.limits.Hi), nil
	}
	const shown = 6
	var point []string
	for j, name := range m.run.Names()[:min(len(x), shown)] {
		point = append(point, fmt.Sprintf("%s = %.6g", name, x[j]))
	}
	if len(x) > shown {
		point = append(point, "…")
	}
	return 0, fault.Invalid("the function is %v at a point of the body: %s", value, strings.Join(point, ", "))
}

// readStored evaluates the draws that the run was judged on.
func (m *averaging) readStored() ([][]float64, error) {
	chains, length := m.run.Shape()
	values, variables := make([][]float64, chains), len(m.run.Stats)
	err := parallel.For(context.Background(), m.opts.Threads, chains, func(_, chain int) (err error) {
		values[chain] = make([]float64, length)
		x := make([]float64, variables)
		for t := 0; t < length && err == nil; t++ {
			if err = m.run.Rows(chain*length+t, x); err == nil {
				values[chain][t], err = m.evaluate(x)
			}
		}
		return err
	})
	return values, err
}

// extend streams draws until the function's mean is known well enough.
func (m *averaging) extend(ctx context.Context) error {
	wanted, chains := m.opts.ess(), float64(len(m.chains))
	for {
		s := m.summary()
		shortfall := max(wanted/s.ess, m.support/s.support)
		switch spent := s.draws >= patience*max(wanted, judgedESS); {
		case shortfall <= 1:
			return nil
		case spent && s.support < leastSupport:
			return fmt.Errorf("in effect, fewer than %d of the %.0f draws decide the mean: the condition is too rare for a run of this length, "+
				"or the function is too sharply peaked or has no finite variance", leastSupport, s.draws)
		case spent && !(s.ess >= wanted):
			return fmt.Errorf("the function's effective sample size is %.0f, and %.0f is needed", s.ess, wanted)
		case spent:
			return nil
		}
		more := min(s.draws*min(1.05*shortfall-1, 1), maxRound*chains)
		m.opts.Progress.Report(carom.Progress{
			Stage: "averaging", Done: 1 / shortfall, Detail: fmt.Sprintf("%.6g ± %.2g", s.mean, s.standardError),
		})
		err := m.run.Stream(ctx, int(math.Ceil(more/chains)), func(chain int, x []float64) error {
			value, err := m.evaluate(x)
			if err == nil {
				m.add(chain, value)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// noteUnseen returns the share of the law in which a function may differ from the value
// that all its draws have. It is the rule of three: 3/n is the 95% limit on the chance of
// what n draws never showed.
func noteUnseen(a *Average) float64 {
	unseen := 3 / float64(a.Draws)
	a.Notes = append(slices.Clip(a.Notes), fmt.Sprintf(
		"all %d draws gave %v; any part where the function differs is less than %.2g of the whole, at 95%% confidence", a.Draws, a.Mean, unseen))
	return unseen
}

// Integral is the integral of a function, which may lie beyond a float64's range.
// It is Value·exp(LogScale), with the standard error StandardError·exp(LogScale).
type Integral struct{ Value, StandardError, LogScale float64 }

// Integral multiplies the mean by the volume of the same body, or by the integral
// of the same density.
func (a *Average) Integral(volume *Result) Integral {
	return Integral{a.Mean, math.Hypot(a.StandardError, a.Mean*volume.StandardError), volume.LogVolume}
}
