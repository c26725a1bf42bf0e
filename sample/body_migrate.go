package sample

import (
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

// begunWalk returns a checkpoint's walk, and whether release 0.1.0 made it.
func begunWalk(folder string) (name string, isOld bool) {
	if folder == "" {
		return "", false
	}
	name, found := checkpoint.Recall(folder, "walk")
	_, isNew := checkpoint.Recall(folder, chartSetting)
	// A plan's shards are tied to its chains as they were.
	_, isPlan := checkpoint.Recall(folder, "number of shards")
	return name, found && !isNew && !isPlan
}

// migrate puts each chain of an old checkpoint at its last draw, in a new chart. The
// model is known only by those draws, which must all lie in the region.
func migrate(target Target, chart *rounding.Chart, opts Options) (err error) {
	record := checkpoint.Record{Folder: opts.Checkpoint, Name: chainsRecord, Settings: target.settings(opts)}
	k, err := openKeeper(opts.Checkpoint, func() settings {
		return slices.DeleteFunc(slices.Clone(record.Settings), func(s checkpoint.Setting) bool { return s.Name == "model" || s.Name == chartSetting })
	})
	if err != nil {
		return err
	}
	defer k.unlock()
	coordinates, _ := target.usedCoordinates()
	c := newChains(target.Kernel, coordinates, 0, k.savedGroups(), opts)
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
		if k.saved.Groups[number], err = group.MarshalBinary(); err != nil {
			return err
		}
	}
	return record.Save(k.saved)
}
