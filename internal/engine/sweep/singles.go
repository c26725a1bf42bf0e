package sweep

import (
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
)

// SingleLanes is the number of chains that sweep together in single precision.
const SingleLanes = 2 * simd.LaneCount

// SinglePlan is the sweeps of a body in single precision, which moves twice as
// many chains as a [Plan] does in the same time.
type SinglePlan struct {
	*frame.Frame
	*program[float32]
}

// NewSinglePlan returns the plan that follows a mix.
func NewSinglePlan(f *frame.Frame, mix Mix, threads int) *SinglePlan {
	p := &SinglePlan{f, new(program[float32])}
	p.follow(f, mix, threads)
	return p
}

// Singles is one chain in each single-precision lane. A chain's point is given by
// its free coordinates; the others follow them to about six digits.
type Singles struct {
	// Y holds all the lanes of each wall coordinate in turn.
	Y []float32
	// Sweeps counts the sweeps made.
	Sweeps int

	plan        *SinglePlan
	free, exact []simd.Lanes
	dice        dice[float32]
}

// NewSingles puts chains at the body's centre.
func (p *SinglePlan) NewSingles() *Singles {
	return &Singles{
		plan: p, Y: simd.MakeAligned[float32](len(p.Walls) * SingleLanes),
		free: simd.MakeAligned[simd.Lanes](p.Dimension()), exact: simd.MakeAligned[simd.Lanes](len(p.Walls)),
	}
}

// Sweep makes the moves of the plan's next sweep.
func (s *Singles) Sweep(source *rand.PCG) {
	s.plan.sweep(s.Y, s.Sweeps, &s.dice, source)
	if s.Sweeps++; s.Sweeps%rebuildEvery != 0 {
		return
	}
	for first := 0; first < SingleLanes; first += simd.LaneCount {
		s.rebuild(first)
		for i := range s.exact {
			y := s.Y[i*SingleLanes+first:][:simd.LaneCount]
			for lane, value := range &s.exact[i] {
				y[lane] = float32(value)
			}
		}
	}
}

// Positions fills dst with the first wall coordinates, laid out as in Y. They are
// in double precision, on the body's affine hull and within its limits.
func (s *Singles) Positions(dst []float64) {
	for first := 0; first < SingleLanes; first += simd.LaneCount {
		s.rebuild(first)
		for i := range len(dst) / SingleLanes {
			*(*simd.Lanes)(dst[i*SingleLanes+first:]) = s.exact[i]
		}
	}
}

// State implements [Chains].
func (s *Singles) State() (sweeps *int, positions any) { return &s.Sweeps, s.Y }

// rebuild finds the exact wall coordinates of half the chains, from a given one on.
func (s *Singles) rebuild(first int) {
	for k, wall := range s.plan.Free {
		y, z := s.Y[int(wall)*SingleLanes+first:][:simd.LaneCount], &s.free[k]
		z[0], z[1], z[2], z[3] = float64(y[0]), float64(y[1]), float64(y[2]), float64(y[3])
		z[4], z[5], z[6], z[7] = float64(y[4]), float64(y[5]), float64(y[6]), float64(y[7])
	}
	s.plan.Basis.Multiply(s.exact, s.free)
	var strains simd.Lanes
	for i := range s.exact {
		lower, upper := s.plan.Walls[i].Lower, s.plan.Walls[i].Upper
		for lane, y := range &s.exact[i] {
			if y < lower || y > upper {
				strains[lane] = max(strains[lane], y/lower-1, y/upper-1)
			}
		}
	}
	// The centre is strictly inside, so a step towards it as small as the round-off mends that.
	for lane, strain := range strains {
		for i := 0; strain > 0 && i < len(s.exact); i++ {
			s.exact[i][lane] /= 1 + strain
		}
	}
}
