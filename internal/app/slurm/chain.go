package slurm

import (
	"bytes"
	"cmp"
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
	"github.com/carom-mc/carom/internal/lazy"
)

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
	o, err := parseOptions(c.Options)
	if err == nil {
		err = os.MkdirAll(c.Folder, 0o777)
	}
	for i := 0; i < len(c.Jobs) && err == nil; i++ {
		err = output.Write(filepath.Join(c.Folder, c.Jobs[i].Script()), func(w io.Writer) error { return c.Jobs[i].write(w, o) })
	}
	return err
}

// Submit queues the written scripts and returns their job ids. With wait it comes
// back only when the last job has ended. If one is refused, none stays queued.
func (c Chain) Submit(ctx context.Context, wait bool) (ids []string, err error) {
	if strings.Contains(c.Folder, `\`) {
		return nil, fault.Invalid("Slurm cannot keep logs in %s, whose path has a backslash", c.Folder)
	}
	o, err := parseOptions(c.Options)
	if err != nil {
		return nil, err
	}
	// An id means something only on its own cluster, so all jobs follow the first.
	var onCluster []string
	for i, job := range c.Jobs {
		// Slurm would expand a % in the folder's name, even for a relative path.
		log := filepath.Join(strings.ReplaceAll(c.Folder, "%", "%%"), job.logPattern())
		args := slices.Concat([]string{"--parsable", "--output=" + log}, o.others, onCluster)
		if i > 0 {
			args = append(args, "--dependency=afterany:"+ids[i-1])
		}
		if wait && i == len(c.Jobs)-1 {
			args = append(args, "--wait")
		}
		id, cluster, err := c.queue(ctx, job, o, args)
		if err != nil {
			if len(ids) > 0 {
				err = errors.Join(err, exec.Command("scancel", slices.Concat(onCluster, ids)...).Run())
			}
			return nil, err
		}
		if ids = append(ids, id); cluster != "" {
			onCluster = []string{"--clusters=" + cluster}
		}
	}
	return ids, nil
}

// tooManyJobs matches how Slurm refuses an array beyond MaxArraySize or MaxSubmitJobs.
var tooManyJobs = lazy.Regexp(`(?i)invalid job array specification|MaxSubmitJob`)

// queue submits one job, and halves its array for as long as the site finds it too large.
func (c Chain) queue(ctx context.Context, job Job, o options, args []string) (id, cluster string, err error) {
	id, cluster, err = c.sbatch(ctx, job, args)
	for o.largest = min(job.Parts, o.largest) / 2; err != nil && o.largest > 0 && tooManyJobs().MatchString(err.Error()); o.largest /= 2 {
		id, cluster, err = c.sbatch(ctx, job, append(slices.Clip(args), job.array(o)))
	}
	return id, cluster, err
}

// answer matches the line "ID" or "ID;CLUSTER", around which a site may print a banner.
var answer = lazy.Regexp(`(?m)^(\d+)(?:;(\S+))?\s*$`)

// sbatch ignores the exit status once it has an id, since after --wait that is the job's own.
func (c Chain) sbatch(ctx context.Context, job Job, args []string) (id, cluster string, err error) {
	var complaints bytes.Buffer
	call := exec.CommandContext(ctx, "sbatch", append(slices.Clip(args), job.Script())...)
	call.Dir, call.Stderr = c.Folder, &complaints
	out, err := call.Output()
	if lines := answer().FindAllStringSubmatch(string(out), -1); lines != nil && (err == nil || slices.Contains(args, "--wait")) {
		last := lines[len(lines)-1]
		return last[1], last[2], nil
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", "", fault.Invalid("there is no sbatch on this machine; the scripts are in %s", c.Folder)
	}
	said := cmp.Or(strings.TrimSpace(complaints.String()), strings.TrimSpace(string(out)))
	return "", "", errors.Join(fmt.Errorf("sbatch did not queue %s: %s", job.Script(), said), ctx.Err())
}
