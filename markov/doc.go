// Package markov tells how fast a finite Markov chain mixes, and what slows it.
//
// Make a [Chain] from a matrix with [New], from a graph with [RandomWalk], or
// from a small discrete model with [OfModel]. [Analyze] then reports on it in
// full, and [Stationary], [Gap], [MixingTime], [Hitting] and [CoverTime] each
// answer one question. A chain that is too large to write down can be bounded
// by simulating a [Coupling] with [Couple]: your own, [SharedRandomness] for a
// discrete model, or the [Optimal] one-step coupling of any [Kernel].
//
// [FromSequences] and a matrix of [Counts] fit a chain to observed moves, and
// [Estimate] gives confidence intervals for its figures.
//
// The law π solves π·P = π, the gap is 1 − λ₂, and the mixing time is the first t
// with max ‖Pᵗ(x, ·) − π‖ ≤ ε in total variation. The definitions and bounds are those
// of Levin and Peres, Markov Chains and Mixing Times, 2017.
//
// States are numbered from zero. Times count steps, or for a chain made from
// rates are in the unit of those rates, as are its gaps and conductances.
// A figure that may be out of exact reach comes as a [Bracket].
package markov
