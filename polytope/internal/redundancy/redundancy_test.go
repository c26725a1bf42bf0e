package redundancy

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
)

// cutCube is the cube [−1, 1]ⁿ and some slabs |a·z| ≤ limit. Its program's variables
// are the products of the walls.
func cutCube(n int, slabs [][]float64, widths []float64) (normals *sparse.Matrix, limits []float64, p Program) {
	normals, p.A = sparse.New(n, 0), sparse.New(n+len(slabs), 0)
	for j := range n {
		normals.Put(j, 1)
		normals.EndRow()
	}
	for i, slab := range slabs {
		for j, a := range slab {
			normals.Put(j, a)
			p.A.Put(j, a)
		}
		p.A.Put(n+i, -1)
		normals.EndRow()
		p.A.EndRow()
	}
	for wall, width := range append(slices.Repeat([]float64{1}, n), widths...) {
		limits, p.Members = append(limits, width, width), append(p.Members, Member{wall, 1})
		p.Bounds = append(p.Bounds, Bound{wall, -width, -width}, Bound{wall, width, width})
	}
	p.B = make([]float64, len(slabs))
	return normals, limits, p
}

// corners returns slabs that each cut off, touch or miss two corners of their own.
func corners(n, count int) (slabs [][]float64, widths []float64, want []Verdict) {
	rng, want := random.New(1), slices.Repeat([]Verdict{Needed}, 2*n)
	for i := range count {
		slab, reach := make([]float64, n), 0.0
		for j := range slab {
			slab[j] = (1 + rng.Float64()) * sign(i>>j)
			reach += math.Abs(slab[j])
		}
		share := []float64{1 - 1e-3, 1 - 1e-7, 1, 1 + 1e-7, 1000}[i%5]
		slabs, widths = append(slabs, slab), append(widths, share*reach)
		if share < 1 {
			want = append(want, Needed, Needed)
		} else {
			want = append(want, Dropped, Dropped)
		}
	}
	return slabs, widths, want
}

func TestEachMethodKnowsWhichCornersAreCut(t *testing.T) {
	const n = 30
	slabs, widths, want := corners(n, 40)
	normals, limits, program := cutCube(n, slabs, widths)
	b := newBody(normals, limits)
	s, p := newSeeker(b), newPusher(b, program)
	for side, verdict := range want {
		if sought, pushed := s.judge(t.Context(), side, Margin, math.MaxInt), p.judge(t.Context(), side); sought.verdict != verdict || pushed.verdict != verdict {
			t.Errorf("side %d: the seeker says %d and the pusher %d, want %d", side, sought.verdict, pushed.verdict, verdict)
		}
	}
	if hasty := s.judge(t.Context(), len(want)-1, Margin, 1); hasty.verdict != Undecided {
		t.Errorf("with no budget the seeker says %d", hasty.verdict)
	}
	for _, threads := range []int{1, 3} {
		normals, limits, program := cutCube(n, slabs, widths)
		if got, err := OfBody(t.Context(), normals, limits, program, threads, nil); err != nil || !slices.Equal(got, want) {
			t.Errorf("%d threads: got %v and %v, want %v", threads, got, err, want)
		}
	}
}

func TestTheFirstOfTwoAlikeIsKept(t *testing.T) {
	const n, pairs = 60, 30
	slabs, widths, _ := corners(n, 5*pairs)
	var twins [][]float64
	var twinWidths []float64
	for i := range pairs {
		twin := slices.Clone(slabs[5*i])
		twin[0] *= 1 + 1e-12
		twins, twinWidths = append(twins, slabs[5*i], twin), append(twinWidths, widths[5*i], widths[5*i])
	}
	normals, limits, program := cutCube(n, twins, twinWidths)
	got, err := OfBody(t.Context(), normals, limits, program, 2, nil)
	if want := slices.Repeat([]Verdict{Needed, Needed, Dropped, Dropped}, pairs); err != nil || !slices.Equal(got[2*n:], want) {
		t.Errorf("got %v and %v", got[2*n:], err)
	}
}

