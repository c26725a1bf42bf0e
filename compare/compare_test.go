package compare_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/internal/testing/testdraws"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

var normal = testdraws.Normal

// runs lets a run fail its verdict, as one in a hundred good ones may.
func runs(t *testing.T, a, b *testdraws.Run, options compare.Options) *compare.Result {
	t.Helper()
	result, err := compare.Runs(t.Context(), a, b, options)
	if result == nil {
		t.Fatal(err)
	}
	return result
}

func named(r *compare.Result, name string) compare.Change {
	return r.Changes[slices.IndexFunc(r.Changes, func(c compare.Change) bool { return c.Name == name })]
}

func TestEqualLawsYieldNoDiscoveries(t *testing.T) {
	laws := []func(float64) float64{normal(0, 1), math.Exp, distuv.UnitNormal.CDF, math.Round}
	for _, c := range []struct {
		chains, length int
		tau            float64
	}{{8, 125, 1.5}, {1, 100, 1}, {4, 500, 12}} {
		build := func(seed int) *testdraws.Run {
			run := testdraws.New(uint64(seed), c.chains, c.length, c.tau)
			for j := range 40 * testkit.Length() {
				run.Add(fmt.Sprint(j), laws[j%len(laws)])
			}
			return run
		}
		found, foundByRows := 0, 0
		for pair := range 100 {
			result := runs(t, build(2*pair), build(2*pair+1), compare.Options{})
			found += min(result.Discoveries, 1)
			limit := 4 / math.Sqrt(float64(c.chains*c.length)/2)
			if slices.ContainsFunc(result.Changes, func(c compare.Change) bool { return math.Abs(c.Effect.Value) > limit }) {
				foundByRows++
			}
		}
		t.Logf("%+v: discoveries in %d of 100 pairs", c, found)
		if found > 8 {
			t.Errorf("%+v: too many", c)
		}
		if c.tau > 10 && foundByRows < 90 {
			t.Errorf("a test that counts rows errs in only %d pairs, so this one shows little", foundByRows)
		}
	}
}

func TestAShortRunThatMissesATailIsNoDiscovery(t *testing.T) {
	laws := []func(float64) float64{
		func(z float64) float64 { return math.Exp(1.5 * z) },
		func(z float64) float64 { return max(0, z-2.3) },
	}
	short, long := testdraws.New(1, 1, 150, 1), testdraws.New(2, 4, 500, 1)
	for j := range 300 {
		short.Add(fmt.Sprint(j), laws[j%2])
		long.Add(fmt.Sprint(j), laws[j%2])
	}
	if found := runs(t, short, long, compare.Options{}).Discoveries; found > 0 {
		t.Errorf("%d false discoveries", found)
	}
}

func TestErrorBarsCover(t *testing.T) {
	const variables = 300
	phi := distuv.UnitNormal.CDF
	exponential := func(mean float64) func(float64) float64 {
		return func(z float64) float64 { return -mean * math.Log(phi(z)) }
	}
	for _, c := range []struct {
		name                   string
		a, b                   func(float64) float64
		shift, effect, overlap float64
	}{
		{"equal", normal(0, 1), normal(0, 1), 0, 0, 1},
		{"slightly shifted", normal(0, 1), normal(0.2, 1), 0.2, 0.2, 2 * phi(-0.1)},
		{"shifted", normal(0, 1), normal(1, 1), 1, 1, 2 * phi(-0.5)},
		{"a little wider", normal(0, 1), normal(0, 1.25), 0, 0, 0.89245},
		{"far", normal(0, 1), normal(5, 1), 5, 5, 2 * phi(-2.5)},
		{"skewed", exponential(1), exponential(2), 1, 1 / math.Sqrt(2.5), 0.75},
		{"wider", phi, func(z float64) float64 { return 2*phi(z) - 0.5 }, 0, 0, 0.5},
	} {
		a, b := testdraws.New(1, 4, 500, 3), testdraws.New(2, 8, 150, 1)
		for j := range variables {
			a.Add(fmt.Sprint(j), c.a)
			b.Add(fmt.Sprint(j), c.b)
		}
		var covered [3]float64
		for _, change := range runs(t, a, b, compare.Options{}).Changes {
			for k, e := range []compare.Estimate{change.Shift, change.Effect, change.Overlap} {
				if math.Abs(e.Value-[]float64{c.shift, c.effect, c.overlap}[k]) <= 1.96*e.StandardError {
					covered[k] += 1.0 / variables
				}
			}
		}
		t.Logf("%s: 95%% intervals of shift, effect and overlap cover %.3f", c.name, covered)
		if slices.Min(covered[:]) < 0.91 || max(covered[0], covered[1]) > 0.99 {
			t.Errorf("%s: wrong coverage", c.name)
		}
	}
}

