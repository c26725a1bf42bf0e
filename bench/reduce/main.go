//go:build unix

// Command reduce times carom reduce beside HiGHS on a flux model, and beside
// cddlib and lrs (Debian's libcdd-tools and lrslib) on the .ine files. With -against
// it times an earlier commit too, on several flux models and on simplices of growing size.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

//go:embed highs.py
var highs string

// carom is the command that is measured.
var carom string

var (
	model  = flag.String("model", "iJO1366.xml.gz", "the flux model for HiGHS, or empty for none")
	models = flag.String("models", "iMM904.xml.gz,iJO1366.xml.gz,iML1515.xml.gz,RECON1.xml.gz,yeast-GEM.mat,Recon3D.xml.gz", "the flux models for each build, between commas")
	files  = flag.String("files", "*.ine", "pattern of the .ine files")
)

func main() {
	flag.Parse()
	builds, err := harness.Builds()
	if err != nil {
		log.Fatal(err)
	}
	carom = builds[0].Program
	if err := compareBuilds(builds); err != nil {
		log.Fatal(err)
	}
	compareOnFiles()
	if *model == "" {
		return
	}
	if err := compareOnModel(harness.Data("models/" + *model)); err != nil {
		log.Fatal(err)
	}
}

// timed runs a whole command, and returns its CPU seconds and what it printed.
// A brief one is given the best of several runs.
func timed(program string, args ...string) (seconds float64, out []byte, err error) {
	var times []float64
	for len(times) == 0 || len(times) < 5 && floats.Sum(times) < 1 {
		run := exec.Command(program, args...)
		if out, err = run.Output(); err != nil {
			return 0, nil, fmt.Errorf("%s %s: %w", program, strings.Join(args, " "), err)
		}
		times = append(times, (run.ProcessState.UserTime() + run.ProcessState.SystemTime()).Seconds())
	}
	return slices.Min(times), out, nil
}

// compareBuilds gives each simplex upper bounds that touch it at a vertex, which are the hardest to drop.
func compareBuilds(builds []harness.Build) error {
	var paths []string
	for _, n := range []int{100, 200, 400} {
		simplex, path := shapes.Cube(n), harness.Scratch(fmt.Sprintf("simplex-%d.lp", n))
		simplex.Rows = shapes.Simplex(n).Rows
		if err := format.WriteModel(path, simplex); err != nil {
			return err
		}
		paths = append(paths, path)
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(*models, ",", " ")) {
		paths = append(paths, harness.Data("models/"+name))
	}
	titles := []string{"CPU ms"}
	for _, build := range builds {
		titles = append(titles, build.Name)
	}
	harness.Header(titles...)
	for _, path := range paths {
		times := make([]float64, len(builds))
		for k, build := range builds {
			var err error
			if times[k], _, err = timed(build.Program, "reduce", path, "--threads", "1"); err != nil {
				return err
			}
		}
		printTimes(filepath.Base(path), times)
	}
	return nil
}

// compareOnFiles leaves out the files that any of the programs refuses. It runs
// cddlib in floating point, which is ten times as fast as its exact arithmetic.
func compareOnFiles() {
	paths := harness.DataLike("polytopes/" + *files)
	commands := [][]string{{carom, "reduce", "--threads", "1"}, {"redund"}, {"redcheck"}}
	harness.Header("CPU ms", "carom", "lrs", "cddlib", "carom without starting a process")
	totals := make([]float64, len(commands)+1)
	for _, path := range paths {
		var err error
		times := make([]float64, len(commands)+1)
		for k, command := range commands {
			if times[k], _, err = timed(command[0], append(command[1:], path)...); err != nil {
				log.Print("left out: ", err)
				break
			}
		}
		if err == nil {
			times[len(commands)] = harness.CPU(func() { err = reduceFile(path) })
		}
		if err == nil {
			floats.Add(totals, times)
			printTimes(filepath.Base(path), times)
		}
	}
	printTimes("all", totals)
}

func reduceFile(path string) error {
	system, err := format.ReadModel(path)
	if err == nil {
		_, err = system.Reduce(context.Background(), polytope.RoundOptions{Threads: 1})
	}
	return err
}

func printTimes(name string, seconds []float64) {
	cells := []string{name}
	for _, s := range seconds {
		cells = append(cells, fmt.Sprintf("%.1f", 1000*s))
	}
	harness.Row(cells...)
}

func compareOnModel(path string) error {
	seconds, out, err := timed(carom, "reduce", path, "--threads", "1", "--json")
	if err != nil {
		return err
	}
	var ours struct {
		Bounds []polytope.Limit `json:"redundant_bounds"`
	}
	if err := json.Unmarshal(out, &ours); err != nil {
		return err
	}
	peer, err := runHiGHS(path)
	if err != nil {
		return err
	}
	harness.Header(filepath.Base(path), "CPU s", "bounds dropped")
	harness.Row("carom, whole command", fmt.Sprintf("%.2f", seconds), fmt.Sprint(len(ours.Bounds)))
	harness.Row("HiGHS, solves alone", fmt.Sprintf("%.2f (%.1fx)", peer.Seconds, peer.Seconds/seconds), fmt.Sprint(peer.Redundant))
	return nil
}

type peerResult struct {
	Seconds   float64
	Redundant int
}

func runHiGHS(path string) (result peerResult, err error) {
	system, err := format.ReadModel(path)
	if err != nil {
		return result, err
	}
	folder, err := os.MkdirTemp("", "carom-reduce")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(folder)
	system.Objective = polytope.Objective{}
	file := filepath.Join(folder, "model.lp")
	if err := format.WriteModel(file, system); err != nil {
		return result, err
	}
	err = harness.Polytopes.Python(&result, highs, file)
	return result, err
}
