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
// meets a condition. Memory does not grow with the length of the run.
//
// The function gets every variable in the system's order. It must be safe for
// concurrent use, and must not keep the point. A run that stops short comes back
// too, beside an error that matches [carom.ErrNotConverged], unless it has no draws.
func Mean(ctx context.Context, target sample.Target, f func(x []float64) float64, opts Options) (*Average, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	run, err := sample.Walk(ctx, target, sample.Options{
		ESS: judgedESS, Chains: int(min(max(opts.ess()/essPerChain, fewestChains), mostChains)),
		Seed: opts.Seed, Threads: opts.Threads, Progress: opts.Progress,
	})
	if run == nil {
		return nil, err
	}
	defer run.Close()
	m := &averaging{run: run, f: f, opts: opts}
	if err := m.readStored(); err != nil {
		return nil, err
	}
	if !run.Converged {
		err = errors.New(run.Reason)
	} else if run.Varying() > 0 {
		err = m.extend(ctx)
	}
	if errors.Is(err, carom.ErrInvalid) {
		return nil, err
	}
	a := m.describe()
	return a, a.conclude(ctx, err)
}

// averaging follows a function along a run's chains.
type averaging struct {
	run  *sample.Run
	f    func([]float64) float64
	opts Options
	*record
}

func (m *averaging) evaluate(x []float64) (float64, error) {
	value := m.f(x)
	if !math.IsNaN(value - value) {
		return value, nil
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

// readStored starts the record with the draws that the run was judged on.
func (m *averaging) readStored() error {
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
	if err == nil {
		m.record = newRecord(values)
	}
	return err
}

// extend streams draws until the function's mean is known well enough.
func (m *averaging) extend(ctx context.Context) error {
	wanted, chains := m.opts.ess(), float64(len(m.chains))
	for {
		s := m.summary()
		shortfall := max(wanted/s.ess, ampleSupport/s.support)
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

func (m *averaging) describe() *Average {
	s := m.summary()
	a := &Average{
		Mean: s.mean, StandardError: s.standardError, SD: s.sd, ESS: s.ess, Draws: int(s.draws),
		Subject: m.run.Subject, Walk: m.run.Walk,
	}
	if s.sd == 0 && m.run.Varying() > 0 {
		// The rule of three: 3/n is the 95% limit on the chance of what n draws never showed.
		unseen := 3 / s.draws
		a.Notes = append(slices.Clip(a.Notes), fmt.Sprintf(
			"all %d draws gave %v; any part where the function differs is less than %.2g of the whole, at 95%% confidence", a.Draws, a.Mean, unseen))
		if a.Mean == 0 || a.Mean == 1 {
			a.StandardError = unseen / halfWidth(0.95)
		}
	}
	return a
}

// Integral is the integral of a function, which may lie beyond a float64's range.
// It is Value·exp(LogScale), with the standard error StandardError·exp(LogScale).
type Integral struct{ Value, StandardError, LogScale float64 }

// Integral multiplies the mean by the volume of the same body, or by the integral
// of the same density.
func (a *Average) Integral(volume *Result) Integral {
	return Integral{a.Mean, math.Hypot(a.StandardError, a.Mean*volume.StandardError), volume.LogVolume}
}
