package format_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/format/internal/modeltest"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

// TestRealFiles checks sizes, and optima, which depend on nearly every number read.
func TestRealFiles(t *testing.T) {
	for _, want := range realFiles {
		t.Run(want.path, func(t *testing.T) {
			system := read(t, testkit.RealFile(t, want.path))
			if len(system.Rows) != want.rows || len(system.Variables) != want.variables {
				t.Fatalf("got %d rows and %d variables", len(system.Rows), len(system.Variables))
			}
			if math.IsNaN(want.optimum) || want.variables > 700 && testkit.Length() == 1 {
				return
			}
			if got, _, err := system.Optimize(t.Context()); err != nil || math.Abs(got-want.optimum) > 1e-6*math.Abs(want.optimum) {
				t.Errorf("got the optimum %v (%v), want %v", got, err, want.optimum)
			}
		})
	}
}

func TestOneModelInSeveralFormats(t *testing.T) {
	for _, paths := range [][]string{
		{"e_coli_core.xml.gz", "e_coli_core.json", "e_coli_core.mat"},
		{"iAB_RBC_283.xml.gz", "iAB_RBC_283.json.gz"},
		{"iLJ478.xml.gz", "iLJ478.json.gz"},
		{"iAF1260.xml.gz", "iAF1260.json.gz"},
		{"iML1515.xml.gz", "iML1515.json.gz"},
		{"iJO1366.xml.gz", "iJO1366.json.gz"},
		{"RECON1.xml.gz", "RECON1.json.gz"},
	} {
		want := facts(read(t, testkit.RealFile(t, "models/"+paths[0])))
		for _, path := range paths[1:] {
			got := facts(read(t, testkit.RealFile(t, "models/"+path)))
			if len(got) != len(want) {
				t.Errorf("%s has %d facts and %s has %d", path, len(got), paths[0], len(want))
			}
			for _, fact := range slices.Sorted(maps.Keys(got)) {
				if !want[fact] {
					t.Errorf("%s but not %s has %s", path, paths[0], fact)
					break
				}
			}
		}
	}
}

func TestYeastInYAMLAndMATLAB(t *testing.T) {
	yaml, mat := read(t, testkit.RealFile(t, "hard/yeast-GEM.yml.gz")), read(t, testkit.RealFile(t, "models/yeast-GEM.mat"))
	got, want := facts(yaml), facts(mat)
	for fact := range got {
		if !want[fact] {
			t.Errorf("only the YAML has %s", fact)
		}
	}
	if len(got) != len(want) || !slices.Equal(yaml.Genes, mat.Genes) {
		t.Errorf("%d facts against %d, or the genes differ", len(got), len(want))
	}
}

// TestSBMLSuite fixes the fluxes that each case reports, which must leave its optimum.
func TestSBMLSuite(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testkit.RealFile(t, "sbml-test-suite"), "*", "*.xml"))
	if len(paths) == 0 {
		t.Skip("copy the flux-balance cases of sbmlteam/sbml-test-suite, each in its own folder, to sbml-test-suite in the public data")
	} else if len(paths) != 65 {
		t.Fatalf("found %d files", len(paths))
	}
	for _, path := range paths {
		results, err := os.ReadFile(path[:strings.LastIndex(path, "-sbml")] + "-results.csv")
		if err != nil {
			t.Fatal(err)
		}
		lines, system := strings.Fields(string(results)), read(t, path)
		names, values, want := strings.Split(lines[0], ","), strings.Split(lines[1], ","), 0.0
		free, _, freeErr := system.Optimize(t.Context())
		for k, name := range names {
			x, _ := strconv.ParseFloat(values[k], 64)
			if j := slices.IndexFunc(system.Variables, func(v polytope.Variable) bool { return v.Name == name }); j < 0 {
				want = x
			} else if !math.IsNaN(x) {
				system.Rows = append(system.Rows, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: 1}}, Lower: x - 1e-6, Upper: x + 1e-6})
			}
		}
		fixed, _, err := system.Optimize(t.Context())
		if _, isEmpty := errors.AsType[*polytope.EmptyError](freeErr); isEmpty && math.IsNaN(want) {
			continue
		}
		if err != nil || freeErr != nil || !(math.Abs(free-want) < 1e-6 && math.Abs(fixed-want) < 1e-5) {
			t.Errorf("%s: got %v (%v), and %v (%v) with its fluxes; want %v", path, free, freeErr, fixed, err, want)
		}
	}
}

