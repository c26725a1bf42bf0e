package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/carom-mc/carom"
)

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, failure := io.WriteString(w, text)
		return errors.Join(failure, err)
	}
}

func holdsOnly(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); err != nil || string(got) != want || len(entries) != 1 {
		t.Fatalf("the folder has %d files, and the output %d bytes (%v)", len(entries), len(got), err)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path, full := filepath.Join(t.TempDir(), "a.csv"), errors.New("no space left")
	if err := Write(path, writing("old", nil)); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, writing(strings.Repeat("new", 1<<20), full)); !errors.Is(err, full) {
		t.Fatalf("got %v", err)
	}
	holdsOnly(t, path, "old")
}

func TestAKilledWritersLeftoverIsRemoved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	write := func(path string) error { return Write(path, writing("whole", nil)) }
	for _, next := range []func(path string) error{write, Check} {
		leftover, err := begin(path)
		if err != nil {
			t.Fatal(err)
		}
		leftover.release()
		if err = errors.Join(leftover.Close(), next(path)); err != nil {
			t.Fatal(err)
		}
		holdsOnly(t, path, "whole")
	}
}

func TestWritersOfOneFileAllEndWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	var writers errgroup.Group
	for range 200 {
		writers.Go(func() error { return errors.Join(Check(path), Write(path, writing("whole", nil))) })
	}
	if err := writers.Wait(); err != nil {
		t.Fatal(err)
	}
	holdsOnly(t, path, "whole")
}

func TestPlacesThatCannotBeWrittenAreTheUsersMistake(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing", "a.csv")} {
		if err := Check(path); !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
