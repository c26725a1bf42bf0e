package volume_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/volume"
)

func TestPublishedVolumes(t *testing.T) {
	for name, want := range map[string]float64{
		"cdd_cross8": 2.0 / 315, "cdd_reg24-5": 0.5, "cdd_dodeca": 3.416407865, "cdd_origin": 1,
		"lrs_ep": 401888221.0 / 30488290624, "lrs_mp5a": 71.0 / 28350, "lrs_mp5": 4.0 / 1701, "lrs_perm5": 125 * math.Sqrt(5),
		"vinci_cc_8_7": 27.5625, "vinci_ccp_5": 2.311675485009, "vinci_ccp_6": 1.345795935595, "vinci_Fm_5": 7109.485714286,
		"vinci_rh_8_25": 785.9885583811, "vinci_rh_10_30": 2015.583694435, "vinci_rv_8_14": 2.156554925444e20,
		"volesti_birk4": 11.0 / 11340, "volesti_birk5": 2.254993252e-07, "volesti_birk10": 8.782005031e-55,
		"volesti_skinny_cube10": 102400,
	} {
		system := lawtest.Must(format.ReadModel(testkit.RealFile(t, "polytopes/"+name+".ine")))
		r := requireLog(t, name, volume.Polytope, system, volume.Options{Error: 0.02 / math.Sqrt(float64(testkit.Length()))}, math.Log(want))
		t.Logf("%s: off by %.4f ± %.4f", name, r.LogVolume-math.Log(want), r.StandardError)
	}
}

func TestAProductOfSimplicesOnceItsHeaderIsMended(t *testing.T) {
	text := lawtest.Must(os.ReadFile(testkit.RealFile(t, "polytopes/volesti_prod_simplex_10_10.ine")))
	path := filepath.Join(t.TempDir(), "mended.ine")
	if err := os.WriteFile(path, bytes.Replace(text, []byte("21 21"), []byte("22 21"), 1), 0o666); err != nil {
		t.Fatal(err)
	}
	requireLog(t, path, volume.Polytope, lawtest.Must(format.ReadModel(path)), volume.Options{Error: 0.02}, 2*simplex(10).LogVolume)
}

func TestTwoSeedsAgreeOnAGenomeScaleModel(t *testing.T) {
	system := lawtest.Must(format.ReadModel(testkit.RealFile(t, "models/iJO1366.json.gz")))
	goal := max(0.4/float64(testkit.Length()), 0.1)
	a := lawtest.Must(volume.Polytope(t.Context(), system, volume.Options{Error: goal, Seed: 1}))
	b := lawtest.Must(volume.Polytope(t.Context(), system, volume.Options{Error: goal, Seed: 2}))
	t.Logf("%.3f ± %.3f and %.3f ± %.3f", a.LogVolume, a.StandardError, b.LogVolume, b.StandardError)
	if a.Dimension != 582 || max(a.StandardError, b.StandardError) > goal || math.Abs(a.LogVolume-b.LogVolume) > 3*math.Hypot(a.StandardError, b.StandardError) {
		t.Error("the two runs disagree")
	}
}
