package replications_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/carom-mc/carom/internal/app/replications"
)

// Any list that is read names two or more systems, each once and fit to be sent on a line.
func FuzzReadNames(f *testing.F) {
	f.Add("# plans\nfast\r\n\nslow lane\n", false)
	f.Add("Plans\n\nsystem\nfast\n\"slow, safe\"\n", true)
	f.Add("cost;Name\n1,5;fast\n2;slow\n", true)
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string, sheet bool) {
		path := filepath.Join(folder, "systems.txt")
		if sheet {
			path = filepath.Join(folder, "systems.csv")
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		names, err := replications.ReadNames(path)
		if err != nil {
			if !strings.Contains(err.Error(), path) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		unfit := func(name string) bool { return name == "" || strings.ContainsFunc(name, unicode.IsControl) }
		if len(names) < 2 || slices.ContainsFunc(names, unfit) || len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
			t.Errorf("got %q", names)
		}
	})
}
