package carom_test

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/carom-mc/carom"

// layers lists the folders from the bottom up, as ARCHITECTURE.md does. A package
// may import those of its own layer and of the layers below.
var layers = [][]string{
	{".", "internal/fault", "internal/suggest", "internal/lazy", "internal/radix", "internal/simd", "internal/run", "internal/fileio"},
	{"internal/linalg"},
	{"internal/geometry"},
	{"polytope", "body", "graph", "diagnose"},
	{"walk", "internal/engine", "internal/drawfile"},
	{"sample", "volume", "optimize", "normal", "discrete", "markov", "selection"},
	{"format"},
	{"compare", "internal/survey"},
	{"internal/app"},
	{"cmd"},
	{"internal/testing", "bench"},
}

// layerOf returns the layer of a package's folder, or -1 if it has none.
func layerOf(folder string) int {
	for {
		layer := slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, folder) })
		if folder = path.Dir(folder); layer >= 0 || folder == "." {
			return layer
		}
	}
}

// list returns, for each package that matches, its folder and those of the module's
// packages in a field of 'go list'.
func list(t *testing.T, field, pattern string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	found := make(map[string][]string)
	for line := range strings.Lines(string(out)) {
		var folders []string
		for name := range strings.FieldsSeq(line) {
			if folder, own := strings.CutPrefix(name, module); own {
				folders = append(folders, path.Clean("."+folder))
			}
		}
		found[folders[0]] = folders[1:]
	}
	return found
}

func TestImportsRunDownwards(t *testing.T) {
	for folder, imports := range list(t, "Imports", "./...") {
		if layerOf(folder) < 0 {
			t.Errorf("%s is in no layer", folder)
		}
		for _, imported := range imports {
			if layerOf(imported) > layerOf(folder) {
				t.Errorf("%s imports %s, which lies above it", folder, imported)
			}
		}
	}
}

func TestSamplingLinksNoReader(t *testing.T) {
	for _, linked := range list(t, "Deps", "./sample")["sample"] {
		if slices.Contains([]string{"internal/fileio/input", "internal/fileio/table"}, linked) {
			t.Errorf("sample links %s", linked)
		}
	}
}

func TestTheArchitectureNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("ARCHITECTURE.md")
	if err != nil {
		t.Fatal(err)
	}
	for folder := range list(t, "Imports", "./...") {
		name := path.Base(folder) + "`"
		if folder != "." && !strings.HasPrefix(folder, "bench/") && !strings.Contains(string(page), "`"+name) && !strings.Contains(string(page), "/"+name) {
			t.Errorf("ARCHITECTURE.md does not name %s", folder)
		}
	}
}
