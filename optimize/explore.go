package optimize

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/internal/run/random"
)

// An unbounded region is searched in growing boxes, from and to these multiples of
// its size. No ratio of small integers gives them, so a box never just touches the body.
const firstClip, clipGrowth, lastClip = 4 * math.Pi, 1e3, 4e9 * math.Pi

var errNowhereFinite = fault.NoAnswer("the objective is not finite at any point that was tried; add bounds that keep it defined")

// explore minimises an objective that is not known to be convex. Annealing finds a
// good valley, descent finds its floor, and bounds on a formula then lead to any
// deeper one or show that there is none.
func (s *search) explore(ctx context.Context) error {
	s.result.Method, s.result.Gap, s.result.Guarantee, s.result.Rounds = Annealing, math.Inf(1), None, 0
	// Annealing costs about the fourth power of the dimension, however few variables matter.
	const many = 50
	survey := s.annealOutwards
	if s.opts.Method == "" && len(s.box) > many && s.canDescend() && s.Body.IsSpace() {
		survey, s.result.Method = s.descendFromScatter, Descent
	}
	verdict := survey(ctx)
	if s.result.Guarantee == Certain || verdict != nil && !errors.Is(verdict, errStillFalling) && !errors.Is(verdict, errNowhereFinite) {
		return verdict
	}
	if _, err := s.descend(ctx, s.result.Point); err != nil {
		return err
	}
	floor, err := s.branchAndBound(ctx)
	if err != nil {
		return err
	}
	if s.result.Point == nil {
		return errNowhereFinite
	}
	settled, err := s.descend(ctx, s.result.Point)
	switch {
	case err != nil:
		return err
	case s.result.Value-floor <= s.gap():
		s.result.Gap, s.result.Guarantee = max(s.result.Value-floor, 0), Exhaustive
		return nil
	case errors.Is(verdict, errStillFalling):
		return verdict
	case !settled:
		return fault.NotConverged("the objective is still falling along a narrow valley")
	}
	return nil
}

// annealOutwards anneals in ever larger boxes, while the best point is near their edge.
func (s *search) annealOutwards(ctx context.Context) error {
	for clip, edges := firstClip*s.size, 0; ; clip *= clipGrowth {
		chart, err := s.roundWithin(ctx, clip)
		if err != nil {
			return err
		}
		before := s.result.Value
		if err := s.anneal(ctx, chart); err != nil && !errors.Is(err, errNowhereFinite) {
			return err
		}
		isLast := len(s.open()) == 0 || clip*clipGrowth > 2*lastClip*s.size
		if s.result.Point == nil && isLast {
			return errNowhereFinite
		}
		pressed := s.result.Point != nil && before-s.result.Value > s.gap() && math.Abs(s.result.Point[s.farthest()]) > clip/100
		if pressed {
			edges++
		}
		switch {
		case edges >= 3 && (isLast || !pressed):
			return errStillFalling
		case isLast || !pressed && s.result.Point != nil && clip > firstClip*s.size:
			return nil
		}
	}
}

// farthest returns the variable without a limit that is largest at the best point.
func (s *search) farthest() (far int) {
	size := -1.0
	for _, i := range s.open() {
		if math.Abs(s.result.Point[i]) > size {
			far, size = i, math.Abs(s.result.Point[i])
		}
	}
	return far
}

// descendFromScatter descends from the centre, and from the points of the region
// that are nearest to random ones.
func (s *search) descendFromScatter(ctx context.Context) error {
	if err := s.findCentre(ctx); err != nil {
		return err
	}
	const starts = 12
	rng, x := random.New(s.Seed, scatterStream), s.centre
	if value := s.offer(slices.Clone(x)); !math.IsNaN(value) {
		s.typical = value
	}
	for ; s.result.Rounds < max(starts, s.opts.Points); s.result.Rounds++ {
		s.Progress.Report(carom.Progress{Stage: "descending", Done: float64(s.result.Rounds) / starts})
		if _, err := s.descend(ctx, x); err != nil {
			return err
		}
		// Bounds are often far wider than the region, so the scatter takes every scale.
		x = slices.Clone(s.centre)
		spread := math.Pow(10, -2*rng.Float64())
		for _, i := range s.used {
			x[i] += spread * s.width(i) * rng.NormFloat64()
		}
		x = s.project(ctx, x)
	}
	return nil
}