// facts lists what a system says, in a form that does not depend on any order.
func facts(system *polytope.System) map[string]bool {
	found := map[string]bool{}
	for j, v := range system.Variables {
		found[fmt.Sprint(v.Name, " in ", v.Lower+0, v.Upper+0)] = true
		for gene := range strings.FieldsFuncSeq(system.Annotation(j).GeneRule, func(r rune) bool { return strings.ContainsRune("() ", r) }) {
			found[v.Name+" needs "+gene] = true
		}
	}
	for _, row := range append(system.Rows, polytope.Row{Name: "objective", Terms: system.Objective.Terms}) {
		for _, term := range row.Terms {
			found[fmt.Sprint(row.Name, " has ", system.Variables[term.Variable].Name, " ", term.Coefficient)] = true
		}
	}
	return found
}

func TestRealModelRoundTrip(t *testing.T) {
	system := read(t, testkit.RealFile(t, "models/Ec_iAF1260_flux1_L2.xml.gz"))
	if modeltest.Describe(throughFile(t, filepath.Join(t.TempDir(), "model.lp"), system)) != modeltest.Describe(system) {
		t.Error("the model changed")
	}
}

func TestRealFilesThatAreRefused(t *testing.T) {
	for path, words := range map[string]string{
		"lp/exmip1.mps":    "integer variables (COL03, COL04)",
		"lp/exmip1.lp":     "relax them",
		"lp/block_milp.lp": "relax them",
		"polytopes/volesti_prod_simplex_10_10.ine": "says 21 rows, but the matrix has 22",
	} {
		if _, err := format.ReadModel(testkit.RealFile(t, path)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want an error with %q", path, err, words)
		}
	}
}

func BenchmarkReadModel(b *testing.B) {
	for _, path := range []string{
		"models/iJO1366.xml.gz", "models/Recon3D.xml.gz", "models/iJO1366.json.gz",
		"models/Human-GEM.mat", "models/recon2_2_irr.mat", "lp/80bau3b.mps.gz",
	} {
		b.Run(filepath.Base(path), func(b *testing.B) {
			for b.Loop() {
				read(b, testkit.RealFile(b, path))
			}
		})
	}
}

var unknown = math.NaN()

