package interval

import (
	"container/heap"
	"context"
	"math"
)

// Search is branch and bound for the least value of a function on a box: it
// always halves the piece whose bound is lowest.
type Search struct {
	// Axes are the coordinates that the function depends on. They are split in turn.
	Axes []int
	// Bound returns a value that the function is not below on a box, which it may narrow.
	Bound func(Box) float64
	// Visit looks for a low value in a box. It returns the cut-off: a piece whose
	// bound is no lower is of no further interest.
	Visit func(Box) float64
}

// Run visits at most the given number of pieces, and returns a value that the
// function is not below on the whole box.
func (s Search) Run(ctx context.Context, whole Box, visits int) (floor float64, err error) {
	// Where bounds are lost along a whole surface, as those of x·log(x) are, a few
	// dives show whether there is a pole. More would starve the rest of the box.
	const mostDives, shallow = 8, 8
	open, cutoff, floor, dives := pieces{{whole, s.Bound(whole), 0}}, math.Inf(1), math.Inf(1), 0
	for ; len(open) > 0 && open[0].bound < cutoff && visits > 0; visits-- {
		if err := ctx.Err(); err != nil {
			return math.Inf(-1), err
		}
		p, _ := heap.Pop(&open).(piece)
		cutoff = s.Visit(p.box)
		axis, lost := s.axis(p), math.IsInf(p.bound, -1)
		if axis < 0 && lost {
			dives++
		}
		if axis < 0 || lost && dives >= mostDives && p.depth >= shallow*len(s.Axes) {
			floor = min(floor, p.bound)
			continue
		}
		lower, upper := p.box.Split(axis)
		for _, half := range []Box{lower, upper} {
			if bound := max(s.Bound(half), p.bound); bound < cutoff {
				heap.Push(&open, piece{half, bound, p.depth + 1})
			} else {
				floor = min(floor, bound)
			}
		}
	}
	if len(open) > 0 {
		floor = min(floor, open[0].bound)
	}
	return floor, nil
}

// axis returns the coordinate whose turn it is, or −1 if rounding leaves none to split.
func (s Search) axis(p piece) int {
	const finest, smallest, farthest = 1e-15, 1e-20, 1e19
	for k := range s.Axes {
		i := s.Axes[(p.depth+k)%len(s.Axes)]
		if near := p.box[i].Abs().Lo; p.box[i].Width() > max(finest*near, smallest) && near < farthest {
			return i
		}
	}
	return -1
}

type piece struct {
	box   Box
	bound float64
	depth int
}

// pieces is a heap. Of equal bounds, the smaller piece comes first.
type pieces []piece

func (h pieces) Len() int      { return len(h) }
func (h pieces) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h pieces) Less(i, j int) bool {
	return h[i].bound < h[j].bound || h[i].bound == h[j].bound && h[i].depth > h[j].depth
}

func (h *pieces) Push(p any) {
	pushed, _ := p.(piece)
	*h = append(*h, pushed)
}

func (h *pieces) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
