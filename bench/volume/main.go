//go:build unix

// Command volume prints the tables of docs/volume.md: the cost of a volume,
// how often the intervals hold the truth, and the time that large
// bodies take. Every run is on one core, and counts its rounding and warm-up.
package main

import (
	"flag"
	"log"
	"runtime"

	"github.com/carom-mc/carom/bench/harness"
)

var (
	tables = flag.String("tables", "", "regular expression that picks among: cost, coverage, large")
	only   = flag.String("bodies", "", "regular expression that picks bodies by name")
	seeds  = flag.Int("seeds", 200, "number of runs on each body of the first two tables")
)

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	err := harness.PrintTables(*tables, []harness.Table{
		{Name: "cost", Print: cost},
		{Name: "coverage", Print: coverage},
		{Name: "large", Print: large},
	})
	if err != nil {
		log.Fatal(err)
	}
}
