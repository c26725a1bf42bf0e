//go:build unix

// Command draws times what follows a walk (diagnosing, writing, reading and
// reporting) beside ArviZ, NumPy and pandas, on one thread.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"runtime"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/survey"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

//go:embed peers.py
var peers string

var (
	modelName = flag.String("model", "iJO1366.xml.gz", "model among the public data")
	pairs     = flag.Int("pairs", 0, "instead of timing, compare this many pairs of runs that differ only in their seeds")
)

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	model, err := format.ReadModel(harness.Data("models/" + *modelName))
	if err == nil && *pairs > 0 {
		err = comparePairs(context.Background(), model)
	} else if err == nil {
		err = timeStages(context.Background(), model)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func sampled(ctx context.Context, model *polytope.System, options sample.Options) (*draws.Run, error) {
	run, err := sample.Polytope(ctx, model, options)
	if err != nil {
		return nil, err
	}
	stored, err := draws.Load(ctx, run)
	return stored, errors.Join(err, run.Close())
}

type peerResult struct {
	Seconds map[string]float64
	Chosen  []int
	Stats   [][4]float64
}

func timeStages(ctx context.Context, model *polytope.System) error {
	run, err := sample.Polytope(ctx, model, sample.Options{ESS: 10_000, Seed: 1})
	if err != nil {
		return err
	}
	defer run.Close()
	folder, err := os.MkdirTemp("", "carom-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	var stages []string
	seconds := make(map[string]float64)
	timed := func(stage string, work func() error) {
		if err == nil {
			stages, seconds[stage] = append(stages, stage), harness.CPU(func() { err = work() })
		}
	}
	var stored *draws.Run
	for _, extension := range []string{".csv", ".parquet", ".npz"} {
		path := filepath.Join(folder, "run"+extension)
		timed("write "+extension, func() error { return run.WriteFile(ctx, path) })
		timed("read "+extension, func() (err error) { stored, err = draws.Read(ctx, path); return err })
	}
	var s *survey.Survey
	timed("diagnose", func() (err error) { s, err = survey.Of(ctx, stored, 1); return err })
	timed("report", func() error { return writePage(ctx, stored) })
	var peer peerResult
	if err == nil {
		err = harness.Polytopes.Python(&peer, peers, filepath.Join(folder, "run.npz"))
	}
	if err != nil {
		return err
	}
	fmt.Printf("%d draws of %d variables. Largest relative difference from ArviZ: %.1g\n", s.Draws(), len(s.Variables), difference(s, peer))
	printTimes(stages, seconds, peer.Seconds)
	return nil
}

func writePage(ctx context.Context, run *draws.Run) error {
	page, err := report.OfRun(ctx, "", run, 1)
	if err != nil {
		return err
	}
	return page.Write(io.Discard)
}

func difference(s *survey.Survey, peer peerResult) (largest float64) {
	for i, j := range peer.Chosen {
		v := s.Variables[j]
		for k, ours := range []float64{v.MCSE, v.BulkESS, v.TailESS, v.RHat} {
			largest = max(largest, math.Abs(ours/peer.Stats[i][k]-1))
		}
	}
	return largest
}

func printTimes(stages []string, ours, theirs map[string]float64) {
	harness.Header("stage", "Carom, CPU s", "peer, CPU s", "ratio")
	for _, stage := range stages {
		peer, ratio := "", ""
		if seconds, ok := theirs[stage]; ok {
			peer, ratio = fmt.Sprintf("%.1f", seconds), fmt.Sprintf("%.1f", seconds/ours[stage])
		}
		harness.Row(stage, fmt.Sprintf("%.2f", ours[stage]), peer, ratio)
	}
}

func comparePairs(ctx context.Context, model *polytope.System) error {
	clean := 0
	for pair := range uint64(*pairs) {
		a, errA := sampled(ctx, model, sample.Options{Seed: 2 * pair})
		b, errB := sampled(ctx, model, sample.Options{Seed: 2*pair + 1})
		if err := errors.Join(errA, errB); err != nil {
			return err
		}
		result, err := compare.Runs(ctx, a, b, compare.Options{})
		if result == nil {
			return err
		}
		if result.Discoveries == 0 {
			clean++
		}
	}
	harness.Header("model", "pairs", "with no discovery")
	harness.Row(*modelName, fmt.Sprint(*pairs), fmt.Sprint(clean))
	return nil
}