// width returns the scale of a variable.
func (s *search) width(i int) float64 {
	if width := s.box[i].Width(); width > 0 && !math.IsInf(width, 1) {
		return width
	}
	return s.size
}

// branchAndBound searches a formula by interval bounds, for a fixed amount of work.
// It returns a value that the objective is nowhere below.
func (s *search) branchAndBound(ctx context.Context) (floor float64, err error) {
	f := s.plain.Formula
	if f == nil {
		return math.Inf(-1), nil
	}
	excesses, _ := s.Body.Excesses()
	axes, cost := slices.Clone(s.used), f.Size()*(1+min(len(s.used), mostForSlopes))+len(s.box)+20
	for _, excess := range excesses {
		axes, cost = append(axes, excess.Variables()...), cost+excess.Size()
	}
	for _, row := range s.rows {
		cost += 4 * len(row.Coordinates)
	}
	b := &brancher{search: s}
	tree := interval.Search{
		Axes:  slices.Compact(slices.Sorted(slices.Values(axes))),
		Visit: func(box interval.Box) float64 { return b.visit(ctx, box) },
		Bound: func(box interval.Box) float64 {
			for _, excess := range excesses {
				if excess.Bounds(box).Lo > 0 {
					return math.Inf(1)
				}
			}
			return b.bound(box)
		},
	}
	// In a few dimensions the search can end. In more, it can only find what stands out.
	effort := 2_000_000
	if len(tree.Axes) <= 4 {
		effort *= 4
	}
	// Far out, bounds are loose, and would draw all the work away from the middle.
	if len(s.open()) > 0 {
		for _, clip := range []float64{firstClip * s.size, firstClip * clipGrowth * s.size} {
			near := slices.Clone(s.box)
			for _, i := range s.open() {
				near[i] = near[i].Meet(interval.Of(-clip, clip))
			}
			if _, err := tree.Run(ctx, near, effort/cost/2); err != nil {
				return 0, err
			}
		}
	}
	return tree.Run(ctx, slices.Clone(s.box), max(effort/cost, 100))
}

// mostForSlopes is the number of variables up to which bounds from slopes repay their cost.
const mostForSlopes = 8

// brancher is the state of one branch and bound.
type brancher struct {
	*search
	// due is the visit from which a quadratic program may be spent again.
	visits, due int
}

func (b *brancher) cutoff() float64 {
	if b.result.Point == nil {
		return math.Inf(1)
	}
	return b.result.Value - b.gap()
}

func (b *brancher) bound(box interval.Box) float64 {
	if !box.Narrow(b.rows) {
		return math.Inf(1)
	}
	least := b.plain.Formula.Bounds(box).Lo
	if least < b.cutoff() && len(b.used) <= mostForSlopes {
		return b.plain.Formula.TightBounds(box).Lo
	}
	return least
}

// visit tries the middle of a box, and its corner on the region's bounds, where a
// cusp such as that of x^0.01 hides.
func (b *brancher) visit(ctx context.Context, box interval.Box) float64 {
	b.visits++
	middle, corner := box.Middle(), box.Middle()
	for _, i := range b.used {
		if whole := b.box[i]; box[i].Lo == whole.Lo && box[i].Hi < whole.Hi && box[i].IsFinite() {
			corner[i] = whole.Lo
		} else if box[i].Hi == whole.Hi && box[i].Lo > whole.Lo && box[i].IsFinite() {
			corner[i] = whole.Hi
		}
	}
	const minute, mostSingular = 1e-13, 8
	isWide := func(i int) bool { return !(box[i].Width() <= minute*b.width(i)) }
	if len(b.singular) < mostSingular && !slices.ContainsFunc(b.used, isWide) && math.IsInf(b.plain.Formula.Bounds(box).Lo, -1) {
		b.singular = append(b.singular, b.project(ctx, slices.Clone(middle)))
	}
	for _, x := range [][]float64{middle, corner} {
		cutoff, isDue := b.cutoff(), b.visits >= b.due
		if !(b.objective.Value(x) < cutoff) || !b.contains(x) && !isDue {
			continue
		}
		if x = b.project(ctx, x); b.offer(x) < cutoff && isDue {
			_, _ = b.descend(ctx, x) // the tree looks at the context
		}
		if isDue {
			b.due = b.visits + 1 + b.visits/10
		}
	}
	return b.cutoff()
}
