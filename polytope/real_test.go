package polytope_test

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

func mustRead(t *testing.T, name string) *polytope.System {
	t.Helper()
	system, err := format.ReadRelaxation(testkit.RealFile(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return system
}

// longIfLarge leaves the models of a whole human cell, and their like, to long runs.
func longIfLarge(t *testing.T, s *polytope.System) {
	t.Helper()
	if len(s.Variables) > 9000 {
		testkit.Long(t)
	}
}

// closed clips a system if it is unbounded, once its direction has been checked.
func closed(t *testing.T, s *polytope.System) *polytope.System {
	t.Helper()
	if _, err := s.Inspect(t.Context(), polytope.RoundOptions{}); err == nil {
		return s
	}
	mustEscape(t, s, nil)
	clipped, err := s.WithClip(1e7)
	if err != nil {
		t.Fatal(err)
	}
	return clipped
}

func TestReferenceDimensions(t *testing.T) {
	text, err := os.ReadFile(testkit.RealFile(t, "reference/dimensions.csv"))
	if err != nil {
		t.Fatal(err)
	}
	table, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range table[1:] {
		t.Run(row[0], func(t *testing.T) {
			s := mustRead(t, row[0])
			if longIfLarge(t, s); strings.HasPrefix(row[0], "lp/") {
				s = closed(t, s)
			}
			r, varying := mustRound(t, s, nil), 0
			for _, v := range r.Variables {
				varying += min(v.Wall+1, 1)
			}
			if strconv.Itoa(r.Dimension()) != row[1] || row[2] != "" && strconv.Itoa(varying) != row[2] || r.Notes != nil {
				t.Errorf("dimension %d with %d varying and notes %q, want %v", r.Dimension(), varying, r.Notes, row[1:3])
			}
		})
	}
}

// programs holds optima that HiGHS or GLPK computed, to ten digits or more.
var programs = map[string]float64{
	"afiro.mps": -464.75314286, "sc50a.mps": -64.575077059, "sc50b.mps": -70, "sc105.mps": -52.202061212,
	"adlittle.mps": 225494.96316, "blend.mps": -30.812149846, "kb2.mps": -1749.9001299, "share2b.mps": -415.73224074,
	"israel.mps": -896644.82186, "agg.mps": -35991767.287, "degen2.mps": -1435.178, "25fv47.mps.gz": 5501.8458883,
	"boeing1.mps": -335.21356751, "forplan.mps": -664.21896127, "capri.mps": 2690.0129138, "recipe.mps": -266.616,
	"vtpbase.mps": 129831.46246, "pilot4.mps": -2581.1392589, "stair.mps": -251.26695119, "gfrd-pnc.mps": 6902235.9995,
	"ship08l.mps.gz": 1909055.2114, "80bau3b.mps.gz": 987224.19241, "fit1d.mps.gz": -9146.3780924, "grow7.mps": -47787811.815,
	"exmip1.mps": 3.2368421053, "exmip1.lp": 3.2368421053, "block_milp.lp": -120.19880952, "plan.lp": 296.2166065,
	"plan.mps": 296.2166065, "alloy.mps": 2149.247891, "icecream.mps": 962.8214691,
}

func TestLinearPrograms(t *testing.T) {
	for name, want := range programs {
		t.Run(name, func(t *testing.T) {
			s := mustRead(t, "lp/"+name)
			longIfLarge(t, s)
			got, point, err := s.Optimize(t.Context())
			if err != nil || math.Abs(got/want-1) > 1e-9 {
				t.Fatalf("got %v and %v, want %v", got, err, want)
			}
			checkPoint(t, s, point)
			mustRound(t, closed(t, s), nil)
		})
	}
}

// The optima are HiGHS's, to seven digits. Short of the optimum a body keeps
// its dimension, however thin it gets; at the optimum, growth is fixed.
func TestGrowthNearItsOptimum(t *testing.T) {
	for _, c := range []struct {
		name      string
		optimum   float64
		dimension int
		long      bool
	}{
		{"e_coli_core.xml.gz", 0.8739215, 24, false}, {"iAB_RBC_283.xml.gz", 2.935561, 130, false},
		{"iLJ478.xml.gz", 0.2284068, 59, false}, {"iYO844.xml.gz", 0.1179664, 166, false},
		{"iMM904.xml.gz", 0.2878657, 288, false}, {"iAF1260.xml.gz", 0.7367009, 524, false},
		{"iJO1366.xml.gz", 0.9823718, 582, false}, {"JSON_with_inf_bounds.json", 1.173267, 4, false},
		{"mini_fbc1.xml", 30, 1, false}, {"yeast-GEM.mat", 0.08584394, 1124, true},
		{"iML1515.xml.gz", 0.8769972, 635, true}, {"Recon2.v04.mat", 3.198056, 2430, true},
		{"Recon3D_bigg.mat", 755.0032, 4861, true}, {"Human-GEM.mat", 124.8681, 4775, true},
		{"crhmc_Recon3.mat", 1000, 5335, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.long {
				testkit.Long(t)
			}
			s := mustRead(t, "models/"+c.name)
			best, _, err := s.Optimize(t.Context())
			if err != nil || math.Abs(best/c.optimum-1) > 1e-6 {
				t.Fatalf("got %v and %v, want %v", best, err, c.optimum)
			}
			s.Rows = append(s.Rows, polytope.Row{Terms: s.Objective.Terms, Upper: unlimited})
			growth := len(s.Rows) - 1
			for _, fraction := range []float64{0.9, 0.999999, 1} {
				s.Rows[growth].Lower = fraction * best
				r := mustRound(t, s, nil)
				if face := fraction == 1; face != (r.Dimension() < c.dimension) || face != (r.Rows[growth].Wall < 0) {
					t.Errorf("at %v: dimension %d, and growth is %+v", fraction, r.Dimension(), r.Rows[growth])
				}
			}
			s.Rows[growth].Lower = 1.000001 * best
			if _, err := s.Inspect(t.Context(), polytope.RoundOptions{}); !errors.Is(err, carom.ErrNoAnswer) {
				t.Errorf("past the optimum: %v", err)
			}
		})
	}
}

func TestRealEmptyBodies(t *testing.T) {
	for _, name := range []string{"lp/galenet.mps", "lp/woodinfe.mps", "models/mini_fbc2.xml", "polytopes/cdd_infeas.ine", "polytopes/lrs_inf.ine"} {
		t.Run(name, func(t *testing.T) { _ = mustClash(t, mustRead(t, name)) })
	}
	t.Run("no glucose", func(t *testing.T) {
		s, err := mustRead(t, "models/e_coli_core.xml.gz").WithKnockout("EX_glc__D_e")
		if err != nil {
			t.Fatal(err)
		}
		if first := mustClash(t, s).Bounds[0]; first.String() != "ATPM >= 8.39" {
			t.Errorf("the first bound is %v", first)
		}
	})
}

func TestRealUnboundedObjectives(t *testing.T) {
	for _, name := range []string{"lp/gas11.mps", "models/recon2_2_irr.mat"} {
		t.Run(name, func(t *testing.T) {
			s := mustRead(t, name)
			longIfLarge(t, s)
			_, _, err := s.Optimize(t.Context())
			if _, ok := errors.AsType[*polytope.UnboundedError](err); !ok {
				t.Errorf("got %v", err)
			}
			mustRound(t, closed(t, s), nil)
		})
	}
}

func TestInequalityFiles(t *testing.T) {
	const open, others = "sampleh1 sampleh7 sampleh8 allzero nonfull", "infeas inf prod_simplex_10_10"
	paths, _ := filepath.Glob(testkit.RealFile(t, "polytopes/*.ine"))
	for _, path := range paths {
		_, name, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".ine"), "_")
		if strings.Contains(others, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			s := mustRead(t, "polytopes/"+filepath.Base(path))
			bounded := closed(t, s)
			if mustRound(t, bounded, nil); (bounded != s) != strings.Contains(open, name) {
				t.Errorf("found unbounded: %v", bounded != s)
			}
		})
	}
}
