//go:build unix

// Package harness holds what the benchmark commands share: the clock, the public
// files, builds of the command, the peers' environments and the table of results.
package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// CPU returns the processor seconds that this process spends while work runs.
func CPU(work func()) float64 {
	before := cpuTime()
	work()
	return (cpuTime() - before).Seconds()
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// Peers is a conda-forge environment that is installed on first use.
type Peers struct {
	Name     string
	Packages []string
}

// The environments of the packaged peers.
var (
	Polytopes = Peers{"polytopes", []string{"python=3.12", "cobra", "highspy", "arviz", "scipy", "pandas", "pyarrow"}}
	Discrete  = Peers{"discrete", []string{"python=3.10", "pyagrum", "deeptime", "quantecon", "scipy", "jags"}}
)

// Program returns the path of one of the environment's programs.
func (p Peers) Program(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "carom-peers", p.Name)
	program := filepath.Join(prefix, "bin", name)
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	install := exec.Command("micromamba", append([]string{"create", "-q", "-y", "-p", prefix, "-c", "conda-forge"}, p.Packages...)...)
	install.Stderr = os.Stderr
	return program, install.Run()
}

// Python runs a script on one thread and decodes the JSON that it prints.
func (p Peers) Python(result any, script string, args ...string) error {
	python, err := p.Program("python")
	if err != nil {
		return err
	}
	run := exec.Command(python, append([]string{"-c", script}, args...)...)
	// An OpenBLAS that is told its processor runs slower than it could.
	run.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	run.Env = append(run.Env, "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "NUMBA_NUM_THREADS=1")
	var complaints bytes.Buffer
	run.Stderr = &complaints
	out, err := run.Output()
	if err != nil {
		return fmt.Errorf("running a peer: %w\n%s", err, &complaints)
	}
	return json.Unmarshal(out, result)
}

// Header starts a Markdown table.
func Header(titles ...string) {
	fmt.Println()
	Row(titles...)
	Row(slices.Repeat([]string{"---"}, len(titles))...)
}

// Row prints one row of a Markdown table.
func Row(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }
