package sample_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// The public files that have no law to sample, and the one whose header is wrong.
var (
	emptyFiles     = []string{"galenet.mps", "woodinfe.mps", "mini_fbc2.xml", "cdd_infeas.ine", "lrs_inf.ine"}
	unboundedFiles = []string{
		"25fv47.mps.gz", "80bau3b.mps.gz", "adlittle.mps", "blend.mps", "capri.mps", "gas11.mps", "gfrd-pnc.mps", "israel.mps",
		"recipe.mps", "ship08l.mps.gz", "stair.mps", "vtpbase.mps", "recon2_2_irr.mat",
		"cdd_allzero.ine", "cdd_nonfull.ine", "cdd_sampleh1.ine", "cdd_sampleh7.ine", "cdd_sampleh8.ine",
	}
	damagedFile = "volesti_prod_simplex_10_10.ine"
)

func TestEveryRealFileConvergesOrIsExplained(t *testing.T) {
	for _, pattern := range []string{"polytopes/*.ine", "lp/*", "models/*.xml*", "models/*.json*", "models/*.mat"} {
		paths, _ := filepath.Glob(testkit.RealFile(t, pattern))
		if len(paths) == 0 {
			t.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			if name := filepath.Base(path); name != damagedFile {
				t.Run(name, func(t *testing.T) { sampleFile(t, path) })
			}
		}
	}
}

func sampleFile(t *testing.T, path string) {
	system, err := format.ReadRelaxation(path)
	if err != nil {
		t.Fatal(err)
	}
	if len(system.Variables) > 1300 {
		testkit.Long(t)
	}
	_, err = system.Inspect(t.Context(), polytope.RoundOptions{})
	_, empty := errors.AsType[*polytope.EmptyError](err)
	_, unbounded := errors.AsType[*polytope.UnboundedError](err)
	if name := filepath.Base(path); empty != slices.Contains(emptyFiles, name) || unbounded != slices.Contains(unboundedFiles, name) {
		t.Fatalf("the diagnosis is %v", err)
	}
	if empty {
		return
	}
	if unbounded {
		if system, err = system.WithClip(1e7); err != nil {
			t.Fatal(err)
		}
	}
	checkInside(t, system, drawsOf(t, mustSample(t, system, sample.Options{Seed: 1})))
}

func TestBodiesNearTheOptimumConverge(t *testing.T) {
	for _, name := range []string{"e_coli_core.xml.gz", "iLJ478.xml.gz", "iYO844.xml.gz"} {
		model := realModel(t, name)
		for _, fraction := range []float64{0.9, 0.999999, 1} {
			system, err := model.WithFraction(t.Context(), fraction)
			if err != nil {
				t.Fatal(err)
			}
			checkInside(t, system, drawsOf(t, mustSample(t, system, sample.Options{Seed: 1})))
		}
	}
}
