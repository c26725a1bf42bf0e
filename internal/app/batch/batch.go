// Package batch lays out a study of many conditions in a folder, and splits it
// into tasks that threads or cluster jobs can take up in any order.
//
//	batch.ckpt      the conditions
//	draws/NAME.csv  each condition's draws
//	work/NAME/      its checkpoint
//	outcomes/       how each task ended, and each condition's last converged result
package batch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/polytope"
)

// Batch is a list of conditions to sample.
type Batch struct {
	Conditions []Condition
	// Retired holds finished conditions that are no longer asked for.
	Retired []Condition
	// Shards is the number of shards of each condition, or zero if each is one run.
	Shards int
	// Format is the extension of the files of draws, or [NoDraws].
	Format string
	// Origin is the folder from which the conditions' relative paths start.
	Origin string
	// Screen sums up the request of a batch that compares conditions with references. It is empty for others.
	Screen string
	Seed   uint64
	// Notes say how the table was read.
	Notes []string

	folder string
	stored checkpoint.Record
}

// Condition is one model with its edits.
type Condition struct {
	// Name is safe to use as a file's name.
	Name  string
	Model string
	// Flags are those of carom sample, each as --name=value.
	Flags []string
	Seed  uint64
	Screened

	line int
	// row is the name that the condition has apart from its model's.
	row string
}

// Screened is what a screen knows of a condition before it is sampled.
type Screened struct {
	// Reference names the condition that it is compared with, if any.
	Reference string
	// Body is shared by conditions with the same body, of which all but the first name that one as SameAs.
	Body, SameAs string
	// Gene is the one that it knocks out, and Stops lists the reactions that its knock-outs stop.
	Gene  polytope.Gene
	Stops []string
}

func record(folder string, settings ...checkpoint.Setting) checkpoint.Record {
	return checkpoint.Record{Folder: folder, Name: "batch", Settings: settings}
}

// Place says which folder the batch is for, and touches nothing. It returns the
// batch that is there now, which has no conditions if the folder is new.
func (b *Batch) Place(folder string) (earlier *Batch, err error) {
	if b.folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	if b.Origin, err = os.Getwd(); err != nil {
		return nil, err
	}
	b.stored = record(folder, checkpoint.Seed(b.Seed), checkpoint.Set("number of shards", b.Shards))
	earlier = &Batch{folder: b.folder}
	found, err := b.stored.Load(earlier)
	if err != nil {
		return nil, err
	}
	if entries, err := os.ReadDir(folder); !found && (len(entries) > 0 && !onlyPartial(entries) || err != nil && !errors.Is(err, fs.ErrNotExist)) {
		return nil, fault.Invalid("%s holds something other than a batch; name a new or empty folder", folder)
	}
	return earlier, nil
}

// Start stores the batch in place of the earlier one. It forgets how earlier tasks
// ended, but keeps each converged result and the checkpoints.
func (b *Batch) Start(earlier *Batch) error {
	asked := make(map[string]bool)
	for _, c := range b.Conditions {
		asked[c.Name] = true
	}
	for _, c := range earlier.Listed() {
		finished, err := earlier.retire(c)
		if err != nil {
			return err
		}
		if finished && !asked[c.Name] {
			b.Retired = append(b.Retired, c)
		}
	}
	if err := b.stored.Save(b); err != nil || b.Format == NoDraws {
		return err
	}
	return os.MkdirAll(b.Path("draws"), 0o777)
}

// Listed returns the conditions that the batch's tables show.
func (b *Batch) Listed() []Condition { return slices.Concat(b.Conditions, b.Retired) }

// onlyPartial reports whether a folder has nothing but hidden files, such as the
// unfinished record of a batch that was killed as it started.
func onlyPartial(entries []fs.DirEntry) bool {
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			return false
		}
	}
	return true
}

// Open returns the batch in a folder, or nil if it holds none.
func Open(folder string) (*Batch, error) {
	b := new(Batch)
	found, err := record(folder).Load(b)
	if !found {
		return nil, err
	}
	b.folder, err = filepath.Abs(folder)
	return b, err
}

// Path returns the absolute path of something in the batch's folder.
func (b *Batch) Path(parts ...string) string {
	return filepath.Join(append([]string{b.folder}, parts...)...)
}

// Checkpoint returns the folder in which a condition keeps its state.
func (b *Batch) Checkpoint(c Condition) string { return b.Path("work", c.Name) }

// Output returns the file of a condition's draws, relative to the batch's folder, or "" if it keeps none.
func (b *Batch) Output(c Condition) string {
	if b.Format == NoDraws {
		return ""
	}
	return filepath.Join("draws", c.Name+"."+b.Format)
}

// NoDraws is the format of a batch that keeps statistics alone.
const NoDraws = "none"

// Stage is a kind of task. No task may start before those of earlier stages have ended.
type Stage string

// A batch goes through Sample alone, or through Plan, Shard and Merge.
const (
	Sample Stage = "sample"
	Plan   Stage = "plan"
	Shard  Stage = "shard"
	Merge  Stage = "merge"
)

// Stages returns the stages that come before 'carom merge'.
func (b *Batch) Stages() []Stage {
	if b.Shards == 0 {
		return []Stage{Sample}
	}
	return []Stage{Plan, Shard}
}

// Task is one stage of one condition, or of one of its shards.
type Task struct {
	Condition
	Stage Stage
	// Shard counts from 1, and is zero in the other stages.
	Shard int
}

// Tasks returns the tasks of a stage.
func (b *Batch) Tasks(stage Stage) (tasks []Task) {
	for _, c := range b.Conditions {
		if c.SameAs == "" {
			tasks = append(tasks, b.tasksOf(c, stage)...)
		}
	}
	return tasks
}

func (b *Batch) tasksOf(c Condition, stage Stage) []Task {
	if stage != Shard {
		return []Task{{c, stage, 0}}
	}
	tasks := make([]Task, b.Shards)
	for i := range tasks {
		tasks[i] = Task{c, Shard, i + 1}
	}
	return tasks
}
