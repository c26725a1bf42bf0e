package body_test

import (
	"encoding/csv"
	"math"
	"os"
	"regexp"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/sample"
)

// trialMeans integrates the posterior of the manual's regression, without the expression language.
func trialMeans(t *testing.T) (means [3]float64) {
	file := lawtest.Must(os.Open("examples/trial.csv"))
	t.Cleanup(func() { _ = file.Close() })
	var patients [][3]float64
	for _, record := range lawtest.Must(csv.NewReader(file).ReadAll())[1:] {
		cell := func(j int) float64 { return lawtest.Must(strconv.ParseFloat(record[j], 64)) }
		patients = append(patients, [3]float64{cell(0), cell(1), cell(2)})
	}
	const n = 32
	var nodes, weights [3][n]float64
	for k, limits := range [3][2]float64{{-7, 4}, {0, 6}, {-6, 0}} {
		quad.Legendre{}.FixedLocations(nodes[k][:], weights[k][:], limits[0], limits[1])
	}
	mass := 0.0
	for at := range n * n * n {
		i, j, k := at%n, at/n%n, at/n/n
		b := [3]float64{nodes[0][i], nodes[1][j], nodes[2][k]}
		weight := weights[0][i] * weights[1][j] * weights[2][k] * math.Exp(-(b[0]*b[0]+b[1]*b[1]+b[2]*b[2])/50)
		for _, p := range patients {
			chance := 1 / (1 + math.Exp(-b[0]-b[1]*p[0]-b[2]*p[1]))
			weight *= p[2]*chance + (1-p[2])*(1-chance)
		}
		mass += weight
		for k := range means {
			means[k] += weight * b[k]
		}
	}
	return [3]float64{means[0] / mass, means[1] / mass, means[2] / mass}
}

func TestTheManualsRegressionHasItsExactPosterior(t *testing.T) {
	t.Chdir("..")
	page := lawtest.Must(os.ReadFile("docs/expressions.md"))
	text := regexp.MustCompile(`(?s)<<'END'\n(.*?)END`).FindSubmatch(page)[1]
	region := body.Region{
		System:     lawtest.Must(format.ReadModel("examples/trial.lp")),
		LogDensity: lawtest.Must(format.ParseFunction(string(text), []string{"base", "drug", "smoking"})),
	}
	run := lawtest.Must(sample.Body(t.Context(), region, sample.Options{ESS: 4000, Seed: 1}))
	defer run.Close()
	for k, exact := range trialMeans(t) {
		got := run.Stats[k]
		if math.Abs(got.Mean-exact) > 4*got.MCSE || !regexp.MustCompile(strconv.FormatFloat(math.Abs(exact), 'f', 2, 64)).Match(page) {
			t.Errorf("coefficient %d has mean %v ± %.2g, and the manual should give the exact %.2f", k, got.Mean, got.MCSE, exact)
		}
	}
}
