//go:build unix

package harness

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

var against = flag.String("against", "", "an earlier `commit` to measure side by side, such as 4571b48 for release 0.1.0")

// Build is the command as some commit has it.
type Build struct{ Name, Program string }

// Builds compiles the working tree's command and then, if one is asked for, an earlier commit's.
var Builds = sync.OnceValues(func() ([]Build, error) {
	root, err := shell("", `git rev-parse --show-toplevel`)
	builds := []Build{{"Carom", cached("builds", "current")}}
	if err == nil {
		_, err = shell(root, `go build -o "$1" ./cmd/carom`, builds[0].Program)
	}
	if err != nil || *against == "" {
		return builds, err
	}
	commit, err := shell(root, `git rev-parse --verify --end-of-options "$1^{commit}"`, *against)
	earlier := Build{*against, cached("builds", commit)}
	if err == nil && !exists(earlier.Program) {
		_, err = shell(root, `tree=$(mktemp -d) && trap 'rm -rf "$tree"' EXIT && git archive "$1" | tar -x -C "$tree" && go build -C "$tree" -o "$2" ./cmd/carom`,
			commit, earlier.Program)
	}
	return append(builds, earlier), err
})

func shell(folder, script string, args ...string) (string, error) {
	run := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
	run.Dir, run.Stderr = folder, os.Stderr
	out, err := run.Output()
	return strings.TrimSpace(string(out)), err
}

// Usage is what a whole command took.
type Usage struct{ CPU, Wall, Megabytes float64 }

// Run runs the command with --json, and decodes what it prints even if it then fails.
func (b Build) Run(result any, args ...string) (Usage, error) {
	run, start := exec.Command(b.Program, append(args[:len(args):len(args)], "--json")...), time.Now()
	var complaints bytes.Buffer
	run.Stderr = &complaints
	out, err := run.Output()
	if run.ProcessState == nil {
		return Usage{}, err
	}
	state := run.ProcessState
	usage := Usage{(state.UserTime() + state.SystemTime()).Seconds(), time.Since(start).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
	if runtime.GOOS == "darwin" {
		usage.Megabytes /= 1024
	}
	if undecoded := json.Unmarshal(out, &result); err == nil {
		return usage, undecoded
	}
	return usage, fmt.Errorf("%s %s: %w: %s", b.Name, strings.Join(args, " "), err, &complaints)
}

// Scratch returns the path of a file that a benchmark may write.
func Scratch(name string) string { return cached("scratch", filepath.Base(name)) }
