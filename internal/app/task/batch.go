package task

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/app/slurm"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
)

// Batch samples many models or conditions, here or on a Slurm cluster.
type Batch struct {
	Common
	Folder, Table, Format string
	// Shared holds the flags that apply to every condition, each as --name=value.
	Shared              []string
	Shards              int
	Slurm, Wait, DryRun bool
	Sbatch              []string
	// EachGene and Reference make the batch a screen.
	EachGene  bool
	Reference string
}

// BatchFormats lists the formats of a batch's draws.
var BatchFormats = []string{"csv", "csv.gz", "npz", "parquet", batch.NoDraws}

// Run does the batch on the given models.
func (t *Batch) Run(ctx context.Context, models []string) (result.Result, error) {
	if err := t.checkFlags(models); err != nil {
		return nil, err
	}
	t.ChooseSeed(t.Folder)
	input.Reserve(filepath.Join(t.Folder, result.SummaryFile), filepath.Join(t.Folder, result.StatisticsFile))
	b, err := t.define(models)
	if err != nil {
		return nil, err
	}
	if done, err := finishedScreen(t.Folder); done != nil || err != nil {
		return t.repeat(ctx, b, done, err)
	}
	earlier, err := b.Place(t.Folder)
	if err != nil {
		return nil, err
	}
	if err := t.check(ctx, b, earlier); err != nil {
		return nil, err
	}
	if err := b.Start(earlier); err != nil {
		return nil, err
	}
	if t.Slurm || t.DryRun {
		return t.submit(ctx, b)
	}
	for _, stage := range b.Stages() {
		if err := t.runTasks(ctx, b, b.Tasks(stage)); err != nil {
			return nil, err
		}
	}
	return t.mergeBatch(ctx, b, t.Folder)
}

// repeat answers a command whose folder holds a finished screen.
func (t *Batch) repeat(ctx context.Context, b *batch.Batch, done *result.Batch, err error) (result.Result, error) {
	if err == nil {
		err = t.check(ctx, b, new(batch.Batch))
	}
	if err != nil {
		return nil, err
	}
	if b.Screen != done.Request || t.SeedGiven && t.Seed != done.Seed {
		return nil, fault.Invalid("%s holds a finished screen of other conditions or settings; use another folder", t.Folder)
	}
	return done, nil
}

func (t *Batch) checkFlags(models []string) error {
	if t.Format = strings.ToLower(strings.TrimPrefix(t.Format, ".")); t.Format == "" && t.EachGene {
		t.Format = batch.NoDraws
	}
	t.Format = cmp.Or(t.Format, "csv")
	switch {
	case len(models) == 0 && t.Table == "":
		return fault.Invalid("name one or more models, or a --table with a model column")
	case !slices.Contains(BatchFormats, t.Format):
		return fault.Invalid("--format must be one of %s", strings.Join(BatchFormats, ", "))
	case !t.Slurm && !t.DryRun && (t.Wait || len(t.Sbatch) > 0):
		return fault.Invalid("--wait and --sbatch need --slurm")
	}
	return slurm.CheckOptions(t.Sbatch)
}

// define lists the conditions.
func (t *Batch) define(models []string) (b *batch.Batch, err error) {
	var rows []batch.Row
	b = &batch.Batch{Shards: t.Shards, Format: t.Format, Seed: t.Seed}
	if t.Table != "" {
		if rows, b.Notes, err = batch.ReadTable(t.Table); err != nil {
			return nil, err
		}
	}
	if b.Conditions, err = batch.Combine(models, rows, t.Shared, t.Seed); err != nil {
		return nil, err
	}
	if b.Shards > batch.MaxTasks/len(b.Conditions) {
		return nil, fault.Invalid("a batch can have at most %d shards in all", batch.MaxTasks)
	}
	return b, nil
}

func (t *Batch) submit(ctx context.Context, b *batch.Batch) (result.Result, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	chain := slurm.Chain{Folder: b.Path("slurm"), Options: t.Sbatch}
	for _, stage := range b.Stages() {
		chain.Jobs = append(chain.Jobs, slurm.Job{
			Name: string(stage), Command: []string{program, "task", b.Path(), string(stage)}, Parts: len(b.Tasks(stage)),
		})
	}
	chain.Jobs = append(chain.Jobs, slurm.Job{Name: "merge", Command: []string{program, "merge", b.Path()}})
	if err := chain.Write(); err != nil {
		return nil, err
	}
	s := &result.Submission{Folder: t.Folder, Conditions: len(b.Conditions), Seed: t.Seed}
	for _, job := range chain.Jobs {
		s.Scripts = append(s.Scripts, filepath.Join(t.Folder, "slurm", job.Script()))
	}
	if t.DryRun {
		return s, nil
	}
	if s.Jobs, err = chain.Submit(ctx, t.Wait); err != nil {
		return nil, err
	}
	if t.Wait && ctx.Err() == nil {
		if done, err := finishedScreen(t.Folder); done != nil || err != nil {
			return doneOr(done, err)
		}
		return summariseBatch(b, t.Folder)
	}
	return s, nil
}
