package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Member says that a variable moves at Rate times the coordinate of a wall.
type Member struct {
	Wall int
	Rate float64
}

// Parallel groups the variables that move in fixed proportion. It returns the
// membership of each and the first variable of each wall, which has rate 1.
//
// The region's directions are accurate, but blind to how wide each variable is. So a
// proportion must also hold, roughly, along a typical step within the body, if one is given.
func Parallel(region *linprog.Region, step []dd.Float) (members []Member, leaders []int) {
	const alike, roughly = 1e-13, 1e-6
	n := len(region.Point)
	u, v, w := region.Directions[0], region.Directions[1], region.Directions[2]
	// Up to sign, parallel variables have one unit vector of random rates.
	keys := make([]float64, n)
	for j := range keys {
		keys[j] = math.Abs(u[j].Hi) / math.Sqrt(u[j].Hi*u[j].Hi+v[j].Hi*v[j].Hi+w[j].Hi*w[j].Hi)
	}
	order := sparse.All(n)
	slices.SortFunc(order, func(p, q int) int { return cmp.Or(cmp.Compare(keys[p], keys[q]), p-q) })
	members = make([]Member, n)
	for from, to := 0, 1; from < n; from, to = to, to+1 {
		for to < n && keys[order[to]]-keys[order[to-1]] < alike {
			to++
		}
		run := order[from:to]
		slices.Sort(run)
		for _, j := range run {
			members[j] = Member{j, 1}
			rate, ok := proportion(region.Directions, j, run[0], alike)
			if ok && (step == nil || math.Abs(step[j].Hi-rate*step[run[0]].Hi) <= roughly*math.Abs(step[j].Hi)) {
				members[j] = Member{run[0], rate}
			}
		}
	}
	for j, m := range members { // from leading variables to walls
		if m.Wall == j {
			members[j].Wall, leaders = len(leaders), append(leaders, j)
		} else {
			members[j].Wall = members[m.Wall].Wall
		}
	}
	return members, leaders
}

// proportion returns the rate of variable j over that of the leader, and
// whether it is the same in every direction.
func proportion(directions [][]dd.Float, j, leader int, tolerance float64) (float64, bool) {
	widest := slices.MaxFunc(directions, func(p, q []dd.Float) int {
		return cmp.Compare(math.Abs(p[leader].Hi), math.Abs(q[leader].Hi))
	})
	rate := widest[j].Div(widest[leader])
	return rate.Hi, !slices.ContainsFunc(directions, func(d []dd.Float) bool {
		return math.Abs(d[j].Sub(d[leader].Mul(rate)).Hi) > tolerance*math.Abs(widest[j].Hi)
	})
}

// limits returns the tightest of the members' bounds on each wall, about an origin.
func limits(region *linprog.Region, origin []dd.Float, members []Member, walls int) [][2]float64 {
	ranges := slices.Repeat([][2]float64{{math.Inf(-1), math.Inf(1)}}, walls)
	for j, m := range members {
		a, b := -origin[j].Minus(region.Lower[j])/m.Rate, -origin[j].Minus(region.Upper[j])/m.Rate
		r := &ranges[m.Wall]
		r[0], r[1] = max(r[0], min(a, b)), min(r[1], max(a, b))
	}
	return ranges
}
