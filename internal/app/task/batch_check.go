package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// check refuses a mistaken request before anything in the folder changes. On the way it
// plans a screen, since that too depends on the models.
func (t *Batch) check(ctx context.Context, b, earlier *batch.Batch) error {
	before := make(map[string]*batch.Finished)
	for _, c := range earlier.Listed() {
		finished, err := earlier.Finished(c)
		if err != nil {
			return err
		}
		if finished != nil {
			finished.Figures = nil // which would fill the memory
			before[c.Name] = finished
		}
	}
	for _, c := range b.Conditions {
		asked, err := parseCondition(c)
		if err = cmp.Or(err, asked.check()); err != nil {
			return t.blame(c, err)
		}
	}
	err := t.checkEdits(ctx, b.Conditions, before)
	if err == nil && t.isScreen() {
		err = t.planScreen(ctx, b)
	}
	if err == nil && len(before) > 0 && (b.Screen == "") != (earlier.Screen == "") {
		err = fault.Invalid("%s has finished conditions, and a batch cannot become a screen or stop being one; use another folder", t.Folder)
	}
	for i := 0; i < len(b.Conditions) && err == nil; i++ {
		if c := b.Conditions[i]; before[c.Name] != nil {
			if err = extends(before[c.Name], c, b.Origin); err != nil {
				err = t.blame(c, err)
			}
		}
	}
	return err
}

func (t *Batch) blame(c batch.Condition, err error) error {
	if c.Line() == 0 {
		return fault.Invalid("%s: %w", c.Name, err)
	}
	return fault.Invalid("%s: line %d: %w", t.Table, c.Line(), err)
}

// extends fails unless the condition asks for the same draws as a finished one, or more.
func extends(finished *batch.Finished, stored batch.Condition, origin string) error {
	const wayOut = "; give it another name, or use another folder"
	old, err := parseCondition(finished.Condition)
	c, failure := parseCondition(stored)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	if c.size() < old.size() && (c.opts.ESS == 0) == (old.opts.ESS == 0) {
		return fmt.Errorf("it has finished at a size of %d, and can grow but not shrink to %d"+wayOut, old.size(), c.size())
	}
	// From another folder the paths differ, and only the checkpoint can tell.
	if was, is := old.problem(finished.Condition.Model), c.problem(stored.Model); origin == finished.Origin && was != is {
		return fmt.Errorf("it has finished as %q, and is now %q"+wayOut, was, is)
	}
	if stored.Body != finished.Condition.Body && stored.Body != "" && finished.Condition.Body != "" {
		return errors.New("its model has changed since it finished" + wayOut)
	}
	return nil
}

func (c *condition) size() int { return cmp.Or(c.opts.Draws, c.opts.ESS, defaultDraws) }

// problem spells out what a condition samples, whatever the order of its flags.
func (c *condition) problem(model string) string {
	words := []string{filepath.Clean(model)}
	c.flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"draws", "ess", "kernel"}, flag.Name) {
			words = append(words, fmt.Sprintf("--%s=%s", flag.Name, flag.Value))
		}
	})
	return strings.Join(words, " ")
}

// checkEdits reads each model once and makes each condition's edits on it. In a
// study of many models, a damaged one or an edit that only some can take is no slip
// of the user's, and is left to fail alone unless it has finished before.
func (t *Batch) checkEdits(ctx context.Context, conditions []batch.Condition, before map[string]*batch.Finished) error {
	byModel := make(map[string][]int)
	for i, c := range conditions {
		byModel[c.Model] = append(byModel[c.Model], i)
	}
	groups := slices.Collect(maps.Values(byModel))
	faults, unread := make([]error, len(conditions)), make([]bool, len(conditions))
	t.Progress.Report(carom.Progress{Stage: "checking the conditions"})
	err := parallel.For(ctx, t.Threads, len(groups), func(_, g int) error {
		var model lastModel
		for _, i := range groups[g] {
			_, err := model.open(conditions[i])
			unread[i] = err != nil
			if _, err = model.edited(ctx, conditions[i]); ctx.Err() != nil {
				return ctx.Err()
			} else if errors.Is(err, carom.ErrInvalid) {
				faults[i] = err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	fitting := make(map[string]bool)
	edits := func(c batch.Condition) string { return strings.Join(c.Flags, "\x00") }
	for i, c := range conditions {
		if faults[i] == nil {
			fitting[edits(c)] = true
		}
	}
	for i, c := range conditions {
		excused := fitting[edits(c)] || unread[i] && len(fitting) > 0
		if faults[i] != nil && (!excused || before[c.Name] != nil || errors.Is(faults[i], fs.ErrNotExist)) {
			return t.blame(c, faults[i])
		}
	}
	return nil
}
