//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/carom-mc/carom/internal/app/result"
)

// runProgram returns what a program prints and its exit status.
func runProgram(t *testing.T, args ...string) (string, int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	program := exec.CommandContext(ctx, args[0], args[1:]...)
	var complaints bytes.Buffer
	program.Stderr = &complaints
	out, err := program.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	if complaints.Len() > 0 {
		t.Logf("%s: %s", args[0], &complaints)
	}
	return strings.TrimSpace(string(out)), program.ProcessState.ExitCode()
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func needSlurm(t *testing.T) {
	if os.Getenv("CAROM_TEST_SLURM") == "" {
		t.Skip("set CAROM_TEST_SLURM where sbatch reaches a cluster that tests may use")
	}
}

func requireEqualFiles(t *testing.T, a, b string) {
	t.Helper()
	first, firstErr := os.ReadFile(a)
	second, secondErr := os.ReadFile(b)
	if err := errors.Join(firstErr, secondErr); err != nil || !bytes.Equal(first, second) {
		t.Errorf("%s differs from %s (%v)", a, b, err)
	}
}

func TestSlurmRunsABatchWhateverItsNames(t *testing.T) {
	needSlurm(t)
	root := t.TempDir()
	table, here := filepath.Join(root, "table.csv"), filepath.Join(root, "here")
	there := filepath.Join(root, "it's 100%j \"$(touch oops)\" `id`\n#SBATCH --hold")
	if err := os.WriteFile(table, []byte("name,where\nfree,\nempty,ATPM >= 5000\n$(touch oops),ATPM <= 30\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	batch := []string{"carom", "batch", "../../examples/toy_cell.xml", "--table", table, "--seed", "1", "-o"}
	if out, status := runProgram(t, append(batch, there, "--slurm", "--wait")...); status != 3 || !strings.Contains(out, "2 of 3") {
		t.Fatalf("status %d: %s", status, out)
	}
	runProgram(t, append(batch, here)...)
	for _, file := range []string{"summary.csv", "draws/free.csv", "draws/touch_oops.csv"} {
		requireEqualFiles(t, filepath.Join(here, file), filepath.Join(there, file))
	}
}

func TestSlurmShardsSurviveARequeue(t *testing.T) {
	needSlurm(t)
	// On a busy machine a shard can finish before it is caught. It is then given more to do.
	for ess := 100_000; !survivesARequeue(t, ess); ess *= 4 {
		if ess > 1_000_000 {
			t.Fatal("no shard was caught at work")
		}
	}
}

// survivesARequeue reports whether it could put a batch to that test.
func survivesARequeue(t *testing.T, ess int) (tested bool) {
	here, there := filepath.Join(t.TempDir(), "here"), filepath.Join(t.TempDir(), "there")
	batch := []string{"carom", "batch", "../../examples/toy_cell.xml", "--walk", "ball", "--ess", fmt.Sprint(ess), "--shards", "2", "--format", "npz", "--seed", "1", "-o"}
	out, _ := runProgram(t, append(batch, there, "--slurm", "--json")...)
	var submitted result.Submission
	if err := json.Unmarshal([]byte(out), &submitted); err != nil {
		t.Fatal(err)
	}
	shard := submitted.Jobs[1] + "_2"
	state := func() string {
		state, _ := runProgram(t, "squeue", "-h", "-o", "%T", "-j", shard)
		return state
	}
	await(t, "the shard's first checkpoint", func() bool {
		_, err := os.Stat(filepath.Join(there, "work", "toy_cell", "shard-2", "chains.ckpt"))
		return err == nil
	})
	if _, status := runProgram(t, "scontrol", "requeue", shard); status != 0 {
		t.Fatal("the shard was not requeued")
	}
	// Slurm holds a requeued job back for two minutes. The test cuts that short, but
	// a job that is released within a second of its end can fail to launch.
	await(t, "the shard to leave its node", func() bool { return state() == "PENDING" })
	time.Sleep(3 * time.Second)
	await(t, "the queue to empty", func() bool {
		if state() == "PENDING" {
			runProgram(t, "scontrol", "update", "job="+shard, "StartTime=now")
		}
		queued, _ := runProgram(t, "squeue", "-h", "-j", strings.Join(submitted.Jobs, ","))
		return queued == ""
	})
	if log, _ := os.ReadFile(filepath.Join(there, "slurm", "shard-"+shard+".log")); !bytes.Contains(log, []byte("REQUEUE")) {
		t.Logf("the shard's log shows no requeue: %s", log)
		return false
	}
	runProgram(t, append(batch, here)...)
	for _, file := range []string{"summary.csv", "draws/toy_cell.npz"} {
		requireEqualFiles(t, filepath.Join(here, file), filepath.Join(there, file))
	}
	if t.Failed() {
		logs, _ := runProgram(t, "sh", "-c", `cd "$0" && tail summary.csv slurm/*.log; scontrol -o show job`, there)
		t.Log(logs)
	}
	return true
}
