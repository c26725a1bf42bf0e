package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/replications"
	"github.com/carom-mc/carom/internal/app/simulator"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/selection"
)

func init() { commands = append(commands, newSelectCommand) }

// selectCommand is "carom select" with the values of its flags.
type selectCommand struct {
	*command
	problem   selection.Problem
	options   selection.Options
	pool      simulator.Pool
	systems   string
	procedure string
}

func newSelectCommand() *command {
	s := &selectCommand{command: newCommand(cobra.Command{
		Use:   "select [REPLICATIONS.csv]",
		Short: "Pick the best of many simulated systems, with a guarantee",
		Long: `Pick the system with the largest mean. Whenever one leads the rest by --delta or more,
it is chosen with probability at least 1 - alpha.

Carom starts the --command once for each thread, and writes it a line "SYSTEM SEED" for
each replication. The simulator seeds its generator with SEED, prints one number on a
line, flushes its output, and reads the next line.

If the simulator fails or the run is stopped, the replications so far are kept in a new
file. Name that file to resume. With a file and no --command, Carom says which systems
are out and what to run next. The file has the columns "system" and "value", or a column
for each system.`,
		Example: `  carom select --command 'python3 examples/stockroom.py' --systems examples/stockroom_policies.txt \
      --delta 2 --minimize --common-seeds
  carom select --command ./simulate --systems 1000 --delta 0.5 --alpha 0.1 -o replications.csv
  carom select carom-replications-42.csv --command ./simulate --systems 1000 --delta 0.5 --alpha 0.1
  carom select examples/replications.csv --delta 1 -o next.csv`,
		Args: cobra.MaximumNArgs(1),
	})}
	flags := s.Flags()
	flags.StringVar(&s.pool.Command, "command", "", "the simulator, as a line for the shell")
	flags.StringVar(&s.systems, "systems", "", "number of systems, or a file with one name on each line")
	flags.Float64Var(&s.problem.Delta, "delta", 0, "least lead that is worth detecting, in the simulator's units (required)")
	flags.Float64Var(&s.options.Alpha, "alpha", 0.05, "accepted probability of a wrong choice")
	flags.BoolVar(&s.problem.Minimize, "minimize", false, "the smallest mean wins")
	flags.BoolVar(&s.options.CommonSeeds, "common-seeds", false, "give all systems the same seeds (common random numbers)")
	flags.Float64Var(&s.problem.Sigma, "sigma", 0, "standard deviation of every system, if they are independent and it is known")
	flags.StringVar(&s.procedure, "procedure", "", "betting, kn, biz or ellipsoid (default: betting, or biz with --sigma)")
	flags.IntVar(&s.options.Batch, "batch", 1, "replications to average into one observation, for very skewed outputs")
	flags.DurationVar(&s.pool.Timeout, "timeout", 10*time.Minute, "longest wait for one replication")
	s.addSeed()
	s.addOutput("write all replications to this .csv file; without --command, add empty rows for those to run next")
	s.extendsInput = true
	return s.does(s.run)
}

func (s *selectCommand) run(ctx context.Context, args []string) (result, error) {
	if err := s.checkFlags(args); err != nil {
		return nil, err
	}
	earlier, err := s.readInputs(args)
	if err != nil {
		return nil, err
	}
	s.options.Procedure = selection.Procedure(strings.ToLower(s.procedure))
	s.options.Seed, s.options.Threads, s.options.Progress = s.seed, s.threads, s.progress
	if s.pool.Command == "" {
		return s.advise(ctx, earlier)
	}
	return s.simulate(ctx, &journal{target: s.output, source: args, earlier: earlier, names: s.problem.Names, seed: s.seed})
}

func (s *selectCommand) checkFlags(args []string) error {
	switch {
	case s.pool.Command == "" && len(args) == 0:
		return fault.Invalid("give a simulator with --command, or a file of replications")
	case s.pool.Command != "" && s.systems == "":
		return fault.Invalid("give --systems: their number, or a file of their names")
	case !s.Flags().Changed("delta"):
		return fault.Invalid("give --delta: the least lead that is worth detecting, in the units of the outcome")
	case s.options.Alpha == 0:
		return fault.Invalid("--alpha cannot be 0: no finite run is certain")
	case s.pool.Timeout <= 0:
		return fault.Invalid("--timeout must be positive")
	case s.output != "" && (input.Extension(s.output) != ".csv" || strings.HasSuffix(strings.ToLower(s.output), ".gz")):
		return fault.Invalid("-o %s: replications are written as .csv", s.output)
	}
	return nil
}

