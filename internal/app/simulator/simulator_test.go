//go:build unix

package simulator_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/carom-mc/carom/internal/app/simulator"
	"github.com/carom-mc/carom/selection"
)

// ask makes n requests, with the seeds 0 to n-1, and ends the simulator.
func ask(ctx context.Context, command string, n int, timeout time.Duration) ([]selection.Replication, error) {
	pool := simulator.Pool{Command: command, Names: []string{"a"}, Timeout: timeout}
	replications := make([]selection.Replication, n)
	for i := range replications {
		replications[i] = selection.Replication{Seed: uint64(i), Value: math.NaN()}
	}
	err := pool.Simulate(ctx, 0, replications)
	return replications, cmp.Or(err, pool.Close())
}

func TestAnswersMatchRequests(t *testing.T) {
	// The requests exceed a pipe's capacity. Blank lines, CRLF and a farewell are harmless.
	got, err := ask(t.Context(), `while read name seed; do printf ' %s.5\r\n\n' $seed; done; echo bye`, 12_000, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range got {
		if r.Value != float64(i)+0.5 {
			t.Fatalf("request %d got %v", i, r.Value)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		name, command, message string
		kept                   int
	}{
		{"crash", `read x; echo 1; read x; echo oops >&2; exit 7`, "exit status 7\nIts standard error ended with:\n  oops", 1},
		{"cut short", `read x; printf 12; kill -9 $$`, "signal: killed", 0},
		{"early exit", `read x; echo 1`, "exited after answering 1", 1},
		{"words", `read x; echo 1; read x; echo 2; echo 'mean = 3'; cat`, `asked "a 2", the simulator printed "mean = 3"`, 2},
		{"NaN", `read x; echo nan; cat`, "not one finite number", 0},
		{"endless line", `yes | tr -d '\n'`, "a line of more than", 0},
		{"two answers", `while read x; do printf '1\n2\n'; done`, "more lines than", 1},
		{"late answer", `while read x; do echo 1; done; echo 2`, "more lines than", 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := ask(t.Context(), c.command, 3, time.Minute)
			if _, ok := errors.AsType[*simulator.Failure](err); !ok || !strings.Contains(err.Error(), c.message) {
				t.Errorf("got %v, want a failure with %q", err, c.message)
			}
			for i, r := range got {
				if math.IsNaN(r.Value) != (i >= c.kept) {
					t.Errorf("got %v, want %d values", got, c.kept)
				}
			}
		})
	}
}

func TestHangEndsTheChildrenToo(t *testing.T) {
	// The child holds a named pipe, whose reader comes to its end when the child does.
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() {
		_, err := os.ReadFile(pipe)
		ended <- err
	}()
	pool := simulator.Pool{Command: "{ echo 1; sleep 600; } 3>'" + pipe + "' & wait", Names: []string{"a"}, Timeout: time.Minute}
	defer pool.Close()
	if err := pool.Simulate(t.Context(), 0, make([]selection.Replication, 1)); err != nil {
		t.Fatal(err)
	}
	pool.Timeout = 50 * time.Millisecond
	if err := pool.Simulate(t.Context(), 0, make([]selection.Replication, 1)); err == nil || !strings.Contains(err.Error(), "no answer within 50ms") {
		t.Errorf("got %v", err)
	}
	select {
	case err := <-ended:
		if err != nil {
			t.Error(err)
		}
	case <-time.After(time.Minute):
		t.Error("a child of the simulator lived on")
	}
}

func TestEndOfContextIsNoFailure(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := ask(ctx, "sleep 60", 1, time.Minute); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
