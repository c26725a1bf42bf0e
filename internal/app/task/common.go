package task

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// Common holds the settings that tasks share.
type Common struct {
	Seed uint64
	// SeedGiven says that the user chose the seed.
	SeedGiven bool
	Threads   int
	// TimeLimited says that the user has set the time, which work may then use up.
	TimeLimited bool
	// Output is a file and Checkpoint a folder. Either may be empty.
	Output, Checkpoint string
	Progress           carom.ProgressFunc

	inBatch bool
}

// FreshSeed gives a seed that is short enough to retype, and exact in any JSON reader.
var FreshSeed = rand.Uint32

// ChooseSeed keeps the user's seed, or else takes that of a folder's run, or else a fresh one.
func (c *Common) ChooseSeed(folder string) {
	if c.SeedGiven {
		return
	}
	saved, _ := checkpoint.Recall(folder, checkpoint.SeedName)
	var err error
	if c.Seed, err = strconv.ParseUint(saved, 10, 64); err != nil {
		c.Seed = uint64(FreshSeed())
	}
}

// checkDrawsOutput refuses an output that draws cannot be written to.
func (c *Common) checkDrawsOutput() error {
	if c.Output == "" {
		return nil
	}
	return drawfile.Check(c.Output)
}

func (c *Common) roundOptions() polytope.RoundOptions {
	return polytope.RoundOptions{Threads: c.Threads, Progress: c.Progress}
}

// UseKernel switches to the named instruction set, or else to that of a folder's run.
func UseKernel(name, folder string) error {
	asker := "--kernel asks for"
	if name == "" {
		name, _ = checkpoint.Recall(folder, checkpoint.KernelName)
		asker = folder + " can only be continued with"
	}
	if name == "" {
		return nil
	}
	if !slices.Contains(simd.Supported(), simd.Level(name)) {
		return fault.Invalid("%s the %s kernel, and this processor runs %v", asker, name, simd.Supported())
	}
	simd.Use(simd.Level(name))
	return nil
}
