package discrete

import (
	"context"
	"slices"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/discrete/internal/jointree"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// Stream makes the independent draws of an exact answer on demand, so that any number
// take no memory. Each draw depends on the seed and its own number alone.
type Stream struct {
	reduced *factor.Reduced
	pass    *jointree.Pass
	seed    uint64
}

// Fill sets dst to whole draws, end to end, from number first on. Several goroutines may
// call it at once.
func (s *Stream) Fill(dst []int, first int) {
	sizes := s.reduced.Sizes
	state, scratch := make([]int, len(sizes)), make([]float64, slices.Max(append([]int{1}, sizes...)))
	for draw := range slices.Chunk(dst, len(s.reduced.Place)) {
		rng := random.Quick(random.NewSource(s.seed, keyExactDraws, first).Uint64())
		s.pass.Draw(state, scratch, &rng)
		s.reduced.Expand(draw, state)
		first++
	}
}

// deliver returns the draws that the options ask for, or the stream if they would rather have that.
func (s *Stream) deliver(ctx context.Context, opts Options) ([][]int, *Stream, error) {
	if opts.Streamed {
		return nil, s, nil
	}
	width := len(s.reduced.Place)
	values, step := make([]int, opts.Draws*width), max(1, 4096/width)
	err := parallel.For(ctx, opts.Threads, (opts.Draws+step-1)/step, func(_, block int) error {
		s.Fill(values[block*step*width:min((block+1)*step, opts.Draws)*width], block*step)
		return nil
	})
	return slices.Collect(slices.Chunk(values, width)), nil, err
}
