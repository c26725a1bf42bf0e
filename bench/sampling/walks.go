//go:build unix

package main

import (
	_ "embed"
	"fmt"
	"os"
	"slices"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/internal/simd"
)

//go:embed peers.py
var peersScript string

func walks() error {
	variants, err := onOneThread()
	if err != nil {
		return err
	}
	titles := append([]string{"body", "dimension", "walk", "bulk ESS/s", "tail ESS/s"}, earlierTitles(variants)...)
	if *peers {
		titles = append(titles, "ArviZ's ESS over Carom's", "COBRApy's OptGP")
	}
	harness.Header(titles...)
	return eachJob([]job{
		{"cube-100", "--ess=100000"}, {"simplex-100", "--ess=100000"}, {"Birkhoff-10", "--ess=100000"}, {"dense 100 × 1,000", "--ess=10000"},
		{"e_coli_core", "--ess=100000"}, {"iMM904", "--ess=10000"}, {"iJO1366", "--ess=10000"}, {"RECON1", "--ess=5000"},
		{"Recon2", "--ess=2000"}, {"ecYeastGEM_batch", "--ess=2000"}, {"Human-GEM", "--ess=2000"}, {"Recon3D", "--ess=2000"}, {"crhmc_Recon3", "--ess=2000"},
	}, func(j job, args []string) ([]string, error) {
		runs, err := sideBySide(variants, args, bulkRate)
		if err != nil {
			return nil, err
		}
		bulk, tail := runs[0].rates()
		row := []string{fmt.Sprint(runs[0].Dimension), runs[0].Walk, figure(bulk), figure(tail)}
		for _, earlier := range runs[1:] {
			row = append(row, figure(bulkRate(earlier)), figure(bulk/bulkRate(earlier)))
		}
		if !*peers {
			return row, nil
		}
		cells, err := peerCells(variants[0], j.name, args)
		return append(row, cells...), err
	})
}

func peerCells(carom variant, name string, args []string) ([]string, error) {
	path := harness.Scratch("draws.npz")
	defer os.Remove(path)
	t, err := carom.run(1, append(slices.Clip(args), "-o", path))
	var arviZ, optGP struct{ ESS, Seconds float64 }
	if err == nil {
		err = harness.Polytopes.Python(&arviZ, peersScript, "ess", path)
	}
	cells := []string{fmt.Sprintf("%.4f", arviZ.ESS/t.Seconds.Sample/bulkRate(t)), ""}
	if err == nil && (name == "e_coli_core" || name == "iJO1366") {
		err = harness.Polytopes.Python(&optGP, peersScript, "optgp", args[0])
		cells[1] = fmt.Sprintf("ESS %.0f in %.0f s", optGP.ESS, optGP.Seconds)
	}
	return cells, err
}

func kernels() error {
	var levels []string
	for _, level := range simd.Supported() {
		levels = append(levels, string(level))
	}
	variants, err := current("--kernel", levels...)
	if err != nil {
		return err
	}
	harness.Header(append([]string{"bulk ESS/s"}, levels...)...)
	return eachJob([]job{{"simplex-100", "--ess=25000"}, {"dense 100 × 1,000", "--ess=2500"}, {"e_coli_core", "--ess=25000"}, {"iJO1366", "--ess=2500"}},
		func(_ job, args []string) (row []string, err error) {
			runs, err := sideBySide(variants, append(args, "--threads", "1"), bulkRate)
			for _, t := range runs {
				row = append(row, figure(bulkRate(t)))
			}
			return row, err
		})
}
