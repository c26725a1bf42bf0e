package simulator

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/carom-mc/carom/selection"
)

const (
	// grace is how long a process may take to exit once its input has ended.
	grace = 2 * time.Second
	// longestLine bounds an answer, in bytes.
	longestLine = 1 << 16
	// safeWrite is the number of bytes that fit in an empty pipe on every system.
	// With no more than that unanswered, a write never waits for the simulator.
	safeWrite = 4000
)

// process is one running copy of the simulator.
type process struct {
	pool       *Pool
	command    *exec.Cmd
	input      io.WriteCloser
	output     *os.File
	answers    *bufio.Reader
	complaints tail
	exited     chan struct{}
	killing    sync.Once
	requests   []byte
	answered   int
	failed     bool
	// expired says that it was killed for its silence, perhaps just as an answer came.
	expired atomic.Bool
}

func start(pool *Pool) (*process, error) {
	// The pipe is made here because Wait would close one of exec's own before the
	// last answers were read.
	output, childOutput, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("starting the simulator: %w", err)
	}
	defer childOutput.Close()
	p := &process{
		pool: pool, command: shell(pool.Command), exited: make(chan struct{}),
		output: output, answers: bufio.NewReaderSize(output, longestLine),
	}
	p.command.Stdout, p.command.Stderr, p.command.WaitDelay = childOutput, &p.complaints, grace
	if p.input, err = p.command.StdinPipe(); err == nil {
		err = p.command.Start()
	}
	if err != nil {
		output.Close()
		return nil, fmt.Errorf("starting the simulator: %w", err)
	}
	go func() {
		_ = p.command.Wait() // the outcome is read from ProcessState
		close(p.exited)
	}()
	return p, nil
}

// kill ends the process and its children, and interrupts any read or write.
func (p *process) kill() {
	p.killing.Do(func() {
		killTree(p.command.Process)
		p.input.Close()
		p.output.Close()
	})
}

// ask fills in the replications' values. After an error the process is dead.
func (p *process) ask(ctx context.Context, replications []selection.Replication) error {
	defer context.AfterFunc(ctx, p.kill)()
	watchdog := time.AfterFunc(p.pool.Timeout, func() {
		p.expired.Store(true)
		p.kill()
	})
	defer watchdog.Stop()
	unanswered := 0
	for i := range replications {
		if unanswered == 0 {
			unanswered = p.send(replications[i:])
		}
		line, err := p.readLine()
		if watchdog.Reset(p.pool.Timeout); err != nil {
			return p.fail(ctx, replications[i], p.explainSilence(ctx, err))
		}
		value, ok := parse(line)
		if !ok {
			return p.fail(ctx, replications[i], fmt.Sprintf("printed %.80q, which is not one finite number (other output belongs on standard error)", line))
		}
		replications[i].Value = value
		p.answered++
		unanswered--
	}
	if extra, _ := p.answers.Peek(p.answers.Buffered()); len(bytes.TrimSpace(extra)) > 0 {
		p.failed = true
		p.kill()
		return surplus(extra)
	}
	return nil
}

// send writes the first few requests and returns their number.
func (p *process) send(replications []selection.Replication) (sent int) {
	p.requests = p.requests[:0]
	for _, r := range replications {
		before := len(p.requests)
		if p.requests = p.appendRequest(p.requests, r); sent > 0 && len(p.requests) > safeWrite {
			p.requests = p.requests[:before]
			break
		}
		p.requests = append(p.requests, '\n')
		sent++
	}
	_, _ = p.input.Write(p.requests) // a process that has gone shows when its answer is read
	return sent
}

func (p *process) appendRequest(text []byte, r selection.Replication) []byte {
	text = append(text, p.pool.Names[r.System]...)
	return strconv.AppendUint(append(text, ' '), r.Seed, 10)
}

// readLine returns the next line that is not blank. A line without its end is no
// answer, since a crash may have cut a number short.
func (p *process) readLine() ([]byte, error) {
	for {
		line, err := p.answers.ReadSlice('\n')
		if line = bytes.TrimSpace(line); err != nil || len(line) > 0 {
			return line, err
		}
	}
}

func parse(line []byte) (float64, bool) {
	value, err := strconv.ParseFloat(string(line), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func (p *process) explainSilence(ctx context.Context, err error) string {
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return fmt.Sprintf("printed a line of more than %d bytes", longestLine)
	case p.expired.Load():
		return fmt.Sprintf("gave no answer within %v (it must end each answer with a newline and flush its output)", p.pool.Timeout)
	}
	select {
	case <-p.exited:
	case <-ctx.Done():
		return ""
	case <-time.After(2 * grace):
		return "closed its output"
	}
	if state := p.command.ProcessState; !state.Success() {
		return fmt.Sprintf("failed with %v", state)
	}
	return fmt.Sprintf("exited after answering %d (it must answer every line until its input ends)", p.answered)
}

func (p *process) fail(ctx context.Context, r selection.Replication, what string) error {
	p.failed = true
	p.kill()
	<-p.exited
	if err := ctx.Err(); err != nil {
		return err
	}
	message := fmt.Sprintf("asked %q, the simulator %s", p.appendRequest(nil, r), what)
	if said := p.complaints.String(); said != "" {
		message += "\nIts standard error ended with:\n  " + strings.ReplaceAll(said, "\n", "\n  ")
	}
	return &Failure{message: message}
}

func surplus(extra []byte) error {
	line, _, _ := bytes.Cut(bytes.TrimSpace(extra), []byte("\n"))
	return &Failure{
		message: fmt.Sprintf("the simulator printed more lines than it was asked for, such as %.80q: it must answer each request with exactly one", line),
		Tainted: true,
	}
}

// finish lets the process end by itself, for a while, and checks that no answer
// is left over. A farewell in words does no harm.
func (p *process) finish() error {
	defer func() {
		p.kill()
		<-p.exited
	}()
	if p.failed {
		return nil
	}
	p.input.Close()
	late := make(chan struct{})
	defer time.AfterFunc(grace, func() { p.kill(); close(late) }).Stop()
	if line, err := p.readLine(); err == nil {
		if _, isAnswer := parse(line); isAnswer {
			return surplus(line)
		}
	}
	_, _ = io.Copy(io.Discard, p.answers)
	select {
	case <-p.exited:
	case <-late:
	}
	return nil
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1000
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(p), nil
}

func (t *tail) String() string {
	return strings.NewReplacer("\r", "", "\t", " ").Replace(string(bytes.TrimSpace(t.text)))
}
