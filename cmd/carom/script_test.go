package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/carom-mc/carom/internal/app/task"
)

func TestMain(m *testing.M) {
	// No test depends on luck, not even one that runs the manual's commands without a seed.
	task.FreshSeed = func() uint32 { return 20270102 }
	testscript.Main(m, map[string]func(){"carom": main})
}

// TestScripts runs the command as a user would, on each script in testdata.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			if strings.HasSuffix(env.WorkDir, "stored") {
				return os.CopyFS(env.WorkDir, os.DirFS("testdata/stored"))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "timed": timed, "json": jsonValue},
	})
}

// exits runs "exits STATUS PROGRAM ARGS..." and checks the exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	requireStatus(ts, ts.Exec(args[1], args[2:]...), args[0])
}

// timed is exits with a --time-limit, which it doubles until the run has got under way
// in time, however slow the machine.
func timed(ts *testscript.TestScript, _ bool, args []string) {
	for limit := 100 * time.Millisecond; ; limit *= 2 {
		err := ts.Exec(args[1], slices.Concat(args[2:], []string{"--time-limit", limit.String()})...)
		if limit > time.Minute || !strings.Contains(ts.ReadFile("stderr"), "stopped with no result") {
			requireStatus(ts, err, args[0])
			return
		}
	}
}

func requireStatus(ts *testscript.TestScript, err error, want string) {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != want {
		ts.Fatalf("exit status %d, want %s", status, want)
	}
}

// jsonValue runs "json KEY.KEY WANT [TOLERANCE]" on the last standard output.
func jsonValue(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(args[0], ".") {
		if list, ok := value.([]any); ok {
			value = list[int(parseNumber(ts, key))]
		} else {
			value = value.(map[string]any)[key]
		}
	}
	matches := fmt.Sprint(value) == args[1]
	if got, ok := value.(float64); ok && len(args) == 3 {
		matches = math.Abs(got-parseNumber(ts, args[1])) <= parseNumber(ts, args[2])
	}
	if !matches {
		ts.Fatalf("%s is %v, want %v", args[0], value, args[1:])
	}
}

func parseNumber(ts *testscript.TestScript, text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	ts.Check(err)
	return value
}
