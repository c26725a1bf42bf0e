package format_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// writeBomb writes a gzip file that inflates to head and then 8 GiB of filler.
func writeBomb(t *testing.T, name, head, filler string) string {
	member := func(content string) []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, content)
		_ = w.Close()
		return packed.Bytes()
	}
	path := filepath.Join(t.TempDir(), name+".gz")
	content := append(member(head), bytes.Repeat(member(strings.Repeat(filler, (4<<20)/len(filler))), 2048)...)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// refusedWithin reads a bomb, and checks how far the process's memory grows.
func refusedWithin(t *testing.T, megabytes uint64, bombs [][3]string) {
	for _, bomb := range bombs {
		t.Run(fmt.Sprintf("%s %q", bomb[0], bomb[2]), func(t *testing.T) {
			path := writeBomb(t, bomb[0], bomb[1], bomb[2])
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			_, err := format.ReadModel(path)
			runtime.ReadMemStats(&after)
			if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), "limit") {
				t.Errorf("got %v, want a refusal that names a limit", err)
			}
			if grown := (after.Sys - before.Sys) >> 20; grown > megabytes {
				t.Errorf("memory grew by %d MiB", grown)
			}
		})
	}
}

func TestEndlessPiecesAreRefused(t *testing.T) {
	refusedWithin(t, 200, [][3]string{
		{"a.xml", "<sbml>", " "},
		{"a.xml", "<sbml><rdf:RDF>", "x"},
		{"a.xml", "<sbml>", "<model>"},
		{"a.json", `{"reactions": [`, " "},
		{"a.lp", "min\n", "x"},
		{"a.mps", "NAME\n", "\n"},
		{"a.ine", "begin\n2 2 real\n", "1 "},
	})
}

func TestEndlessModelsAreRefused(t *testing.T) {
	testkit.Long(t)
	refusedWithin(t, 900, [][3]string{
		{"a.csv", "", "1,"},
		{"a.csv", "", "\xff"},
		{"a.csv", "", "\r"},
		{"a.xml", "<sbml>", "<a>"},
		{"a.xml", "<sbml>", "<rdf:RDF/>"},
		{"a.xml", "<sbml>", "<reaction/>"},
		{"a.xml", "<sbml>", "<species/>"},
		{"a.xml", "<sbml><reaction><listOfProducts>", "<speciesReference/>"},
		{"a.xml", "<sbml>", `<species id="` + strings.Repeat("x", 1000) + `"/>`},
		{"a.json", `{"genes": [`, "{},"},
		{"a.yml", "", "- a\n"},
		{"a.lp", "min\nst\n", "x<1\n"},
		{"a.lp", "min\n", "+x+x+x+x+x+x+x+x\n"},
		{"a.lp", "min\n", "+0+0+0+0+0+0+0+0+0+0+0+0+0+0+0+0\n"},
		{"a.lp", "min\nst\n", strings.Repeat("c", 1000) + ":x<1\n"},
		{"a.mps", "ROWS\n N c\n N d\nCOLUMNS\n", " x d 1\n"},
		{"a.ine", "begin\n***** 100 real\n", "1 1 1 1 1 1 1 1 1 1\n"},
	})
}
