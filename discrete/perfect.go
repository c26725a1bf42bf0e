package discrete

import (
	"context"

	"github.com/carom-mc/carom/discrete/internal/perfect"
	"github.com/carom-mc/carom/internal/fault"
)

// CoupleFromThePast returns opts.Draws independent draws with exactly the law of
// a model, whose variables are bits and whose factors join at most two. Ising
// models and independent sets are such, at any size.
//
// The error matches carom.ErrNotConverged if the couplings are too strong for
// trial runs to coalesce, as in a large ferromagnet below its critical point.
func CoupleFromThePast(ctx context.Context, m *Model, opts Options) ([][]int, error) {
	opts.Streamed = false
	if err := validateQuery(m, nil, opts); err != nil {
		return nil, err
	}
	r, err := reduce(ctx, m, nil)
	if err != nil {
		return nil, stopped(ctx, err)
	}
	chain := perfect.Binary(r.Graph)
	if chain == nil {
		return nil, fault.Invalid("coupling from the past needs variables of two values and factors on at most two")
	}
	if !chain.Coalesces(ctx, opts.Seed, keyPerfectDraws) && ctx.Err() == nil {
		return nil, fault.NotConverged("chains from different starts do not come together")
	}
	draws, err := chain.Draw(ctx, opts.Draws, opts.Threads, opts.Seed, keyPerfectDraws)
	return expandAll(r, draws), stopped(ctx, err)
}
