// Package separate finds the probability that a standard normal vector x lies in
// slabs, lower ≤ a·x ≤ upper, by separating its variables.
//
// A rotation makes the normals triangular, so that each coordinate has limits which
// depend only on those before it. Drawing the coordinates in turn within their limits,
// and multiplying the probabilities of the limits, gives an unbiased weight: Genz,
// Journal of Computational and Graphical Statistics 1 (1992). The tightest slab goes
// first, and one that earlier slabs span joins the last of them.
//
// Each draw may look ahead to the slabs still to come, through a Gaussian stand-in
// exp(ν·y − τ·y²/2) for the slab on y = a·x. Any stand-ins keep the weight unbiased.
//
//   - With τ = 0 and the ν that minimises the greatest weight, this is minimax tilting:
//     Botev, Journal of the Royal Statistical Society B 79 (2017).
//   - Expectation propagation chooses τ too, so that each stand-in has the same mean and
//     variance as its slab: Minka, Uncertainty in Artificial Intelligence (2001). That
//     cancels the quadratic part of the log weight, which grows with the dimension.
package separate
