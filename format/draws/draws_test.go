package draws_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

var extensions = []string{".csv", ".tsv.gz", ".npz", ".parquet"}

// matrix is a source that repeats its values for as many rows as it claims.
type matrix struct {
	names          []string
	chains, length int
	values         []float64
	failAt         int
}

var errSource = errors.New("the source failed")

func (m *matrix) Names() []string             { return m.names }
func (m *matrix) Shape() (chains, length int) { return m.chains, m.length }

func (m *matrix) Rows(first int, dst []float64) error {
	if m.failAt > 0 && first >= m.failAt {
		return errSource
	}
	for at := first * len(m.names) % len(m.values); len(dst) > 0; at = 0 {
		dst = dst[copy(dst, m.values[at:]):]
	}
	return nil
}

// fluxes resembles a metabolic model: a third of its columns are zero, and a
// quarter equal another up to sign.
func fluxes(variables, chains, length int) *matrix {
	m := &matrix{chains: chains, length: length, values: make([]float64, variables*min(chains*length, 997))}
	for j := range variables {
		m.names = append(m.names, fmt.Sprint("v", j))
	}
	r := random.New(1)
	for i := range m.values {
		switch j := i % variables; {
		case j%12 < 5:
			m.values[i] = r.NormFloat64() * math.Pow10(j%7-4)
		case j%12 < 8:
			m.values[i] = m.values[i-5] * float64(1-j%2*2)
		}
	}
	return m
}

func allRows(s draws.Source) []uint64 {
	chains, length := s.Shape()
	rows := make([]float64, chains*length*len(s.Names()))
	_ = s.Rows(0, rows)
	bits := make([]uint64, len(rows))
	for i, x := range rows {
		bits[i] = math.Float64bits(x)
	}
	return bits
}

type failer interface{ Fatalf(string, ...any) }

func write(t failer, path string, s draws.Source, info draws.Info, threads int) []byte {
	if err := draws.Write(context.Background(), path, s, info, threads); err != nil {
		t.Fatalf("%v", err)
	}
	content, _ := os.ReadFile(path)
	return content
}

func readBack(t failer, path string, want draws.Source) *draws.Run {
	run, err := draws.Read(context.Background(), path)
	if err != nil {
		t.Fatalf("%v", err)
	}
	if !slices.Equal(run.Names(), want.Names()) || !slices.Equal(allRows(run), allRows(want)) {
		t.Fatalf("%s came back changed, with names %.20q", path, run.Names())
	}
	return run
}

func TestAnyRunComesBackExactly(t *testing.T) {
	folder := t.TempDir()
	name := rapid.OneOf(rapid.StringMatching(`['=+@\t-]{0,2}[a-cé😀][a-c,;"<=\t ]{0,4}[a-c]`), rapid.Just("two\nlines"))
	value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 0.1, -0.1, math.MaxFloat64, 5e-324}))
	testkit.Property(t, func(t *rapid.T) {
		m := &matrix{
			names:  rapid.SliceOfNDistinct(name, 1, 6, rapid.ID).Draw(t, "names"),
			chains: rapid.IntRange(1, 3).Draw(t, "chains"),
			length: rapid.IntRange(1, 5).Draw(t, "length"),
			values: rapid.SliceOfN(value, 1, 40).Draw(t, "values"),
		}
		path := filepath.Join(folder, "run"+rapid.SampledFrom(extensions).Draw(t, "extension"))
		write(t, path, m, draws.Info{Converged: true}, 0)
		readBack(t, path, m)
	})
}

func TestColumnsThatOnlySeemAlike(t *testing.T) {
	m, path := fluxes(48, 1, 100), filepath.Join(t.TempDir(), "run.csv")
	for k, j := range []int{0, 5, 11, 23, 46} {
		m.values[48*(10+k/2)+j] = 0.125 + float64(k)
	}
	write(t, path, m, draws.Info{}, 1)
	readBack(t, path, m)
}

func TestBytesDoNotDependOnThreads(t *testing.T) {
	m := fluxes(600, 3, 301)
	for _, extension := range extensions {
		path := filepath.Join(t.TempDir(), "run"+extension)
		if !bytes.Equal(write(t, path, m, draws.Info{}, 1), write(t, path, m, draws.Info{}, 3)) {
			t.Errorf("%s differs", extension)
		}
		if run := readBack(t, path, m); len(run.Column(11)) != 1 {
			t.Errorf("%s: a fixed column is held in full", extension)
		}
	}
}

func TestParquetOfSeveralGroups(t *testing.T) {
	m, path := fluxes(1000, 1, 8500), filepath.Join(t.TempDir(), "run.parquet")
	write(t, path, m, draws.Info{}, 0)
	readBack(t, path, m)
}

func TestInfoAndChainsAreKept(t *testing.T) {
	m := fluxes(2, 4, 10)
	info := draws.Info{
		Reason: "too short", Seed: math.MaxUint64, Walk: "billiard", Model: "<m>", Dimension: 2, MinESS: 12.5, MaxRHat: 1.2,
		Lower: []float64{math.Inf(-1), 0}, Upper: []float64{1, math.Inf(1)}, Notes: []string{"é"},
	}
	for _, extension := range []string{".npz", ".parquet"} {
		path := filepath.Join(t.TempDir(), "run"+extension)
		write(t, path, m, info, 0)
		run := readBack(t, path, m)
		if chains, length := run.Shape(); chains != 4 || length != 10 || !reflect.DeepEqual(*run.Info, info) {
			t.Errorf("%s: %d × %d, %+v", extension, chains, length, run.Info)
		}
	}
}

func filesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestMarkerFollowsTheRun(t *testing.T) {
	m, folder := fluxes(2, 1, 5), t.TempDir()
	path := filepath.Join(folder, "run.csv")
	write(t, path, m, draws.Info{Reason: "too short"}, 0)
	if info := readBack(t, path, m).Info; info == nil || info.Converged || info.Reason != "too short" {
		t.Errorf("the marker reads as %+v", info)
	}
	write(t, path, m, draws.Info{Converged: true}, 0)
	if files := filesIn(folder); len(files) != 1 || readBack(t, path, m).Info != nil {
		t.Errorf("a converged run left %v", files)
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	failing := fluxes(600, 1, 2000)
	failing.failAt = 600
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, extension := range extensions {
		folder, old := t.TempDir(), fluxes(2, 1, 5)
		path := filepath.Join(folder, "run"+extension)
		write(t, path, old, draws.Info{Converged: true}, 0)
		if err := draws.Write(t.Context(), path, failing, draws.Info{}, 3); !errors.Is(err, errSource) {
			t.Errorf("%s: %v", extension, err)
		}
		if err := draws.Write(ended, path, failing, draws.Info{}, 3); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", extension, err)
		}
		readBack(t, path, old)
		if files := filesIn(folder); len(files) != 1 {
			t.Errorf("%s: left %v", extension, files)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	m := &matrix{names: []string{"=1+1", "@x", "-y", "'=z", "'plain"}, chains: 1, length: 1, values: []float64{-1.5}}
	got := string(write(t, filepath.Join(t.TempDir(), "run.csv"), m, draws.Info{}, 0))
	if want := "'=1+1,'@x,'-y,''=z,'plain\n-1.5,-1.5,-1.5,-1.5,-1.5\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestCheck(t *testing.T) {
	folder := t.TempDir()
	for name, good := range map[string]bool{"a.CSV": true, "a.npz": true, "a.txt": false, "a.npz.gz": false, "no/a.csv": false} {
		if err := drawfile.Check(filepath.Join(folder, name)); (err == nil) != good || (err != nil && !errors.Is(err, carom.ErrInvalid)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func save(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTablesAsUsersSaveThem(t *testing.T) {
	for content, names := range map[string]string{
		"\ufeffa,b\r\n1.5,2\r\n\r\n,\r\n-3,4e-1\r\n":         "a b",
		"Run of Monday\n\na;b\n1,5;2\n-3;0,4\n":              "a b",
		",a,b\n0,1.5,2\n1,-3,0.4\n":                          "a b",
		"\"a\",\"b\",\n\"1,5\",\"2\",\n\"-3\",\"0.4\",":      "a b",
		"a, b\n 1.5, 2 \n-3, 0.4\n":                          "a b",
		"\"\"\t\"a\"\t\"b\"\n\"1\"\t1.5\t2\n\"2\"\t-3\t.4\n": "a b",
		",0,1\n0,1.5,2\n1,-3,0.4\n":                          "0 1",
		"1.5,2\n-3,0.4\n":                                    "x1 x2",
	} {
		want := &matrix{names: strings.Fields(names), chains: 1, length: 2, values: []float64{1.5, 2, -3, 0.4}}
		readBack(t, save(t, "run.csv", []byte(content)), want)
	}
}

func TestBadTablesAreExplained(t *testing.T) {
	for content, want := range map[string]string{
		"":                  "empty",
		"a,b\n":             "no draws",
		"a,a\n1,2\n":        `columns 1 and 2 are both named "a"`,
		"a,b\n1,2\n3\n":     "line 3, column 2: a value is missing",
		"a,b\n1,2,3\n":      "line 2, column 3: this column has no name",
		"a,b\n1,x\n3,4\n":   `line 2, column 2: "x"`,
		"a,b\n1,2\n3,NaN\n": "line 3, column 2",
	} {
		_, err := draws.Read(t.Context(), save(t, "run.csv", []byte(content)))
		if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestDamagedFilesAreRefusedOrRead(t *testing.T) {
	for _, extension := range []string{".npz", ".parquet"} {
		path := filepath.Join(t.TempDir(), "run"+extension)
		whole := write(t, path, fluxes(9, 2, 4), draws.Info{Converged: true}, 0)
		for at := range whole {
			changed := slices.Clone(whole)
			changed[at] ^= 1 << (at % 8)
			for _, content := range [][]byte{changed, whole[:at]} {
				if err := os.WriteFile(path, content, 0o600); err != nil {
					t.Fatal(err)
				}
				run, err := draws.Read(t.Context(), path)
				if err == nil && len(content) == len(whole) {
					allRows(run)
				} else if !errors.Is(err, carom.ErrInvalid) {
					t.Fatalf("%s, byte %d: %v", extension, at, err)
				}
			}
		}
	}
}

func BenchmarkFormats(b *testing.B) {
	m := fluxes(2583, 14, 1000)
	for _, extension := range []string{".csv", ".npz", ".parquet"} {
		path := filepath.Join(b.TempDir(), "run"+extension)
		b.Run("write"+extension, func(b *testing.B) {
			for b.Loop() {
				if err := draws.Write(b.Context(), path, m, draws.Info{Converged: true}, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run("read"+extension, func(b *testing.B) {
			for b.Loop() {
				if _, err := draws.Read(b.Context(), path); err != nil {
					b.Skip("run the benchmark of writing first")
				}
			}
		})
	}
}
