// Package slurm writes batch scripts for the Slurm scheduler and submits them.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
)

// maxArray is the highest index that Slurm's default MaxArraySize allows.
const maxArray = 1000

// Job runs one command, which is given --threads for the processors it has.
type Job struct {
	// Name names the script and its logs. It must be a plain word.
	Name    string
	Command []string
	// Parts, if not zero, makes the job an array of at most that many. The command
	// then gets one more argument, I/N, which says what share of the work is its own.
	Parts int
}

// Script returns the name of the job's script.
func (j Job) Script() string { return j.Name + ".sh" }

func (j Job) logPattern() string {
	if j.Parts > 0 {
		return j.Name + "-%A_%a.log"
	}
	return j.Name + "-%j.log"
}

func (j Job) write(w io.Writer) error {
	directives := []string{"--job-name=carom-" + j.Name, "--requeue", "--open-mode=append", "--output=" + j.logPattern()}
	var words []string
	for _, word := range j.Command {
		words = append(words, quote(word))
	}
	if parts := min(j.Parts, maxArray); parts > 0 {
		directives = append(directives, fmt.Sprint("--array=1-", parts))
		words = append(words, fmt.Sprintf(`"$SLURM_ARRAY_TASK_ID/%d"`, parts))
	}
	// With exec, Slurm's signals reach the command, which then saves its state.
	_, err := fmt.Fprintf(w, "#!/bin/sh\n#SBATCH %s\nexec %s --threads \"${SLURM_CPUS_PER_TASK:-1}\"\n",
		strings.Join(directives, "\n#SBATCH "), strings.Join(words, " "))
	return err
}

// quote makes text one word of a POSIX shell, in which nothing is expanded.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Chain is a list of jobs, each of which starts when the one before has ended,
// whether well or not. Their scripts and logs go in Folder, an absolute path.
type Chain struct {
	Folder string
	Jobs   []Job
	// Options are passed to each call of sbatch.
	Options []string
}

// Write stores the scripts.
func (c Chain) Write() error {
	if i := slices.IndexFunc(c.Options, func(option string) bool { return !strings.HasPrefix(option, "-") }); i >= 0 {
		return fault.Invalid("%q is not an option of sbatch; give each in one piece, such as --time=2:00:00", c.Options[i])
	}
	err := os.MkdirAll(c.Folder, 0o777)
	for i := 0; i < len(c.Jobs) && err == nil; i++ {
		err = output.Write(filepath.Join(c.Folder, c.Jobs[i].Script()), c.Jobs[i].write)
	}
	return err
}

// Submit queues the written scripts and returns their job ids. With wait it comes
// back only when the last job has ended. If one is refused, none stays queued.
func (c Chain) Submit(ctx context.Context, wait bool) (ids []string, err error) {
	if strings.Contains(c.Folder, `\`) {
		return nil, fault.Invalid("Slurm cannot keep logs in %s, whose path has a backslash", c.Folder)
	}
	for i, job := range c.Jobs {
		// Slurm would expand a % in the folder's name, even for a relative path.
		log := filepath.Join(strings.ReplaceAll(c.Folder, "%", "%%"), job.logPattern())
		args := append([]string{"--parsable", "--output=" + log}, c.Options...)
		if i > 0 {
			args = append(args, "--dependency=afterany:"+ids[i-1])
		}
		if wait && i == len(c.Jobs)-1 {
			args = append(args, "--wait")
		}
		id, err := c.sbatch(ctx, append(args, job.Script()))
		if err != nil {
			if len(ids) > 0 {
				err = errors.Join(err, exec.Command("scancel", ids...).Run())
			}
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// sbatch returns the id of a job that was queued. It ignores the exit status
// then, which after --wait is the job's own.
func (c Chain) sbatch(ctx context.Context, args []string) (string, error) {
	var complaints bytes.Buffer
	call := exec.CommandContext(ctx, "sbatch", args...)
	call.Dir, call.Stderr = c.Folder, &complaints
	out, err := call.Output()
	// The answer is "ID" or "ID;CLUSTER".
	if id, _, _ := strings.Cut(strings.TrimSpace(string(out)), ";"); id != "" {
		return id, nil
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", fault.Invalid("there is no sbatch on this machine; the scripts are in %s", c.Folder)
	}
	return "", errors.Join(fmt.Errorf("sbatch did not queue %s: %s", args[len(args)-1], strings.TrimSpace(complaints.String())), ctx.Err())
}
