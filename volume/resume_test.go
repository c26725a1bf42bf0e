package volume_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/volume"
)

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	for name, c := range map[string]struct {
		measure measurer
		opts    volume.Options
	}{
		"volume":  {volume.Polytope, volume.Options{Error: 0.005}},
		"area":    {volume.Surface, volume.Options{Error: 0.01, ESS: 200_000}},
		"density": {volume.Polytope, volume.Options{Error: 0.01, Density: &polytope.Density{Slope: terms(4)}}},
	} {
		system := shapes.Birkhoff(4)
		want := lawtest.Must(c.measure(t.Context(), system, c.opts))
		c.opts.Checkpoint = t.TempDir()
		var got *volume.Result
		runs := 0
		for err := carom.ErrNotConverged; err != nil; runs++ {
			// Each run is stopped a little longer after its chains have started.
			ctx, stop := context.WithCancel(t.Context())
			var started atomic.Bool
			c.opts.Threads, c.opts.Progress = 1+runs%3, func(p carom.Progress) {
				switch {
				case p.Stage == "setting up the path" || started.Swap(true):
				case runs == 0:
					stop() // a timer might come too late
				default:
					time.AfterFunc(time.Duration(runs)*time.Millisecond, stop)
				}
			}
			got, err = c.measure(ctx, system, c.opts)
			if stop(); err != nil && !errors.Is(err, carom.ErrNotConverged) && !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(got, want) || runs < 2 {
			t.Errorf("%s: %d runs gave %+v, want %+v", name, runs, got, want)
		}
	}
}

func TestAFinishedRunIsExtendedOrRefused(t *testing.T) {
	body, folder := birkhoff(3), t.TempDir()
	first := requireLog(t, "first", volume.Polytope, body.System, volume.Options{Error: 0.01, Checkpoint: folder}, body.LogVolume)
	finer := requireLog(t, "finer", volume.Polytope, body.System, volume.Options{Error: 0.004, Checkpoint: folder}, body.LogVolume)
	again := requireLog(t, "again", volume.Polytope, body.System, volume.Options{Error: 0.01, Checkpoint: folder}, body.LogVolume)
	if finer.Steps <= first.Steps || !reflect.DeepEqual(again, finer) {
		t.Errorf("the runs made %d, %d and %d steps", first.Steps, finer.Steps, again.Steps)
	}
	for _, c := range []struct {
		measure measurer
		system  *polytope.System
		seed    uint64
		words   string
	}{
		{volume.Polytope, body.System, 1, "the seed was"},
		{volume.Surface, body.System, 0, "the measure was"},
		{volume.Polytope, cut(shapes.Birkhoff(3), row(0, 0.5, 1)), 0, "constraints has changed"},
	} {
		_, err := c.measure(t.Context(), c.system, volume.Options{Seed: c.seed, Checkpoint: folder})
		if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("got %v, want a refusal with %q", err, c.words)
		}
	}
}
