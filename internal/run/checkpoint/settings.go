package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/simd"
)

// Setting is something that a run's outcome depends on. Its name completes a
// sentence such as "the seed has changed".
type Setting struct{ Name, Value string }

// The settings that a command takes from a checkpoint unless its user gives them.
const (
	SeedName   = "seed"
	KernelName = "kernel"
)

// Set returns a setting whose value is short enough to show.
func Set(name string, value any) Setting { return Setting{name, fmt.Sprint(value)} }

// Seed is the setting of a run's seed.
func Seed(seed uint64) Setting { return Set(SeedName, seed) }

// Kernel is the setting of the instruction set in use, on which round-off depends.
func Kernel() Setting { return Set(KernelName, simd.Active()) }

// Recall returns the value that a setting has in the first sound record of a
// folder that holds it.
func Recall(folder, name string) (value string, found bool) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != extension {
			continue
		}
		_, settings, _ := open(filepath.Join(folder, entry.Name()))
		if value, found = lookUp(settings, name); found {
			break
		}
	}
	return value, found
}

// Recall returns the value that a setting has in the stored record, if that is sound.
func (r Record) Recall(name string) (value string, found bool) {
	_, settings, _ := open(r.Path())
	return lookUp(settings, name)
}

func lookUp(settings []Setting, name string) (value string, found bool) {
	if i := slices.IndexFunc(settings, func(s Setting) bool { return s.Name == name }); i >= 0 {
		return settings[i].Value, true
	}
	return "", false
}

// difference describes the first of the wanted settings that was saved otherwise.
func difference(saved, wanted []Setting) string {
	for _, now := range wanted {
		switch before, _ := lookUp(saved, now.Name); {
		case before == now.Value:
		case strings.HasPrefix(now.Value, digestPrefix):
			return fmt.Sprintf("the %s has changed", now.Name)
		default:
			return fmt.Sprintf("the %s was %q and is now %q", now.Name, before, now.Value)
		}
	}
	return ""
}

const digestPrefix = "sha256:"

// Digest sums up a setting that is too large to store.
type Digest struct {
	hash    hash.Hash
	scratch []byte
}

// Sum returns the setting that stands for whatever describe adds to a digest.
func Sum(name string, describe func(*Digest)) Setting {
	d := &Digest{hash: sha256.New()}
	describe(d)
	return Setting{name, fmt.Sprintf("%s%x", digestPrefix, d.hash.Sum(nil))}
}

// Text adds a string.
func (d *Digest) Text(text string) {
	d.Numbers(float64(len(text)))
	d.hash.Write([]byte(text))
}

// Numbers adds numbers. The two zeros count as one, as they do in a record.
func (d *Digest) Numbers(values ...float64) {
	d.scratch = d.scratch[:0]
	for _, value := range values {
		d.scratch = binary.LittleEndian.AppendUint64(d.scratch, math.Float64bits(value+0))
	}
	d.hash.Write(d.scratch)
}