// readInputs completes the problem, and returns the replications made earlier.
func (s *selectCommand) readInputs(args []string) ([]selection.Replication, error) {
	names, err := systemNames(s.systems)
	if err != nil {
		return nil, err
	}
	log := &replications.Log{Names: names, RunSeed: replications.NoSeed}
	if len(args) > 0 {
		if log, err = replications.ReadFile(args[0], names); err != nil {
			return nil, err
		}
	}
	s.problem.Systems, s.problem.Names, s.problem.Recorded = len(log.Names), log.Names, log.Values
	s.options.CommonSeeds = s.options.CommonSeeds || log.CommonSeeds
	if !s.Flags().Changed("seed") && s.continues(log) {
		s.seed = log.RunSeed
	}
	return log.Rows, nil
}

// continues reports whether this run can go on with the seeds of the run that
// wrote a file. With other systems it would use some of them a second time.
func (s *selectCommand) continues(log *replications.Log) bool {
	if log.RunSeed == replications.NoSeed || len(log.Rows) == 0 {
		return false
	}
	last := log.Rows[len(log.Rows)-1]
	seeds := selection.NewSeeds(log.RunSeed, len(log.Names), s.options.CommonSeeds)
	return last.Seed == replications.NoSeed || last.Seed == seeds.Of(last.System, last.Number)
}

// systemNames interprets --systems, and returns nil if it is not given.
func systemNames(flag string) ([]string, error) {
	if flag == "" {
		return nil, nil
	}
	count, err := strconv.Atoi(flag)
	if errors.Is(err, strconv.ErrSyntax) {
		return replications.ReadNames(flag)
	}
	if count < 2 || count > selection.MaxSystems {
		return nil, fault.Invalid("--systems must be from 2 to %d, not %s", selection.MaxSystems, flag)
	}
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names, nil
}

// advise goes as far as the recorded replications allow.
func (s *selectCommand) advise(ctx context.Context, earlier []selection.Replication) (result, error) {
	found, err := selection.Select(ctx, s.problem, s.options)
	if err != nil && (!errors.Is(err, carom.ErrNotConverged) || found.Systems == nil) {
		return nil, err
	}
	report := s.summarize(found)
	report.Next = s.nextRuns(found)
	if s.output != "" {
		if err := s.writeWorksheet(earlier, found); err != nil {
			return nil, err
		}
		report.File = s.output
	}
	return report, err
}

func (s *selectCommand) simulate(ctx context.Context, log *journal) (result, error) {
	s.pool.Names = s.problem.Names
	s.pool.Silent = func() {
		fmt.Fprintln(s.ErrOrStderr(), "carom: still waiting for the simulator's first answer; it must flush its output after each one")
	}
	s.problem.Simulate, s.options.Keep = s.pool.Simulate, log.append
	found, err := selection.Select(ctx, s.problem, s.options)
	err = cmp.Or(s.pool.Close(), err)
	if failure, ok := errors.AsType[*simulator.Failure](err); ok && failure.Tainted {
		return nil, errors.Join(fault.Invalid("%w", err), log.setAside())
	}
	kept, trouble := log.close(err == nil)
	if err != nil && kept == "" && found.Replications == 0 {
		return nil, errors.Join(blameSimulator(err, fault.Invalid), trouble)
	}
	report := s.summarize(found)
	report.File = kept
	if err != nil && kept != "" {
		err = fmt.Errorf("%w\nThe replications so far are in %s. To go on, run the same command with that file as its argument", err, kept)
	}
	return report, errors.Join(blameSimulator(err, fault.NotConverged), trouble)
}

// blameSimulator gives a fault of the simulator's its kind of error.
func blameSimulator(err error, kind func(string, ...any) error) error {
	if _, ok := errors.AsType[*simulator.Failure](err); ok {
		return kind("%w", err)
	}
	return err
}
