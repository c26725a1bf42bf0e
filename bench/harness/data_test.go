//go:build unix

package harness

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/polytope"
)

func TestFilesAreFetchedCheckedOrGenerated(t *testing.T) {
	const box = "Minimize\nBounds\n0 <= x <= 1\nEnd\n"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, box) }))
	defer server.Close()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	*folder, *mirror = "", server.URL
	sources = fmt.Sprintf("box.lp.gz\ta/box.lp\t%x\nforged.lp\ta/box.lp\t00\nforged.mat\ta/box.lp\t00\t200\n", sha256.Sum256([]byte(box)))

	if system, err := format.ReadModel(Data("box.lp.gz")); err != nil || len(system.Variables) != 1 {
		t.Errorf("the fetched file gave %v", err)
	}
	if paths := DataLike("*.lp*"); len(paths) != 1 || filepath.Base(paths[0]) != "box.lp.gz" {
		t.Errorf("a file with the wrong checksum was kept: %v", paths)
	}
	network, err := format.ReadModel(Data("forged.mat"))
	if err != nil {
		t.Fatal(err)
	}
	if shape, err := network.Inspect(t.Context(), polytope.RoundOptions{}); err != nil || len(network.Variables) != 200 || shape.Dimension < 40 {
		t.Errorf("the stand-in has %d variables, and %+v (%v)", len(network.Variables), shape, err)
	}
}
