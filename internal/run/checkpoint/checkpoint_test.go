package checkpoint_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/run/checkpoint"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want a refusal with %q", err, words)
	}
}

func sumOf(x float64) checkpoint.Setting {
	return checkpoint.Sum("model", func(d *checkpoint.Digest) { d.Numbers(x) })
}

func TestAValueIsComputedOnceForItsSettings(t *testing.T) {
	folder, calls := filepath.Join(t.TempDir(), "new"), 0
	reuse := func(settings ...checkpoint.Setting) error {
		value, err := checkpoint.Reuse(checkpoint.Record{Folder: folder, Name: "a", Settings: settings}, func() ([]float64, error) {
			calls++
			return []float64{1, math.Inf(1)}, nil
		})
		if err == nil && !slices.Equal(value, []float64{1, math.Inf(1)}) {
			t.Errorf("got %v", value)
		}
		return err
	}
	must(t, reuse(checkpoint.Seed(7), sumOf(0)))
	must(t, reuse(checkpoint.Seed(7), sumOf(math.Copysign(0, -1))))
	refused(t, reuse(checkpoint.Seed(8), sumOf(0)), `the seed was "7" and is now "8"`)
	refused(t, reuse(checkpoint.Seed(7), sumOf(1)), "the model has changed")
	if seed, _ := checkpoint.Recall(folder, checkpoint.SeedName); calls != 1 || seed != "7" {
		t.Errorf("computed %d times, and the seed is %q", calls, seed)
	}
}

func TestAnyDamageToARecordIsNamed(t *testing.T) {
	record := checkpoint.Record{Folder: t.TempDir(), Name: "a", Settings: []checkpoint.Setting{checkpoint.Seed(1)}}
	must(t, record.Save([]int{1, 2, 3}))
	whole, err := os.ReadFile(record.Path())
	must(t, err)
	load := func(content []byte) error {
		must(t, os.WriteFile(record.Path(), content, 0o666))
		_, err := record.Load(new([]int))
		return err
	}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x10
		refused(t, load(flipped), "a.ckpt is damaged")
		refused(t, load(whole[:i]), "a.ckpt is damaged")
	}
	refused(t, load(bytes.Replace(whole, []byte("checkpoint 1"), []byte("checkpoint 2"), 1)), "format version 2")
	must(t, load(whole))
}

func TestALogKeepsOnlyWhatWasVouchedFor(t *testing.T) {
	folder := t.TempDir()
	add := func(log checkpoint.Log, text string) checkpoint.Log {
		longer, err := log.Append(folder, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
		must(t, err)
		return longer
	}
	first := add(checkpoint.Log{}, "one ")
	add(first, "lost to a kill")
	log := add(first, "two")
	var content []byte
	read := func(r io.Reader) (err error) {
		content, err = io.ReadAll(r)
		return err
	}
	if err := log.Replay(folder, read); err != nil || string(content) != "one two" {
		t.Fatalf("got %q, %v", content, err)
	}

	path := filepath.Join(folder, "draws-0.ckptlog")
	must(t, os.WriteFile(path, []byte("one twO"), 0o666))
	refused(t, log.Replay(folder, read), "draws-0.ckptlog is damaged: its checksum")
	must(t, os.Truncate(path, 5))
	refused(t, log.Replay(folder, read), "5 of its 7 bytes")
	add(checkpoint.Log{Generation: 1}, "afresh").RemoveOthers(folder)
	refused(t, log.Replay(folder, read), "draws-0.ckptlog is missing")
}

func TestOneRunAtATimeHoldsAFolder(t *testing.T) {
	folder := t.TempDir()
	unlock, err := checkpoint.Lock(folder)
	must(t, err)
	_, err = checkpoint.Lock(folder)
	refused(t, err, "in use by another run")
	unlock()
	unlock, err = checkpoint.Lock(folder)
	must(t, err)
	unlock()
}
