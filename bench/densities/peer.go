//go:build unix

package main

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

//go:embed gibbs.R
var gibbs []byte

const dimension = 100

// normal is the law exp(−|residuals·x|²/2) on a body with 200 constraints.
type normal struct {
	name      string
	system    *polytope.System
	residuals *mat.Dense
	// sweeps says how long to run each of the peer's samplers that takes this body.
	sweeps map[string]int
}

func normals() []normal {
	standard, correlated, rng := mat.NewDense(dimension, dimension, nil), mat.NewDense(2*dimension, dimension, nil), random.New(2)
	for i := range dimension {
		standard.Set(i, i, 1)
	}
	correlated.Apply(func(int, int, float64) float64 { return rng.NormFloat64() / math.Sqrt(dimension) }, correlated)
	walls := shapes.Tangent(dimension, 2*dimension, 1)
	return []normal{
		{"standard, 200 random walls", walls, standard, map[string]int{"whitened": 2000}},
		{"correlated, 200 random walls", walls, correlated, map[string]int{"whitened": 2000}},
		{"correlated, 200 bounds", shapes.Box(dimension, -1, 2), correlated, map[string]int{"whitened": 500, "box": 40_000}},
	}
}

func (p normal) density() *polytope.Density {
	density := new(polytope.Density)
	for row := range slices.Chunk(p.residuals.RawMatrix().Data, dimension) {
		var residual polytope.Residual
		for j, coefficient := range row {
			if coefficient != 0 {
				residual.Terms = append(residual.Terms, polytope.Term{Variable: j, Coefficient: coefficient})
			}
		}
		density.Residuals = append(density.Residuals, residual)
	}
	return density
}

func againstPeer() error {
	harness.Header("truncated normal", "walk", "Carom", "with set-up and checks", "tmvtnorm", "its sampler", "ratio", "worst z of a mean")
	for _, p := range normals() {
		ours, err := timeRun(p.system, p.density(), 20_000)
		if err != nil {
			return err
		}
		var best peerRun
		for method := range p.sweeps {
			run, err := p.runPeer(method)
			if err != nil {
				return err
			}
			if run.rate > best.rate {
				best = run
			}
		}
		worst := 0.0
		for j, s := range best.stats {
			worst = max(worst, math.Abs(s.Mean-ours.Stats[j].Mean)/math.Hypot(s.MCSE, ours.Stats[j].MCSE))
		}
		harness.Row(p.name, ours.Walk, fmt.Sprintf("%.0f", ours.sampling), fmt.Sprintf("%.0f", ours.whole), fmt.Sprintf("%.0f", best.rate),
			best.method, fmt.Sprintf("%.1f", ours.sampling/best.rate), fmt.Sprintf("%.1f", worst))
	}
	return nil
}

type peerRun struct {
	method string
	stats  []diagnose.Stats
	rate   float64
}

func (p normal) runPeer(method string) (peerRun, error) {
	sweeps := p.sweeps[method]
	output, err := p.callR(method, sweeps)
	if err != nil {
		return peerRun{}, err
	}
	run := peerRun{method: method, rate: math.Inf(1)}
	var analyzer diagnose.Analyzer
	for chain := range slices.Chunk(output[1:], sweeps) {
		const warmUp = 100
		s := analyzer.Of([][]float64{chain[warmUp:]})
		run.stats, run.rate = append(run.stats, s), min(run.rate, s.ESS()/output[0]*float64(sweeps)/float64(sweeps-warmUp))
	}
	return run, nil
}

// callR returns the peer's seconds, and then each variable's draws.
func (p normal) callR(method string, sweeps int) ([]float64, error) {
	scratch, err := os.MkdirTemp("", "carom-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	script, draws := filepath.Join(scratch, "gibbs.R"), filepath.Join(scratch, "draws")
	if err := os.WriteFile(script, gibbs, 0o600); err != nil {
		return nil, err
	}
	var precision mat.Dense
	precision.Mul(p.residuals.T(), p.residuals)
	rows, lower, upper := constraintsOf(p.system)
	input, err := binary.Append(nil, binary.NativeEndian, slices.Concat(precision.RawMatrix().Data, rows, lower, upper))
	if err != nil {
		return nil, err
	}
	r := exec.Command("Rscript", script, method, strconv.Itoa(dimension), strconv.Itoa(len(lower)), strconv.Itoa(sweeps), draws)
	r.Env, r.Stdin, r.Stderr = append(os.Environ(), "OPENBLAS_NUM_THREADS=1"), bytes.NewReader(input), os.Stderr
	if err := r.Run(); err != nil {
		return nil, fmt.Errorf("running tmvtnorm (Debian 12's r-cran-tmvtnorm; its rtmvnorm2 fails from R 4.3 on): %w", err)
	}
	data, err := os.ReadFile(draws)
	if err != nil {
		return nil, err
	}
	output := make([]float64, 1+sweeps*dimension)
	_, err = binary.Decode(data, binary.NativeEndian, output)
	return output, err
}

// constraintsOf lists the finite bounds and the rows as one dense matrix.
func constraintsOf(system *polytope.System) (rows, lower, upper []float64) {
	add := func(terms []polytope.Term, lo, hi float64) {
		row := make([]float64, dimension)
		for _, term := range terms {
			row[term.Variable] = term.Coefficient
		}
		rows, lower, upper = append(rows, row...), append(lower, lo), append(upper, hi)
	}
	for j, v := range system.Variables {
		if !math.IsInf(v.Lower, -1) || !math.IsInf(v.Upper, 1) {
			add([]polytope.Term{{Variable: j, Coefficient: 1}}, v.Lower, v.Upper)
		}
	}
	for _, row := range system.Rows {
		add(row.Terms, row.Lower, row.Upper)
	}
	return rows, lower, upper
}