func TestOneEqualityImpliesASideThatOnlyTouches(t *testing.T) {
	slabs, widths, want := corners(8, 10)
	normals, limits, program := cutCube(8, slabs, widths)
	e := newEqualities(newBody(normals, limits), program)
	for side, verdict := range want {
		if got := e.judge(side).verdict; (got == Dropped) != (verdict == Dropped) {
			t.Errorf("side %d: the equalities say %d, want %d", side, got, verdict)
		}
	}
}

func TestRoundOffBesideAWideVariableMakesNoFacet(t *testing.T) {
	// The first slab touches the cube along two edges, which its inexact normal cuts off.
	const wide = 1e7
	normals, limits, program := cutCube(4, [][]float64{{1, 1, 1}, {1, -2}}, []float64{3, 10})
	program.Members[3].Rate, program.Bounds[6], program.Bounds[7] = wide, Bound{3, -wide, -wide}, Bound{3, wide, wide}
	_, slab := normals.Row(4)
	slab[0] += 1e-7
	// Its equality is mixed with another, so that no single one tells.
	mixed := sparse.New(6, 0)
	for _, row := range [][]float64{{2, -1, 1, 0, -1, -1}, {1, -2, 0, 0, 0, -1}} {
		for j, a := range row {
			if a != 0 {
				mixed.Put(j, a)
			}
		}
		mixed.EndRow()
	}
	program.A = mixed
	if got, err := OfBody(t.Context(), normals, limits, program, 1, nil); err != nil || got[8] != Dropped || got[9] != Dropped {
		t.Errorf("got %v and %v", got, err)
	}
}

// The cube's lower sides are near, and its upper ones far. A slab on the sum of the
// coordinates hides those, but for the few that weigh little in it.
func TestACrowdDropsOnlySidesThatAreNotTouched(t *testing.T) {
	const n, upper = 40, 1000.0
	slab := slices.Repeat([]float64{1}, n)
	slab[3], slab[n-2], slab[n-1] = 0.01, 0.0999, 0.1
	room := 0.1*(upper+1) - floats.Sum(slab)
	normals, limits, program := cutCube(n, [][]float64{slab}, []float64{room})
	for j := range n {
		limits[2*j+1], program.Bounds[2*j+1] = upper, Bound{j, upper, upper}
	}
	trial := newTrial(newBody(normals, limits), program, 1)
	trial.crowds.credit = 100
	trial.pusher.start()
	trial.dropCrowds(t.Context(), trial.undecided())
	dropped := 0
	for j, weight := range slab {
		if trial.verdicts[2*j+1] == Dropped {
			dropped++
		}
		if reach := 0.1*(upper+1)/weight - 1; trial.known.walls[2*j+1] < min(reach, upper)*(1-Margin) || weight < 1 && trial.verdicts[2*j+1] == Dropped {
			t.Errorf("coordinate %d reaches %g, but has the extent %g and the verdict %d", j, reach, trial.known.walls[2*j+1], trial.verdicts[2*j+1])
		}
	}
	if dropped != n-3 || trial.pusher.pushes > 5 {
		t.Errorf("%d pushes dropped %d sides", trial.pusher.pushes, dropped)
	}
}

func TestAConeDropsASumOfItsSides(t *testing.T) {
	normals, limits, _ := cutCube(2, [][]float64{{1, 2}}, []float64{1})
	for side := range limits {
		limits[side] = []float64{0, math.Inf(1)}[side%2]
	}
	got, err := OfCone(t.Context(), normals, limits)
	if want := []Verdict{Needed, Dropped, Needed, Dropped, Dropped, Dropped}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestAnEndedContextIsReported(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	normals, limits, program := cutCube(3, nil, nil)
	if _, err := OfBody(ctx, normals, limits, program, 1, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
