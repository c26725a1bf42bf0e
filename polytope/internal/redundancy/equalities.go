package redundancy

import "math"

// equalities are a program's rows in terms of the sides: in each, the weighted heights add up to zero.
type equalities struct {
	body *body
	rows [][]flow
	// ofWall lists the rows that each wall is in.
	ofWall [][]int32
}

// flow is a term of an equality, with the side of its wall that makes the weight positive.
type flow struct {
	side int
	rate float64
}

func newEqualities(b *body, program Program) *equalities {
	e := &equalities{b, make([][]flow, program.A.Rows()), make([][]int32, b.normals.Rows())}
	room := make([]flow, program.A.Entries())
	for i := range e.rows {
		columns, values := program.A.Row(i)
		e.rows[i], room = room[:len(columns)], room[len(columns):]
		for k, j := range columns {
			m := program.Members[j]
			rate := values[k] * m.Rate * b.lengths[m.Wall]
			if e.rows[i][k] = (flow{2 * m.Wall, math.Abs(rate)}); rate > 0 {
				e.rows[i][k].side++
			}
			e.ofWall[m.Wall] = append(e.ofWall[m.Wall], int32(i))
		}
	}
	return e
}

// judge drops a side that one equality implies, as when a flux is the sum of others that cannot be negative.
func (e *equalities) judge(side int) proof {
	for _, row := range e.ofWall[side/2] {
		for way := range 2 {
			if own, bound := e.weigh(e.rows[row], way, side); bound < own*(1+Margin)*e.body.limits[side] {
				p := proof{verdict: Dropped, bound: bound / own}
				for _, f := range e.rows[row] {
					if other := f.side ^ way; other != side^1 {
						p.terms = append(p.terms, term{other, f.rate / own, e.body.limits[other]})
					}
				}
				return p
			}
		}
	}
	return proof{}
}

// weigh returns the weight of a side's height in an equality, and the most that the other terms
// let that reach. For way 1 the equality is negated. The bound is infinite if it would lean on the side itself.
func (e *equalities) weigh(terms []flow, way, side int) (own, bound float64) {
	for _, f := range terms {
		switch other := f.side ^ way; {
		case other == side^1:
			own += f.rate
		case other == side || math.IsInf(e.body.limits[other], 1):
			return 0, math.Inf(1)
		default:
			bound += f.rate * e.body.limits[other]
		}
	}
	return own, bound
}