// realFiles holds sizes and optima that HiGHS and GLPK found.
var realFiles = []struct {
	path            string
	rows, variables int
	optimum         float64
}{
	{"models/e_coli_core.xml.gz", 72, 95, 0.8739215},
	{"models/iAB_RBC_283.xml.gz", 342, 469, 2.935561},
	{"models/iLJ478.xml.gz", 570, 652, 0.2284068},
	{"models/iAF1260.xml.gz", 1668, 2382, unknown},
	{"models/iJO1366.xml.gz", 1805, 2583, unknown},
	{"models/iML1515.xml.gz", 1877, 2712, unknown},
	{"models/iMM904.xml.gz", 1226, 1577, unknown},
	{"models/RECON1.xml.gz", 2766, 3741, unknown},
	{"models/Recon3D.xml.gz", 5835, 10600, unknown},
	{"models/iYO844.xml.gz", 990, 1250, unknown},
	{"models/e_coli_core.json", 72, 95, 0.8739215},
	{"models/e_coli_core.mat", 72, 95, 0.8739215},
	{"models/iAB_RBC_283.json.gz", 342, 469, 2.935561},
	{"models/iLJ478.json.gz", 570, 652, 0.2284068},
	{"models/iAF1260.json.gz", 1668, 2382, unknown},
	{"models/iJO1366.json.gz", 1805, 2583, unknown},
	{"models/iML1515.json.gz", 1877, 2712, unknown},
	{"models/RECON1.json.gz", 2766, 3741, unknown},
	{"models/iLJ478.mat", 570, 652, 0.2284068},
	{"models/iMM904.mat", 1226, 1577, unknown},
	{"models/Recon3D_bigg.mat", 5835, 10600, unknown},
	{"models/ecoli_core_model.mat", 72, 95, 0.8739215},
	{"models/Recon1.0model.mat", 2766, 3742, unknown},
	{"models/Recon2.v04.mat", 5063, 7440, unknown},
	{"models/ecoli_core_L2.xml", 72, 95, unknown},
	{"models/Ec_iAF1260_flux1_L2.xml.gz", 1668, 2382, unknown},
	{"models/mini_fbc1.xml", 23, 18, 30},
	{"models/mini_fbc2.xml", 23, 18, unknown},
	{"models/JSON_with_inf_bounds.json", 4, 8, 1.173267},
	{"models/yeast-GEM.mat", 2806, 4131, unknown},
	{"models/Human-GEM.mat", 8455, 12971, unknown},
	{"models/coupled_SYN.mat", 1480, 2405, unknown},
	{"models/coupled_SYNPD.mat", 1452, 2405, unknown},
	{"models/recon2_2_irr.mat", 5324, 11567, unknown},
	{"models/crhmc_Recon3.mat", 8399, 13543, unknown},
	{"lp/afiro.mps", 27, 32, -464.7531429},
	{"lp/sc50a.mps", 50, 48, -64.57507706},
	{"lp/sc50b.mps", 50, 48, -70},
	{"lp/sc105.mps", 105, 103, -52.20206121},
	{"lp/adlittle.mps", 56, 97, 225494.9632},
	{"lp/blend.mps", 74, 83, -30.81214985},
	{"lp/kb2.mps", 43, 41, -1749.90013},
	{"lp/share2b.mps", 96, 79, -415.7322407},
	{"lp/israel.mps", 174, 142, -896644.8219},
	{"lp/agg.mps", 488, 163, -35991767.29},
	{"lp/degen2.mps", 444, 534, -1435.178},
	{"lp/25fv47.mps.gz", 821, 1571, 5501.845888},
	{"lp/boeing1.mps", 351, 384, -335.2135675},
	{"lp/forplan.mps", 161, 421, -664.2189613},
	{"lp/capri.mps", 271, 353, 2690.012914},
	{"lp/recipe.mps", 91, 180, -266.616},
	{"lp/vtpbase.mps", 198, 203, 129831.4625},
	{"lp/pilot4.mps", 410, 1000, -2581.139259},
	{"lp/stair.mps", 356, 467, -251.2669512},
	{"lp/gfrd-pnc.mps", 616, 1092, 6902235.999},
	{"lp/ship08l.mps.gz", 778, 4283, 1909055.211},
	{"lp/80bau3b.mps.gz", 2262, 9799, 987224.1924},
	{"lp/fit1d.mps.gz", 24, 1026, -9146.378092},
	{"lp/grow7.mps", 140, 301, -47787811.81},
	{"lp/galenet.mps", 8, 8, unknown},
	{"lp/woodinfe.mps", 35, 89, unknown},
	{"lp/gas11.mps", 459, 862, unknown},
	{"lp/exmip1.mps", 5, 8, 3.236842105},
	{"lp/exmip1.lp", 5, 10, 3.236842105},
	{"lp/block_milp.lp", 20, 40, -120.1988095},
	{"lp/plan.lp", 8, 7, 296.2166065},
	{"lp/plan.mps", 7, 7, 296.2166065},
	{"lp/alloy.mps", 21, 20, 2149.247891},
	{"lp/icecream.mps", 16, 27, 962.8214691},
	{"polytopes/cdd_sampleh1.ine", 3, 3, unknown},
	{"polytopes/cdd_sampleh5.ine", 8, 3, unknown},
	{"polytopes/cdd_sampleh7.ine", 10, 2, unknown},
	{"polytopes/cdd_sampleh8.ine", 100, 9, unknown},
	{"polytopes/cdd_allzero.ine", 6, 3, unknown},
	{"polytopes/cdd_nonfull.ine", 6, 3, unknown},
	{"polytopes/cdd_infeas.ine", 13, 6, unknown},
	{"polytopes/cdd_origin.ine", 7, 6, unknown},
	{"polytopes/cdd_cross8.ine", 256, 8, unknown},
	{"polytopes/cdd_reg24-5.ine", 24, 4, unknown},
	{"polytopes/cdd_dodeca.ine", 12, 3, unknown},
	{"polytopes/lrs_ep.ine", 17, 3, unknown},
	{"polytopes/lrs_metric80_16.ine", 80, 15, unknown},
	{"polytopes/lrs_mp5a.ine", 40, 10, unknown},
	{"polytopes/lrs_inf.ine", 4, 3, unknown},
	{"polytopes/lrs_mp5.ine", 40, 10, unknown},
	{"polytopes/lrs_perm5.ine", 31, 5, unknown},
	{"polytopes/lrs_bv4.ine", 27, 20, unknown},
	{"polytopes/vinci_cc_8_7.ine", 28, 8, unknown},
	{"polytopes/vinci_ccp_5.ine", 56, 10, unknown},
	{"polytopes/vinci_ccp_6.ine", 368, 15, unknown},
	{"polytopes/vinci_Fm_5.ine", 25, 10, unknown},
	{"polytopes/vinci_rh_8_25.ine", 25, 8, unknown},
	{"polytopes/vinci_rh_10_30.ine", 30, 10, unknown},
	{"polytopes/vinci_rv_8_14.ine", 218, 8, unknown},
	{"polytopes/volesti_birk4.ine", 16, 9, unknown},
	{"polytopes/volesti_birk5.ine", 25, 16, unknown},
	{"polytopes/volesti_birk10.ine", 100, 81, unknown},
	{"polytopes/volesti_skinny_cube10.ine", 20, 10, unknown},
	{"polytopes/volesti_e_coli.ine", 174, 24, unknown},
}
