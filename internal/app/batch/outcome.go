package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/run/checkpoint"
)

// Outcome is how a task ended. A task that was stopped has none.
type Outcome struct {
	// Status and Message are the exit status and the error of the task's command.
	Status  int
	Message string
	Figures *Figures
}

func (b *Batch) outcomeRecord(t Task) checkpoint.Record {
	return checkpoint.Record{Folder: b.Path("outcomes", t.Name), Name: fmt.Sprint(t.Stage, "-", t.Shard)}
}

// Record stores a task's outcome.
func (b *Batch) Record(t Task, o Outcome) error { return b.outcomeRecord(t).Save(o) }

// Outcome returns a task's outcome, or nil if it has not ended.
func (b *Batch) Outcome(t Task) (*Outcome, error) {
	var stored struct {
		Status  int
		Message string
		Figures *Figures
		// Summary is the run's JSON, which format version 1 has in place of Figures.
		Summary []byte
	}
	found, err := b.outcomeRecord(t).Load(&stored)
	if !found {
		return nil, err
	}
	o := &Outcome{stored.Status, stored.Message, cmp.Or(stored.Figures, NoFigures())}
	if stored.Summary != nil {
		var run result.Sample
		err = json.Unmarshal(stored.Summary, &run)
		o.Figures.Take(&run)
	}
	return o, err
}

// Obstacle returns the outcome of an earlier task whose failure leaves this one
// nothing to do, or nil if there is none.
func (b *Batch) Obstacle(t Task) (*Outcome, error) {
	var earlier []Task
	switch t.Stage {
	case Shard:
		earlier = b.tasksOf(t.Condition, Plan)
	case Merge:
		earlier = append(b.tasksOf(t.Condition, Plan), b.tasksOf(t.Condition, Shard)...)
	}
	for _, task := range earlier {
		if o, err := b.Outcome(task); err != nil || o != nil && o.Status != 0 {
			return o, err
		}
	}
	return nil, nil
}

// Last returns the task whose outcome is that of a whole condition.
func (b *Batch) Last(c Condition) Task {
	if b.Shards == 0 {
		return Task{c, Sample, 0}
	}
	return Task{c, Merge, 0}
}

// Finished is a condition's converged result, with what was asked for then.
type Finished struct {
	Condition Condition
	Origin    string
	// Output is the file of draws, relative to the batch's folder, or empty.
	Output  string
	Figures *Figures
}

func (b *Batch) finishedRecord(c Condition) checkpoint.Record {
	return checkpoint.Record{Folder: b.Path("outcomes", c.Name), Name: "finished"}
}

// Finished returns a condition's latest converged result, or nil if it has had none.
func (b *Batch) Finished(c Condition) (*Finished, error) {
	switch last, err := b.Outcome(b.Last(c)); {
	case err != nil:
		return nil, err
	case last != nil && last.Status == 0:
		return &Finished{c, b.Origin, b.Output(c), last.Figures}, nil
	}
	f := new(Finished)
	if found, err := b.finishedRecord(c).Load(f); !found {
		return nil, err
	}
	return f, nil
}

// retire removes the outcomes of a condition's tasks, once any converged result is safe.
func (b *Batch) retire(c Condition) (finished bool, err error) {
	kept := b.finishedRecord(c)
	f, err := b.Finished(c)
	if f != nil {
		err = kept.Save(f)
	}
	entries, _ := os.ReadDir(kept.Folder)
	for _, entry := range entries {
		if path := filepath.Join(kept.Folder, entry.Name()); err == nil && path != kept.Path() {
			err = os.Remove(path)
		}
	}
	return f != nil, err
}

// Clear removes the state from which the batch continues.
func Clear(folder string) error {
	return errors.Join(os.RemoveAll(filepath.Join(folder, "work")), os.RemoveAll(filepath.Join(folder, "outcomes")), os.RemoveAll(record(folder).Path()))
}
