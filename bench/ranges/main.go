//go:build unix

// Command ranges times the ranges of flux models beside a warm-started HiGHS loop, and
// the removal of loops beside COBRApy's. It checks both against cold HiGHS solves.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

var (
	//go:embed highs.py
	highs string
	//go:embed loops.py
	loops string

	tables = flag.String("tables", "", "pattern of the tables: ranges, loops")
	models = flag.String("models", "", "pattern of the models")
	checks = flag.Int("checks", 100, "number of variables, or of draws, that HiGHS checks")
)

func main() {
	flag.Parse()
	err := harness.PrintTables(*tables, []harness.Table{
		{Name: "ranges", Print: func() error {
			harness.Header("model", "CPU s", "wall s on all cores", "HiGHS, CPU s", "worst relative error")
			return onEach(compareRanges, "iJO1366.xml.gz", "Recon3D_bigg.mat")
		}},
		{Name: "loops", Print: func() error {
			harness.Header("model", "reactions in loops", "CPU ms a draw", "COBRApy", "draws with a cycle, before and after")
			return onEach(compareLoops, "iML1515.xml.gz", "Human-GEM.mat")
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
}

// onEach runs a comparison on each model.
func onEach(compare func(s *polytope.System, path string) error, names ...string) error {
	for _, name := range names {
		if !harness.Picked(*models, name) {
			continue
		}
		path := harness.Data("models/" + name)
		system, err := format.ReadModel(path)
		if err == nil {
			err = compare(system, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func title(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return name
}

func compareRanges(s *polytope.System, path string) (err error) {
	var ranges []polytope.Range
	seconds := harness.CPU(func() { ranges, err = s.Ranges(context.Background(), polytope.RangeOptions{Threads: 1}) })
	if err != nil {
		return err
	}
	start := time.Now()
	if _, err := s.Ranges(context.Background(), polytope.RangeOptions{}); err != nil {
		return err
	}
	wall := time.Since(start).Seconds()

	s.Objective = polytope.Objective{}
	for j := range s.Variables {
		s.Variables[j].Name = fmt.Sprint("v", j)
	}
	file := harness.Scratch("model.lp")
	if err := format.WriteModel(file, s); err != nil {
		return err
	}
	var peer struct {
		Seconds float64
		Cold    map[string][2]float64
	}
	if err := harness.Polytopes.Python(&peer, highs, file, fmt.Sprint(*checks)); err != nil {
		return err
	}
	worst := 0.0
	for j, r := range ranges {
		if want, checked := peer.Cold[s.Variables[j].Name]; checked {
			const zero = 1e-6 // below this HiGHS's own tolerance decides
			size := max(math.Abs(want[0]), math.Abs(want[1]), zero)
			worst = max(worst, math.Abs(r.Least-want[0])/size, math.Abs(r.Greatest-want[1])/size)
		}
	}
	harness.Row(title(path), fmt.Sprintf("%.2f", seconds), fmt.Sprintf("%.2f", wall),
		fmt.Sprintf("%.1f (%.1fx)", peer.Seconds, peer.Seconds/seconds), fmt.Sprintf("%.1g", worst))
	return nil
}

func compareLoops(s *polytope.System, path string) error {
	ctx := context.Background()
	files := []string{harness.Scratch("before.npz"), harness.Scratch("after.npz")}
	var points []float64
	for k, file := range files {
		run, err := sample.Polytope(ctx, s, sample.Options{Draws: *checks, Seed: 1, Loopless: k == 1})
		if err != nil {
			return err
		}
		defer run.Close()
		if err = run.WriteFile(ctx, file); err == nil && k == 0 {
			points = make([]float64, *checks*len(s.Variables))
			err = run.Rows(0, points)
		}
		if err != nil {
			return err
		}
	}
	remover, err := s.NewLoopRemover(ctx)
	seconds := harness.CPU(func() {
		for ; len(points) > 0 && err == nil; points = points[len(s.Variables):] {
			_, err = remover.Remove(ctx, points[:len(s.Variables)])
		}
	}) / float64(*checks)
	if err != nil {
		return err
	}
	var peer struct {
		Seconds       float64
		Before, After int
	}
	if err := harness.Polytopes.Python(&peer, loops, path, files[0], files[1]); err != nil {
		return err
	}
	harness.Row(title(path), fmt.Sprint(len(remover.Variables)), fmt.Sprintf("%.2g", 1000*seconds),
		fmt.Sprintf("%.0f (%.0fx)", 1000*peer.Seconds, peer.Seconds/seconds), fmt.Sprintf("%d and %d of %d", peer.Before, peer.After, *checks))
	return nil
}
