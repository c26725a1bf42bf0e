package draws_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format/draws"
)

func FuzzRead(f *testing.F) {
	folder := f.TempDir()
	for kind, extension := range extensions {
		path := filepath.Join(folder, "seed"+extension)
		err := draws.Write(f.Context(), path, fluxes(7, 2, 3), draws.Info{Converged: true}, 1)
		content, unread := os.ReadFile(path)
		if err = errors.Join(err, unread); err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(kind), content)
	}
	f.Fuzz(func(t *testing.T, kind uint8, content []byte) {
		path := filepath.Join(folder, "run"+extensions[int(kind)%len(extensions)])
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		run, err := draws.Read(t.Context(), path)
		if err != nil && !errors.Is(err, carom.ErrInvalid) {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		chains, length := run.Shape()
		for j := range run.Described() {
			if held := len(run.Column(j)); held != 1 && held != chains*length {
				t.Fatalf("column %d has %d of %d draws", j, held, chains*length)
			}
		}
	})
}