func conditions() (a, b *testdraws.Run) {
	a, b = testdraws.New(1, 4, 500, 2), testdraws.New(2, 4, 500, 2)
	a.Add("lost", normal(0, 1))
	b.Add("gained", normal(0, 1))
	for _, v := range []struct {
		name string
		a, b func(float64) float64
	}{
		{"blocked", normal(0, 0), normal(0, 1e-15)},
		{"same", normal(1, 1), normal(1, 1)},
		{"wider", normal(0, 1), normal(0, 2)},
		{"slight", normal(0, 1), normal(0.25, 1)},
		{"pinned at the mean", normal(0, 1), normal(0, 0)},
		{"=knocked out", normal(3, 1), normal(0, 0)},
		{"reset", normal(1, 0), normal(2, 0)},
	} {
		a.Add(v.name, v.a)
		b.Add(v.name, v.b)
	}
	return a, b
}

func TestEachKindOfChange(t *testing.T) {
	a, b := conditions()
	r := runs(t, a, b, compare.Options{})
	if r.Tested != 6 || r.Discoveries != 5 || !reflect.DeepEqual([][]string{r.A.Only, r.B.Only}, [][]string{{"lost"}, {"gained"}}) {
		t.Errorf("got %+v", r)
	}
	for rank, name := range map[int]string{0: "=knocked out", 4: "slight", 5: "same", 6: "blocked"} {
		if r.Changes[rank].Name != name {
			t.Errorf("rank %d is %q, want %q", rank, r.Changes[rank].Name, name)
		}
	}
	for _, name := range []string{"reset", "=knocked out", "pinned at the mean"} {
		if overlap := named(r, name).Overlap.Value; overlap > 1e-12 {
			t.Errorf("%s has overlap %v", name, overlap)
		}
	}
	if strict := runs(t, a, b, compare.Options{MinEffect: 0.4}); named(strict, "slight").Discovery || strict.Discoveries != 4 {
		t.Errorf("a least effect leaves %d discoveries", strict.Discoveries)
	}
}

func TestTableIsTheSameOnAnyThreads(t *testing.T) {
	a, b := conditions()
	var one, three strings.Builder
	err := errors.Join(
		runs(t, a, b, compare.Options{Threads: 1}).WriteTable(&one, ','),
		runs(t, a, b, compare.Options{Threads: 3}).WriteTable(&three, ','))
	if err != nil || one.String() != three.String() || !strings.Contains(one.String(), "\n'=knocked out,true,") {
		t.Errorf("%v\n%s\n%s", err, &one, &three)
	}
}

func TestTroubleIsReported(t *testing.T) {
	good := testdraws.New(1, 4, 200, 1).Add("x", normal(0, 1))
	drifting := testdraws.New(2, 1, 800, 1).Derive("x", func(row int) float64 { return float64(row) })
	if r, err := compare.Runs(t.Context(), good, drifting, compare.Options{}); r == nil || !errors.Is(err, carom.ErrNotConverged) {
		t.Errorf("a drifting run gave %v", err)
	}
	for want, b := range map[string]*testdraws.Run{
		"share no variable": testdraws.New(2, 4, 200, 1).Add("y", normal(0, 1)),
		"B has 8 draws":     testdraws.New(2, 4, 2, 1).Add("x", normal(0, 1)),
		"too large":         testdraws.New(2, 4, 200, 1).Add("x", normal(0, 1e200)),
	} {
		if _, err := compare.Runs(t.Context(), good, b, compare.Options{}); !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
