//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// selecting runs a selection in a folder, after a line for the shell. The simulator's
// own line comes before each answer, while the command waits for that, and may use $n for
// the answer's number and $CAROM for the command's process.
func selecting(folder, before, between string, args ...string) (stderr string, err error) {
	simulator := `n=0; while read s seed; do n=$((n + 1)); ` + between + `
echo $((s + seed % 7)).125; done`
	args = append([]string{"-c", before + `
export CAROM=$$; exec carom select "$@"`, "sh", "--command", simulator}, args...)
	command := exec.Command("sh", append(args, "--systems", "3", "--delta", "1", "--seed", "1", "--threads", "1", "-o", "r.csv")...)
	var complaints strings.Builder
	command.Dir, command.Stderr = folder, &complaints
	err = command.Run()
	return complaints.String(), err
}

func TestSelectLosesNoReplication(t *testing.T) {
	reference := t.TempDir()
	if stderr, err := selecting(reference, "", ""); err != nil {
		t.Fatal(stderr)
	}
	whole, _ := os.ReadFile(filepath.Join(reference, "r.csv"))
	start := bytes.Join(bytes.SplitAfter(whole, []byte("\n"))[:100], nil)

	var mishaps [][2]string
	for blocks := 1; blocks*1024 < len(whole); blocks += 2 {
		mishaps = append(mishaps, [2]string{fmt.Sprintf("ulimit -f %d", blocks), ""})
	}
	for answers := 1; answers < 600; answers += 85 {
		mishaps = append(mishaps, [2]string{"", fmt.Sprintf("[ $n = %d ] && kill -9 $CAROM && exit", answers)})
	}
	for _, mishap := range mishaps {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "r.csv"), start, 0o600); err != nil {
			t.Fatal(err)
		}
		stderr, err := selecting(folder, mishap[0], mishap[1], "r.csv")
		if err == nil {
			t.Fatalf("%q did not stop the run", mishap)
		}
		files, _ := filepath.Glob(filepath.Join(folder, "*.csv"))
		for _, file := range files {
			got, _ := os.ReadFile(file)
			if len(got) < len(start) || !bytes.HasPrefix(whole, got) || !bytes.HasSuffix(got, []byte("\n")) {
				t.Errorf("after %q, %s has %d bytes and ends in %q", mishap, filepath.Base(file), len(got), got[max(0, len(got)-30):])
			}
			// What the disk refused is in the message.
			if next, _, _ := bytes.Cut(whole[min(len(got), len(whole)):], []byte("\n")); mishap[0] != "" && len(got) > len(start) && !strings.Contains(stderr, string(next)) {
				t.Errorf("after %q, the line %q is lost: %s", mishap, next, stderr)
			}
		}
	}
}
