//go:build unix

// Command chains times the analysis of finite chains beside NumPy, SciPy,
// deeptime and QuantEcon, each on one thread and from a matrix in memory.
package main

import (
	"context"
	_ "embed"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/markov"
)

//go:embed peers.py
var peerScript string

var (
	only    = flag.String("only", "", "run the chains whose names contain this")
	alone   = flag.Bool("alone", false, "leave the peers out")
	million = flag.Bool("million", false, "analyse chains of a million states on every core instead")
)

func main() {
	flag.Parse()
	if *million {
		analyzeMillions()
		return
	}
	runtime.GOMAXPROCS(1)
	harness.Header("chain", "task", "method", "CPU s", "relative error", "over Carom's time")
	compare(walkOn("grid", graph.Grid(316, 316), true), "law", "gap")
	compare(eddies("grid, not reversible", 316), "law")
	compare(walkOn("expander", expander(100_000), false), "law", "gap")
	compare(circulation("expander, not reversible", 100_000), "law")
	compare(twoBlocks("dense", 1e-3, 0), "law", "gap", "t_mix")
	compare(twoBlocks("dense, not reversible", 1e-3, 50_000), "law", "gap", "t_mix")
	compare(twoBlocks("dense, stiff", 1e-14, 0), "law", "gap")
	compare(twoBlocks("dense, stiff, not reversible", 1e-14, 50_000), "law")
}

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// solve builds the chain and does one task.
func solve(p problem, task string) []float64 {
	ctx, chain := context.Background(), check(markov.New(p.matrix, markov.Transitions))
	switch task {
	case "law":
		return check(markov.Stationary(ctx, chain, markov.Options{}))[0].Stationary
	case "gap":
		return []float64{check(markov.Gap(ctx, chain, markov.Options{})).Gap.Value}
	default:
		return []float64{check(markov.MixingTime(ctx, chain, markov.Options{})).Value}
	}
}

// compare prints the best of five runs of each method. Laws are checked against
// the known one, and the peers' other answers against Carom's.
func compare(p problem, tasks ...string) {
	if !strings.Contains(p.name, *only) {
		return
	}
	answers, seconds := map[string][]float64{}, map[string]float64{}
	for _, task := range tasks {
		seconds[task] = math.Inf(1)
		for range 5 {
			runtime.GC()
			seconds[task] = min(seconds[task], harness.CPU(func() { answers[task] = solve(p, task) }))
		}
	}
	lawError := worstError(answers["law"], p.law)
	answers["law"] = p.law
	var peers map[string][]peerResult
	if !*alone {
		peers = runPeers(p, answers)
	}
	for _, task := range tasks {
		remark := fmt.Sprintf("answer %.9g", answers[task][0])
		if task == "law" {
			remark = fmt.Sprintf("%.0e", lawError)
		}
		harness.Row(p.name, task, "Carom", fmt.Sprintf("%.3g", seconds[task]), remark, "")
		for _, peer := range peers[task] {
			if peer.Failure != "" {
				harness.Row(p.name, task, peer.Method, peer.Failure, "", "")
			} else {
				harness.Row(p.name, task, peer.Method, fmt.Sprintf("%.3g", peer.Seconds), fmt.Sprintf("%.0e", peer.Error), fmt.Sprintf("%.1f", peer.Seconds/seconds[task]))
			}
		}
	}
}

func worstError(got, want []float64) (worst float64) {
	for i := range want {
		worst = max(worst, math.Abs(got[i]/want[i]-1))
	}
	return worst
}

type peerResult struct {
	Method, Failure string
	Seconds, Error  float64
}

// runPeers returns the peers' results for each task that has an answer.
func runPeers(p problem, answers map[string][]float64) (results map[string][]peerResult) {
	folder := check(os.MkdirTemp("", "carom-chains"))
	defer os.RemoveAll(folder)
	save := func(name string, values []float64) {
		check(0, os.WriteFile(filepath.Join(folder, name), check(binary.Append(nil, binary.NativeEndian, values)), 0o600))
	}
	var places []float64
	for k, row := range p.matrix.Rows {
		places = append(places, float64(row), float64(p.matrix.Columns[k]))
	}
	save("values", p.matrix.Values)
	save("places", places)
	args := []string{folder, p.name}
	for task, answer := range answers {
		save(task, answer)
		args = append(args, task)
	}
	check(0, harness.Discrete.Python(&results, peerScript, args...))
	return results
}

func analyzeMillions() {
	harness.Header("chain", "wall s", "law's relative error", "gap", "Cheeger constant", "mixing time")
	analyze := func(name string, g *graph.Graph, lazy bool) {
		if !strings.Contains(name, *only) {
			return
		}
		p, start := walkOn(name, g, lazy), time.Now()
		r := check(markov.Analyze(context.Background(), check(markov.New(p.matrix, markov.Transitions)), markov.Options{}))
		harness.Row(name, fmt.Sprintf("%.1f", time.Since(start).Seconds()), fmt.Sprintf("%.0e", worstError(r.Classes[0].Stationary, p.law)),
			fmt.Sprintf("%.7g", r.Gap.Value), fmt.Sprintf("%.2g to %.2g", r.Conductance.Lower, r.Conductance.Upper),
			fmt.Sprintf("%.0f to %.0f", r.Time.Lower, r.Time.Upper))
	}
	analyze("grid", graph.Grid(1000, 1000), true)
	analyze("expander", expander(1_000_000), false)
}
