//go:build unix

// Command probability measures the CPU seconds × squared error of normal
// probabilities beside SciPy, each on one thread and from a matrix in memory.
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
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/normal"
)

//go:embed peer.py
var peerScript string

var (
	tables = flag.String("tables", "", "run the tables that match: scipy, orthants, large")
	only   = flag.String("only", "", "run the rows that match, such as 'random, 100,'")
	seeds  = flag.Int("seeds", 8, "runs behind each error")
	work   = flag.Int("scipy-work", 2_000_000, "SciPy's points times the dimension")
)

var kinds = []string{"equicorrelated", "random", "autoregressive"}

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	if err := harness.PrintTables(*tables, []harness.Table{{Name: "scipy", Print: besideSciPy}, {Name: "orthants", Print: orthants}, {Name: "large", Print: large}}); err != nil {
		log.Fatal(err)
	}
}

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// correlations are all 0.9, or those of a Wishart with 2n degrees of freedom, or 0.9 to the power of the lag.
func correlations(kind string, n int) *mat.Dense {
	factor, products, rng := dense.New(n, 2*n), dense.New(n, n), random.New(1, n)
	for e := range 2 * n * n {
		factor.Set(e/(2*n), e%(2*n), rng.NormFloat64())
	}
	dense.Gemm(1, 1, factor, factor.T(), 0, products)
	m := mat.NewDense(n, n, nil)
	m.Apply(func(i, j int, _ float64) float64 {
		switch lag := math.Abs(float64(i - j)); kind {
		case "equicorrelated":
			return math.Pow(0.9, min(lag, 1))
		case "autoregressive":
			return math.Pow(0.9, lag)
		}
		return products.At(i, j) / math.Sqrt(products.At(i, i)*products.At(j, j))
	}, m)
	return m
}

// below finds the probability that all variables are below a limit.
func below(covariance *mat.Dense, limit float64, opts normal.Options) *normal.Result {
	law := check(normal.New(context.Background(), normal.Parameters{Covariance: covariance}))
	return check(law.Probability(context.Background(), normal.Box(nil, slices.Repeat([]float64{limit}, law.Rank())), opts))
}

// limitFor finds about the limit that has a given log probability, by secants on ln(−ln P).
func limitFor(covariance *mat.Dense, goal float64) float64 {
	miss := func(limit float64) float64 {
		return math.Log(below(covariance, limit, normal.Options{Error: 0.05}).LogProbability / goal)
	}
	a, b := 1.0, 2.0
	for missA, missB := miss(a), miss(b); math.Abs(missB) > 0.02; missB = miss(b) {
		a, b, missA = b, b-missB*(b-a)/(missB-missA), missB
	}
	return b
}

// runs are the results of several seeds, and the CPU seconds of one.
type runs struct {
	Seconds float64
	Logs    []float64
	method  normal.Method
}

func repeat(covariance *mat.Dense, limit float64, opts normal.Options) (r runs) {
	r.Seconds = harness.CPU(func() {
		for opts.Seed = range uint64(*seeds) {
			found := below(covariance, limit, opts)
			r.Logs, r.method = append(r.Logs, found.LogProbability), found.Method
		}
	}) / float64(*seeds)
	return r
}

// cost is seconds × squared error. A bias counts where it is plain against the reference.
func (r runs) cost(reference runs) float64 {
	mean, variance := stat.MeanVariance(r.Logs, nil)
	truth, doubt := stat.MeanVariance(reference.Logs, nil)
	if bias := mean - truth; bias*bias > 9*(variance+doubt)/float64(*seeds) {
		variance += bias * bias
	}
	return r.Seconds * variance
}

func scipy(covariance *mat.Dense, limit float64) (r runs) {
	folder := check(os.MkdirTemp("", "carom-bench"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "covariance")
	check(0, os.WriteFile(path, check(binary.Append(nil, binary.NativeEndian, covariance.RawMatrix().Data)), 0o600))
	check(0, harness.Polytopes.Python(&r, peerScript, path, fmt.Sprint(limit), fmt.Sprint(*work/covariance.RawMatrix().Rows), fmt.Sprint(*seeds)))
	return r
}

func row(name string, ours, theirs runs) {
	harness.Row(name, fmt.Sprintf("%.4g", stat.Mean(ours.Logs, nil)), string(ours.method), fmt.Sprintf("%.3f", ours.Seconds), fmt.Sprintf("%.1e", ours.cost(ours)),
		fmt.Sprintf("%.3f", theirs.Seconds), fmt.Sprintf("%.1e", theirs.cost(ours)), fmt.Sprintf("%.2g", theirs.cost(ours)/ours.cost(ours)))
}

func besideSciPy() error {
	harness.Header("law", "ln P", "method", "CPU s", "s × error²", "SciPy's CPU s", "its s × error²", "ratio")
	for _, n := range []int{10, 50, 100, 500} {
		for _, kind := range kinds {
			for _, probability := range []float64{0.3, 1e-30} {
				if name := fmt.Sprintf("%s, %d, %v", kind, n, probability); harness.Picked(*only, name) {
					covariance := correlations(kind, n)
					limit := limitFor(covariance, math.Log(probability))
					row(name, repeat(covariance, limit, normal.Options{}), scipy(covariance, limit))
				}
			}
		}
	}
	return nil
}

func orthants() error {
	harness.Header("orthant in 100 dimensions", "ln P", "method", "CPU s", "s × error²", "the other's CPU s", "its s × error²", "ratio")
	for _, kind := range kinds[:2] {
		covariance := correlations(kind, 100)
		ours := repeat(covariance, 0, normal.Options{})
		row(kind+", beside SciPy", ours, scipy(covariance, 0))
		row(kind+", beside annealing", ours, repeat(covariance, 0, normal.Options{Method: normal.Annealing, Error: 0.05}))
	}
	return nil
}

func large() error {
	harness.Header("1,000 dimensions, each below", "ln P", "method", "CPU s to 1%")
	for _, kind := range kinds {
		for _, limit := range []float64{2, 0, -3} {
			if name := fmt.Sprintf("%s, %v", kind, limit); harness.Picked(*only, name) {
				covariance := correlations(kind, 1000)
				var found *normal.Result
				seconds := harness.CPU(func() { found = below(covariance, limit, normal.Options{}) })
				harness.Row(name, fmt.Sprintf("%.3f ± %.3f", found.LogProbability, found.StandardError), string(found.Method), fmt.Sprintf("%.1f", seconds))
			}
		}
	}
	return nil
}
