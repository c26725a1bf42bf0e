package task

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/app/screen"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// isScreen reports whether the conditions are compared with references.
func (t *Batch) isScreen() bool { return t.EachGene || t.Reference != "" }

// planScreen completes the conditions of a screen: one for each gene if that is asked
// for, their references, and which of them share a body.
func (t *Batch) planScreen(ctx context.Context, b *batch.Batch) (err error) {
	t.Progress.Report(carom.Progress{Stage: "planning the screen"})
	models := new(lastModel)
	if t.EachGene {
		if b.Conditions, err = t.withEachGene(b.Conditions, models); err != nil {
			return err
		}
	}
	if t.Reference != "" {
		if err := batch.Refer(b.Conditions, t.Reference); err != nil {
			return fmt.Errorf("--reference: %w", err)
		}
	}
	// Conditions that differ only in their knock-outs form a family.
	var kins []string
	families := make(map[string][]*batch.Condition)
	for i, c := range b.Conditions {
		kin := fmt.Sprintf("%q", append(slices.DeleteFunc(slices.Clone(c.Flags), isKnockout), c.Model))
		if families[kin] = append(families[kin], &b.Conditions[i]); len(families[kin]) == 1 {
			kins = append(kins, kin)
		}
	}
	for _, kin := range kins {
		if err := t.findSameBodies(ctx, families[kin], models); err != nil {
			return err
		}
	}
	b.Screen = checkpoint.Sum("request", func(d *checkpoint.Digest) {
		d.Text(fmt.Sprint(b.Format, b.Shards))
		for _, c := range b.Conditions {
			d.Text(fmt.Sprintf("%q", append([]string{c.Name, c.Reference, c.Body}, c.Flags...)))
		}
	}).Value
	return nil
}

func isKnockout(flag string) bool { return strings.HasPrefix(flag, "--knockout=") }

// withEachGene follows each condition, which becomes their reference, by its knock-outs.
func (t *Batch) withEachGene(bases []batch.Condition, models *lastModel) (all []batch.Condition, err error) {
	taken := make(map[string]bool)
	for _, base := range bases {
		prefix := base.Name + " "
		if len(bases) == 1 {
			base.Name, prefix = "wild_type", ""
		}
		source, err := models.open(base)
		if err != nil {
			return nil, err
		}
		genes, reactions := source.system.AllGenes(), source.system.Names()
		if len(genes) == 0 {
			return nil, fault.Invalid("--each-gene: %s has no genes", base.Model)
		}
		base.Reference, taken[strings.ToLower(base.Name)] = base.Name, true
		all = append(all, base)
		for _, gene := range genes {
			id := gene.ID
			if slices.Contains(reactions, id) {
				id = "G_" + id
			}
			c := base.Without(gene, id, prefix+gene.ID, t.Seed)
			for k := 2; taken[strings.ToLower(c.Name)]; k++ {
				c = base.Without(gene, id, fmt.Sprint(prefix, gene.ID, " ", k), t.Seed)
			}
			all, taken[strings.ToLower(c.Name)] = append(all, c), true
		}
	}
	return all, nil
}

func (t *Batch) findSameBodies(ctx context.Context, family []*batch.Condition, models *lastModel) error {
	// A reference is sampled for itself.
	slices.SortStableFunc(family, func(a, b *batch.Condition) int {
		return cmp.Compare(rankOf(a), rankOf(b))
	})
	common := *family[0]
	common.Flags = slices.DeleteFunc(slices.Clone(common.Flags), func(flag string) bool {
		return slices.ContainsFunc(family, func(c *batch.Condition) bool { return !slices.Contains(c.Flags, flag) })
	})
	base, err := models.edited(ctx, common)
	if err != nil || base.Body != nil || len(family) == 1 {
		// Each is then sampled for itself, and fails for itself.
		return ctx.Err()
	}
	bodies, err := screen.NewBodies(ctx, base.System, t.roundOptions())
	if err != nil {
		return err
	}
	err = parallel.For(ctx, t.Threads, len(family), func(_, i int) error {
		if r, err := models.edited(ctx, *family[i]); err == nil {
			family[i].Body, family[i].Stops = bodies.Identify(r.System)
		}
		return nil
	})
	first := make(map[string]string)
	for _, c := range family {
		if c.SameAs = first[c.Body]; c.SameAs == "" && c.Body != "" {
			first[c.Body] = c.Name
		}
	}
	return err
}

func rankOf(c *batch.Condition) int {
	if c.Name == c.Reference {
		return 0
	}
	return 1
}

// finishedScreen returns the result of the screen that has ended in a folder, or nil. It
// clears away any working files that a kill has left.
func finishedScreen(folder string) (*result.Batch, error) {
	text, err := os.ReadFile(filepath.Join(folder, result.ScreenFile))
	if err != nil {
		return nil, nil
	}
	s := new(result.Batch)
	if _, err := result.Decode(text, s); err != nil || s.Request == "" {
		return nil, fault.Invalid("%s is not the result of a screen", filepath.Join(folder, result.ScreenFile))
	}
	s.Folder = folder
	return s, batch.Clear(folder)
}

// concludeScreen writes the page. Once every condition has its answer, the result takes
// the place of the working files.
func concludeScreen(b *batch.Batch, s *result.Batch) error {
	s.Page = filepath.Join(s.Folder, result.ScreenPage)
	if err := output.Write(b.Path(result.ScreenPage), report.OfScreen(filepath.Base(b.Path()), s).Write); err != nil || !s.Converged {
		return err
	}
	if err := output.Write(b.Path(result.ScreenFile), func(w io.Writer) error { return result.Encode(w, s) }); err != nil {
		return err
	}
	return batch.Clear(b.Path())
}

// doneOr keeps a missing result from becoming a result that holds nil.
func doneOr(done *result.Batch, err error) (result.Result, error) {
	if err != nil {
		return nil, err
	}
	return done, nil
}
