//go:build unix

package main

import (
	"context"
	"fmt"
	"math"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/volume"
)

var (
	cube     = shapes.MeasuredCube
	simplex  = shapes.MeasuredSimplex
	birkhoff = shapes.MeasuredBirkhoff
)

// trial holds means over runs with the default settings.
type trial struct {
	seconds, covered, bias, squaredError, stated float64
}

func try(body shapes.Measured) (t trial, err error) {
	share := 1 / float64(*seeds)
	for seed := range uint64(*seeds) {
		var r *volume.Result
		t.seconds += share * harness.CPU(func() {
			r, err = volume.Polytope(context.Background(), body.System, volume.Options{Seed: 1 + seed})
		})
		if err != nil {
			return t, fmt.Errorf("%s: %w", body.Name, err)
		}
		if lower, upper := r.Interval(); lower <= body.LogVolume && body.LogVolume <= upper {
			t.covered += share
		}
		miss := r.LogVolume - body.LogVolume
		t.bias, t.squaredError, t.stated = t.bias+share*miss, t.squaredError+share*miss*miss, t.stated+share*r.StandardError
	}
	return t, nil
}

// cost gives the whole command's time by its real squared error, not its stated one.
func cost() error {
	builds, err := harness.Builds()
	if err != nil {
		return err
	}
	harness.Header("body", "build", "CPU s", "RMS error", "CPU s × error²")
	for _, body := range []shapes.Measured{cube(100), simplex(100), birkhoff(10)} {
		if !harness.Picked(*only, body.Name) {
			continue
		}
		path := harness.Scratch("volume.lp")
		if err := format.WriteModel(path, body.System); err != nil {
			return err
		}
		trials := make([]trial, len(builds))
		for k := range *seeds * len(builds) {
			var found result.Volume
			usage, err := builds[k%len(builds)].Run(&found, "volume", path, "--threads", "1", "--seed", fmt.Sprint(1+k/len(builds)))
			if err != nil {
				return err
			}
			t, miss := &trials[k%len(builds)], float64(found.LogVolume)-body.LogVolume
			t.seconds, t.squaredError = t.seconds+usage.CPU/float64(*seeds), t.squaredError+miss*miss/float64(*seeds)
		}
		for k, t := range trials {
			harness.Row(body.Name, builds[k].Name, figure(t.seconds), figure(math.Sqrt(t.squaredError)), fmt.Sprintf("%.2g", t.seconds*t.squaredError))
		}
	}
	return nil
}

func coverage() error {
	const stretch = 1e6
	harness.Header("body", "covered", "mean error", "RMS error", "stated error", "CPU s")
	for _, body := range []shapes.Measured{
		cube(10), cube(100), simplex(10), simplex(100),
		simplex(10).Times(simplex(10)), simplex(30).Times(simplex(30)).Times(cube(20)), birkhoff(4), birkhoff(10),
		cube(30).Skewed(stretch), simplex(30).Skewed(stretch), simplex(15).Times(simplex(15)).Skewed(stretch), birkhoff(5).Skewed(stretch),
	} {
		if !harness.Picked(*only, body.Name) {
			continue
		}
		t, err := try(body)
		if err != nil {
			return err
		}
		harness.Row(body.Name, percent(t.covered), figure(t.bias), figure(math.Sqrt(t.squaredError)), figure(t.stated), figure(t.seconds))
	}
	return nil
}

func figure(value float64) string  { return fmt.Sprintf("%.3f", value) }
func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
