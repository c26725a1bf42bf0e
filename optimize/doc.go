// Package optimize finds points of convex bodies and minimises over them.
//
// [Feasible] and the convex method of [Minimize] cut through the mean of uniform
// samples of the set that must still hold the answer (Bertsimas and Vempala, 2004).
// Any halfspace through a body's centroid holds at least 1/e of its volume, so each
// call to the oracle removes a fixed share, in any dimension. An objective that is
// not convex is annealed, and then followed downhill.
//
// A formula allows more. Where it is proved convex, sparse quadratic programs solve
// it. Otherwise it is split at its jumps, and searched by interval bounds.
package optimize
