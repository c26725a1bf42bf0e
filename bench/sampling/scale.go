//go:build unix

package main

import (
	"path/filepath"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

func (b bench) scale() error {
	harness.Header("body", "draws", "prepare, s", "sample, s", "diagnose, s", "peak MB")
	for _, c := range []struct {
		name, draws string
		build       func() *polytope.System
	}{
		{"transport 100 × 100", "1000", func() *polytope.System { return shapes.Transport(100, 100) }},
		{"transport 250 × 400", "1000", func() *polytope.System { return shapes.Transport(250, 400) }},
		{"dense 1,000 × 10,000", "1000", func() *polytope.System { return shapes.Tangent(1000, 10_000, 1) }},
		{"Birkhoff-10", "1000000", func() *polytope.System { return shapes.Birkhoff(10) }},
		{"Birkhoff-10", "4000000", func() *polytope.System { return shapes.Birkhoff(10) }},
	} {
		if !harness.Picked(*only, c.name) {
			continue
		}
		path := filepath.Join(b.scratch, "body.lp")
		if err := format.WriteModel(path, c.build()); err != nil {
			return err
		}
		t, err := b.carom(1, path, "-n", c.draws)
		if err != nil {
			return err
		}
		harness.Row(c.name, c.draws, seconds(t.Seconds.Prepare), seconds(t.Seconds.Sample), seconds(t.Seconds.Diagnose), figure(t.megabytes))
	}
	return nil
}
