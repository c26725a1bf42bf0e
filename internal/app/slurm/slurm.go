// Package slurm writes batch scripts for the Slurm scheduler and submits them.
package slurm

import (
	"fmt"
	"io"
	"strings"
)

// maxArray is the highest index that Slurm's default MaxArraySize allows.
const maxArray = 1000

// share follows the array as it was submitted, which may be smaller than its script asks.
const share = `"$((SLURM_ARRAY_TASK_ID - ${SLURM_ARRAY_TASK_MIN:-1} + 1))/${SLURM_ARRAY_TASK_COUNT:-%d}"`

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

func (j Job) array(o options) string {
	return fmt.Sprintf("--array=1-%d%s", min(j.Parts, o.largest), o.throttle)
}

func (j Job) write(w io.Writer, o options) error {
	directives := []string{"--job-name=carom-" + j.Name, "--requeue", "--open-mode=append", "--output=" + j.logPattern()}
	var words []string
	for _, word := range j.Command {
		words = append(words, quote(word))
	}
	if parts := min(j.Parts, o.largest); parts > 0 {
		directives = append(directives, j.array(o))
		words = append(words, fmt.Sprintf(share, parts))
	}
	// With exec, Slurm's signals reach the command, which then saves its state.
	_, err := fmt.Fprintf(w, "#!/bin/sh\n#SBATCH %s\nexec %s --threads \"${SLURM_CPUS_PER_TASK:-1}\"\n",
		strings.Join(directives, "\n#SBATCH "), strings.Join(words, " "))
	return err
}

// quote makes text one word of a POSIX shell, in which nothing is expanded.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
