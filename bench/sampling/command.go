//go:build unix

package main

import (
	"os"
	"slices"

	"github.com/carom-mc/carom/bench/harness"
)

const thousand = "--draws=1000"

func command() error {
	variants, err := onOneThread()
	if err != nil {
		return err
	}
	harness.Header(append([]string{"one thread", "run", "peak MB", "CPU seconds"}, earlierTitles(variants)...)...)
	return eachJob([]job{
		{"e_coli_core", thousand}, {"iMM904", thousand}, {"iJO1366", thousand}, {"RECON1", thousand}, {"Human-GEM", thousand}, {"Recon3D", thousand},
		{"dense 10 × 10,000", thousand}, {"e_coli_core", "--ess=50000"}, {"simplex-100", "--ess=50000"},
	}, func(j job, args []string) ([]string, error) {
		runs, err := sideBySide(variants, args, cpuSeconds)
		if err != nil {
			return nil, err
		}
		row := []string{j.size, figure(runs[0].Megabytes), figure(runs[0].CPU)}
		for _, earlier := range runs[1:] {
			row = append(row, figure(earlier.CPU), figure(earlier.CPU/runs[0].CPU))
		}
		return row, nil
	})
}

func threads() error {
	variants, err := current("--threads", "1", "2")
	if err != nil {
		return err
	}
	harness.Header("`--ess 10000`", "one thread, s", "two threads, s", "ratio")
	return eachJob([]job{{"iJO1366", "--ess=10000"}, {"Recon3D", "--ess=10000"}}, func(_ job, args []string) ([]string, error) {
		runs, err := sideBySide(variants, args, wallSeconds)
		if err != nil {
			return nil, err
		}
		return []string{figure(runs[0].Wall), figure(runs[1].Wall), figure(runs[0].Wall / runs[1].Wall)}, nil
	})
}

// stages shows what writing adds, in each format.
func stages() error {
	for _, format := range []string{"csv", "npz", "parquet"} {
		path := harness.Scratch("draws." + format)
		err := byStage("to "+format, []job{{"iJO1366", "--ess=10000"}}, "-o", path)
		if _ = os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

func scale() error {
	return byStage("body", []job{
		{"transport 100 × 100", thousand}, {"transport 250 × 400", thousand}, {"dense 1,000 × 10,000", thousand}, {"ecHumanGEM_batch", thousand},
		{"community of 3", thousand}, {"community of 10", thousand}, {"community of 50", thousand},
		{"Birkhoff-10", "--draws=1000000"}, {"Birkhoff-10", "--draws=4000000"},
	})
}

// byStage prints the seconds that each stage of one run takes on all cores.
func byStage(title string, jobs []job, flags ...string) error {
	variants, err := current("--threads", "0")
	if err != nil {
		return err
	}
	harness.Header(title, "run", "read", "prepare", "sample", "diagnose", "write", "peak MB")
	return eachJob(jobs, func(j job, args []string) ([]string, error) {
		t, err := variants[0].run(1, slices.Concat(args, flags))
		s, row := t.Seconds, []string{j.size}
		for _, value := range []float64{s.Read, s.Prepare, s.Sample, s.Diagnose, s.Write, t.Megabytes} {
			row = append(row, figure(value))
		}
		return row, err
	})
}
