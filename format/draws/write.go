package draws

import (
	"context"

	"github.com/carom-mc/carom/internal/drawfile"
)

// Info is what a run knows about itself besides its draws.
type Info = drawfile.Info

// Source gives the draws to be written, which need not all be in memory.
type Source = drawfile.Source

// Write stores a run at path, whole or not at all, in memory that does not grow
// with the number of draws. The bytes do not depend on the number of threads,
// where zero means every core. If ctx ends, nothing is written.
func Write(ctx context.Context, path string, source Source, info Info, threads int) error {
	return drawfile.Write(ctx, path, source, info, threads)
}
