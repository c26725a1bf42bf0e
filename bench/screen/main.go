//go:build unix

// Command screen times a screen of every gene against as many runs of one condition, and
// checks its optima against COBRApy's.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/internal/app/result"
)

var (
	model    = flag.String("model", "iJO1366.xml.gz", "the model, in SBML")
	fraction = flag.String("fraction", "0.9", "the share of the optimum")
)

const deletions = `
import cobra, json, sys
found = cobra.flux_analysis.single_gene_deletion(cobra.io.read_sbml_model(sys.argv[1]), processes=1).fillna(0)
print(json.dumps({gene: row.growth for row in found.itertuples() for gene in row.ids}))`

func main() {
	flag.Parse()
	if err := run(harness.Data("models/" + *model)); err != nil {
		log.Fatal(err)
	}
}

func run(path string) error {
	builds, err := harness.Builds()
	if err != nil {
		return err
	}
	folder := harness.Scratch("screen")
	_ = os.RemoveAll(folder) // what is left there makes the screen fail
	defer os.RemoveAll(folder)
	var screen result.Batch
	took, err := builds[0].Run(&screen, "batch", path, "--each-gene", "--fraction", *fraction, "--seed", "1", "--threads", "1", "-o", folder)
	if err != nil {
		return err
	}
	var optima map[string]float64
	if err := harness.Polytopes.Python(&optima, deletions, path); err != nil {
		return err
	}
	genes, worst := screen.Conditions[1:], 0.0
	for _, c := range genes {
		worst = max(worst, math.Abs(c.Optimum.Or(0)-optima[c.Gene]))
	}
	fmt.Printf("%d genes (COBRApy has %d), %d bodies, %.1f CPU s, %.0f MB. The optima differ from COBRApy's by at most %.1g.\n",
		len(genes), len(optima), screen.Bodies(), took.CPU, took.Megabytes, worst)
	harness.Header("one run for each gene, scaled up from every 50th", "CPU s", "ratio")
	for _, build := range builds {
		var seconds, runs float64
		for k := 0; k < len(genes); k += 50 {
			// A lethal knock-out may leave no body, which takes its time too.
			usage, _ := build.Run(nil, "sample", path, "--knockout", genes[k].Gene, "--fraction", *fraction, "--seed", "1", "--threads", "1")
			seconds, runs = seconds+usage.CPU, runs+1
		}
		seconds *= float64(len(genes)) / runs
		harness.Row(build.Name, fmt.Sprintf("%.0f", seconds), fmt.Sprintf("%.1f", seconds/took.CPU))
	}
	return nil
}
