//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// longRun is a command that takes long enough to be stopped in each of its stages.
type longRun struct {
	args []string
	// output is the file that must come out the same, and want its content after an unbroken run.
	output string
	want   []byte
	took   time.Duration
}

func newLongRun(t *testing.T, file string, args ...string) *longRun {
	t.Helper()
	r := &longRun{output: filepath.Join(t.TempDir(), file)}
	r.args = slices.Concat(args, []string{"-o", r.output})
	start := time.Now()
	if out, err := exec.Command("carom", r.args...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r.took, r.want = time.Since(start), r.takeOutput(t)
	return r
}

func longSample(t *testing.T, seed int) *longRun {
	walk := []string{"billiard", "coordinate", "hit-and-run"}[seed%3]
	ess := []string{"30000", "40000", "8000"}[seed%3]
	return newLongRun(t, "draws.npz", "sample", "../../examples/toy_cell.xml", "--ess", ess, "--walk", walk, "--seed", fmt.Sprint(seed))
}

func (r *longRun) with(checkpoint string) []string {
	return slices.Concat(r.args, []string{"--checkpoint", checkpoint})
}

// takeOutput removes the output and returns its content, or nil if there is none.
func (r *longRun) takeOutput(t *testing.T) []byte {
	t.Helper()
	content, err := os.ReadFile(r.output)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err = errors.Join(err, os.Remove(r.output)); err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(r.output) == ".json" {
		return timeTaken.ReplaceAll(content, nil)
	}
	return content
}

var timeTaken = regexp.MustCompile(`"seconds":[^,}]*`)

func (r *longRun) finish(t *testing.T, checkpoint string) {
	t.Helper()
	out, err := exec.Command("carom", r.with(checkpoint)...).CombinedOutput()
	if err != nil || !bytes.Equal(r.takeOutput(t), r.want) {
		t.Fatalf("the continued run differs from an unbroken one (%v): %s", err, out)
	}
	if left, _ := os.ReadDir(filepath.Dir(r.output)); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
}

// killUntilDone kills a run again and again, ever later, and returns how often.
func (r *longRun) killUntilDone(t *testing.T, seed int) (kills int) {
	t.Helper()
	checkpoint, rng := t.TempDir(), random.New(uint64(seed))
	for ; ; kills++ {
		var out bytes.Buffer
		run := exec.Command("carom", append(r.with(checkpoint), "--threads", fmt.Sprint(1+rng.IntN(3)))...)
		run.Stderr = &out
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		delay := time.Duration(rng.Float64() * (0.5 + 0.05*float64(kills)) * float64(r.took))
		kill := time.AfterFunc(delay, func() { _ = run.Process.Kill() })
		err := run.Wait()
		kill.Stop()
		if got := r.takeOutput(t); (got != nil || err == nil) && !bytes.Equal(got, r.want) {
			t.Fatalf("%v: after %d kills, the output differs from that of an unbroken run", r.args, kills)
		}
		if err == nil {
			r.finish(t, checkpoint)
			return kills
		}
		if run.ProcessState.Exited() {
			t.Fatalf("%v: after %d kills: %v: %s", r.args, kills, err, &out)
		}
	}
}

func TestKillsLoseAndRepeatNothing(t *testing.T) {
	for seed, kills := 0, 0; kills < 20*testkit.Length(); seed++ {
		kills += longSample(t, seed).killUntilDone(t, seed)
	}
}

func TestASignalKeepsWhatWasGathered(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		folder := t.TempDir()
		output := filepath.Join(folder, "draws.csv")
		run := exec.Command("carom", "sample", "../../examples/toy_cell.xml", "--walk", "ball", "-n", "100000000",
			"--checkpoint", folder, "-o", output, "--progress-lines")
		var said bytes.Buffer
		run.Stderr = writerFunc(func(p []byte) (int, error) {
			if !strings.Contains(said.String(), `"sampling"`) && bytes.Contains(p, []byte(`"sampling"`)) {
				_ = run.Process.Signal(signal)
			}
			return said.Write(p)
		})
		_ = run.Run()
		if run.ProcessState.ExitCode() != 4 || !strings.Contains(said.String(), "Run the same command again") {
			t.Fatalf("%v: %v: %s", signal, run.ProcessState, &said)
		}
		for _, kept := range []string{output, output + ".unconverged", filepath.Join(folder, "chains.ckpt")} {
			if _, err := os.Stat(kept); err != nil {
				t.Errorf("%v: %v", signal, err)
			}
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// A limit on the size of files makes writes fail as a full disk does.
func TestAFullDiskLosesNothingThatWasSaved(t *testing.T) {
	r, checkpoint := longSample(t, 1), t.TempDir()
	for _, blocks := range []int{1, 100, 2000, len(r.want)/512 - 1} {
		script := fmt.Sprintf(`ulimit -f %d && exec carom "$@"`, blocks)
		run := exec.Command("sh", append([]string{"-c", script, "sh"}, r.with(checkpoint)...)...)
		out, _ := run.CombinedOutput()
		if run.ProcessState.ExitCode() != 1 || !bytes.Contains(out, []byte("file too large")) || r.takeOutput(t) != nil {
			t.Fatalf("with room for %d blocks: %v: %s", blocks, run.ProcessState, out)
		}
	}
	r.finish(t, checkpoint)
}
