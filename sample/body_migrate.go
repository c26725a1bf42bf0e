package sample

import (
	"context"
	"errors"
	"io"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
)

// chartSetting marks a checkpoint whose chains are in a chart of this release. Release 0.1.0
// rounded a little differently, and stored neither its chart nor a digest without it.
const chartSetting = "way of rounding"

// hasOldChains reports whether release 0.1.0 saved a checkpoint's chains, if they are in a chart.
func hasOldChains(folder string) bool {
	if !hasChains(folder) {
		return false
	}
	_, isNew := checkpoint.Record{Folder: folder, Name: chainsRecord}.Recall(chartSetting)
	return !isNew
}

// migration carries an old checkpoint over to a new chart. The model is known only by
// the draws, which must all lie in the region.
type migration struct {
	target Target
	chart  *rounding.Chart
	opts   Options
}

// run rewrites the record of the chains last, so that a migration that is stopped starts again.
func (m migration) run(ctx context.Context) error {
	record := checkpoint.Record{Folder: m.opts.Checkpoint, Name: chainsRecord, Settings: m.target.settings(m.opts)}
	known := slices.DeleteFunc(slices.Clone(record.Settings), func(s checkpoint.Setting) bool { return s.Name == "model" || s.Name == chartSetting })
	k, err := openKeeper(record.Folder, func() settings { return known })
	if err != nil {
		return err
	}
	defer k.unlock()
	if err := m.reseat(ctx, k, 0); err != nil {
		return err
	}
	var p storedPlan
	if found, err := planRecord(record.Folder, known).Load(&p); err != nil {
		return err
	} else if found {
		for number := 1; number <= p.Shards; number++ {
			if err := m.shard(ctx, &p, number); err != nil {
				return err
			}
		}
		p.Identity = p.identity().Value
		p.Start.Groups = k.saved.Groups
		if err := planRecord(record.Folder, withShards(record.Settings, p.Shards)).Save(p); err != nil {
			return err
		}
	}
	return record.Save(k.saved)
}

func (m migration) shard(ctx context.Context, p *storedPlan, number int) error {
	if !hasChains(shardFolder(m.opts.Checkpoint, number)) {
		return nil
	}
	k, err := p.openShard(m.opts.Checkpoint, number)
	if err != nil {
		return err
	}
	defer k.unlock()
	first, _ := p.groupsOf(number)
	if err := m.reseat(ctx, k, first); err != nil {
		return err
	}
	return k.Save()
}

// reseat puts each saved chain at its last draw. One that has none warms up again.
func (m migration) reseat(ctx context.Context, k *keeper, first int) (err error) {
	target, chart, record := m.target, m.chart, k.Record
	coordinates, _ := target.usedCoordinates()
	c := newChains(target.Kernel, coordinates, first, k.savedGroups(), m.opts)
	defer func() { err = errors.Join(err, c.store.Close()) }()
	foreign := fault.Invalid("%s belongs to another run: the model has changed; use another folder, or remove this one to start again", record.Path())
	if c.place(k.saved.Pacing, k.saved.Groups) != nil ||
		k.saved.Log.Replay(record.Folder, func(r io.Reader) error { return c.store.ReadSegments(r, 0, c.store.Chains()) }) != nil {
		return foreign
	}
	metric, reader, x := rounding.NewMetric(chart.Map), c.store.NewReader(), slices.Clone(chart.Map.Offset)
	for number, group := range c.groups {
		y := chart.Cloud.Points[number%len(chart.Cloud.Points)]
		for t := max(k.saved.Stored-1000, 0); t < k.saved.Stored; t++ {
			draw, err := reader.Draw(number, t)
			if err != nil {
				return err
			}
			for i, coordinate := range coordinates {
				x[coordinate] = draw[i]
			}
			y = metric.Locate(x)
			off := floats.Distance(chart.Map.At(y), x, 2)
			// A draw on the boundary must come out inside.
			if floats.Scale(1-1e-9, y); off > 1e-6*floats.Norm(x, 2) || !chart.Set.Contains(y) {
				return foreign
			}
		}
		group.(chartChain).MoveTo(y)
		if k.saved.Stored == 0 {
			if err := advance(ctx, group, windowLength*c.Spacing); err != nil {
				return err
			}
		}
		if k.saved.Groups[number], err = group.MarshalBinary(); err != nil {
			return err
		}
	}
	return nil
}
