//go:build unix

package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/discrete"
)

//go:embed pyagrum_exact.py
var pyagrumScript string

// compareExact times all marginals from a loaded model, planning included.
// It leaves out child, which pyAgrum cannot read, and Grids_11 and linkage_16,
// on which it runs out of memory or time.
func compareExact() {
	harness.Header("network", "pyAgrum, ms", "Carom", "ratio")
	for _, name := range available(
		"bif/asia.bif", "bif/alarm.bif", "bif/hepar2.bif", "bif/win95pts.bif", "bif/andes.bif",
		"uai/Grids_12.uai", "uai/CSP_12.uai", "uai/Promedus_24.uai", "uai/Pedigree_11.uai", "uai/Segmentation_11.uai",
		"uai/Alchemy_11.uai", "uai/DBN_11.uai", "uai/ObjectDetection_74.uai",
	) {
		n := readNetwork(name)
		observed := map[string]int{}
		for v, value := range n.evidence {
			observed[n.model.Name(v)] = value
		}
		var peer float64
		check(harness.Discrete.Python(&peer, pyagrumScript, harness.Data(name), string(must(json.Marshal(observed)))))
		ours := fastest(func() float64 {
			return harness.CPU(func() {
				must(discrete.Infer(context.Background(), n.model, n.evidence, discrete.Options{Method: discrete.Exact}))
			})
		})
		harness.Row(filepath.Base(name), fmt.Sprintf("%.4g", 1e3*peer), fmt.Sprintf("%.3g", 1e3*ours), fmt.Sprintf("%.0f", peer/ours))
	}
}
