// Package simplex solves linear programs
//
//	minimise c·x  subject to  Lower ≤ (x, A x) ≤ Upper
//
// by the revised simplex method, and is made for solving many on one body: a
// [Solver] goes on from its last basis after the cost or some limits change.
//
// The dual method finds a feasible basis, with steepest-edge pricing (Forrest and
// Goldfarb, Mathematical Programming 57, 1992) and a ratio test that flips bounds.
// The primal method goes on to an optimal one. Both choose pivots in the manner of
// Harris (Mathematical Programming 5, 1973), and perturb the program when they stall.
//
// No answer rests on the tolerances of those methods. The values x and the
// multipliers y of the last basis B are refined in double-double, on the program as
// given. A value may then pass its limit only by what the round-off in the data can
// explain,
//
//	ε · |row of B⁻¹| · |A| |x|,
//
// and a reduced cost may have the wrong sign only by ε · |B⁻¹a| · |B|ᵀ|y|. Neither
// depends on units. While something is off by more, the tolerances shrink and the
// methods go on. Small pivots, and proofs that a program is infeasible or
// unbounded, are refined and judged in the same way.
package simplex
