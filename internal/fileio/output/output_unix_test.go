//go:build unix

package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/carom-mc/carom"
)

func TestAReplacedFileKeepsItsMode(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o664, 0o755} {
		path := filepath.Join(t.TempDir(), "a.csv")
		if err := errors.Join(os.WriteFile(path, nil, mode), os.Chmod(path, mode), Write(path, writing("new", nil))); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(path); err != nil || info.Mode() != mode {
			t.Errorf("mode %v became %v (%v)", mode, info.Mode(), err)
		}
	}
}

func TestALinkStaysALink(t *testing.T) {
	t.Chdir(t.TempDir())
	// The link lies in a linked folder, and leads at first to nothing.
	err := errors.Join(os.MkdirAll("far/links", 0o777), os.Mkdir("far/store", 0o777),
		os.Symlink("far/links", "near"), os.Symlink("../store/a.csv", "near/link.csv"), os.Symlink("loop", "loop"))
	for _, text := range []string{"first", "second"} {
		if err = errors.Join(err, Write("near/link.csv", writing(text, nil))); err != nil {
			t.Fatal(err)
		}
		holdsOnly(t, "far/store/a.csv", text)
	}
	if _, err := os.Readlink("near/link.csv"); err != nil {
		t.Error(err)
	}
	if err := Write("loop", writing("", nil)); !errors.Is(err, carom.ErrInvalid) {
		t.Errorf("a link to itself gave %v", err)
	}
}
