//go:build unix

// Command sampling prints the tables of docs/performance.md: effective samples per
// second, and the time that the whole command takes. With -against it measures an
// earlier commit beside each. Run it from a clone, on an idle machine.
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/internal/simd"
)

var (
	tables  = flag.String("tables", "", "regular expression that picks among: walks, kernels, command, threads, stages, scale")
	only    = flag.String("bodies", "", "regular expression that picks bodies by name")
	peers   = flag.Bool("peers", true, "run the packaged peers, and check each ESS with ArviZ")
	repeats = flag.Int("seeds", 3, "number of seeds; each figure is that of the median run")
)

func main() {
	flag.Parse()
	fmt.Printf("Kernel %s.\n", simd.Active())
	err := harness.PrintTables(*tables, []harness.Table{
		{Name: "walks", Print: walks},
		{Name: "kernels", Print: kernels},
		{Name: "command", Print: command},
		{Name: "threads", Print: threads},
		{Name: "stages", Print: stages},
		{Name: "scale", Print: scale},
	})
	if err != nil {
		log.Fatal(err)
	}
}
