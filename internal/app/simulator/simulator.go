// Package simulator runs a user's simulator: a program that reads lines
// "SYSTEM SEED" and answers each with a line that holds one number.
package simulator

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/carom-mc/carom/selection"
)

// Pool keeps one process for each worker, which it starts when first needed.
type Pool struct {
	// Command is a line for the system's shell.
	Command string
	// Names holds what each system is called in a request.
	Names []string
	// Timeout is the longest wait for one answer.
	Timeout time.Duration
	// Silent, if not nil, is called once if a first answer is slow to come.
	Silent func()

	processes sync.Map // by worker
	silence   sync.Once
}

// Failure is a fault of the simulator's.
type Failure struct {
	message string
	// Tainted says that earlier answers may have been matched to the wrong requests.
	Tainted bool
}

func (f *Failure) Error() string { return f.message }

// patience is how long a first answer may take before Silent is called.
const patience = 10 * time.Second

// Simulate is a [selection.Simulator]. Its error is a [*Failure] or that of ctx.
func (p *Pool) Simulate(ctx context.Context, worker int, replications []selection.Replication) error {
	if running, found := p.processes.Load(worker); found {
		return running.(*process).ask(ctx, replications)
	}
	started, err := start(p)
	if err != nil {
		return err
	}
	p.processes.Store(worker, started)
	// The first request goes alone, so that a broken protocol shows at once.
	slow := time.AfterFunc(patience, p.remark)
	err = started.ask(ctx, replications[:1])
	slow.Stop()
	if err != nil {
		return err
	}
	return started.ask(ctx, replications[1:])
}

func (p *Pool) remark() {
	if p.Silent != nil {
		p.silence.Do(p.Silent)
	}
}

// Close ends every process. It returns a [*Failure] if one had printed more
// numbers than it was asked for.
func (p *Pool) Close() error {
	var all errgroup.Group
	for _, running := range p.processes.Range {
		all.Go(running.(*process).finish)
	}
	return all.Wait()
}
