package task

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/internal/fault"
)

// Discrete holds what [Infer] and [Count] share.
type Discrete struct {
	Common
	Options discrete.Options
	// Inline says that the result itself can carry draws, as JSON can.
	Inline bool
}

// options checks the settings and completes the library's options from them.
func (t *Discrete) options() (discrete.Options, error) {
	opts := t.Options
	opts.Seed, opts.Threads, opts.Progress = t.Seed, t.Threads, t.Progress
	if t.TimeLimited {
		opts.Effort = cmp.Or(opts.Effort, math.Inf(1))
	}
	if t.Output == "" {
		if opts.Draws > 0 && !t.Inline {
			return opts, fault.Invalid("the draws need a place to go: add -o FILE or --json")
		}
		return opts, nil
	}
	opts.Draws, opts.Streamed = cmp.Or(opts.Draws, 1000), true
	return opts, drawfile.Check(t.Output)
}

// finish stores the draws and describes the run, whose verdict is the error
// that came with it. It returns the verdict unless writing fails.
func (t *Discrete) finish(ctx context.Context, source string, method discrete.Method, drawn stateTable, verdict error) (result.DiscreteRun, error) {
	run := result.DiscreteRun{Method: method, Converged: verdict == nil, Seed: t.Seed, Draws: drawn.length()}
	if verdict != nil {
		run.Reason = verdict.Error()
		if ctx.Err() == nil {
			verdict = fmt.Errorf("%w\nAllow more work with --time-limit or --effort", verdict)
		}
	}
	if t.Output == "" || run.Draws == 0 {
		run.States = drawn.states
		return run, verdict
	}
	info := draws.Info{Converged: run.Converged, Reason: run.Reason, Walk: string(method), Model: source}
	run.Output, verdict = t.writeStates(ctx, drawn, info, verdict)
	if run.Output == "" {
		run.Draws = 0
	}
	return run, verdict
}

// stateTable presents discrete states as draws.
type stateTable struct {
	variables int
	name      func(v int) string
	states    [][]int
	// stream, unless nil, makes so many draws in place of the states.
	stream   *discrete.Stream
	streamed int
}

func (t stateTable) length() int {
	if t.stream != nil {
		return t.streamed
	}
	return len(t.states)
}

func (t stateTable) Shape() (chains, length int) { return 1, t.length() }

func (t stateTable) Names() []string {
	names := make([]string, t.variables)
	for v := range names {
		names[v] = t.name(v)
	}
	return names
}

func (t stateTable) Rows(first int, dst []float64) error {
	const valuesAtOnce = 2048
	block := make([]int, max(1, valuesAtOnce/t.variables)*t.variables)
	for rows := range slices.Chunk(dst, len(block)) {
		count := len(rows) / t.variables
		if t.stream != nil {
			t.stream.Fill(block[:len(rows)], first)
		} else {
			for k, state := range t.states[first:][:count] {
				copy(block[k*t.variables:], state)
			}
		}
		for i := range rows {
			rows[i] = float64(block[i])
		}
		first += count
	}
	return nil
}

// writeStates returns the file that it wrote and the verdict, or else why it failed.
func (c *Common) writeStates(ctx context.Context, table stateTable, info draws.Info, verdict error) (string, error) {
	path, verdict := c.destination(verdict, holdsConvergedDraws)
	info.Seed, info.MinESS, info.MaxRHat = c.Seed, math.NaN(), math.NaN()
	if table.stream == nil {
		ctx = context.WithoutCancel(ctx) // what was gathered is kept even when the time is up
	}
	if err := draws.Write(ctx, path, table, info, c.Threads); err != nil && ctx.Err() != nil {
		return "", fault.NotConverged("the draws were not written: %w", context.Cause(ctx))
	} else if err != nil {
		return "", err
	}
	return path, verdict
}
