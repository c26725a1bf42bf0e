package terrain

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/carom-mc/carom/internal/fault"
)

// mostCorners is the number of ways to pick walls that are tried for a vertex, and
// mostEntries that of the faces times the walls.
const mostCorners, mostEntries = 200_000, 1_000_000

// face is one of a polytope.
type face struct {
	// centre is the mean of the vertices. Its slacks are 0 at the face's own walls, and
	// shares has them over those of the polytope's centre.
	centre, slacks, shares []float64
	// The mass within a distance of the face goes as that to the power weight.
	weight float64
	// parts has, for each wall that cuts off a facet of this face, that facet.
	parts []*face
	// dimension is 0 for a vertex.
	dimension int
}

// newFan returns nil unless the region is a polytope with few enough faces, whose poles
// are those of its walls.
func (g *Ground) newFan(ctx context.Context, d Density, b *basis, walls []*form) (*fan, error) {
	n := len(b.forms)
	if !g.Bounded || !g.Body.IsSpace() || len(walls) <= n || combin.LogGeneralizedBinomial(float64(len(walls)), float64(n)) > math.Log(mostCorners) {
		return nil, nil
	}
	f := &fan{basis: b, walls: walls, slacks: d.slacks}
	var constants []float64
	for _, wall := range walls {
		row, constant := b.express(wall)
		f.rows, constants = append(f.rows, row), append(constants, constant)
	}
	l := lattice{ctx: ctx, faces: map[string]*face{}}
	if f.whole = l.spannedBy(f.vertices(ctx, constants)); f.whole == nil || f.whole.dimension != n {
		return nil, ctx.Err()
	}
	for i, wall := range walls {
		if wall.isPole() {
			f.margin = max(f.margin, max(wall.floor, wall.coarseFloor())/f.whole.slacks[i])
		}
	}
	f.scratch.New = f.newScratch
	for _, f.join = range []func(a, b float64) float64{func(a, b float64) float64 { return a + b }, math.Max} {
		if fits, err := f.weigh(d, l.order[:len(l.order)-1]); fits || err != nil {
			return f, err
		}
	}
	return nil, nil
}

// vertices tries every choice of as many walls as there are dimensions.
func (f *fan) vertices(ctx context.Context, constants []float64) (found []*face) {
	const touching = 1e-9
	n, seen := len(f.forms), map[string]bool{}
	rows, limits, chosen := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil), make([]int, n)
	for choices := combin.NewCombinationGenerator(len(f.walls), n); choices.Next() && ctx.Err() == nil; {
		for j, i := range choices.Combination(chosen) {
			for k, entry := range f.rows[i] {
				rows.Set(j, k, entry*f.forms[k].spread/f.walls[i].spread)
			}
			limits.SetVec(j, -(constants[i]+floats.Dot(f.rows[i], f.frame.Offset))/f.walls[i].spread)
		}
		var step mat.VecDense
		if step.SolveVec(rows, limits) != nil {
			continue
		}
		vertex := &face{centre: slices.Clone(f.frame.Offset), slacks: slices.Clone(constants)}
		for k, own := range f.forms {
			vertex.centre[k] += step.AtVec(k) * own.spread
		}
		for i, wall := range f.walls {
			if vertex.slacks[i] += floats.Dot(f.rows[i], vertex.centre); math.Abs(vertex.slacks[i]) < touching*wall.spread+1e-15*wall.size {
				vertex.slacks[i] = 0
			}
		}
		if key := vertex.key(); floats.Min(vertex.slacks) == 0 && !seen[key] {
			found, seen[key] = append(found, vertex), true
		}
	}
	return found
}

// key tells which walls hold the face.
func (f *face) key() string {
	key := make([]byte, len(f.slacks))
	for i, slack := range f.slacks {
		if slack == 0 {
			key[i] = 1
		}
	}
	return string(key)
}

// lattice gathers the faces of a polytope, each after its own.
type lattice struct {
	ctx   context.Context
	faces map[string]*face
	order []*face
}

// spannedBy returns the face that has the given vertices, or nil if there are too many faces.
func (l *lattice) spannedBy(vertices []*face) *face {
	if vertices == nil || l.ctx.Err() != nil || len(l.faces)*len(vertices[0].slacks) > mostEntries {
		return nil
	}
	own := &face{centre: make([]float64, len(vertices[0].centre)), slacks: make([]float64, len(vertices[0].slacks))}
	for _, vertex := range vertices {
		floats.AddScaled(own.centre, 1/float64(len(vertices)), vertex.centre)
		floats.AddScaled(own.slacks, 1/float64(len(vertices)), vertex.slacks)
	}
	if known := l.faces[own.key()]; known != nil {
		return known
	}
	own.parts = make([]*face, len(own.slacks))
	for i := range own.parts {
		on := slices.DeleteFunc(slices.Clone(vertices), func(vertex *face) bool { return vertex.slacks[i] != 0 })
		if len(on) == 0 || len(on) == len(vertices) {
			continue
		}
		if own.parts[i] = l.spannedBy(on); own.parts[i] == nil {
			return nil
		}
		own.dimension = max(own.dimension, own.parts[i].dimension+1)
	}
	for i, part := range own.parts {
		if part != nil && part.dimension < own.dimension-1 {
			own.parts[i] = nil
		}
	}
	l.faces[own.key()], l.order = own, append(l.order, own)
	return own
}

// weigh gives the faces the weights that their walls' poles make, and reports whether the
// density rises no faster than that on the way to each from the polytope's centre.
func (f *fan) weigh(d Density, faces []*face) (fits bool, err error) {
	const doubt, mild = 2e-3, 0.5
	fits = true
	for _, own := range faces {
		codimension, power, name := float64(f.whole.dimension-own.dimension), 0.0, "the region's edge"
		for i, wall := range f.walls {
			if own.slacks[i] == 0 && wall.isPole() {
				power, name = f.join(power, 1-wall.weight), wall.name
			}
		}
		own.weight, own.shares = codimension-power, floats.DivTo(make([]float64, len(f.walls)), own.slacks, f.whole.slacks)
		at := func(share float64) float64 {
			c := floats.SubTo(make([]float64, len(own.centre)), f.whole.centre, own.centre)
			return d.envelope(f.slacks.extend(f.toUser.At(floats.AddScaledTo(c, own.centre, share, c))))
		}
		measured := codimension + (at(f.margin*rise)-at(f.margin))/math.Log(rise)
		if isFinite(measured) && measured < leastWeight && own.weight < leastWeight {
			return false, fault.NoAnswer("%w: it rises too fast towards a corner at %s", ErrInfinite, name)
		}
		fits = fits && own.weight >= leastWeight && !(measured < min(own.weight-doubt, mild))
	}
	return fits, nil
}
