package sample_test

import (
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

func realModel(t *testing.T, name string) *polytope.System {
	t.Helper()
	system, err := format.ReadModel(testkit.RealFile(t, "models/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return system
}

type referenceMean struct {
	reaction            string
	mean, standardError float64
}

func referenceMeans(t *testing.T, model string) (means []referenceMean) {
	t.Helper()
	file, err := os.Open(testkit.RealFile(t, "reference/"+model+".csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		mean, _ := strconv.ParseFloat(record[1], 64)
		standardError, _ := strconv.ParseFloat(record[3], 64)
		// The reference names two reactions of e_coli_core as another edition does.
		switch model + " " + record[0] {
		case "e_coli_core Biomass_Ecoli_core":
			record[0] = "BIOMASS_Ecoli_core_w_GAM"
		case "e_coli_core FORti":
			record[0], mean = "FORt", -mean
		}
		means = append(means, referenceMean{record[0], mean, standardError})
	}
	return means
}

func TestFluxMeansMatchALongReferenceRun(t *testing.T) {
	for _, c := range []struct {
		model, walk    string
		dimension, ess int
	}{
		{"e_coli_core", "billiard", 24, 50_000},
		{"e_coli_core", "coordinate", 24, 50_000},
		{"iJO1366", "billiard", 582, 2000},
		{"iJO1366", "coordinate", 582, 5000},
	} {
		t.Run(c.model+"/"+c.walk, func(t *testing.T) {
			system := realModel(t, c.model+".xml.gz")
			run := mustSample(t, system, sample.Options{ESS: c.ess * testkit.Length(), Walk: c.walk, Seed: 1})
			if run.Dimension != c.dimension {
				t.Errorf("dimension %d, want %d", run.Dimension, c.dimension)
			}
			names, reference, squares := run.Names(), referenceMeans(t, c.model), 0.0
			for _, want := range reference {
				got := run.Stats[slices.Index(names, want.reaction)]
				z := (got.Mean - want.mean) / math.Hypot(got.MCSE, want.standardError)
				if squares += z * z; !(math.Abs(z) < allowedDeviation) {
					t.Errorf("%s: mean %v ± %v, want %v ± %v", want.reaction, got.Mean, got.MCSE, want.mean, want.standardError)
				}
			}
			if typical := math.Sqrt(squares / float64(len(reference))); !(typical < 2) {
				t.Errorf("the means are typically %.2f standard errors off", typical)
			}
			checkInside(t, system, drawsOf(t, mustSample(t, system, sample.Options{Walk: c.walk})))
		})
	}
}

func TestACommunityHasOneLawUnderBothWalks(t *testing.T) {
	system := lawtest.Must(format.ReadModel(testkit.RealFile(t, "hard/community3.mat")))
	run, other := mustSample(t, system, sample.Options{Seed: 1}), mustSample(t, system, sample.Options{Seed: 1, Walk: "billiard"})
	checkInside(t, system, drawsOf(t, run))
	for j, a := range run.Stats {
		if b := other.Stats[j]; math.Abs(a.Mean-b.Mean) > allowedDeviation*math.Hypot(a.MCSE, b.MCSE) {
			t.Errorf("%s: mean %v ± %v, and %v ± %v by billiard", system.Variables[j].Name, a.Mean, a.MCSE, b.Mean, b.MCSE)
		}
	}
}

func TestAHumanModelConverges(t *testing.T) {
	system := realModel(t, "Recon3D.xml.gz")
	checkInside(t, system, drawsOf(t, mustSample(t, system, sample.Options{Seed: 1})))
}
