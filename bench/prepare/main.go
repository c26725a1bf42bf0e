//go:build unix

// Command prepare times the reading and preparation of flux models, and that of
// a dense body beside NumPy's OpenBLAS.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

//go:embed blas.py
var blas string

var (
	models = flag.String("models", "e_coli_core.xml.gz iJO1366.xml.gz iJO1366.json.gz yeast-GEM.mat Recon3D.xml.gz "+
		"Recon3D_bigg.mat Human-GEM.mat crhmc_Recon3.mat", "the flux models")
	dimension = flag.Int("dimension", 1000, "of the dense body, which has ten times as many facets; 0 for none")
)

func main() {
	flag.Parse()
	if err := timeModels(strings.Fields(*models)); err != nil {
		log.Fatal(err)
	}
	if *dimension == 0 {
		return
	}
	if err := timeDense(*dimension, 10**dimension); err != nil {
		log.Fatal(err)
	}
}

// seconds returns the time that work takes on some cores: the least of several
// runs, if it is brief.
func seconds(cores int, work func()) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	least := math.Inf(1)
	for runs, began := 0, time.Now(); runs < 5 && time.Since(began) < time.Second; runs++ {
		runtime.GC()
		start := time.Now()
		work()
		least = min(least, time.Since(start).Seconds())
	}
	return least
}

func figure(x float64) string { return fmt.Sprintf("%.2g", x) }

func timeModels(names []string) (err error) {
	harness.Header("model", "variables", "dimension", "read, s", "on two cores", "prepare, s", "on two cores")
	for _, name := range names {
		var system *polytope.System
		read := func() { system, err = format.ReadModel(harness.Data("models/" + name)) }
		one, two := seconds(1, read), seconds(2, read)
		if err != nil {
			return err
		}
		var body *polytope.Rounded
		round := func() { body, err = system.Round(context.Background(), polytope.RoundOptions{}) }
		alone, shared := seconds(1, round), seconds(2, round)
		if err != nil {
			return err
		}
		harness.Row(name, fmt.Sprint(len(system.Variables)), fmt.Sprint(body.Dimension()), figure(one), figure(two), figure(alone), figure(shared))
	}
	return nil
}

func timeDense(dimension, facets int) (err error) {
	var peer struct{ Product, Whitening float64 }
	if err := harness.Polytopes.Python(&peer, blas, fmt.Sprint(facets), fmt.Sprint(dimension)); err != nil {
		return err
	}
	product, whitening := timeAlgebra(facets, dimension)
	harness.Header(fmt.Sprintf("%d × %d, s", facets, dimension), "carom", "NumPy")
	harness.Row("product with a square matrix", figure(product), figure(peer.Product))
	harness.Row("whitening: Gram matrix, Cholesky, solve", figure(whitening), figure(peer.Whitening))
	system := shapes.Tangent(dimension, facets, 1)
	for _, cores := range []int{1, 2} {
		whole := seconds(cores, func() { _, err = system.Round(context.Background(), polytope.RoundOptions{}) })
		if err != nil {
			return err
		}
		harness.Row(fmt.Sprintf("whole preparation, threads: %d", cores), fmt.Sprintf("%.3g", whole), "")
	}
	return nil
}

func timeAlgebra(rows, n int) (product, whitening float64) {
	stream, entries := random.New(1), make([]float64, rows*n)
	for k := range entries {
		entries[k] = stream.NormFloat64()
	}
	basis, square, result := dense.Of(rows, n, entries), dense.Of(n, n, slices.Clone(entries[:n*n])), dense.New(rows, n)
	product = seconds(1, func() { dense.Gemm(1, 1, basis, square, 0, result) })
	return product, seconds(1, func() {
		dense.Syrk(1, 1, basis.T(), 0, square)
		dense.Cholesky(1, square)
		dense.SolveLower(1, square, basis.T())
	})
}
