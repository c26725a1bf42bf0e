//go:build unix

package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/internal/run/random"
)

func compareGlauber() {
	const updates = 2_000_000
	harness.Header("network", "JAGS, million updates/s", "Carom", "ratio")
	for _, name := range available("bif/child.bif", "bif/alarm.bif", "bif/hepar2.bif", "bif/win95pts.bif", "bif/andes.bif", "uai/Grids_11.uai") {
		n := readNetwork(name)
		start := must(discrete.Infer(context.Background(), n.model, n.evidence, discrete.Options{Draws: 1})).Draws[0]
		free := len(start) - len(n.evidence)
		sweeps := updates / free
		millions := float64(sweeps*free) / 1e6
		peer, ours := millions/n.jagsSeconds(start, sweeps), millions/n.glauberSeconds(start, sweeps)
		harness.Row(filepath.Base(name), fmt.Sprintf("%.1f", peer), fmt.Sprintf("%.0f", ours), fmt.Sprintf("%.0f", ours/peer))
	}
}

func (n network) glauberSeconds(state []int, sweeps int) float64 {
	sweep := must(discrete.NewGlauber(n.model, n.evidence)).From(func(*rand.Rand) []int { return state })(random.New(1))
	return fastest(func() float64 {
		return harness.CPU(func() {
			for range sweeps {
				sweep()
			}
		})
	})
}

// jagsProgram prefers the system's JAGS, such as Debian's, to conda-forge's.
func jagsProgram() string {
	if path, err := exec.LookPath("jags"); err == nil {
		return path
	}
	return must(harness.Discrete.Program("jags"))
}

// jagsSeconds times sweeps with nothing monitored, less the time to start.
func (n network) jagsSeconds(start []int, sweeps int) float64 {
	folder := must(os.MkdirTemp("", "jags"))
	defer os.RemoveAll(folder)
	write := func(name, text string) { check(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)) }
	model, data, inits := n.inBUGS(start)
	write("model.bug", model)
	write("data.R", data)
	write("inits.R", inits)
	run := func(sweeps int) float64 {
		write("run.cmd", fmt.Sprintf("model in model.bug\ndata in data.R\ncompile\nparameters in inits.R\ninitialize\nupdate %d, by(0)\nexit\n", sweeps))
		jags := exec.Command(jagsProgram(), "run.cmd")
		jags.Dir = folder
		out, err := jags.CombinedOutput()
		if err != nil || strings.Contains(strings.ToLower(string(out)), "error") {
			log.Fatalf("JAGS failed: %v\n%s", err, out)
		}
		return (jags.ProcessState.UserTime() + jags.ProcessState.SystemTime()).Seconds()
	}
	return fastest(func() float64 { return run(sweeps) }) - fastest(func() float64 { return run(0) })
}

// inBUGS writes a network as JAGS reads it. JAGS has no undirected factors, so
// each of those becomes a coin that was seen to land heads.
func (n network) inBUGS(start []int) (model, data, inits string) {
	for i, f := range n.model.Factors {
		// R's arrays have their first index fastest, so the scope is reversed.
		var indices, dimensions []string
		for _, v := range slices.Backward(f.Scope) {
			indices, dimensions = append(indices, fmt.Sprint("x", v)), append(dimensions, fmt.Sprint(n.model.Sizes[v]))
		}
		table := slices.Clone(f.Table)
		if n.directed {
			indices[0] = "1:" + dimensions[0]
			model += fmt.Sprintf("x%d ~ dcat(p%[1]d[%s])\n", i, strings.Join(indices, ", "))
		} else {
			floats.Scale(0.5/slices.Max(table), table)
			model += fmt.Sprintf("heads%d ~ dbern(p%[1]d[%s])\n", i, strings.Join(indices, ", "))
			data += fmt.Sprintf("heads%d <- 1\n", i)
		}
		entries := strings.ReplaceAll(strings.Trim(fmt.Sprint(table), "[]"), " ", ", ")
		data += fmt.Sprintf("p%d <- structure(c(%s), .Dim = c(%s))\n", i, entries, strings.Join(dimensions, ", "))
	}
	for v, size := range n.model.Sizes {
		if !n.directed {
			model += fmt.Sprintf("x%d ~ dcat(rep(1, %d))\n", v, size)
		}
		value := fmt.Sprintf("x%d <- %d\n", v, start[v]+1)
		if _, observed := n.evidence[v]; observed {
			data += value
		} else {
			inits += value
		}
	}
	return "model {\n" + model + "}\n", data, inits
}
