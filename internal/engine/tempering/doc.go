// Package tempering samples and integrates a density that may have several modes,
// heavy tails or poles.
//
// It fits a reference law q that can be drawn from exactly: one heavy-tailed normal
// part for each hill that package terrain finds and, in a few dimensions, its boxes.
// The laws q^(1−β)·π^β then lead from q to the density π. Every mode keeps its weight
// along the way, and a fresh draw from q lands in any of them, so a chain crosses
// between modes however far apart they are. Where q fits well the way has one step,
// and the chain is an independence sampler with local moves.
//
// Sequential Monte Carlo (Del Moral, Doucet and Jasra, 2006) weighs the parts and
// spaces the β. The chains that give results are those of parallel tempering with a
// fitted reference (Surjanovic, Syed, Bouchard-Côté and Campbell, 2022). They keep the
// right law however poor the fit is.
package tempering
