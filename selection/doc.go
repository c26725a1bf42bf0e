// Package selection picks the best of many simulated systems.
//
// [Select] runs a noisy simulator in rounds and drops systems as the evidence
// against them mounts. Whenever the best mean leads the rest by delta, it chooses
// that system with probability at least 1 - alpha. The default procedure needs no
// knowledge of the variances or correlations, allows for skewed noise and rare
// large values, and its cost per system does not grow with the number of systems.
// It is a test by betting (Waudby-Smith and Ramdas, "Estimating means of bounded
// random variables by betting", JRSS B 86, 2024): system i is dropped once
//
//	Π (1 + stake × (delta + rivals' weighted average − value of i)) ≥ 1/alpha.
//
// [Exit] gives the law that lies behind the [Ellipsoid] procedure: where a
// Brownian motion with drift leaves its ellipsoid.
package selection
