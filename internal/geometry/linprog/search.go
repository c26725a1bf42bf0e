package linprog

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// search looks for a point strictly inside by shrinking the residual of the
// rows. A bound that holds with equality all over the body loses its slack at
// the same rate as the residual, and any other bound ever more slowly. If the
// body is empty the residual stalls, and the bounds that clash lose theirs.
type search struct {
	*path
	sizes    []float64      // of what has been moved into each row's B
	rowsOf   *sparse.Matrix // the transpose of A, once it is needed
	squeezed int            // how many sides the last step squeezed
}

// squeeze is what one predictor step shows about the sides that lose their slack.
type squeeze struct {
	certificate
	step     []dd.Float
	steepest float64
	// sides lose at least half as fast as the steepest, and slack is the sum of
	// their slacks, weighted by the certificate.
	sides []side
	slack float64
	// clear says that each side loses about as fast as the steepest, or hardly at all.
	clear bool
}

// run returns the sides that are pinned, or none if it has moved the point
// inside. It returns [ErrEmpty] if there is neither.
func (s *search) run(ctx context.Context) ([]pin, error) {
	const comfortable = 0.8 // the rate at which a full step still leaves room
	// This saves a quarter of the steps. More would let the duals of an empty body overflow.
	s.trust = 200
	for range maxSteps {
		q, err := s.predict(ctx)
		if err != nil {
			return nil, err
		}
		if q.provesEmpty() {
			return nil, ErrEmpty
		}
		if share := s.tolerance(q); share > 0 {
			if pins, err := s.pins(ctx, q, share); pins != nil || err != nil {
				return pins, err
			}
		}
		if q.steepest < comfortable {
			s.move(q.step, 1)
			return nil, nil
		}
		if s.spent(q) {
			break
		}
		s.correct(q.step, nil)
		s.squeezed = len(q.sides)
	}
	return nil, ErrPrecision
}

// spent says that further steps can tell no more.
func (s *search) spent(q *squeeze) bool {
	const unresolved = 1e-26
	return s.health < exhausted || s.mu < thin && q.slack < unresolved*q.magnitude && q.steepest < 2
}

func (s *search) predict(ctx context.Context) (*squeeze, error) {
	if err := s.factorSoundly(ctx); err != nil {
		return nil, err
	}
	step, y := s.core.Mean(nil, s.missed)
	q := &squeeze{certificate: s.certify(negated(y), s.x, s.missed, s.sizes), step: step, steepest: s.steepest(step), clear: true}
	least := min(0.5, 1/math.Sqrt(q.steepest))
	for _, side := range s.sides {
		share := side.rate(step) / q.steepest
		q.clear = q.clear && (share < least/500 || share > 0.9*min(1, 2*least))
		if share > least {
			q.sides = append(q.sides, side)
			q.slack += side.sign * q.z[side.variable] * side.slack
		}
	}
	return q, nil
}

// tolerance returns how narrow, as a share of the values around it, a direction
// must be to be pinned now, or 0 if it is too early to ask. Doubtful directions
// wait for as long as further steps can tell more.
func (s *search) tolerance(q *squeeze) float64 {
	switch {
	case q.steepest < 0.1:
		return 0
	case s.spent(q):
		return 10 * touching
	case q.slack < thin*q.magnitude && q.steepest > 2 && q.gap < 0:
		return touching
	case q.steepest > 2 && s.mu > thin*thin: // a few sides stand out for a step, and pinning them would cost a round
		return 0
	case q.slack < thin*q.magnitude || s.mu < thin*thin:
		return thin
	case (q.clear || len(q.sides) == s.squeezed) && math.Abs(q.steepest-1) < 0.1:
		return roundOff / 4
	}
	return 0
}

// purify refines the multipliers towards ones that bear on no variables but
// those of the squeezed sides.
func (s *search) purify(q *squeeze) certificate {
	const passes = 5
	c := q.certificate
	for range passes {
		stray := slices.Clone(c.z)
		for _, side := range q.sides {
			stray[side.variable] = 0
		}
		if floats.Norm(stray, 1) < 1e-22*c.weight {
			break
		}
		_, y := s.core.Mean(stray, nil)
		for i := range y {
			y[i] = y[i].Add(c.y[i])
		}
		c = s.certify(y, s.x, s.missed, s.sizes)
	}
	return c
}
