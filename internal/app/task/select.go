package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/replications"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/app/simulator"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/selection"
)

// Select picks the best of many simulated systems.
type Select struct {
	Common
	Problem selection.Problem
	Options selection.Options
	Pool    simulator.Pool
	// Systems is their number, or a file of their names.
	Systems   string
	Procedure string
	// Range is empty, or the bounds of every replication as LOW:HIGH.
	Range string
}

// Run selects, going on from the replications that inputs names, if any.
func (t *Select) Run(ctx context.Context, inputs []string) (result.Result, error) {
	if err := t.checkFlags(inputs); err != nil {
		return nil, err
	}
	if err := t.readRange(); err != nil {
		return nil, err
	}
	log, err := t.readInputs(inputs)
	if err != nil {
		return nil, err
	}
	t.Options.Procedure = selection.Procedure(strings.ToLower(t.Procedure))
	t.Options.Seed, t.Options.Threads, t.Options.Progress = t.Seed, t.Threads, t.Progress
	if t.Pool.Command == "" {
		return t.advise(ctx, log)
	}
	return t.simulate(ctx, log, inputs)
}

func (t *Select) checkFlags(inputs []string) error {
	switch {
	case t.Pool.Command == "" && len(inputs) == 0:
		return fault.Invalid("give a simulator with --command, or a file of replications")
	case t.Pool.Command != "" && t.Systems == "":
		return fault.Invalid("give --systems: their number, or a file of their names")
	case t.Problem.Delta == 0:
		return fault.Invalid("give --delta: the least lead that is worth detecting, in the units of the outcome")
	case t.Options.Alpha == 0:
		return fault.Invalid("--alpha cannot be 0: no finite run is certain")
	case t.Pool.Timeout <= 0:
		return fault.Invalid("--timeout must be positive")
	case t.Output != "" && (input.Extension(t.Output) != ".csv" || strings.HasSuffix(strings.ToLower(t.Output), ".gz")):
		return fault.Invalid("-o %s: replications are written as .csv", t.Output)
	}
	return nil
}

func (t *Select) readRange() error {
	if t.Range == "" {
		return nil
	}
	first, second, _ := strings.Cut(t.Range, ":")
	low, lowErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	high, highErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if lowErr != nil || highErr != nil {
		return fault.Invalid("--range %s: give the least and the greatest value that a replication can have, as in 0:100", t.Range)
	}
	t.Problem.Range = &selection.Range{Low: low, High: high}
	return nil
}

// readInputs completes the problem, and returns the replications made earlier.
func (t *Select) readInputs(inputs []string) (*replications.Log, error) {
	names, err := systemNames(t.Systems)
	if err != nil {
		return nil, err
	}
	log := &replications.Log{Names: names, RunSeed: replications.NoSeed}
	if len(inputs) > 0 {
		if log, err = replications.ReadFile(inputs[0], names); err != nil {
			return nil, err
		}
	}
	t.Problem.Systems, t.Problem.Names, t.Problem.Recorded = len(log.Names), log.Names, log.Values
	t.Options.CommonSeeds = t.Options.CommonSeeds || log.CommonSeeds
	if !t.SeedGiven && t.continues(log) {
		t.Seed = log.RunSeed
	}
	return log, nil
}

// continues reports whether this run can go on with the seeds of the run that
// wrote a file. With other systems it would use some of them a second time.
func (t *Select) continues(log *replications.Log) bool {
	if log.RunSeed == replications.NoSeed || len(log.Rows) == 0 {
		return false
	}
	last := log.Rows[len(log.Rows)-1]
	seeds := selection.NewSeeds(log.RunSeed, len(log.Names), t.Options.CommonSeeds)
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
func (t *Select) advise(ctx context.Context, log *replications.Log) (result.Result, error) {
	found, err := selection.Select(ctx, t.Problem, t.Options)
	if err != nil && (!errors.Is(err, carom.ErrNotConverged) || found.Systems == nil) {
		return nil, err
	}
	report := result.NewSelection(t.Problem, t.Options, found)
	report.Next, report.Notes = t.nextRuns(found), log.Notes
	if t.Output != "" {
		if err := t.writeWorksheet(log, found); err != nil {
			return nil, err
		}
		report.File = t.Output
	}
	return report, err
}

func (t *Select) simulate(ctx context.Context, log *replications.Log, inputs []string) (result.Result, error) {
	journal, err := t.openJournal(log)
	if err != nil {
		return nil, err
	}
	t.Pool.Names = t.Problem.Names
	t.Problem.Simulate, t.Options.Keep = t.Pool.Simulate, journal.Append
	found, err := selection.Select(ctx, t.Problem, t.Options)
	err = cmp.Or(t.Pool.Close(), err)
	if failure, ok := errors.AsType[*simulator.Failure](err); ok && failure.Tainted && journal.Grown() {
		return nil, errors.Join(fault.Invalid("%w\nDo not resume from %s: its values may stand beside the wrong systems", err, journal.Name()), journal.Close())
	}
	kept, trouble := t.closeJournal(journal, inputs, err == nil)
	if err != nil && kept == "" && found.Replications == 0 {
		return nil, errors.Join(blameSimulator(err, fault.Invalid), trouble)
	}
	report := result.NewSelection(t.Problem, t.Options, found)
	report.File, report.Notes = kept, log.Notes
	if err = errors.Join(blameSimulator(err, fault.NotConverged), trouble); err != nil && kept != "" {
		err = fmt.Errorf("%w\nThe replications so far are in %s. To go on, run the same command with that file as its argument", err, kept)
	}
	return report, err
}

// blameSimulator gives a fault of the simulator's its kind of error.
func blameSimulator(err error, kind func(string, ...any) error) error {
	if _, ok := errors.AsType[*simulator.Failure](err); ok {
		return kind("%w", err)
	}
	return err
}

func (t *Select) nextRuns(found selection.Result) (runs []result.NextRun) {
	for i, name := range t.Problem.Names {
		if numbers := slices.Collect(t.missing(found, i)); len(numbers) > 0 {
			runs = append(runs, result.NextRun{System: result.SystemName(name), Replications: len(numbers), From: numbers[0] + 1})
		}
	}
	return runs
}
