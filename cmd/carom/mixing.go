package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/markov"
)

func init() { commands = append(commands, newMixingCommand) }

// mixingCommand holds the flags of carom mixing.
type mixingCommand struct {
	*command
	chainFlags
	options            markov.Options
	start, set, target string
	cover              bool
}

func newMixingCommand() *command {
	m := &mixingCommand{command: newCommand(cobra.Command{
		Use:   "mixing CHAIN",
		Short: "Tell how fast a finite Markov chain mixes, and what slows it",
		Long: `Find a chain's classes, stationary law, spectral gap, mixing time and bottleneck,
with the classical bounds beside the exact values.

CHAIN is a matrix of probabilities, counts or rates whose rows are the states moved
from (.csv, .tsv, .mtx); a graph, for its random walk (.col, .txt, .edges); or a
discrete model, for its Glauber chain (.uai, .bif, or a graph with --colourings,
--independent-sets or --ising). A model with too many states to write down is
bounded by simulating a coupling.`,
		Example: `  carom mixing examples/ratings.csv --target Default
  carom mixing examples/barbell.edges --lazy --set a1,a2,a3 --cover
  carom mixing examples/barbell.edges --independent-sets --epsilon 0.01 --json`,
		Args: cobra.ExactArgs(1),
	})}
	flags, o := m.Flags(), &m.options
	m.addChainFlags(m.command)
	flags.Float64Var(&o.Epsilon, "epsilon", 0.25, "total-variation distance that counts as mixed")
	flags.StringVar(&m.start, "start", "", "starting law: a state, 'a=0.3,b=0.7' or 'uniform' (default: the worst start)")
	flags.Float64SliceVar(&o.Times, "times", nil, "times at which to give the distances (default: up to twice the mixing time)")
	flags.StringVar(&m.set, "set", "", "give the conductance of these `states`, separated by commas")
	flags.StringVar(&m.target, "target", "", "give the chance and mean time of reaching one of these `states`")
	flags.BoolVar(&m.cover, "cover", false, "simulate the time to visit every state, from --start or the first state")
	flags.BoolVar(&o.Coupling, "coupling", false, "simulate the optimal one-step coupling even where that is slow")
	flags.Float64Var(&o.Confidence, "confidence", 0.99, "level of a bound from a coupling")
	flags.IntVar(&o.Runs, "runs", 0, "simulations from each start (default: 50/epsilon, and for --cover enough for 1%)")
	flags.IntVar(&o.MaxSteps, "max-steps", 0, "steps in one simulation (default: 1e6 or 200 for each variable, and for --cover 1e9)")
	flags.IntVar(&o.ExactStates, "exact-states", 2500, "compute exact distances from every start up to this many states")
	m.addSeed()
	m.addOutput("write each state's class, stationary mass and hitting figures to this CSV `file`")
	return m.does(m.analyze)
}

func (m *mixingCommand) analyze(ctx context.Context, args []string) (result, error) {
	m.options.Seed, m.options.Threads, m.options.Progress = m.seed, m.threads, m.progress
	if m.options.Epsilon == 0 || m.options.Confidence == 0 || m.options.ExactStates == 0 {
		return nil, fault.Invalid("--epsilon, --confidence and --exact-states must be above 0")
	}
	if m.output != "" && !strings.EqualFold(filepath.Ext(m.output), ".csv") {
		return nil, fault.Invalid("cannot write %s: the table of states is a .csv file", m.output)
	}
	chain, model, err := m.load(ctx, args[0])
	if errors.Is(err, markov.ErrTooLarge) {
		return m.coupleModel(ctx, model)
	} else if err != nil {
		return nil, err
	}
	targets, err := m.findStates(chain)
	if err != nil {
		return nil, err
	}
	report, err := markov.Analyze(ctx, chain, m.options)
	if err != nil && (!errors.Is(err, carom.ErrNotConverged) || report.Classes == nil) {
		return nil, err
	}
	found := newMixingResult(chain, report, m.options, m.start)
	if ctx.Err() == nil {
		err = errors.Join(err, m.addExtras(ctx, found, chain, model, targets))
	}
	found.Converged = err == nil
	if m.output != "" {
		err = errors.Join(err, output.Write(m.output, found.writeStates))
	}
	return found, err
}

// addExtras adds what is computed apart from the analysis.
func (m *mixingCommand) addExtras(ctx context.Context, found *mixingResult, chain *markov.Chain, model *discrete.Model, targets []int) error {
	var hitErr, coverErr error
	if targets != nil {
		var hit markov.Hit
		if hit, hitErr = markov.Hitting(ctx, chain, targets, m.options); hit.Time != nil {
			found.Hitting = &hittingResult{namesOf(chain, targets), hit.Probability, numbersOf(hit.Time), number(hit.Residual)}
		}
	}
	if m.cover {
		var cover markov.Cover
		if cover, coverErr = markov.CoverTime(ctx, chain, m.options); cover.Runs > 0 {
			found.Cover = &coverResult{m.start, number(cover.Mean), number(cover.StandardError), cover.Runs}
			if m.start == "" {
				found.Cover.Start = chain.Name(0)
			}
		}
	}
	if model != nil && !m.lazy && found.Obstacle == "" {
		// Beside exact figures this bound is only for comparison, so it gets a short trial.
		o := m.options
		if !o.Coupling {
			o.MaxSteps = 1000 * len(model.Sizes)
		}
		if o.Coupling || o.Epsilon >= 0.01 {
			meeting, err := m.couple(ctx, model, o)
			found.Bounds = append(found.Bounds, sharedBound(meeting, err, found.Curves.Times))
		}
	}
	return errors.Join(hitErr, coverErr)
}

func (m *mixingCommand) couple(ctx context.Context, model *discrete.Model, o markov.Options) (markov.Meeting, error) {
	coupling, err := markov.SharedRandomness(model, m.update())
	if err != nil {
		return markov.Meeting{}, err
	}
	return markov.Couple(ctx, coupling, o)
}

// coupleModel answers for a model whose chain cannot be written down.
func (m *mixingCommand) coupleModel(ctx context.Context, model *discrete.Model) (result, error) {
	for _, flag := range []string{"start", "set", "target", "cover", "lazy", "output"} {
		if m.Flags().Changed(flag) {
			return nil, fault.Invalid("%w, which --%s needs", markov.ErrTooLarge, flag)
		}
	}
	// Merely to visit every variable takes n·ln n steps.
	m.options.MaxSteps = cmp.Or(m.options.MaxSteps, max(1e6, 200*len(model.Sizes)))
	meeting, err := m.couple(ctx, model, m.options)
	if err != nil && !errors.Is(err, carom.ErrNotConverged) {
		return nil, err
	}
	return newCoupledResult(len(model.Sizes), meeting, err, m.options), err
}
