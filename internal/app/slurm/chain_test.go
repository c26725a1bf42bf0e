//go:build unix

package slurm

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// site puts an sbatch and an scancel on the path that log their calls. The script
// sees the number of its call in $N.
func site(t *testing.T, sbatch string) (chain Chain, calls func() []string) {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	t.Setenv("CALLS", filepath.Join(folder, "calls"))
	const log = "#!/bin/sh\necho \"${0##*/} $*\" >>\"$CALLS\"\nN=$(($(wc -l <\"$CALLS\")))\n"
	err := errors.Join(os.WriteFile(filepath.Join(folder, "sbatch"), []byte(log+sbatch), 0o777), os.WriteFile(filepath.Join(folder, "scancel"), []byte(log), 0o777))
	if err != nil {
		t.Fatal(err)
	}
	jobs := []Job{{Name: "sample", Command: []string{"echo"}, Parts: 400}, {Name: "merge", Command: []string{"echo"}}}
	return Chain{Folder: folder, Jobs: jobs}, func() []string {
		text, _ := os.ReadFile(os.Getenv("CALLS"))
		return strings.Split(strings.TrimSpace(string(text)), "\n")
	}
}

func TestABannerIsNoJob(t *testing.T) {
	chain, calls := site(t, `printf 'Maintenance on day\n7\nof the month; see the wiki\n10%s\nBilled to: lab\n' $N`)
	ids, err := chain.Submit(t.Context(), false)
	if err != nil || !slices.Equal(ids, []string{"101", "102"}) || !strings.Contains(calls()[1], "--dependency=afterany:101 ") {
		t.Errorf("got %v and %v after %q", ids, err, calls())
	}
}

func TestJobsStayOnTheFirstOnesCluster(t *testing.T) {
	chain, calls := site(t, `[ $N = 1 ] && echo '55;north' || { echo 'Welcome'; echo 'no such account' >&2; exit 1; }`)
	chain.Options = []string{"--clusters=north,south"}
	if _, err := chain.Submit(t.Context(), false); err == nil || !strings.Contains(err.Error(), "no such account") {
		t.Errorf("got %v", err)
	}
	if got := calls(); len(got) != 3 || !strings.Contains(got[1], "--clusters=north --dependency=afterany:55") || got[2] != "scancel --clusters=north 55" {
		t.Errorf("the calls were %q", got)
	}
}

func TestAnArrayShrinksToTheSitesLimit(t *testing.T) {
	chain, calls := site(t, `case "$*" in *--array=1-100%5*|*merge.sh) echo $N;; *) echo 'sbatch: error: Invalid job array specification' >&2; exit 1;; esac`)
	chain.Options = []string{"--array=%5"}
	if ids, err := chain.Submit(t.Context(), false); err != nil || len(ids) != 2 {
		t.Errorf("got %v and %v after %q", ids, err, calls())
	}
}

func TestASmallerArraySharesAllTheWork(t *testing.T) {
	chain, calls := site(t, `echo $N`)
	chain.Options = []string{"--array=0-9%2", "--mem=1G"}
	_, err := chain.Submit(t.Context(), false)
	if err = errors.Join(err, chain.Write()); err != nil || strings.Contains(strings.Join(calls(), " "), "--array") {
		t.Fatalf("%v, after %q", err, calls())
	}
	path := filepath.Join(chain.Folder, "sample.sh")
	if script, _ := os.ReadFile(path); !strings.Contains(string(script), "#SBATCH --array=1-10%2\n") {
		t.Errorf("the script is\n%s", script)
	}
	// A user may also submit the script by hand, with any array.
	element := exec.Command("sh", path)
	element.Env = append(os.Environ(), "SLURM_ARRAY_TASK_ID=2", "SLURM_ARRAY_TASK_MIN=0", "SLURM_ARRAY_TASK_COUNT=4")
	if out, err := element.Output(); err != nil || !strings.HasPrefix(string(out), "3/4 ") {
		t.Errorf("the element ran %q (%v)", out, err)
	}
	if CheckOptions([]string{"--array=1,5"}) == nil {
		t.Error("an array with gaps was taken")
	}
}
