package redundancy

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// trial shares the sides of a body between the seekers, one for each thread, and the
// pusher. It goes by counts of work, so its verdicts do not depend on the threads.
type trial struct {
	*body
	known   *extents
	seekers []*seeker
	pusher  *pusher
	crowds  crowds

	savedNear, savedFar int
	// widest is the greatest rate of any variable.
	widest float64
}

func newTrial(b *body, program Program, workers int) *trial {
	t := &trial{
		body: b, known: newExtents(b, newEqualities(b, program)), seekers: make([]*seeker, workers),
		pusher: newPusher(b, program), crowds: crowds{size: 4 * leastCrowd, alone: make([]bool, len(b.limits))},
	}
	for _, m := range program.Members {
		t.widest = max(t.widest, math.Abs(m.Rate))
	}
	return t
}

// doubt returns the share of its distance by which a side may seem to cut in, through the round-off of
// the widest variable's coefficients. A closer call is left to the pusher, which can tell round-off.
func (t *trial) doubt(side int) float64 {
	const roundOff = 1e-13
	return min(max(roundOff*t.widest/math.Abs(t.pusher.program.Bounds[side].Reach), Margin), clearance)
}

func (t *trial) seek(ctx context.Context, worker, side int) proof {
	if p := t.known.equalities.judge(side); p.verdict == Dropped {
		return p
	}
	return t.seeker(worker).judge(ctx, side, t.doubt(side), t.budget(side))
}

func (t *trial) seeker(worker int) *seeker {
	if t.seekers[worker] == nil {
		t.seekers[worker] = newSeeker(t.body)
	}
	return t.seekers[worker]
}

// A search is brief if it costs less than this part of a push.
const brief = 16

// account returns the work that long searches have saved on sides like this one. Far sides have
// their own, since they are often hidden behind more sides than a seeker can afford.
func (t *trial) account(side int) *int {
	if t.limits[side] > far {
		return &t.savedFar
	}
	return &t.savedNear
}

// budget is how much seeking is worth trying before a push.
func (t *trial) budget(side int) int {
	if *t.account(side) < 0 {
		return t.pusher.entryFee + t.pusher.price()/brief
	}
	return t.pusher.entryFee + t.pusher.price()
}

// charge enters a search in the accounts. A debt is slowly forgiven, so that long searches are tried again.
func (t *trial) charge(side int, p proof) {
	price, saved := t.pusher.price(), t.account(side)
	switch {
	case t.pusher.entryFee > 0:
		t.pusher.entryFee = max(0, t.pusher.entryFee-max(0, p.work-price))
	case p.verdict == Undecided && p.work < price/2:
		*saved += price / brief
	case p.verdict == Undecided:
		*saved -= p.work
	case p.work > price/brief:
		*saved += price - p.work
	}
}

// judge seeks beyond some sides all at once, and then settles them in order.
func (t *trial) judge(ctx context.Context, sides []int) {
	proofs := make([]proof, len(sides))
	parallel.Each(len(t.seekers), len(sides), func(worker, k int) {
		proofs[k] = t.seek(ctx, worker, sides[k])
	})
	for k, side := range sides {
		p := proofs[k]
		t.charge(side, p)
		// Pushes may have proved dearer since the search was given up.
		if t.stale(side, p) || p.verdict == Undecided && t.budget(side) > 2*p.work {
			p = t.seek(ctx, 0, side)
		}
		if p.verdict == Undecided && ctx.Err() == nil {
			if p = t.pusher.judge(ctx, side); p.verdict == Undecided {
				p = t.seeker(0).judge(ctx, side, Margin, math.MaxInt)
			} else if t.limits[side] > far && t.untouched(side, p) {
				t.crowds.credit++
			}
		}
		t.record(side, p)
	}
}

func (t *trial) untouched(side int, p proof) bool {
	return p.verdict == Dropped && p.bound <= (1-clearance)*t.limits[side]
}

// stale reports whether a side touches the body, and its proof leans on one that has
// been dropped since. Two sides that nearly coincide each imply the other.
func (t *trial) stale(side int, p proof) bool {
	return !t.untouched(side, p) && slices.ContainsFunc(p.terms, func(u term) bool { return t.verdicts[u.side] == Dropped })
}

func (t *trial) record(side int, p proof) {
	if t.verdicts[side] = p.verdict; p.verdict == Dropped {
		t.known.learn(side, p)
		t.drop(side)
	}
}
